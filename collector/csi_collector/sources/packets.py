"""Sources that are a socket of whole packets."""

import asyncio
import socket
import struct
import time
from abc import abstractmethod
from collections.abc import Callable

from csi_rooms_measure.frames import Frames

from ..settings import Settings
from .base import READ_PAUSE_SECONDS, Source, readable
from .bpf import MAX_PACKET_BYTES

SO_TIMESTAMP, SO_RCVBUFFORCE, SO_MEMINFO = 29, 33, 55  # from <asm-generic/socket.h>
TIMEVAL = struct.Struct("ll")
MEMINFO_DROPS = struct.Struct("32xI")
KERNEL_BUFFER_BYTES = 8 << 20
"""Holds several seconds of a busy channel, should the disk stall the loop."""
MAX_UNREAD_PACKETS = 2000
"""Bounds the memory that packets take between two ticks."""
BUSY_PACKETS = 40
"""After a read of this many packets the pause is short, because without privileges the kernel holds only about 200."""
MAX_AGE_SECONDS = 10
"""A packet that seems older than this, or comes from the future, was stamped before the system's clock jumped."""

type Unwrap = Callable[[bytes, str], bytes | None]
"""Is given a packet and its sender. Returns the part to decode, or None to ignore the packet."""


class Packets(Source):
    """Packets keep the time at which the kernel received them, however late they are read."""

    def __init__(self, name: str, settings: Settings) -> None:
        super().__init__(name, settings)
        self._packets: list[bytes] = []
        self._times: list[float] = []

    @abstractmethod
    def feed(self, packets: list[bytes], times: list[float]) -> list[Frames]:
        """Decode this source's kind of packet."""

    def decode(self) -> list[Frames]:
        """Decode all packets that have been read."""
        packets, times, self._packets, self._times = self._packets, self._times, [], []
        return self.feed(packets, times) if packets else []

    async def read(self, receiver: socket.socket, unwrap: Unwrap | None = None) -> None:
        """Collect packets until the socket fails."""
        clock, dropped = self.settings.clock, 0
        while True:
            await readable(receiver.fileno())
            before, now = len(self._packets), clock.steady()
            behind = now - time.time()
            try:
                for _ in range(MAX_UNREAD_PACKETS):
                    packet, ((_, _, stamp),), _, sender = receiver.recvmsg(MAX_PACKET_BYTES, 64)
                    if (payload := unwrap(packet, sender[0]) if unwrap else packet) is None:
                        continue
                    seconds, microseconds = TIMEVAL.unpack(stamp)
                    received = seconds + microseconds * 1e-6 + behind
                    self._packets.append(payload)
                    self._times.append(received if -MAX_AGE_SECONDS < received - now < 1 else now)
            except BlockingIOError:
                pass
            count = len(self._packets) - before
            self.activity.input.add(count, now)
            (total,) = MEMINFO_DROPS.unpack(receiver.getsockopt(socket.SOL_SOCKET, SO_MEMINFO, MEMINFO_DROPS.size))
            if total > dropped:
                self.decoder.tally.skipped["overloaded"] += total - dropped
                self.activity.lost.add(total - dropped, now)
            dropped = total
            if len(self._packets) >= MAX_UNREAD_PACKETS:
                self.tick()
            pause = READ_PAUSE_SECONDS if count < BUSY_PACKETS else READ_PAUSE_SECONDS / 5
            await asyncio.sleep(0 if count == MAX_UNREAD_PACKETS else pause)


def open_socket(family: int, kind: int, protocol: int = 0) -> socket.socket:
    """Open a socket that stamps packets, with as much room for them as we may have."""
    receiver = socket.socket(family, kind | socket.SOCK_NONBLOCK, protocol)
    receiver.setsockopt(socket.SOL_SOCKET, SO_TIMESTAMP, 1)
    try:
        receiver.setsockopt(socket.SOL_SOCKET, SO_RCVBUFFORCE, KERNEL_BUFFER_BYTES)
    except PermissionError:
        receiver.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, KERNEL_BUFFER_BYTES)
    return receiver
