"""A scripted person with a phone. They know only what the panel shows, and what they see and hear in their room."""

import asyncio
import random
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any

from .furnishing import Fitting

REACTION_SECONDS = (0.3, 1.5)
SLIP_RATE = 1 / 20
"""Of all flashes of a scan: one in the room is missed, or one elsewhere is tapped for."""
LOOK_SECONDS = 3.5
"""How long they watch lights that flash together, before counting them."""
COUNT_SECONDS = 0.25
"""For each light that they count."""
BETWEEN_ROOMS_SECONDS = 8
POLL_SECONDS = 0.1
PANEL_LAG_SECONDS = 0.5
"""A question reaches the panel a moment after its lights have begun to flash."""


class Person:
    """Walks every room, tapping late and sometimes wrongly, but answering each question rightly."""

    def __init__(self, fittings: Sequence[Fitting], act: Callable[..., Awaitable[Any]], seed: int) -> None:
        """`act` performs one of the integration's actions."""
        self._fittings = {own.device.name: own for own in fittings if own.device.kind in ("light", "satellite")}
        self._act = act
        self._rng = random.Random(seed)
        self._room: str | None = None
        self._seen: dict[str, float] = {}
        """When each light or speaker of their room last showed."""
        self._chimed: set[str] = set()
        self._tapping: set[asyncio.Task[None]] = set()
        self.panel: dict[str, Any] = {}
        """What the panel shows of the home. Whoever runs the person keeps it up to date."""
        self.taps = 0

    def notice(self, event: Mapping[str, Any]) -> None:
        """A light has changed, or a speaker has chimed. All lights are on at rest, so going off is the flash."""
        if event.get("on") or event["name"] not in self._fittings:
            return
        here = self._fittings[event["name"]].room == self._room
        if here:
            self._seen[event["name"]] = asyncio.get_running_loop().time()
        if self.panel["light_check"]["phase"] == "scanning" and here != (self._rng.random() < SLIP_RATE):
            self._react("tap_light")

    def _react(self, action: str, **data: str) -> None:
        async def tap(delay: float) -> None:
            await asyncio.sleep(delay)
            self.taps += 1
            await self._act(action, **data)

        self._tapping.add(task := asyncio.create_task(tap(self._rng.uniform(*REACTION_SECONDS))))
        task.add_done_callback(self._tapping.discard)

    async def _until(self, condition: Callable[[], object]) -> None:
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(POLL_SECONDS)

    async def tour(self, area_ids: Mapping[str, str], *, radio: bool) -> None:
        """Goes through every room. With `radio`, they walk each for the receivers while its lights are checked."""
        if radio:
            await self._act("start_walk")
        self.taps += 1
        for room, area_id in area_ids.items():
            await asyncio.sleep(BETWEEN_ROOMS_SECONDS)
            self._room, self._chimed = room, set()
            self.taps += 1
            if radio:
                await self._act("walk_room", area_id=area_id)
            await self._act("check_lights", area_id=area_id)
            await self._check(area_id)
            if radio:
                await self._until(lambda: self.panel["walk"]["phase"] == "ready")
        self.taps += 1 + radio  # Finish, and "that was every room".
        await self._act("stop_light_check")
        if radio:
            await self._act("finish_walk", complete=True)

    async def _check(self, area_id: str) -> None:
        answered = None
        while True:
            check = self.panel["light_check"]
            if check.get("area") == area_id and check["phase"] == "done":
                return
            if (question := check.get("question")) and question["id"] != answered:
                await self._answer(question, speaker=check["kind"] == "speaker")
                answered = question["id"]
            if (lineup := check.get("lineup")) and lineup["showing"]:
                await self._watch_lineup(lineup["showing"])
            await asyncio.sleep(POLL_SECONDS)

    async def _watch_lineup(self, device_id: str) -> None:
        """Points out the light that the panel names, if nothing flashes in the room before it names the next."""
        since = asyncio.get_running_loop().time() - PANEL_LAG_SECONDS

        def lineup() -> Any:
            return self.panel["light_check"].get("lineup") or {}

        await self._until(lambda: lineup().get("showing") != device_id)
        # What flashes as the name changes is already the next light.
        until = asyncio.get_running_loop().time() - PANEL_LAG_SECONDS
        if lineup() and not any(since <= at < until for at in self._seen.values()):
            self._react("point_out_light", device_id=device_id)

    async def _answer(self, question: Mapping[str, Any], *, speaker: bool) -> None:
        since = asyncio.get_running_loop().time() - PANEL_LAG_SECONDS
        await asyncio.sleep(
            self._rng.uniform(*REACTION_SECONDS) + (1 if speaker else LOOK_SECONDS + COUNT_SECONDS * question["count"])
        )
        kind = "satellite" if speaker else "light"
        seen = {name for name, at in self._seen.items() if at >= since and self._fittings[name].device.kind == kind}
        if speaker:
            self._chimed |= seen
        here = {name for name, own in self._fittings.items() if own.room == self._room}
        missing = bool(question["final"] and here - seen - self._chimed)
        self.taps += 1 + missing
        await self._act("answer_lights", seen=len(seen), missing=missing, question_id=question["id"])
