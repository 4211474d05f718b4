"""A Wi-Fi adapter in monitor mode."""

import asyncio
import logging
import socket
from collections import Counter
from itertools import chain
from pathlib import Path

from csi_rooms_measure.errors import InputError
from csi_rooms_measure.frames import Frames

from ..causes import CollectorError
from ..decode import Decoder
from ..settings import Settings
from ..watch import Watch
from . import bpf
from .adapter import Adapter, monitoring
from .channels import Channel, widest
from .packets import Packets, open_socket

LOGGER = logging.getLogger(__name__)
ARPHRD_RADIOTAP = 803  # from <linux/if_arp.h>
DWELL_SECONDS = 2.5
"""On each channel while searching, which is time for two pings to each device."""
SEARCH_AFTER_SECONDS = 90.0
"""After this long without a named device, the access point has probably changed its channel."""


class Monitor(Packets):
    """Listens on whichever of the given channels has most of the named devices. If none is given, all are tried."""

    kind = "monitor"

    def __init__(self, name: str, settings: Settings, interface: str, allowed: list[Channel]) -> None:
        super().__init__(name, settings)
        self._interface, self._allowed = interface, allowed
        self._channel: Channel | None = None
        self._receiver: socket.socket | None = None
        self._searched: Counter[str] | None = None
        self._received = 0

    def feed(self, packets: list[bytes], times: list[float]) -> list[Frames]:
        """Decode radiotap frames. What is heard during a search is only counted."""
        if self._searched is None:
            return self.decoder.feed_radiotap(packets, times)
        for frames in Decoder(self.settings.watch.devices).feed_radiotap(packets, times):
            self._searched[frames.link.device] += len(frames.times)
        return []

    def rewatch(self, watch: Watch) -> None:
        """Keep these devices from now on, and leave other people's frames in the kernel."""
        super().rewatch(watch)
        if self._receiver:
            bpf.attach(self._receiver, bpf.transmitters(watch.devices))

    def tick(self) -> None:
        """Measure, and see from the interface's own count whether anything arrives ahead of the filter."""
        super().tick()
        for line in Path("/proc/net/dev").read_text().splitlines():
            name, _, counts = line.partition(":")
            if name.strip() == self._interface and (received := int(counts.split()[1])) != self._received:
                self._received = received
                self.activity.input.add(1, self.settings.clock.steady())

    async def listen(self) -> None:
        """Prepare the interface and read from it. It is restored at the end, however that comes."""
        async with monitoring(self._interface, must_tune=bool(self._allowed)) as (adapter, found_on):
            wanted = self._channel or next(iter(self._allowed), None)
            self._note(await adapter.tune(wanted) if adapter and wanted else found_on)
            try:
                with open_socket(socket.AF_PACKET, socket.SOCK_RAW) as self._receiver:
                    self.rewatch(self.settings.watch)
                    self._receiver.bind((self._interface, socket.ETH_P_ALL))
                    if self._receiver.getsockname()[3] != ARPHRD_RADIOTAP:
                        raise CollectorError("monitor_mode_lost", interface=self._interface)
                    self.connected()
                    async with asyncio.TaskGroup() as tasks:
                        if adapter and len(self._allowed) != 1:
                            tasks.create_task(self._stay_with_devices(adapter))
                        tasks.create_task(self.read(self._receiver))
            except* InputError as group:
                raise group.exceptions[0] from None
            except* PermissionError:
                raise CollectorError("needs_net_raw") from None
            except* OSError:
                raise CollectorError("interface_lost", interface=self._interface) from None
            finally:
                self._receiver = None

    def _note(self, channel: Channel | None) -> None:
        self._channel = channel
        self.details |= {"channel": channel and str(channel), "width": channel and channel.width}

    async def _stay_with_devices(self, adapter: Adapter) -> None:
        """Search for the named devices at first, and whenever they fall silent."""
        clock = self.settings.clock
        searched = clock.steady()
        undecided = self._channel is None or bool(self._allowed)
        while True:
            silent = clock.steady() - max(self.activity.used.last, searched) > SEARCH_AFTER_SECONDS
            if self.settings.watch.devices and (silent or undecided):
                await self._search(adapter)
                searched, undecided = clock.steady(), False
            await asyncio.sleep(1)

    async def _search(self, adapter: Adapter) -> None:
        LOGGER.info("%s: looking for the channel of your devices", self.name)
        heard: dict[Channel, Counter[str]] = {}
        self.tick()
        self._searched = Counter()
        try:
            for wanted in self._allowed or chain.from_iterable(map(widest, await adapter.frequencies())):
                try:
                    channel = await adapter.tune(wanted)
                except InputError:
                    continue
                if channel in heard:  # an adapter that cannot do 40 MHz falls back on 20 from both sides
                    continue
                self.tick()
                self._searched = heard[channel] = Counter()
                await asyncio.sleep(DWELL_SECONDS)
                self.tick()
                self._searched = Counter()
            if not heard:
                raise CollectorError("all_channels_refused", interface=self._interface)
            # A neighbouring channel can hear the same devices, but fewer of their frames. A tie keeps the channel.
            best = max(heard, key=lambda one: (len(heard[one]), heard[one].total(), one == self._channel))
            self._note(await adapter.tune(best))
            self.tick()
        finally:
            self._searched = None
        found = {str(one): len(macs) for one, macs in heard.items() if macs}
        if not self._allowed:
            self.details["devices_by_channel"] = found
        LOGGER.info("%s: listening on channel %s; devices by channel: %s", self.name, best, found or "none")
