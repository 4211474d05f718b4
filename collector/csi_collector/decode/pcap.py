"""Finds the packets in a stream of pcap or pcapng, however it is cut into pieces."""

import struct
from io import BufferedIOBase
from typing import NamedTuple

import numpy as np

from csi_rooms_measure.arrays import Integers, by_value
from csi_rooms_measure.errors import InputError

from .packets import Block, Packets

MAX_PACKET_BYTES = 262_144
MAX_BLOCK_BYTES = 16 << 20
"""Both are libpcap's own limits. A record that claims more is damaged."""
MAX_INTERFACES = 256
"""An interface's number must fit in a byte of a link's setting."""

PCAP_MAGIC = {
    b"\xd4\xc3\xb2\xa1": ("<", 1e6),
    b"\xa1\xb2\xc3\xd4": (">", 1e6),
    b"\x4d\x3c\xb2\xa1": ("<", 1e9),
    b"\xa1\xb2\x3c\x4d": (">", 1e9),
}
"""Byte order and ticks a second."""
PCAPNG_MAGIC = (b"\n\r\r\n\x4d\x3c\x2b\x1a", b"\n\r\r\n\x1a\x2b\x3c\x4d")
"""Bytes 0 to 3, which a text could start with too, and 8 to 11."""
_SECTION, _INTERFACE, _OLD_PACKET, _SIMPLE_PACKET, _PACKET = 0x0A0D0D0A, 1, 2, 3, 6

type TypedPackets = tuple[int, Packets]
"""A link type, and packets of that type."""


class Container:
    """What both formats share: the unread bytes, and damage, which is raised once the packets before it are out."""

    def __init__(self) -> None:
        self.pending = b""
        self.damage: InputError | None = None
        self._consumed = 0
        self._block = Block()

    def feed(self, data: bytes) -> list[TypedPackets]:
        """Return the packets that these bytes complete."""
        return self._take(Block(self.pending, data))

    def read_from(self, file: BufferedIOBase, count: int) -> tuple[int, list[TypedPackets]]:
        """Feed on a file without copying. Returns how many bytes came, and packets that last until the next call."""
        return self._block.refill(self.pending, file, count), self._take(self._block)

    def _take(self, block: Block) -> list[TypedPackets]:
        if self.damage:
            raise self.damage
        batches, position = self._read(block)
        self.pending = b"" if self.damage else bytes(block.data[position : block.size])
        self._consumed += position
        return batches

    def _read(self, block: Block) -> tuple[list[TypedPackets], int]:
        raise NotImplementedError

    def _damaged(self, position: int, what: str) -> None:
        self.damage = InputError(f"The capture is damaged at byte {self._consumed + position}: {what}", "damaged")


class Pcap(Container):
    """Classic pcap."""

    def __init__(self, magic: bytes) -> None:
        super().__init__()
        self._order, self._ticks = PCAP_MAGIC[magic]
        self._link_type: int | None = None

    def _read(self, block: Block) -> tuple[list[TypedPackets], int]:
        word, position = self._order + "u4", 0
        if self._link_type is None:
            if block.size < 24:
                return [], 0
            self._link_type, position = struct.unpack_from(self._order + "I", block.data, 20)[0] & 0xFFFF, 24
        edges = _walk(block, position, self._order, length_at=8, extra=16)
        lengths = np.diff(edges) - 16
        impossible = lengths > MAX_PACKET_BYTES
        empty = np.flatnonzero((lengths == 0) & (edges[1:] <= block.size))
        impossible[empty] = (
            block.read(word, edges[empty]) == 0
        )  # with no time either: the zeros that a power cut leaves
        if len(wrong := np.flatnonzero(impossible)):
            self._damaged(edges[wrong[0]], f"a packet claims {lengths[wrong[0]]} bytes")
            edges = edges[: wrong[0] + 1]
        elif edges[-1] > block.size:
            edges = edges[:-1]
        at, ends = edges[:-1], edges[1:]
        times = block.read(word, at) + block.read(word, at + 4) / self._ticks
        missing = np.maximum(block.read(word, at + 12) - (ends - at - 16), 0)
        return [(self._link_type, Packets(block, at + 16, ends, missing, times))], int(edges[-1])


