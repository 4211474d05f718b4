"""The big house as its receivers hear it."""

import threading
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from csi_rooms_simulator.capture import capture, header
from csi_rooms_simulator.home import Device
from csi_rooms_simulator.houses import mounted, random_house
from csi_rooms_simulator.tracks import Walker

from .furnishing import FUSE_BOX_ROOM, ROOMS, Fitting

FRAMES_PER_SECOND = 2
"""What a walk's pings bring."""
FUSE_BOX_METRES = 0.15


class Building:
    """Two storeys of random materials, with the fittings' radios in them and one person."""

    def __init__(self, fittings: Sequence[Fitting], seed: int, receivers: int) -> None:
        self._rng = rng = np.random.default_rng(seed)
        shell = random_house(seed, len(ROOMS), receivers, storeys=2)
        fuse_box = mounted(shell.plan, ROOMS.index(FUSE_BOX_ROOM), "shelf", rng)
        devices = []
        for own in fittings:
            if own.device.mac and own.radio_room:
                spot = mounted(shell.plan, ROOMS.index(own.radio_room), own.mount, rng)
                if own.mount == "relay" and own.radio_room == FUSE_BOX_ROOM:
                    spot = fuse_box + np.array([0, 0, rng.uniform(-FUSE_BOX_METRES, FUSE_BOX_METRES)])
                devices.append(Device(own.device.mac, spot, FRAMES_PER_SECOND))
        self._home = replace(shell, devices=devices)
        self._walker: Walker | None = None
        self._lock = threading.Lock()
        self.room: str | None = None
        """Where the person is walking about, if anywhere."""

    def header(self) -> bytes:
        """What a stream of `frames` starts with."""
        return header(self._home)

    def frames(self, start: int, end: int, receiver: int) -> bytes:
        """What one receiver hears in these seconds."""
        with self._lock:
            room = ROOMS.index(self.room) if self.room else None
            if room is not None and (self._walker is None or self._walker.room != room or self._walker.now < start):
                self._walker = Walker(self._home.plan, room, start, self._rng)
            if self._walker and room is not None and self._walker.now < end + 1:
                self._walker.wander(end + 1 - self._walker.now)
            self._home.bodies[:] = [self._walker.track()] if self._walker and room is not None else []
            return b"".join(capture(self._home, start, end, receiver))
