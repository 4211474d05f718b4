"""A scripted person on the guided walk. They know what the screen shows, and what flashes or chimes in their room."""

import asyncio
import random
from contextlib import asynccontextmanager

from playwright.async_api import expect

from csi_rooms_demo.instance import until

REACTION_SECONDS = (0.3, 1.5)
SCAN_TIMEOUT_SECONDS = 300
GLANCE = """({ shadowRoot: root }) => {
  const box = root.querySelector(".tap")?.getBoundingClientRect();
  const middle = box && [box.x + box.width / 2, box.y + box.height / 2];
  return [middle, root.querySelector("#question")?.dataset.prompt, !root.querySelector(".lights")];
}"""


class Person:
    """Taps late, overlooks or mistaps some flashes, and answers each question rightly."""

    def __init__(self, screen, rooms, slips=()):
        """`rooms` has the true room of each light and speaker. Each of `slips`, a room and a device, happens once."""
        self._screen, self._rooms, self.slips = screen, rooms, set(slips)
        self._rng = random.Random(1)
        self._scanning_at = None
        self._question = screen.root.locator("#question")
        self._room = None
        self._shown, self._confirmed = set(), set()
        self.pointed_out = []

    @asynccontextmanager
    async def watching(self, home):
        async def watch():
            async for event in home.subscribe("subscribe_events", event_type="simulated_shown"):
                # Every light is on at rest, so going off is the flash.
                if not event["data"].get("on"):
                    self._shown.add(name := event["data"]["name"])
                    tasks.create_task(self._react(name))

        async with asyncio.TaskGroup() as tasks:
            watcher = tasks.create_task(watch())
            yield
            watcher.cancel()

    async def _react(self, name):
        """They tap where the button was, without looking, as people do."""
        await asyncio.sleep(self._rng.uniform(*REACTION_SECONDS))
        if not (spot := self._scanning_at):
            return
        slip = (self._room, name) in self.slips
        self.slips.discard((self._room, name))
        if (self._rooms[name] == self._room) != slip:
            page = self._screen.page
            await (page.keyboard.press("Space") if self._screen.keyboard else page.touchscreen.tap(*spot))

    async def checks(self, room, area=None):
        """Stays in a room, which has just been picked as `area`, until its lights and speakers are found."""
        self._room, self._confirmed = room, set()
        await self._one_check()
        # On a very busy machine every tap can come too late. A person would then pick the room again.
        while self._here - self._confirmed:
            await self._screen.press(f"{area or room} ({self._screen.say('walk.walked')})")
            await self._one_check()

    async def _one_check(self):
        await expect(self._screen.root.locator(".lights")).to_be_visible()

        async def prompt():
            self._scanning_at, asked, over = await self._screen.root.evaluate(GLANCE)
            return asked or over

        while (asked := await until(prompt, "a question", SCAN_TIMEOUT_SECONDS)) is not True:
            await self._answer()
            await expect(self._screen.root.locator(f'[data-prompt="{asked}"]')).to_be_hidden()

    @property
    def _here(self):
        return {name for name, room in self._rooms.items() if room == self._room}

    async def _answer(self):
        if await self._screen.root.locator(".lineup").is_visible():
            await self._point_out()
            return
        answers = self._screen.root.locator(".answers button")
        if await self._question.text_content() == self._screen.say("lights.ask.missing"):
            await self._screen.press("common.yes" if self._here - self._confirmed else "common.no")
            return
        self._shown.clear()
        together = await answers.count() - 1

        async def all_have_shown():
            return len(self._shown) >= together

        await until(all_have_shown, "the lights to flash")
        self._confirmed |= (seen := self._shown & self._here)
        tick = self._screen.find("checkbox", "lights.missing")
        final, missing = await tick.is_visible(), self._here - self._confirmed
        if final and missing:
            await self._screen.press(tick)
        if final and not missing and len(seen) == together:
            await self._screen.press("lights.all", count=together)
        else:
            await self._screen.press(answers.nth(len(seen)))

    async def _point_out(self):
        """Taps each name that lights up while its light flashes somewhere else."""
        lineup = self._screen.root.locator(".lineup")
        for name in map(str.strip, await lineup.get_by_role("button").all_text_contents()):
            if self._rooms[name] != self._room:
                await expect(lineup.locator("[data-showing]")).to_have_text(name)
                await self._screen.press(name, lineup)
                self.pointed_out.append(name)
