"""Tells from the last minute's movement which room a speaker has just left, or is in.

Live movement flickers, and spills into the next room for a few seconds at a time. So rooms are weighed by their
seconds of movement. research/benchmarks/room_left.py measures these rules.
"""

from collections.abc import Mapping
from math import inf
from typing import NamedTuple

RECENT = 20
"""The room just left has had movement within this many seconds."""
PRESENT = 8
"""The room that someone is in has had movement within this many seconds."""
BLIP = 2.5
"""Fewer seconds of movement than this are nobody."""
CROSSING = 5
"""Seconds in which both rooms may show one person who goes through a door."""
BEFORE = 30
"""Seconds before that for which all rooms but the one left must have been still."""
STAY = 10
"""Seconds of movement that the room left must have had in them."""
SPILL = 0.2
"""A room with less than this share of another's movement is still: that much spills over."""


class Guess(NamedTuple):
    """The rooms that may be meant, likeliest first."""

    rooms: list[str]
    sure: bool = False
    """Of the first."""


class Trail:
    """Each room's recent spans of movement. Times are seconds on any steady clock."""

    def __init__(self) -> None:
        self._spans: dict[str, list[tuple[float, float]]] = {}
        """The last one ends at infinity while it lasts."""
        self._heard_since: dict[str, float] = {}
        self._all_heard = False

    def note(self, now: float, movement: Mapping[str, bool | None]) -> None:
        """Takes the movement from now on. A room whose links fall silent has not emptied, and is forgotten."""
        self._all_heard = None not in movement.values()
        heard = {room: moving for room, moving in movement.items() if moving is not None}
        self._heard_since = {room: self._heard_since.get(room, now) for room in heard}
        oldest = now - RECENT - CROSSING - BEFORE
        self._spans = {room: [span for span in self._spans.get(room, ()) if span[1] > oldest] for room in heard}
        for room, spans in self._spans.items():
            if heard[room] and not self._is_moving(room):
                spans.append((now, inf))
            elif self._is_moving(room) and not heard[room]:
                spans[-1] = (spans[-1][0], now)

    def _ended(self, room: str) -> float:
        return self._spans[room][-1][1] if self._spans[room] else -inf

    def _is_moving(self, room: str) -> bool:
        return self._ended(room) == inf

    def _seconds(self, room: str, start: float, end: float) -> float:
        return sum(max(0.0, min(end, until) - max(start, since)) for since, until in self._spans[room])

    def _ranked(self, start: float, end: float) -> dict[str, float]:
        seconds = {room: self._seconds(room, start, end) for room in self._spans}
        return {room: count for room, count in sorted(seconds.items(), key=lambda item: -item[1]) if count > 0}

    def occupied(self, now: float) -> Guess:
        """The rooms with movement."""
        seconds = self._ranked(now - PRESENT, now)
        return Guess(list(seconds), self._all_heard and len(seconds) == 1 and sum(seconds.values()) > BLIP)

    def is_unsettled(self, now: float, here: str | None) -> bool:
        """Whether a move from another room may be so fresh that it does not fully show yet."""
        return any(self._ended(room) > now - 2 * CROSSING for room in self._spans if room != here)

    def left(self, now: float, here: str | None) -> Guess:
        """The rooms that have just emptied, for someone who is now `here`, or anywhere."""
        seconds = self._ranked(now - RECENT, now)
        rooms = [room for room, count in seconds.items() if count > BLIP and room != here and not self._is_moving(room)]
        if not rooms:
            return Guess([])
        best, *others = rooms
        ended = self._ended(best)
        rivalled = any(2 * seconds[room] >= seconds[best] or self._ended(room) > ended for room in others)
        before = self._ranked(ended - CROSSING - BEFORE, ended - CROSSING)
        stay = before.pop(best, 0.0)
        alone = stay >= STAY and all(count < SPILL * stay for count in before.values())
        # Movement also ends when someone sits down. It must have gone straight on in another room.
        arrived = any(
            self._heard_since[room] <= ended - CROSSING
            and self._seconds(room, ended - BLIP, min(now, ended + CROSSING)) > (0 if here else BLIP)
            for room in self._spans
            if room != best and here in (None, room)
        )
        return Guess(rooms, alone and arrived and not rivalled)