def _walk(block: Block, position: int, order: str, length_at: int, extra: int) -> Integers:
    """Return the start of each record whose length can be read, and the last one's end, which may be beyond the block.

    A record's size is the number at `length_at`, plus `extra`.
    """
    length, data, last = struct.Struct(f"{order}{length_at}xI").unpack_from, block.data, block.size - length_at - 4
    head = np.array([position])
    if position <= last:  # records of one size, as CSI tools write them, need no loop
        size = length(data, position)[0]
        guess = np.arange(position, last + 1, size + extra)
        if (block.read(order + "u4", guess[:16] + length_at) == size).all():
            same = block.read(order + "u4", guess + length_at) == size
            head = guess[: len(guess) if same.all() else same.argmin()]
    position, edges = int(head[-1]), []
    while position <= last:
        position += length(data, position)[0] + extra
        edges.append(position)
    return np.concatenate([head, np.array(edges, np.int64)])


class _Interface(NamedTuple):
    link_type: int
    ticks: int
    """In a second."""
    offset: int
    """Seconds to add."""


class PcapNg(Container):
    """pcapng, with any number of sections and interfaces."""

    def __init__(self) -> None:
        super().__init__()
        self._order = "<"
        self._interfaces: list[_Interface] = []

    def _read(self, block: Block) -> tuple[list[TypedPackets], int]:
        batches: list[TypedPackets] = []
        packets: list[int] = []
        data, position, last = block.data, 0, block.size - 12
        header = struct.Struct(self._order + "II").unpack_from
        while position <= last and not self.damage:
            kind, size = header(data, position)
            if kind == _SECTION:
                batches += self._packets(block, packets)
                packets, self._interfaces = [], []
                self._order = ">" if data[position + 8] == 0x1A else "<"
                header = struct.Struct(self._order + "II").unpack_from
                size = header(data, position)[1]
            if size & 3 or not 12 <= size <= MAX_BLOCK_BYTES:
                self._damaged(position, f"a block claims {size} bytes")
                break
            if position + size > block.size:
                break
            if kind in (_PACKET, _OLD_PACKET, _SIMPLE_PACKET):
                packets.append(position)
            elif kind == _INTERFACE and len(self._interfaces) < MAX_INTERFACES:
                self._interfaces.append(self._interface(bytes(data[position + 8 : position + size - 4])))
            position += size
        return batches + self._packets(block, packets), position

    def _interface(self, body: bytes) -> _Interface:
        ticks, offset, position = 10**6, 0, 8
        while position + 4 < len(body):
            code, size = struct.unpack_from(self._order + "HH", body, position)
            value = body[position + 4 : position + 4 + size]
            if code == 9 and value:
                ticks = min(2 ** (value[0] & 0x7F) if value[0] & 0x80 else 10 ** value[0], 2**62)
            elif code == 14 and len(value) == 8:
                offset = struct.unpack(self._order + "q", value)[0]
            position += 4 + size + -size % 4
        return _Interface(struct.unpack_from(self._order + "H", body + b"\0\0")[0], ticks, offset)

    def _packets(self, block: Block, positions: list[int]) -> list[TypedPackets]:
        at = np.array(positions, np.int64)
        kind, size, number, high, low, kept, sent = (block.read(self._order + "u4", at + 4 * i) for i in range(7))
        number = np.where(kind == _OLD_PACKET, block.read(self._order + "u2", at + 8), number)
        timed = (kind != _SIMPLE_PACKET) & (kept + 32 <= size) & (number < len(self._interfaces))
        batches = []
        for index, rows in by_value(np.where(timed, number, -1)):
            if index < 0:
                batches.append((0, Packets(block, at[rows], at[rows], 0 * rows, np.full(len(rows), np.nan))))
                continue
            starts = at[rows] + 28
            link_type, ticks, offset = self._interfaces[index]
            seconds, fraction = np.divmod(high[rows] << 32 | low[rows], ticks)
            times = seconds + float(offset) + fraction / ticks
            missing = np.maximum(sent[rows] - kept[rows], 0)
            batches.append((link_type, Packets(block, starts, starts + kept[rows], missing, times, index)))
        return batches
