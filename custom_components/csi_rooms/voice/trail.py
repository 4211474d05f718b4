"""Tells from the last minute's movement which room a speaker has just left, or is in.

Live movement flickers, and spills into the next room for a few seconds at a time. So rooms are weighed by their
seconds of movement. The numbers here were chosen on simulated homes; research/benchmarks/room_left.py measures them on
others.
"""

from collections.abc import Mapping
from math import inf
from typing import NamedTuple

MOVING_PROBABILITY = 0.6
"""Above this a room has movement. It does not follow an area's sensitivity, which is set for its sensor."""
EMPTY_PROBABILITY = 0.03
"""The room that the speaker came into was below this for most of the time before.

When two people move in neighbouring rooms, one often hides the other. The hidden one shows only by lifting their room
above this, until the other sits down. That looks like one person who changes rooms, and is told apart by nothing else.
"""
STILL_PROBABILITY = 0.15
"""The same for every other room. It is looser, as one of many rooms is often lifted a little by chance."""
RECENT_SECONDS = 20
"""The room just left has had movement within this time, which allows for a wake word and a slow sentence."""
PRESENT_SECONDS = 8
"""The room that someone is in has had movement within this time, which allows for standing still to speak."""
BLIP_SECONDS = 2.5
"""Less movement than this is flicker."""
CROSSING_SECONDS = 5
"""For this long both rooms may show one person who goes through a door."""
BEFORE_SECONDS = 30
"""For this long before the crossing, all rooms but the one left must have been still."""
MIN_STAY_SECONDS = 10
"""The movement that the room left must have had in that time. Less may be someone who only passed through."""
MAX_SPILL_SHARE = 0.2
"""A room with less than this share of another's movement is still: that much spills over."""


class Guess(NamedTuple):
    """The rooms that may be meant, likeliest first."""

    rooms: list[str]
    sure: bool = False
    """Whether the first one may be switched without asking."""


class _Span(NamedTuple):
    start: float
    end: float
    """Infinity while it lasts."""


class _Spans:
    """When each room's probability of movement was above a threshold."""

    def __init__(self, threshold: float) -> None:
        self._threshold = threshold
        self.by_room: dict[str, list[_Span]] = {}

    def note(self, now: float, probabilities: Mapping[str, float]) -> None:
        oldest = now - RECENT_SECONDS - CROSSING_SECONDS - BEFORE_SECONDS
        self.by_room = {room: [it for it in self.by_room.get(room, ()) if it.end > oldest] for room in probabilities}
        for room, spans in self.by_room.items():
            above, was_above = probabilities[room] > self._threshold, self.ended(room) == inf
            if above and not was_above:
                spans.append(_Span(now, inf))
            elif was_above and not above:
                spans[-1] = _Span(spans[-1].start, now)

    def ended(self, room: str) -> float:
        return self.by_room[room][-1].end if self.by_room[room] else -inf

    def seconds(self, room: str, start: float, end: float) -> float:
        return sum(max(0.0, min(end, span.end) - max(start, span.start)) for span in self.by_room[room])

    def ranked(self, start: float, end: float) -> dict[str, float]:
        """Returns the seconds of the rooms that have any, the most first."""
        seconds = {room: self.seconds(room, start, end) for room in self.by_room}
        return {room: seconds[room] for room in sorted(seconds, key=lambda room: -seconds[room]) if seconds[room] > 0}


class Trail:
    """Each room's recent movement. Times are seconds on any steady clock."""

    def __init__(self) -> None:
        self._moving = _Spans(MOVING_PROBABILITY)
        self._not_still = _Spans(STILL_PROBABILITY)
        self._not_empty = _Spans(EMPTY_PROBABILITY)
        self._heard_since: dict[str, float] = {}
        self._all_heard = False

    def note(self, now: float, probabilities: Mapping[str, float | None]) -> None:
        """Takes each room's probability of movement from now on.

        None means that a room's links are silent. Such a room has not emptied, and is forgotten.
        """
        heard = {room: probability for room, probability in probabilities.items() if probability is not None}
        self._all_heard = len(heard) == len(probabilities)
        self._heard_since = {room: self._heard_since.get(room, now) for room in heard}
        for spans in (self._moving, self._not_still, self._not_empty):
            spans.note(now, heard)

    def occupied(self, now: float) -> Guess:
        """Returns the rooms with movement."""
        seconds = self._moving.ranked(now - PRESENT_SECONDS, now)
        return Guess(list(seconds), self._all_heard and len(seconds) == 1 and sum(seconds.values()) > BLIP_SECONDS)

    def is_unsettled(self, now: float, here: str | None) -> bool:
        """Whether a move from another room may be so fresh that it does not fully show yet."""
        return any(self._moving.ended(room) > now - 2 * CROSSING_SECONDS for room in self._heard_since if room != here)

    def left(self, now: float, here: str | None) -> Guess:
        """Returns the rooms that have just emptied, for someone who is now `here`, or anywhere."""
        seconds, ended = self._moving.ranked(now - RECENT_SECONDS, now), self._moving.ended
        rooms = [room for room in seconds if seconds[room] > BLIP_SECONDS and room != here and ended(room) < inf]
        if not rooms:
            return Guess([])
        best, *others = rooms
        rivalled = any(2 * seconds[room] >= seconds[best] or ended(room) > ended(best) for room in others)
        entered = self._entered(best, now, here)
        return Guess(rooms, not rivalled and bool(entered) and self._was_alone(best, entered))

    def _was_alone(self, left: str, entered: list[str]) -> bool:
        """Whether there was a stay in this room, and no sign of anyone in another."""
        end = self._moving.ended(left) - CROSSING_SECONDS
        start = end - BEFORE_SECONDS
        moving = self._moving.ranked(start, end)
        lifted = [(self._not_empty if room in entered else self._not_still, room) for room in self._heard_since]
        stay = moving.pop(left, 0.0)
        return (
            stay >= MIN_STAY_SECONDS
            and all(seconds < MAX_SPILL_SHARE * stay for seconds in moving.values())
            and all(spans.seconds(room, start, end) < BEFORE_SECONDS / 2 for spans, room in lifted if room != left)
        )

    def _entered(self, left: str, now: float, here: str | None) -> list[str]:
        """Returns the rooms in which the movement went straight on. There are none if someone only sat down."""
        ended = self._moving.ended(left)
        start, end = ended - BLIP_SECONDS, min(now, ended + CROSSING_SECONDS)
        return [
            room
            for room, since in self._heard_since.items()
            if room != left and here in (None, room) and since <= ended - CROSSING_SECONDS
            if self._moving.seconds(room, start, end) > (0 if here else BLIP_SECONDS)
        ]
