"""A scripted person on the guided walk. They know what the screen shows, and what flashes or chimes in their room."""

import asyncio
import random
from contextlib import asynccontextmanager, suppress

from playwright.async_api import TimeoutError as NotThereError
from playwright.async_api import expect

from csi_rooms_demo.instance import until

REACTION_SECONDS = (0.3, 1.5)
TAP_TIMEOUT_MS = 500
"""If the button has gone by the time they react, they leave it."""


class Person:
    """Taps late, overlooks or mistaps some flashes, and answers each question rightly."""

    def __init__(self, screen, rooms, slips=()):
        """`rooms` has the true room of each light and speaker. Each of `slips`, a room and a device, happens once."""
        self._screen, self._rooms, self.slips = screen, rooms, set(slips)
        self._rng = random.Random(1)
        self._tap_button = screen.root.locator("button.tap")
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
        await asyncio.sleep(self._rng.uniform(*REACTION_SECONDS))
        if self._room is None or not await self._tap_button.is_visible():
            return
        slip = (self._room, name) in self.slips
        self.slips.discard((self._room, name))
        if (self._rooms[name] == self._room) != slip:
            if self._screen.keyboard:
                await self._screen.page.keyboard.press("Space")
            else:
                with suppress(NotThereError):
                    await self._tap_button.tap(force=True, timeout=TAP_TIMEOUT_MS)

    async def checks(self, room):
        """Stays in a room, which has just been picked, until its light check is over."""
        self._room, self._confirmed = room, set()
        lights = self._screen.root.locator(".lights")
        await expect(lights).to_be_visible()

        async def prompt():
            asked = await self._question.evaluate_all("(all) => all.map((one) => one.dataset.prompt)")
            return asked[0] if asked else not await lights.is_visible()

        while (asked := await until(prompt, "a question")) is not True:
            await self._answer()
            await expect(self._screen.root.locator(f'[data-prompt="{asked}"]')).to_be_hidden()
        self._room = None

    async def _answer(self):
        if await self._screen.root.locator(".lineup").is_visible():
            await self._point_out()
            return
        answers = self._screen.root.locator(".answers button")
        here = {name for name, room in self._rooms.items() if room == self._room}
        if await self._question.text_content() == self._screen.say("lights.ask.missing"):
            await self._screen.press("common.yes" if here - self._confirmed else "common.no")
            return
        self._shown.clear()
        together = await answers.count() - 1

        async def all_have_shown():
            return len(self._shown) >= together

        await until(all_have_shown, "the lights to flash")
        self._confirmed |= (seen := self._shown & here)
        await self._screen.press(answers.nth(len(seen)))

    async def _point_out(self):
        """Taps each name that lights up while its light flashes somewhere else."""
        lineup = self._screen.root.locator(".lineup")
        for name in map(str.strip, await lineup.get_by_role("button").all_text_contents()):
            if self._rooms[name] != self._room:
                await expect(lineup.locator("[data-showing]")).to_have_text(name)
                await self._screen.press(name, lineup)
                self.pointed_out.append(name)
