"""Asks a collector to count, and keeps each area's latest answer."""

from collections import Counter
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any, Final

from homeassistant.core import callback
from homeassistant.util import dt as dt_util

from ..const import CONF_COUNT_PEOPLE
from ..errors import failure
from ..receivers.collector.errors import CollectorDownError, CollectorError, RequestRefusedError
from .recording import Recording

if TYPE_CHECKING:
    from ..runtime import Runtime

HEARD_FOR: Final = 15 * 60
FELT_FOR: Final = 3 * 60
MOVED_FOR: Final = 60
"""Seconds for which each kind of evidence holds."""
PATIENCE: Final = 660
"""Seconds to wait for the collector, whose first count fetches the models."""
CHUNK: Final = 1 << 18


@dataclass(frozen=True)
class Count:
    """A best number and its range."""

    people: int
    low: int
    high: int
    speakers: int
    carried_phones: int
    notes: list[str]
    counted_at: datetime
    tick: float
    """The same moment on the event loop's clock, which never jumps."""


def as_response(count: Count) -> dict[str, Any]:
    """What the action and the phone page get."""
    keys = ("people", "low", "high", "speakers", "carried_phones", "notes")
    return {key: getattr(count, key) for key in keys}


class Counts:
    """By area: what was last heard by microphones, felt by Sensor Logger's phones, and seen by Wi-Fi."""

    def __init__(self, home: Runtime) -> None:
        self._home = home
        self._now = home.hass.loop.time
        self._heard: dict[str, Count] = {}
        self._felt: dict[str, Count] = {}
        self._moving: set[str] = set()
        self._stopped: dict[str, float] = {}
        self.listening: Counter[str] = Counter()
        """The microphones that are open in each area. An area is a key once it has had a source."""

    @contextmanager
    def microphone(self, area_id: str) -> Iterator[None]:
        """Shows on the area's sensor that something is listening there."""
        self.listening[area_id] += 1
        self._home.changes.async_notify()
        try:
            yield
        finally:
            self.listening[area_id] -= 1
            self._home.changes.async_notify()

    async def async_count(self, area_id: str, recordings: Sequence[Recording], *, heard: bool) -> Count:
        """Counts, and drops the recordings whatever happens. `heard` is false for Sensor Logger's phones."""
        try:
            count = await self._async_ask(recordings)
        finally:
            for recording in recordings:
                recording.drop()
        (self._heard if heard else self._felt)[area_id] = count
        self.listening.setdefault(area_id, 0)
        self._home.changes.async_notify()
        return self.latest(area_id) or count

    async def _async_ask(self, recordings: Sequence[Recording]) -> Count:
        parts = [part for recording in recordings for part in (recording.audio, recording.motion)]
        params = {"method": self._home.options[CONF_COUNT_PEOPLE], "phones": ",".join(r.sizes for r in recordings)}

        async def body() -> AsyncIterator[bytes]:
            for part in parts:
                for at in range(0, len(part), CHUNK):
                    yield bytes(part[at : at + CHUNK])

        for collector in sorted(self._home.receivers.collectors.values(), key=lambda collector: not collector.health):
            try:
                answer = await collector.client.request_json(
                    "POST", "people/count", seconds=PATIENCE, params=params, data=body()
                )
                if not answer["judged"]:
                    raise failure("count_refused", reason=" ".join(answer["notes"]))
                people, (low, high) = int(answer["people"]), map(int, answer["range"])
                parties = int(answer["speakers"]), int(answer["carried_phones"])
                return Count(people, low, high, *parties, list(answer["notes"]), dt_util.utcnow(), self._now())
            except CollectorDownError:
                continue
            except RequestRefusedError as error:
                raise failure("count_refused", reason=str(error)) from error
            except (CollectorError, KeyError, TypeError, ValueError) as error:
                raise failure("count_failed", reason=str(error)) from error
        raise failure("count_needs_collector")

    @callback
    def async_movement_changed(self) -> None:
        """Notes when movement was last seen."""
        moving = {area_id for area_id, moves in self._home.movement.moving.items() if moves}
        begun = [area_id for area_id in moving & self.listening.keys() if not self.moved(area_id)]
        self._stopped |= dict.fromkeys(self._moving - moving, self._now())
        self._moving = moving
        if begun:
            self._home.changes.async_notify()

    def moved(self, area_id: str) -> bool:
        """Whether Wi-Fi has just seen movement there."""
        return area_id in self._moving or self._now() - self._stopped.get(area_id, -MOVED_FOR) < MOVED_FOR

    def latest(self, area_id: str) -> Count | None:
        """All that is fresh, as one count. A phone that was only felt may belong to someone who was heard."""
        sources = (self._heard.get(area_id), HEARD_FOR), (self._felt.get(area_id), FELT_FOR)
        fresh = [count for count, seconds in sources if count and self._now() - count.tick < seconds]
        if not fresh:
            return None
        floor, best = int(self.moved(area_id)), max(fresh, key=lambda count: (count.people, count.tick))
        return Count(
            people=max(floor, best.people),
            low=max(floor, *(count.low for count in fresh)),
            high=max(floor, sum(count.high for count in fresh)),
            speakers=fresh[0].speakers,
            carried_phones=max(count.carried_phones for count in fresh),
            notes=fresh[0].notes,
            counted_at=best.counted_at,
            tick=best.tick,
        )
