"""Keeps each area's recent counts, and makes one number of them and of Wi-Fi movement."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto
from typing import Any, Final

from homeassistant.core import Event, HomeAssistant, callback
from homeassistant.helpers import area_registry as ar
from homeassistant.util import dt as dt_util

from ..changes import Changes
from ..placement.movement import Movement
from .counter import Answer
from .messages import Message


class Origin(Enum):
    """What a count was made from."""

    MICROPHONES = auto()
    SENSOR_LOGGER = auto()


FRESH_SECONDS: Final = {Origin.MICROPHONES: 15 * 60, Origin.SENSOR_LOGGER: 3 * 60}
"""A talk outlasts its count by a while. Sensor Logger's phones are counted every minute, so three mean they left."""
MOVEMENT_SECONDS: Final = 60
"""Someone who moved this recently is taken to be there still."""


@dataclass(frozen=True, eq=False)
class Count:
    """One answer of the collector's."""

    answer: Answer
    origin: Origin
    counted_at: datetime
    loop_time: float
    """The same moment on the event loop's clock, which never jumps."""


@dataclass(frozen=True, kw_only=True)
class Presence:
    """All that is known of the people in an area."""

    people: int
    low: int
    high: int | None
    """Bounds only those who spoke or carried a phone, and is None if there were none."""
    speakers: int
    carried_phones: int
    sources: Sequence[str]
    """What the number comes from: `voices`, `phones`, or `movement` alone."""
    notes: Sequence[Message]
    basis: Count
    """The count that gave the number."""

    def numbers(self) -> dict[str, Any]:
        """Return what the sensor, the action and the page all show beside the number."""
        return {key: getattr(self, key) for key in ("low", "high", "speakers", "carried_phones", "sources")}


class Counts:
    """Nothing here is stored, so a restart forgets it."""

    def __init__(self, hass: HomeAssistant, changes: Changes, movement: Movement) -> None:
        self._now = hass.loop.time
        self._changes = changes
        self._movement = movement
        self._counts: dict[str, list[Count]] = {}
        """By area id, oldest first. Earlier ones are kept while fresh, in case a later one is withdrawn."""
        self._moving: set[str] = set()
        self._stopped_at: dict[str, float] = {}
        self._microphones: Counter[str] = Counter()
        self.areas: set[str] = set()
        """Those that have a sensor."""

    @contextmanager
    def microphone(self, area_id: str) -> Iterator[None]:
        """Show on the area's sensor that something is listening there."""
        self.areas.add(area_id)
        self._microphones[area_id] += 1
        self._changes.async_notify()
        try:
            yield
        finally:
            self._microphones[area_id] -= 1
            self._changes.async_notify()

    def listening(self, area_id: str) -> bool:
        """Tell whether a microphone is open there."""
        return self._microphones[area_id] > 0

    @callback
    def async_publish(self, area_id: str, answer: Answer, origin: Origin) -> tuple[Count, Presence]:
        """Add a count, and return it with what the area's sensor now shows."""
        count = Count(answer, origin, dt_util.utcnow(), self._now())
        self._counts[area_id] = fresh = [*self._fresh(area_id), count]
        self.areas.add(area_id)
        self._changes.async_notify()
        return count, _combine(fresh, moved=self.moved(area_id))

    @callback
    def async_withdraw(self, area_id: str, count: Count) -> None:
        """Take a count back, so that the one before it holds again."""
        self._counts[area_id] = [other for other in self._fresh(area_id) if other is not count]
        self._changes.async_notify()

    @callback
    def async_area_changed(self, event: Event[ar.EventAreaRegistryUpdatedData]) -> None:
        """Forget a deleted area, whose id a new one may get."""
        if event.data["action"] == "remove":
            area_id = str(event.data["area_id"])
            self.areas.discard(area_id)
            self._counts.pop(area_id, None)
            self._changes.async_notify()

    @callback
    def async_movement_changed(self) -> None:
        """Note when movement was last seen."""
        moving = {area_id for area_id, moves in self._movement.moving.items() if moves}
        begun = any(not self.moved(area_id) for area_id in moving & self.areas)
        self._stopped_at |= dict.fromkeys(self._moving - moving, self._now())
        self._moving = moving
        if begun:
            self._changes.async_notify()

    def moved(self, area_id: str) -> bool:
        """Tell whether Wi-Fi has just seen movement there."""
        stopped_at = self._stopped_at.get(area_id)
        return area_id in self._moving or (stopped_at is not None and self._now() - stopped_at < MOVEMENT_SECONDS)

    def presence(self, area_id: str) -> Presence | None:
        """Return what is known of an area, or None if it has no fresh count."""
        return _combine(fresh, moved=self.moved(area_id)) if (fresh := self._fresh(area_id)) else None

    def _fresh(self, area_id: str) -> list[Count]:
        counts = self._counts.get(area_id, ())
        return [count for count in counts if self._now() - count.loop_time < FRESH_SECONDS[count.origin]]


def _combine(counts: Sequence[Count], *, moved: bool) -> Presence:
    """Join the latest count of each origin. A phone that Sensor Logger reports may belong to someone who was heard."""
    latest = {count.origin: count for count in counts}
    answers = [latest[origin].answer for origin in Origin if origin in latest]
    basis = max(latest.values(), key=lambda count: (count.answer.people, count.loop_time))
    speakers, phones = answers[0].speakers, max(answer.carried_phones for answer in answers)
    noticed = basis.answer.people > 0
    sources = {"voices": speakers, "phones": phones, "movement": moved and not noticed}
    return Presence(
        people=max(int(moved), basis.answer.people),
        low=max(int(moved), *(answer.low for answer in answers)),
        high=sum(answer.high for answer in answers) if noticed else None,
        speakers=speakers,
        carried_phones=phones,
        sources=[name for name, counted in sources.items() if counted],
        notes=answers[0].notes,
        basis=basis,
    )
