"""Phones that share their microphone in one area are counted together, in a round of two minutes at most."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Final

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError

from ..const import DOMAIN
from ..errors import refusal
from .counter import Answer, Counter
from .counts import Count, Counts, Origin
from .interruptions import interrupt, while_area_exists
from .messages import Message
from .recording import MAX_PHONES, Recording

ROUND_SECONDS: Final = 120
"""In less, some people have not spoken yet."""
MAX_PHONES_IN_HOME: Final = 32
"""Each holds up to 6 MB of sound in memory."""

type Send = Callable[[dict[str, Any]], None]
"""Sends an event to one phone's page."""


class Round:
    """Listens until its time is up or no phone wants to go on, and then has the phones that remain counted."""

    def __init__(self, hass: HomeAssistant, counter: Counter, counts: Counts, area_id: str) -> None:
        self._hass = hass
        self._counter = counter
        self._counts = counts
        self._deadline = hass.loop.time() + ROUND_SECONDS
        self._counting: asyncio.Timeout | None = None
        self._published: Count | None = None
        self.area_id = area_id
        self.phones: dict[Recording, Send] = {}
        self.listening: set[Recording] = set()
        self.closed = asyncio.Event()
        """Set once no phone can join or add to its recording."""

    @callback
    def async_finish(self, phone: Recording) -> None:
        """Take no more from a phone. What it gave is counted."""
        if phone in self.listening:
            self.listening.remove(phone)
            if self.listening:
                self.async_send_progress()
            else:
                self.closed.set()

    @callback
    def async_leave(self, phone: Recording) -> None:
        """Drop what a phone gave. A count that is under way with it begins again without it."""
        if self.phones.pop(phone, None) and self._counting:
            interrupt(self._counting)
        phone.drop()
        self.async_finish(phone)

    @callback
    def async_cancel(self, phone: Recording) -> int | None:
        """Leave, and take back the number if it has just been published. Return the number that holds now."""
        self.async_leave(phone)
        if self._published:
            self._counts.async_withdraw(self.area_id, self._published)
        return presence.people if (presence := self._counts.presence(self.area_id)) else None

    @callback
    def async_send_progress(self) -> None:
        """Tell each phone how long is left, and how many take part."""
        left = self._deadline - self._hass.loop.time()
        self._send({"phase": "listening", "seconds_left": left, "seconds": ROUND_SECONDS, "phones": len(self.phones)})

    async def async_run(self) -> None:
        """Listen, count, and tell each phone the outcome. No recording outlives this."""
        outcome = {"phase": "failed", **Message("not_loaded").for_page()}
        try:
            async with while_area_exists(self._hass, self.area_id):
                with self._counts.microphone(self.area_id), suppress(TimeoutError):
                    async with asyncio.timeout_at(self._deadline):
                        await self.closed.wait()
                self._close()
                self._send({"phase": "counting"})
                answer = await self._async_count()
            if answer:
                self._published, presence = self._counts.async_publish(self.area_id, answer, Origin.MICROPHONES)
                notes = [note.for_page() for note in presence.notes]
                outcome = {"phase": "done", "people": presence.people, **presence.numbers(), "notes": notes}
        except HomeAssistantError as error:
            outcome = {"phase": "failed", **Message.of(error).for_page()}
        finally:
            self._close()
            self._send(outcome)
            for phone in list(self.phones):
                self.async_leave(phone)

    async def _async_count(self) -> Answer | None:
        """Return the answer for exactly the phones that remain, or None if all have left."""
        while phones := list(self.phones):
            try:
                async with asyncio.timeout(None) as self._counting:
                    answer = await self._counter.async_count(phones)
            except TimeoutError:
                continue
            finally:
                self._counting = None
            if len(phones) == len(self.phones):
                return answer
        return None

    def _close(self) -> None:
        self.closed.set()
        self.listening.clear()

    def _send(self, event: dict[str, Any]) -> None:
        for send in self.phones.values():
            send(event)


class Rounds:
    """The rounds that are listening or counting."""

    def __init__(self, hass: HomeAssistant, entry: ConfigEntry, counter: Counter, counts: Counts) -> None:
        self._hass = hass
        self._entry = entry
        self._counter = counter
        self._counts = counts
        self._running: set[Round] = set()

    @callback
    def async_join(self, area_id: str, phone: Recording, send: Send) -> Round:
        """Add the phone to the round that is listening in the area, or begin one."""
        found = next((one for one in self._running if one.area_id == area_id and not one.closed.is_set()), None)
        in_home = sum(max(1, len(running.phones)) for running in self._running)
        if in_home >= MAX_PHONES_IN_HOME or (found and len(found.phones) >= MAX_PHONES):
            raise refusal("too_many_phones", most=str(MAX_PHONES))
        if found is None:
            self._running.add(found := Round(self._hass, self._counter, self._counts, area_id))
            task = self._entry.async_create_background_task(self._hass, found.async_run(), f"{DOMAIN} count")
            task.add_done_callback(lambda _: self._running.remove(found))
        found.phones[phone] = send
        found.listening.add(phone)
        return found
