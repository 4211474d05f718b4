"""Sources that are a socket of whole packets, and Nexmon's UDP stream as the first of them."""

import asyncio
import socket
import struct
import time
from abc import abstractmethod

from csi_rooms_measure.errors import InputError
from csi_rooms_measure.frames import Frames

from ..settings import Settings
from .base import PAUSE, Source, readable

SO_TIMESTAMP, SO_RCVBUFFORCE, SO_MEMINFO = 29, 33, 55  # from <asm-generic/socket.h>
TIMEVAL = struct.Struct("ll")
MEMINFO_DROPS = struct.Struct("32xI")
KERNEL_BUFFER = 8 << 20
LARGEST_PACKET = 12_000
MOST_UNREAD = 2000
BUSY = 40
"""After a read of this many packets the pause is short, because without privileges the kernel holds only about 200."""


class Packets(Source):
    """Packets keep the time at which the kernel received them, however late they are read."""

    def __init__(self, name: str, settings: Settings) -> None:
        super().__init__(name, settings)
        self._packets: list[bytes] = []
        self._times: list[float] = []

    @abstractmethod
    def feed(self, packets: list[bytes], times: list[float]) -> list[Frames]:
        """Decodes this source's kind of packet."""

    def decode(self) -> list[Frames]:
        """Hands over all that has been read."""
        packets, times, self._packets, self._times = self._packets, self._times, [], []
        return self.feed(packets, times) if packets else []

    async def read(self, receiver: socket.socket) -> None:
        """Until the socket fails."""
        clock, dropped = self.settings.clock, 0
        while True:
            await readable(receiver.fileno())
            before, now = len(self._packets), clock.steady()
            behind = now - time.time()
            try:
                for _ in range(MOST_UNREAD):
                    packet, ((_, _, stamp),), _, _ = receiver.recvmsg(LARGEST_PACKET, 64)
                    seconds, microseconds = TIMEVAL.unpack(stamp)
                    received = seconds + microseconds * 1e-6 + behind
                    self._packets.append(packet)
                    self._times.append(received if -10 < received - now < 1 else now)  # the system's clock may jump
            except BlockingIOError:
                pass
            count = len(self._packets) - before
            self.activity.input.add(count, now)
            (total,) = MEMINFO_DROPS.unpack(receiver.getsockopt(socket.SOL_SOCKET, SO_MEMINFO, MEMINFO_DROPS.size))
            if total > dropped:
                self.decoder.tally.skipped["overloaded"] += total - dropped
                self.activity.lost.add(total - dropped, now)
            dropped = total
            if len(self._packets) >= MOST_UNREAD:
                self.tick()
            await asyncio.sleep(PAUSE if count < BUSY else 0 if count == MOST_UNREAD else PAUSE / 5)


def open_socket(family: int, kind: int) -> socket.socket:
    """A socket that stamps packets, with as much room for them as we may have."""
    receiver = socket.socket(family, kind | socket.SOCK_NONBLOCK, 0)
    receiver.setsockopt(socket.SOL_SOCKET, SO_TIMESTAMP, 1)
    try:
        receiver.setsockopt(socket.SOL_SOCKET, SO_RCVBUFFORCE, KERNEL_BUFFER)
    except PermissionError:
        receiver.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, KERNEL_BUFFER)
    return receiver


class Nexmon(Packets):
    """The UDP packets of Nexmon's firmware."""

    kind = "nexmon"

    def __init__(self, name: str, settings: Settings, address: tuple[str, int]) -> None:
        super().__init__(name, settings)
        self._address = address

    def feed(self, packets: list[bytes], times: list[float]) -> list[Frames]:
        """Each packet is one frame's CSI for one antenna."""
        return self.decoder.feed_nexmon(packets, times)

    async def listen(self) -> None:
        """Binds the address that it was given, and no other."""
        try:
            with open_socket(socket.AF_INET, socket.SOCK_DGRAM) as receiver:
                receiver.bind(self._address)
                self.details["port"] = receiver.getsockname()[1]
                self.connected()
                await self.read(receiver)
        except OSError as error:
            host, port = self._address
            raise InputError(f"Cannot listen on UDP {host}:{port}: {error.strerror}.", "stream_down") from None
