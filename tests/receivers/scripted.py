"""A node that a test speaks for, on a loopback socket. `tests/nodes` has the compiled ones, behind core's ESPHome."""

import asyncio
import time
from contextlib import suppress

import numpy as np
from homeassistant.components.usb import SerialDevice
from homeassistant.helpers import device_registry as dr
from pytest_homeassistant_custom_component.common import MockConfigEntry

from csi_rooms_demo.nodes.encode import frame_packets, read_requests, status_packet
from custom_components.csi_rooms.receivers.esphome import stream
from tests.receivers.bench import still


class ScriptedNode:
    """It answers each request with `status`, and sends frames when told to."""

    def __init__(self, rig, name, mac, **status):
        self.rig, self.mac, self.status = rig, mac, status
        self.requests, self.port, self.writer, self.connections = [], None, None, 0
        self.mute = False
        self.entry = MockConfigEntry(domain="esphome")
        self.entry.add_to_hass(rig.hass)
        rig.macs[name] = mac
        rig.ids[name] = rig.devices.async_get_or_create(
            config_entry_id=self.entry.entry_id, connections={(dr.CONNECTION_NETWORK_MAC, mac)}, name=name
        ).id

    async def start(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.port = SerialDevice(
            device=f"socket://127.0.0.1:{self._server.sockets[0].getsockname()[1]}",
            serial_number=f"{self.mac.replace(':', '').upper()}-{stream.PORT_NAME}",
            manufacturer=None,
            description=None,
        )

    async def stop(self):
        self.port = None
        self._server.close()
        self._server.close_clients()
        await self._server.wait_closed()

    async def _serve(self, reader, writer):
        self.writer, self.connections = writer, self.connections + 1
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                header = await reader.readexactly(stream.HEADER.size)
                rest = await reader.readexactly(stream.HEADER.unpack(header)[-1] + stream.CHECKSUM.size)
                self.requests += read_requests(header + rest)
                self.report()
        writer.close()
        if self.writer is writer:
            self.writer = None

    def report(self, **changes):
        self.status |= changes
        if not self.mute:
            self.writer.write(status_packet(counter=int(time.monotonic() * 1e6) % 2**32, **self.status))

    async def hear(self, mac, seconds=30, level=-50):
        """Sends a frame for each of the last seconds, and returns once they have been measured."""
        counters = (time.monotonic() - np.arange(seconds, 0, -1)) * 1e6
        self.writer.write(b"".join(frame_packets(mac, counters, [level] * seconds, still(seconds))))
        self.report(uptime_seconds=(mark := self.status.get("uptime_seconds", 0) + 1))
        nodes = self.rig.home.receivers.nodes
        async with asyncio.timeout(60):
            while nodes.roster.nodes[self.mac].session.status.uptime_seconds != mark:
                await nodes.async_live(1)


async def until(rig, condition, seconds=60):
    """As `rig.until`, with the nodes' timers run ahead."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        await rig.skip(6)
        await asyncio.sleep(0.01)
