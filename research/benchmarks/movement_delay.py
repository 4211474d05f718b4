"""How long an area's movement sensor takes to turn on, with the real collector and a live Home Assistant.

    python research/benchmarks/movement_delay.py

The demo's simulated house sends one frame a second from each device. Its person jumps from room to room, which is the
hard case: the room just left is still in the last few seconds. It runs in real time, for about five minutes.
"""

import asyncio
import statistics
import tempfile
import time
from pathlib import Path
from typing import override
from unittest.mock import patch

from homeassistant.util import slugify

from csi_rooms_demo.house import HOURS, KNOWN, STAY, House
from csi_rooms_demo.instance import Instance, until
from csi_rooms_demo.radio import collector

ENTRIES = 12


class TouredHouse(House):
    """Its person goes round the rooms in turn, so that each sensor is off again when they return."""

    def __init__(self) -> None:
        super().__init__()
        self.entered: asyncio.Queue[tuple[str, int]] = asyncio.Queue()
        self._loop = asyncio.get_running_loop()
        self._tour = [self.rooms[name] for name in KNOWN]
        self._turn = 0

    @override
    def frames(self, start: int, end: int) -> bytes:
        if start // STAY != self._turn:
            self._turn = start // STAY
            room = self._tour[self._turn % len(self._tour)]
            self.follow(guided=True, area=room)
            self._loop.call_soon_threadsafe(self.entered.put_nowait, (room, start))
        return super().frames(start, end)


async def main(folder: Path) -> None:
    house = TouredHouse()
    async with (
        Instance(folder / "config", house.devices(KNOWN)) as home,
        collector(folder / "collector", house, HOURS) as answers,
    ):

        async def placed() -> bool:
            await home.act("csi_rooms.regroup")
            return sum(map(bool, (await home.areas()).values())) >= 3 * len(KNOWN)

        async def moving(room: str) -> bool:
            entity = await home.rest("GET", f"/api/states/binary_sensor.csi_rooms_{slugify(room)}_movement")
            return bool(entity["state"] == "on")

        await home.add_integration(**answers)
        await until(placed, "the devices to be placed")
        house.entered = asyncio.Queue()
        delays: list[float] = []
        for _ in range(ENTRIES):
            room, at = await house.entered.get()
            if not await moving(room):
                while not await moving(room) and time.time() < at + STAY:  # noqa: ASYNC110
                    await asyncio.sleep(0.1)
                delays.append(time.time() - at)
        print("seconds:", *(f"{delay:.1f}" for delay in sorted(delays)), f"; median {statistics.median(delays):.1f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, patch("csi_rooms_demo.house.WALK_RATE", 1):
        asyncio.run(main(Path(scratch)))
