"""The person in the room: what they are shown, and what their taps and answers refer to."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from homeassistant.core import HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError

from ..changes import Changes
from ..const import LOGGER
from ..devices.chiming import async_chime, can_chime
from ..devices.flashing import HOLD_SECONDS, Flasher
from ..devices.physical import PhysicalDevice
from ..errors import refusal
from .search import Answer, Batch, Candidate

MIN_REACTION_SECONDS = 0.28
"""Nobody sees a flash and taps sooner than this, so an earlier tap belongs to the flash before."""
MAX_REACTION_SECONDS = 1.65
"""A second and a half for the person, and a little for the network."""
SPEAKER_LAG_SECONDS = 1.5
"""A media player answers before it has fetched the sound."""
LEAD_IN_SECONDS = 1.5
"""For the person to look up from their phone, before a scan begins."""
SLOW_SECONDS = 2.0
"""More time for a light whose flash may have come too late for its turn."""
COUNT_HOLD_SECONDS = 1.0
"""Lights that are to be counted stay switched for longer, so that slow ones overlap with the others."""
REPEAT_SECONDS = 4.0
"""Between two showings of a question. Most people have answered by then."""
LINEUP_SECONDS = 1.4
"""For which a light is named on the screen after it has switched: through its flash, and a moment more."""
MAX_REPEATS = 15
"""After a minute, nobody is looking."""
_question_ids = count(1)


class Question(NamedTuple):
    """How many of these do you see?"""

    id: int
    size: int
    final: bool


@dataclass(slots=True)
class Lineup:
    """Which of these is not in your room?"""

    id: int
    candidates: list[Candidate]
    """Those that have not been pointed out."""
    absent: int
    """How many of them are elsewhere."""
    showing: Candidate | None = None


class Dialogue:
    """Flashes the lights of one room's check, and matches the person's taps to them."""

    def __init__(
        self, hass: HomeAssistant, flasher: Flasher, devices: Mapping[str, PhysicalDevice], progress: Changes
    ) -> None:
        self._hass = hass
        self._flasher = flasher
        self._devices = devices
        self._progress = progress
        self._shown: list[tuple[float, Batch]] = []
        self._tapped: list[Batch] = []
        self._answer: asyncio.Future[Answer] | None = None
        self.question: Question | None = None
        self.lineup: Lineup | None = None
        self._pointed_out = asyncio.Event()
        self._looking_up = False
        self.speaker = False
        """Whether the person is to listen now, and not to look."""
        self.done = self.total = self.taps = 0
        self.failed: set[str] = set()
        """The devices that did not obey."""

    def _lights(self, candidates: Sequence[Candidate]) -> list[str]:
        devices = (self._devices[own.id] for own in candidates if not own.speaker and own.id not in self.failed)
        return [light for device in devices for light in self._flasher.working_lights(device)]

    async def _async_show(self, batch: Sequence[Candidate], hold_seconds: float = HOLD_SECONDS) -> float:
        """Flashes some lights, or chimes one speaker. Returns the seconds for which they may not have shown yet."""
        devices = [self._devices[own.id] for own in batch]
        try:
            if batch[0].speaker:
                if not can_chime(self._hass, devices[0]):  # It has become busy since the room began.
                    self.failed.add(devices[0].id)
                    return 0.0
                await async_chime(self._hass, devices[0])
                return 0.0 if devices[0].satellite else SPEAKER_LAG_SECONDS
            await self._flasher.async_flash(self._lights(batch), hold_seconds)
        except HomeAssistantError as error:
            LOGGER.debug("The light check goes on without one: %s", error)
            light = (error.translation_placeholders or {}).get("light")
            self.failed.update(device.id for device in devices if light is None or light in device.lights)
        return max(map(self._flasher.lag_seconds, devices))

    async def watch(self, batches: Sequence[Batch], *, until_tap: bool = False, slowly: bool = False) -> list[Batch]:
        """Flashes the batches one after another, and returns those at which the person tapped."""
        self._shown, self._tapped, self.done, self.total = [], [], 0, len(batches)
        lights = self._lights([own for batch in batches for own in batch])
        try:
            with suppress(HomeAssistantError):  # Each flash then fails for the same reason, and says so.
                await self._flasher.async_prepare(lights)
            await self._flasher.async_wait_still()
            if batches and not self._looking_up:
                self._progress.async_notify()
                await asyncio.sleep(LEAD_IN_SECONDS)
                self._looking_up = True
            for batch in batches:
                if until_tap and self._tapped:
                    break
                self.speaker = batch[0].speaker
                self._progress.async_notify()
                self._shown.append((self._hass.loop.time(), batch))
                lag = await self._async_show(batch) + (SLOW_SECONDS if slowly else 0)
                await asyncio.sleep(lag + MAX_REACTION_SECONDS - MIN_REACTION_SECONDS)
                self.done += 1
            await asyncio.sleep(MIN_REACTION_SECONDS if batches else 0)
        finally:
            self._shown = []
            self._flasher.async_release(lights)
        return self._tapped

    @callback
    def async_tap(self) -> None:
        """The person has seen or heard one here. A tap at no flash is ignored."""
        earliest = self._hass.loop.time() - MIN_REACTION_SECONDS
        batch = next((own for at, own in reversed(self._shown) if at <= earliest), None)
        if batch and batch not in self._tapped:
            self._tapped.append(batch)
            self.taps += 1
            self._progress.async_notify()

    async def count(self, candidates: Sequence[Candidate], *, final: bool) -> Answer:
        """Flashes the candidates together until the person has answered."""
        await self._flasher.async_wait_still()
        answer: asyncio.Future[Answer] = self._hass.loop.create_future()
        self._answer = answer
        self._looking_up = False
        self.question = Question(next(_question_ids), len(candidates), final)
        self.speaker = any(own.speaker for own in candidates)
        self._progress.async_notify()
        showing = asyncio.create_task(self._async_repeat(candidates))
        try:
            return await answer
        finally:
            showing.cancel()
            self.question = self._answer = None
            self._progress.async_notify()

    async def _async_repeat(self, candidates: Sequence[Candidate]) -> None:
        for _ in range(MAX_REPEATS if candidates else 0):
            await self._async_show(candidates, COUNT_HOLD_SECONDS)
            await asyncio.sleep(REPEAT_SECONDS)

    @callback
    def async_answer(self, answer: Answer, question_id: int | None = None) -> None:
        """The person answers the open question. With its id, a double tap cannot answer the next one too."""
        if self._answer is None or self.question is None or self._answer.done():
            raise refusal("no_question")
        if question_id not in (None, self.question.id):
            raise refusal("no_question")
        if answer.seen > self.question.size:
            raise refusal("too_many_seen", most=str(self.question.size))
        self._answer.set_result(answer)

    async def point_out(self, candidates: Sequence[Candidate], absent: int) -> list[Candidate]:
        """Flashes the candidates in turn, again and again, until the person has named those that are not here."""
        await self._flasher.async_wait_still()
        self.lineup = lineup = Lineup(next(_question_ids), list(candidates), absent)
        self.speaker = False
        self._pointed_out.clear()
        showing = asyncio.create_task(self._async_line_up(lineup))
        try:
            await self._pointed_out.wait()
        finally:
            showing.cancel()
            self.lineup = None
            self._progress.async_notify()
        return [own for own in candidates if own not in lineup.candidates]

    async def _async_line_up(self, lineup: Lineup) -> None:
        for candidate in lineup.candidates * MAX_REPEATS:
            if candidate in lineup.candidates:
                lineup.showing = candidate
                self._progress.async_notify()
                await asyncio.sleep(await self._async_show([candidate]) + LINEUP_SECONDS)
        lineup.showing = None
        self._progress.async_notify()

    @callback
    def async_point_out(self, device_id: str | None) -> None:
        """The person says that one of the line-up is not here or, with None, that all the rest are after all."""
        if (lineup := self.lineup) is None or self._pointed_out.is_set():
            raise refusal("no_question")
        left = [own for own in lineup.candidates if own.id != device_id]
        lineup.absent -= len(lineup.candidates) - len(left)
        lineup.candidates = left
        if device_id is None or not lineup.absent:
            self._pointed_out.set()
        self._progress.async_notify()
