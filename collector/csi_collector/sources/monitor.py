"""A Wi-Fi adapter in monitor mode."""

import asyncio
import ctypes
import logging
import socket
import struct
from collections import Counter
from collections.abc import Collection
from itertools import batched
from pathlib import Path

from csi_rooms_measure.errors import InputError
from csi_rooms_measure.frames import Frames

from ..decode import Decoder
from ..settings import Settings
from ..watch import Watch
from .adapter import Adapter, monitoring
from .channels import DEFAULT_WIDTH, Channel
from .packets import LARGEST_PACKET, Packets, open_socket

LOGGER = logging.getLogger(__name__)
SO_ATTACH_FILTER = 26
ARPHRD_RADIOTAP = 803
MOST_FILTERED = 500
"""Devices in a kernel filter. The kernel's default memory limit for one would not hold many more."""
DWELL = 2.5
"""Seconds on each channel while searching: two pings to each device."""
SILENCE = 90.0
"""Seconds without a named device before the search begins again."""

# Classic BPF, from <linux/bpf_common.h>.
LOAD_BYTE, LOAD_WORD_AFTER_X, SHIFT_LEFT, OR_X, COPY_TO_X, JUMP, JUMP_IF_EQUAL, RETURN = 48, 64, 100, 76, 7, 5, 21, 6


def kernel_filter(macs: Collection[str]) -> bytes:
    """Passes frames whose transmitter ends like one of these. A frame too short to name one fails the load."""
    program = [
        (LOAD_BYTE, 0, 0, 3),
        (SHIFT_LEFT, 0, 0, 8),
        (COPY_TO_X, 0, 0, 0),
        (LOAD_BYTE, 0, 0, 2),
        (OR_X, 0, 0, 0),
        (COPY_TO_X, 0, 0, 0),  # the length of the radiotap header
        (LOAD_WORD_AFTER_X, 0, 0, 12),
    ]
    accept = RETURN, 0, 0, LARGEST_PACKET
    if len(macs) > MOST_FILTERED:
        program.append(accept)
    else:
        for group in batched(macs, 250, strict=False):  # a jump spans at most 255 instructions
            tails = [int(mac.replace(":", "")[4:], 16) for mac in group]
            program += [(JUMP_IF_EQUAL, len(tails) - place, 0, tail) for place, tail in enumerate(tails)]
            program += [(JUMP, 0, 0, 1), accept]
        program.append((RETURN, 0, 0, 0))
    return b"".join(struct.pack("HBBI", *instruction) for instruction in program)


class Monitor(Packets):
    """Listens on the given channel, or else finds the one with most of the named devices."""

    kind = "monitor"

    def __init__(self, name: str, settings: Settings, interface: str, channel: Channel | None) -> None:
        super().__init__(name, settings)
        self._interface, self._fixed = interface, channel
        self._channel: Channel | None = None
        self._receiver: socket.socket | None = None
        self._searched: Counter[str] | None = None
        self._received = 0

    def feed(self, packets: list[bytes], times: list[float]) -> list[Frames]:
        """What is heard during a search is only counted."""
        if self._searched is None:
            return self.decoder.feed_radiotap(packets, times)
        for frames in Decoder(self.settings.watch.devices).feed_radiotap(packets, times):
            self._searched[frames.link.device] += len(frames.times)
        return []

    def rewatch(self, watch: Watch) -> None:
        """Other people's frames stay in the kernel."""
        super().rewatch(watch)
        if self._receiver:
            code = kernel_filter(watch.devices)
            pinned = ctypes.create_string_buffer(code)
            program = struct.pack("HP", len(code) // 8, ctypes.addressof(pinned))
            self._receiver.setsockopt(socket.SOL_SOCKET, SO_ATTACH_FILTER, program)

    def tick(self) -> None:
        """The interface's own count shows whether anything arrives before the filter."""
        super().tick()
        for line in Path("/proc/net/dev").read_text().splitlines():
            name, _, counts = line.partition(":")
            if name.strip() == self._interface and (received := int(counts.split()[1])) != self._received:
                self._received = received
                self.activity.input.add(1, self.settings.clock.steady())

    async def listen(self) -> None:
        """Restores the interface when it ends, however that happens."""
        async with monitoring(self._interface, must_tune=bool(self._fixed)) as (adapter, found_on):
            wanted = self._fixed or self._channel
            self._note(await adapter.tune(wanted) if adapter and wanted else found_on)
            try:
                with open_socket(socket.AF_PACKET, socket.SOCK_RAW) as self._receiver:
                    self.rewatch(self.settings.watch)
                    self._receiver.bind((self._interface, socket.ETH_P_ALL))
                    if self._receiver.getsockname()[3] != ARPHRD_RADIOTAP:
                        message = f"{self._interface} has left monitor mode. Keep NetworkManager from managing it."
                        raise InputError(message, "not_monitor_mode")
                    self.connected()
                    async with asyncio.TaskGroup() as tasks:
                        if adapter and not self._fixed:
                            tasks.create_task(self._stay_with_devices(adapter))
                        tasks.create_task(self.read(self._receiver))
            except* InputError as group:
                raise group.exceptions[0] from None
            except* PermissionError:
                raise InputError("Listening needs the NET_RAW capability.", "no_permission") from None
            except* OSError:
                raise InputError(f"{self._interface} went down or was unplugged.", "interface_missing") from None
            finally:
                self._receiver = None

    def _note(self, channel: Channel | None) -> None:
        self._channel, self.details["channel"] = channel, channel and str(channel)

    async def _stay_with_devices(self, adapter: Adapter) -> None:
        """An access point may change its channel at any time."""
        clock = self.settings.clock
        searched = clock.steady()
        while True:
            silent = clock.steady() - max(self.activity.used.last, searched) > SILENCE
            if self.settings.watch.devices and (silent or self._channel is None):
                await self._search(adapter)
                searched = clock.steady()
            await asyncio.sleep(1)

    async def _search(self, adapter: Adapter) -> None:
        LOGGER.info("%s: looking for the channel of your devices", self.name)
        heard: dict[Channel, Counter[str]] = {}
        self.tick()
        self._searched = Counter()
        try:
            for frequency in await adapter.frequencies():
                try:
                    channel = await adapter.tune(Channel(frequency, DEFAULT_WIDTH))
                except InputError:
                    continue
                self.tick()
                self._searched = heard[channel] = Counter()
                await asyncio.sleep(DWELL)
                self.tick()
                self._searched = Counter()
            if not heard:
                raise InputError(f"{self._interface} cannot be tuned to any channel.", "not_monitor_mode")
            # A neighbouring channel can hear the same devices, but fewer of their frames. A tie keeps the channel.
            best = max(heard, key=lambda one: (len(heard[one]), heard[one].total(), one == self._channel))
            self._note(await adapter.tune(best))
            self.tick()
        finally:
            self._searched = None
        self.details["devices_by_channel"] = found = {str(one): len(macs) for one, macs in heard.items() if macs}
        LOGGER.info("%s: listening on channel %s; devices by channel: %s", self.name, best, found or "none")
