"""Ordinary things that happen to a household in the weeks after its walk."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from csi_rooms_engine import Windows

from .household import Arrangement, Household, Spot

USUAL = Arrangement()
ROAMING_HOURS = 5
"""A roaming device picks one of two access points this often."""


class Event(NamedTuple):
    """Something that happens. Its hours count from when it begins."""

    title: str
    hear: Callable[[Household, int, int], list[Windows]]
    """Gives an hour's windows, from the household, the hour of its life, and the hours since the event began."""
    movers: int = 0
    """How many devices of the household's pair end up in the other's room."""
    away_hours: int = 0
    """For how long the pair is unplugged. Devices that move do so as they come back."""

    def rooms(self, household: Household, since: int) -> dict[str, str]:
        """Return where the devices are, this many hours after the event began."""
        pairs = list(zip(household.pair, household.pair[::-1], strict=True))[: self.movers * (since >= self.away_hours)]
        return household.rooms | {device: household.rooms[other] for device, other in pairs}


def _without(home: Household, hour: int, absent: Sequence[str], channel: int = 0) -> Windows:
    return home.hear(hour, Arrangement(channel=channel), home.rooms.keys() - absent)


def _trade(home: Household, hour: int, movers: int = 2, channel: int = 0) -> list[Windows]:
    moved = home.pair[:movers]
    return [_without(home, hour, moved, channel), home.hear(hour, Arrangement(channel=channel, traded=True), moved)]


def _unplug(title: str, hours: int, movers: int) -> Event:
    def hear(home: Household, hour: int, since: int) -> list[Windows]:
        if since < hours:
            return [_without(home, hour, home.pair)]
        return _trade(home, hour) if movers else [home.hear(hour, USUAL)]

    return Event(title, hear, movers, hours)


def _roam(home: Household, hour: int, _since: int) -> list[Windows]:
    draws = (np.random.default_rng([number, (hour + number) // ROAMING_HOURS]) for number in range(len(home.rooms)))
    far = [device for device, rng in zip(home.rooms, draws, strict=True) if rng.random() < 0.5]
    return [_without(home, hour, far), home.hear(hour, Arrangement(Spot.ELSEWHERE, channel=1), far)]


def _nightly(home: Household, hour: int, since: int) -> list[Windows]:
    """Go round three channels, changing at once and then four hours before each morning."""
    return [home.hear(hour, Arrangement(channel=(1 + (hour + 4) // 24 - (hour - since + 4) // 24) % 3))]


def _receivers(title: str, *spots: tuple[str, Spot]) -> Event:
    return Event(title, lambda home, hour, _: [home.hear(hour, Arrangement(spot), None, name) for name, spot in spots])


EVENTS = {
    "nothing": _receivers("nothing happens", ("receiver 0", Spot.FIRST)),
    "drawer": _unplug("two devices are unplugged for 8 days, and return in each other's rooms", 8 * 24, 2),
    "trade": Event(
        "two devices trade rooms, and the channel changes 8 hours later",
        lambda home, hour, since: _trade(home, hour, channel=int(since >= 8)),
        movers=2,
    ),
    "unseen": Event(
        "two devices trade rooms just as the channel changes",
        lambda home, hour, _: _trade(home, hour, channel=1),
        movers=2,
    ),
    "channel": Event("the channel changes once", lambda home, hour, _: [home.hear(hour, Arrangement(channel=1))]),
    "nightly": Event("the channel changes nightly", _nightly),
    "roam": Event("devices roam a mesh", _roam),
    "unplugged": _unplug("two devices are unplugged for a week", 7 * 24, 0),
    "nudged": _receivers("the receiver is nudged", ("receiver 0", Spot.NUDGED)),
    "moved": _receivers("the receiver is moved to another room", ("receiver 0", Spot.ELSEWHERE)),
    "added": _receivers("a receiver is added", ("receiver 0", Spot.FIRST), ("new", Spot.ELSEWHERE)),
    "replaced": _receivers("the receiver is replaced by one in another room", ("new", Spot.ELSEWHERE)),
    "lamp": Event("a lamp is moved", lambda home, hour, _: _trade(home, hour, movers=1), movers=1),
}
