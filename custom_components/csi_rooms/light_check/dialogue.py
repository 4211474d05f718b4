"""The person in the room: what they are shown, and what their taps and answers refer to."""

import asyncio
from collections.abc import Container, Mapping, Sequence
from contextlib import suppress
from itertools import count
from typing import NamedTuple

from homeassistant.core import HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError

from ..changes import Changes
from ..const import LOGGER
from ..devices.chiming import async_chime
from ..devices.flashing import Flasher
from ..devices.physical import PhysicalDevice
from ..errors import refusal
from .search import Answer, Candidate

MIN_REACTION_SECONDS = 0.28
"""Nobody sees a flash and taps sooner than this, so an earlier tap belongs to the flash before."""
MAX_REACTION_SECONDS = 1.65
"""A second and a half for the person, and a little for the network."""
SPEAKER_LAG_SECONDS = 1.5
"""A media player answers before it has fetched the sound."""
PATIENT_SECONDS = 2.0
"""More time for a light whose flash may have come too late for its turn."""
COUNT_HOLD_SECONDS = 1.0
"""Lights that are to be counted stay switched for longer, so that slow ones overlap with the others."""
REPEAT_SECONDS = 4.0
"""Between two showings of a question. Most people have answered by then."""
MAX_REPEATS = 15
"""After a minute, nobody is looking."""
_question_ids = count(1)


class Question(NamedTuple):
    """How many of these do you see?"""

    id: int
    size: int
    final: bool


class Dialogue:
    """Flashes the lights of one room's check, and matches the person's taps to them."""

    def __init__(
        self, hass: HomeAssistant, flasher: Flasher, devices: Mapping[str, PhysicalDevice], progress: Changes
    ) -> None:
        self._hass = hass
        self._flasher = flasher
        self._devices = devices
        self._progress = progress
        self._shown: list[tuple[float, Candidate]] = []
        self._tapped: list[Candidate] = []
        self._answer: asyncio.Future[Answer] | None = None
        self.question: Question | None = None
        self.speaker = False
        """Whether the person is to listen now, and not to look."""
        self.done = self.total = self.taps = 0
        self.failed: set[str] = set()
        """The devices that did not obey."""

    def _lights(self, candidates: Sequence[Candidate]) -> list[str]:
        devices = (self._devices[own.id] for own in candidates if not own.speaker)
        return [light for device in devices for light in self._flasher.working_lights(device)]

    async def _async_show(self, candidate: Candidate) -> float:
        """Flashes or chimes one. Returns the seconds for which it may not have shown yet."""
        device = self._devices[candidate.id]
        try:
            if candidate.speaker:
                await async_chime(self._hass, device)
                return 0.0 if device.satellite else SPEAKER_LAG_SECONDS
            await self._flasher.async_flash(self._lights([candidate]))
        except HomeAssistantError as error:
            LOGGER.debug("%s took no part in the light check: %s", device.name, error)
            self.failed.add(device.id)
        return self._flasher.lag_seconds(device)

    async def watch(
        self, candidates: Sequence[Candidate], *, until_tap: bool, slow: Container[Candidate] = ()
    ) -> list[Candidate]:
        """Flashes the candidates one after another, and returns those at which the person tapped."""
        self._shown, self._tapped, self.done, self.total = [], [], 0, len(candidates)
        lights = self._lights(candidates)
        try:
            await self._flasher.async_prepare(lights)
            await self._flasher.async_wait_still()
            for candidate in candidates:
                if until_tap and self._tapped:
                    break
                self.speaker = candidate.speaker
                self._progress.async_notify()
                self._shown.append((self._hass.loop.time(), candidate))
                lag = await self._async_show(candidate)
                lag += PATIENT_SECONDS if candidate in slow else 0
                await asyncio.sleep(lag + MAX_REACTION_SECONDS - MIN_REACTION_SECONDS)
                self.done += 1
            await asyncio.sleep(MIN_REACTION_SECONDS)
        finally:
            self._shown = []
            self._flasher.async_release(lights)
        return self._tapped

    @callback
    def async_tap(self) -> None:
        """The person has seen or heard one here. A tap at no flash is ignored."""
        earliest = self._hass.loop.time() - MIN_REACTION_SECONDS
        candidate = next((own for at, own in reversed(self._shown) if at <= earliest), None)
        if candidate and candidate not in self._tapped:
            self._tapped.append(candidate)
            self.taps += 1
            self._progress.async_notify()

    async def count(self, candidates: Sequence[Candidate], *, final: bool) -> Answer:
        """Flashes the candidates together until the person has answered."""
        await self._flasher.async_wait_still()
        answer: asyncio.Future[Answer] = self._hass.loop.create_future()
        self._answer = answer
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
            if self.speaker:
                await self._async_show(candidates[0])
            else:
                with suppress(HomeAssistantError):  # A light that fails is not seen, and so is not placed.
                    await self._flasher.async_flash(self._lights(candidates), COUNT_HOLD_SECONDS)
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
