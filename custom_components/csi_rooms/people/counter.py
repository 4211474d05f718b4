"""Finds a collector that can count, and asks it."""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Final

from ..const import LOGGER
from ..errors import failure
from ..receivers.collector.client import Client
from ..receivers.collector.coordinator import Collector
from ..receivers.collector.errors import CollectorDownError, CollectorError, RequestRefusedError
from .messages import Message
from .recording import Recording

CHECK_TIMEOUT_SECONDS: Final = 5
"""Someone is waiting to start."""
COUNT_TIMEOUT_SECONDS: Final = 660
"""A little longer than the collector gives itself, which allows for downloading the models."""
CHUNK_BYTES: Final = 1 << 18
"""Sent at a time, so that copying the sound does not hold up the event loop."""
REFUSALS: Final = {"busy": "count_busy", "model_missing": "count_model_missing"}
"""The collector's causes that have a text of their own."""


@dataclass(frozen=True, kw_only=True)
class Answer:
    """The people who spoke or carried a phone."""

    people: int
    low: int
    high: int
    speakers: int
    carried_phones: int
    notes: Sequence[Message]


class Counter:
    """ESPHome nodes cannot count, so a home may have nothing that does."""

    def __init__(self, collectors: Mapping[str, Collector], method: str) -> None:
        self._collectors = collectors
        self._method = method

    def check_last_poll(self) -> None:
        """Raise an error that says what to do, unless some collector answered when it was last polled."""
        if not self._collectors:
            raise failure("count_no_collector")
        if not any(collector.working for collector in self._collectors.values()):
            raise failure("count_collector_down")

    async def async_find(self, *, sound: bool = True) -> Client:
        """Return a collector that can count now, or raise an error that says what to do. Motion needs no models."""
        clients = [collector.client for collector in self._collectors.values()]
        if not clients:
            raise failure("count_no_collector")
        offers = await asyncio.gather(*map(_async_methods, clients))
        for client, methods in zip(clients, offers, strict=True):
            if methods and (self._method in methods or not sound):
                return client
        raise failure("count_collector_down" if all(methods is None for methods in offers) else "count_not_installed")

    async def async_count(self, recordings: Sequence[Recording]) -> Answer:
        """Have the recordings of one area counted together."""
        client = await self.async_find(sound=any(recording.audio for recording in recordings))
        parts = [part for recording in recordings for part in (recording.audio, recording.motion)]
        params = {"method": self._method, "phones": ",".join(recording.sizes for recording in recordings)}

        async def body() -> AsyncIterator[bytes]:
            for part in parts:
                for at in range(0, len(part), CHUNK_BYTES):
                    yield bytes(part[at : at + CHUNK_BYTES])

        try:
            return _decode(
                await client.request_json(
                    "POST", "people/count", seconds=COUNT_TIMEOUT_SECONDS, params=params, data=body()
                )
            )
        except CollectorDownError as error:
            raise failure("count_collector_down") from error
        except (CollectorError, LookupError, TypeError, ValueError) as error:
            LOGGER.warning("The collector could not count: %s", error)
            cause = error.cause if isinstance(error, RequestRefusedError) else ""
            raise failure(REFUSALS.get(cause, "count_failed")) from error


async def _async_methods(client: Client) -> list[str] | None:
    """Return the methods with which a collector can count speakers, or None if it does not answer."""
    try:
        return list((await client.request_json("GET", "people", seconds=CHECK_TIMEOUT_SECONDS))["methods"])
    except RequestRefusedError:
        return []
    except CollectorError, LookupError, TypeError:
        return None


def _decode(answer: Any) -> Answer:
    # One note of each kind, since the page does not number its phones.
    notes = {note["key"]: Message(f"count_note_{note['key']}", note["placeholders"]) for note in answer["note_keys"]}
    if not answer["judged"]:
        raise failure("count_too_short")
    low, high = map(int, answer["range"])
    numbers = {key: int(answer[key]) for key in ("people", "speakers", "carried_phones")}
    return Answer(**numbers, low=low, high=high, notes=list(notes.values()))
