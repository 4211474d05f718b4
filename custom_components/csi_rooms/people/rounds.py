"""Phones that share their microphone in one area are counted together, in a round of two minutes at most."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Final

from homeassistant.core import callback
from homeassistant.exceptions import HomeAssistantError

from ..const import DOMAIN
from ..errors import failure, refusal
from .counts import Counts, as_response
from .recording import MOST_PHONES, Recording

if TYPE_CHECKING:
    from ..runtime import Runtime

SECONDS: Final = 120
MOST_SHARING: Final = 32
"""Phones in the whole home."""

type Tell = Callable[[dict[str, Any]], None]


class Round:
    """Ends when its time is up, or when no phone wants to go on."""

    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self.deadline = now() + SECONDS
        self.phones: dict[Recording, Tell] = {}
        self.listening: set[Recording] = set()
        self.done = asyncio.Event()

    @callback
    def async_finish(self, phone: Recording) -> None:
        """The phone gives no more, and what it gave is counted."""
        if phone in self.listening:
            self.listening.remove(phone)
            if self.listening:
                self.async_tell_progress()
            else:
                self.done.set()

    @callback
    def async_leave(self, phone: Recording) -> None:
        """The phone withdraws, and what it gave is dropped."""
        self.phones.pop(phone, None)
        phone.drop()
        self.async_finish(phone)

    @callback
    def async_tell_progress(self) -> None:
        """Tells each phone how long is left, and how many take part."""
        left = self.deadline - self._now()
        self.async_tell({"phase": "listening", "seconds_left": left, "seconds": SECONDS, "phones": len(self.phones)})

    @callback
    def async_tell(self, event: dict[str, Any]) -> None:
        """Sends every phone the same event."""
        for tell in self.phones.values():
            tell(event)


class Rounds:
    """The round that each area has open."""

    def __init__(self, home: Runtime, counts: Counts) -> None:
        self._home = home
        self._counts = counts
        self._open: dict[str, Round] = {}
        self._running: set[Round] = set()

    @callback
    def async_join(self, area_id: str, phone: Recording, tell: Tell) -> Round:
        """Adds the phone to the area's round, or begins one."""
        found = self._open.get(area_id)
        if found and found.done.is_set():
            found = None
        everywhere = sum(max(1, len(running.phones)) for running in self._running)
        if everywhere >= MOST_SHARING or (found and len(found.phones) >= MOST_PHONES):
            raise refusal("too_many_phones", most=str(MOST_PHONES))
        if found is None:
            found = self._open[area_id] = Round(self._home.hass.loop.time)
            self._running.add(found)
            self._home.entry.async_create_background_task(self._home.hass, self._run(area_id, found), f"{DOMAIN} count")
        found.phones[phone] = tell
        found.listening.add(phone)
        return found

    async def _run(self, area_id: str, this: Round) -> None:
        outcome = {"phase": "failed", "message": str(failure("not_loaded"))}
        try:
            with self._counts.microphone(area_id), suppress(TimeoutError):
                async with asyncio.timeout_at(this.deadline):
                    await this.done.wait()
            this.done.set()
            this.listening.clear()
            if phones := list(this.phones):
                this.async_tell({"phase": "counting"})
                outcome = {"phase": "done", **as_response(await self._counts.async_count(area_id, phones, heard=True))}
        except HomeAssistantError as error:
            outcome = {"phase": "failed", "message": str(error)}
        finally:
            this.listening.clear()
            this.async_tell(outcome)
            for phone in list(this.phones):
                this.async_leave(phone)
            self._running.remove(this)
