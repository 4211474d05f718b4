"""The simulated house with a mesh: an access point on each of three channels, and a node near each."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from csi_rooms_simulator.encode import ESP32_SUBCARRIERS, esp32_samples, interleave
from csi_rooms_simulator.home import Device, Home

from ..house import FURNISHING, Furnishing, House
from .air import access_point, air_frames
from .process import HostNode

CHANNELS = (1, 6, 11)
SEED = 39
"""An easy house, in which one short walk places every device, so that every run tells the same story."""
LEAD_SECONDS = 0.5
"""A second's frames are made this long before it begins."""


class MeshHouse(House):
    """Each device joins the nearest access point, so only the receiver on that channel can hear it."""

    def __init__(
        self, furnishing: Furnishing = FURNISHING, seed: int = SEED, channels: Sequence[int] = CHANNELS
    ) -> None:
        super().__init__(furnishing, seed, "esp32", len(channels))
        home, random = self.home, np.random.default_rng(seed)
        self.channels = channels
        rooms = [int(home.plan.room_of(spot)) for spot in home.receivers]
        self.receiver_rooms = [home.plan.names[room] for room in rooms]
        self.cells: list[Home] = []
        """For each receiver, the home with only the transmitters on its channel. All share the one person."""
        nearest = [np.linalg.norm(np.array(home.receivers) - device.spot, axis=1).argmin() for device in home.devices]
        for number, (channel, room) in enumerate(zip(channels, rooms, strict=True)):
            router = Device(access_point(channel), home.plan.spots(room, 1, random, 0.2)[0], rate=2)
            joined = [device for device, cell in zip(home.devices, nearest, strict=True) if cell == number]
            self.cells.append(replace(home, devices=[*joined, router]))

    def air(self, number: int, node: HostNode, start: int, end: int) -> bytes:
        """Return what reaches the node of this number in these seconds. `advance` must have covered them."""
        return interleave(
            air_frames(
                signal.mac,
                signal.times,
                signal.levels,
                esp32_samples(signal.channel),
                channel=node.channel,
                destination=node.address if signal.mac == access_point(node.channel) else None,
            )
            for signal in self.cells[number].signals(number, start, end, ESP32_SUBCARRIERS)
        )


@asynccontextmanager
async def running_nodes(folder: Path, house: MeshHouse, count: int | None = None) -> AsyncIterator[list[HostNode]]:
    """Run a node on each of the house's channels, or on the first `count`, and play the house to them in real time."""
    async with AsyncExitStack() as stack:
        nodes = [
            await stack.enter_async_context(HostNode(folder / str(number), number, channel=channel))
            for number, channel in enumerate(house.channels[:count], 1)
        ]
        playing = asyncio.create_task(_play(house, nodes))
        try:
            yield nodes
        finally:
            playing.cancel()
            with suppress(asyncio.CancelledError):
                await playing


async def _play(house: MeshHouse, nodes: Sequence[HostNode]) -> None:
    start = 0
    while True:
        # After a stall, such as a laptop's sleep, the frames in between are simply not heard.
        start = max(start + 1, int(time.time()) - 1)
        await asyncio.sleep(start - LEAD_SECONDS - time.time())
        house.advance(start, start + 1)
        for number, node in enumerate(nodes):
            node.play(house.air(number, node, start, start + 1))
