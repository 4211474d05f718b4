"""A home that is walked once and then lived in for weeks, while devices, receivers and channels change.

Two days of life are simulated for each arrangement of the home, and then repeated, so a month costs no more.
"""

import pickle
from collections.abc import Collection
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

import numpy as np

from csi_rooms_engine import Windows

from .home import Home, Radio, random_home
from .record import record
from .trials import START, trial

HOUR_SECONDS = 3600
LIFE_START = START + HOUR_SECONDS
"""Hour 0 of life, soon after the walk. The residents are about for 16 hours of each day, and then sleep."""
DEVICES = (3, 3, 2, 2)
"""In each room."""
RADIOS: tuple[Radio, ...] = ("esp32", "bfi")
NUDGE_METRES = 0.3
CHANNEL_METRES = 0.07
"""Another channel turns the phase of every echo. So does moving the receiver this far, which stands in for it."""


class Spot(StrEnum):
    """Where the receiver stands or, for beamforming reports, the access point."""

    FIRST = "first"
    NUDGED = "nudged"
    """Along its shelf."""
    ELSEWHERE = "elsewhere"
    """In another room."""


class Arrangement(NamedTuple):
    """How things stand for a link."""

    spot: Spot = Spot.FIRST
    channel: int = 0
    traded: bool = False
    """Whether the household's `pair` of devices stand in each other's rooms."""


class Household:
    """One home with one receiver and two residents."""

    def __init__(self, seed: int, cache: Path | None = None, hours: int = 48) -> None:
        """`hours` of life are simulated and repeated. They are kept in the folder `cache`, if one is given."""
        self.seed, self._cache, self._hours = seed, cache, hours
        self.home = random_home(seed, DEVICES, RADIOS[seed % len(RADIOS)])
        self.walk = trial(self.home, 0, 0, walk=True)
        self.home.bodies.clear()
        self.home.live_in(2, LIFE_START, LIFE_START + hours * HOUR_SECONDS)
        self.rooms = self.home.rooms
        """Where each device is at first."""
        rng = np.random.default_rng([seed, 20])
        rooms = rng.permutation(self.home.plan.names)[:2]
        self.pair = tuple(str(rng.choice([mac for mac in self.rooms if self.rooms[mac] == room])) for room in rooms)
        """Two devices in different rooms, to which things happen."""
        self._recorded: dict[Arrangement, list[Windows]] = {}

    def hear(
        self, hour: int, how: Arrangement, devices: Collection[str] | None = None, receiver: str = "receiver 0"
    ) -> Windows:
        """Return an hour's windows of these devices, or of all, as a receiver of this name hears them."""
        if how not in self._recorded:
            self._recorded[how] = self._load(how)
        windows = self._recorded[how][hour % self._hours]
        wanted = np.array([devices is None or link.device in devices for link in windows.links])
        rows = windows.rows[wanted[windows.rows["link"]]]
        rows["link"] = (wanted.cumsum() - 1)[rows["link"]]
        rows["start"] += hour // self._hours * self._hours * HOUR_SECONDS
        setting = f"channel {how.channel}" if how.channel else ""
        links = (link._replace(receiver=receiver, setting=setting) for link in windows.links)
        return Windows(tuple(link for link, own in zip(links, wanted, strict=True) if own), rows)

    def _load(self, how: Arrangement) -> list[Windows]:
        path = self._cache and self._cache / f"{self.seed}-{self._hours}-{'-'.join(map(str, how))}.pickle"
        if path and path.exists():
            return list(pickle.loads(path.read_bytes()))
        whole = record(self._arranged(how), LIFE_START, LIFE_START + self._hours * HOUR_SECONDS)
        hours = (whole.rows["start"] - LIFE_START) // HOUR_SECONDS
        recorded = [replace(whole, rows=whole.rows[hours == hour]) for hour in range(self._hours)]
        if path:
            path.write_bytes(pickle.dumps(recorded))
        return recorded

    def _arranged(self, how: Arrangement) -> Home:
        """Return the home so arranged. Where the pair has traded rooms, only those two are in it."""
        home, plan, rng = self.home, self.home.plan, np.random.default_rng([self.seed, 21])
        spot, room = home.receivers[0], int(plan.room_of(home.receivers[0]))
        elsewhere = plan.spots((room + 1) % len(DEVICES), 1, rng, 0.2)[0]
        inwards = plan.boxes[room].mean(0) - spot
        inwards /= np.hypot(*inwards)
        spot = {Spot.FIRST: spot, Spot.NUDGED: spot + NUDGE_METRES * inwards, Spot.ELSEWHERE: elsewhere}[how.spot]
        devices = home.devices
        if how.traded:
            first, second = (device for device in devices if device.mac in self.pair)
            devices = [replace(first, spot=second.spot), replace(second, spot=first.spot)]
        return replace(home, devices=devices, receivers=[spot + CHANNEL_METRES * how.channel * inwards])
