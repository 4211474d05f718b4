"""The bytes that pass between Home Assistant and a node. `components/csi_rooms/wire.h` is the node's side.

Both directions are sequences of packets, with little-endian numbers:

    magic (2 bytes)   version (1)   kind (1)   payload length (2)   payload   CRC-32 of all that precedes it (4)

This envelope is the same in every version, so a reader can start anywhere, and can tell a newer node from damage.
"""

import struct
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ...measure.esp32 import pack_settings

PORT_NAME = "csi_rooms"
"""The name of the serial proxy that carries the stream."""
MAGIC = b"\xc5\x1a"
VERSION = 1
HEADER = struct.Struct("<2sBBH")
CHECKSUM = struct.Struct("<I")

MAX_PAYLOAD_BYTES = 512
"""Of a packet from a node, in any version. It bounds how long a damaged length can hold up the packets behind it."""
MAX_BINS = 256
"""The subcarriers of a 20 MHz Wi-Fi 6 frame, the most that any ESP32 measures in one training field."""
MAX_ADDRESSES = 128
MAX_FRAMES_PER_SECOND = 150
"""What ESPHome's serial proxy can carry: 256 bytes in each 16 ms pass of the node's loop."""
MAX_LEASE_SECONDS = 300
MAX_INTERVAL_SECONDS = 60.0
STATUS_INTERVAL_SECONDS = 2.0
"""A node reports this often during a lease, and at once after each request. Without a lease it is silent."""
MAX_HOLD_SECONDS = 0.5
"""A node holds frames back for up to this long, to send them in fewer Wi-Fi packets."""


class Kind(IntEnum):
    """What a packet's payload is."""

    FRAME = 1
    STATUS = 2
    REQUEST = 3


class _Tolerant(IntEnum):
    """An enumeration to which later firmware may add. A value that is not listed reads as the member 0."""

    @classmethod
    def _missing_(cls, value: object) -> Self:
        return cls(0)


class Chip(_Tolerant):
    """What a node runs on."""

    UNKNOWN = 0
    ESP32 = 1
    ESP32_S2 = 2
    ESP32_S3 = 3
    ESP32_C3 = 4
    ESP32_C5 = 5
    ESP32_C6 = 6
    HOST = 7
    """A program on a computer, with a stand-in radio."""


class State(_Tolerant):
    """What a node's radio is doing."""

    IDLE = 0
    """There is no lease, or it asks for nothing."""
    LISTENING = 1
    OWN_LINK = 2
    """The lease names no address, so only the link with the access point is measured."""
    FALLBACK = 3
    """The node crashed repeatedly while listening, and keeps to its own link until a request says `retry`."""
    RADIO_FAILED = 4
    """The Wi-Fi driver refused; `Status.error` has its code. The node tries again with each request."""
    HALTED = 5
    """The node went on crashing in FALLBACK, and measures nothing until a request says `retry`."""


class ResetReason(_Tolerant):
    """Why a node last started."""

    UNKNOWN = 0
    POWER_ON = 1
    SOFTWARE = 2
    """An update, a restart button, or ESPHome's own reboot timeout."""
    PANIC = 3
    WATCHDOG = 4
    BROWNOUT = 5
    DEEP_SLEEP = 6
    EXTERNAL = 7
    """The reset pin, USB or a debugger."""


FRAME = np.dtype(
    [
        ("device", "u1", (6,)),  # the transmitter's address; on the node's own link, the access point's
        ("counter", "<u4"),  # the node's microseconds, modulo 2**32
        ("level", "i1"),  # dBm
        ("channel", "u1"),
        ("mode", "u1"),  # ESP-IDF's `sig_mode` on classic chips, and `cur_bb_format` on the C5 and C6
        ("flags", "u1"),  # see FrameBatch
    ]
)
"""What a frame's payload starts with. One byte for each bin follows."""
FLAG_WIDE, FLAG_ANTENNA, FLAG_CLASSIC, FLAG_OWN_LINK = 0x01, 0x20, 0x40, 0x80
STBC_SHIFT, SECONDARY_SHIFT = 1, 3
"""Where the two fields of two bits each start in `flags`."""

STATUS = struct.Struct("<III6s6sBBBBBBbBHHIIIII")
"""The fields of `Status`, in order."""
REQUEST = struct.Struct("<HHHB")
"""Lease in seconds, frames a second, the own link's interval in milliseconds, and whether to retry."""
REQUEST_ADDRESS = struct.Struct("<6sH")
"""Follows for each device: its address, and its interval in milliseconds."""


@dataclass(frozen=True, slots=True)
class FrameBatch:
    """Frames with the same number of bins, in the order in which they were heard."""

    headers: NDArray[np.void]
    """(frames,) of FRAME."""
    amplitudes: NDArray[np.uint8]
    """(frames, bins) in the chip's own order, nulls included. 802.11b frames have only a level, and so no bins.

    Classic chips (before the C5 and C6) give the 64 bins of the L-LTF. Each frame is scaled so that its largest bin
    is 255, leaving aside the first two, which some chips fill with junk and which are clipped.
    """

    @property
    def devices(self) -> NDArray[np.int64]:
        """(frames,) addresses as 48-bit numbers."""
        return np.asarray(self.headers["device"] @ 256 ** np.arange(5, -1, -1), np.int64)

    @property
    def own_link(self) -> NDArray[np.bool_]:
        """(frames,) whether the access point sent the frame to the node itself."""
        return np.asarray(self.headers["flags"] & FLAG_OWN_LINK, np.bool_)

    @property
    def settings(self) -> NDArray[np.int64]:
        """(frames,) from `pack_settings`."""
        channel, mode, flags = (self.headers[name].astype(np.int64) for name in ("channel", "mode", "flags"))
        return pack_settings(
            classic=flags & FLAG_CLASSIC > 0,
            channel=channel,
            mode=mode,
            wide=np.sign(flags & FLAG_WIDE),
            stbc=flags >> STBC_SHIFT & 3,
            secondary=flags >> SECONDARY_SHIFT & 3,
            antenna=np.sign(flags & FLAG_ANTENNA),
        )


class Status(NamedTuple):
    """A node's report on itself. The counts run from its start, modulo 2**32."""

    boot_id: int
    """A random number, drawn anew at each start."""
    counter: int
    """The frames' clock when the report was made. A report is sent at once, so it ties that clock to ours."""
    uptime_seconds: int
    address: str
    """The node's own Wi-Fi address."""
    access_point: str
    """All zeros while the node has none."""
    chip: Chip
    state: State
    reset_reason: ResetReason
    crashes: int
    """Crashes in a row while the radio was measuring."""
    channel: int
    width_mhz: int
    access_point_level: int
    """In dBm."""
    addresses: int
    """How many the lease names."""
    lease_seconds: int
    """What is left of the lease."""
    error: int
    """ESP-IDF's error code in RADIO_FAILED, and otherwise 0."""
    seen: int
    """Frames that the radio gave, from anyone."""
    passed: int
    limited: int
    """Wanted frames that were left out to keep to the requested rates."""
    dropped: int
    """Wanted frames that were lost because the node or its connection could not keep up."""
    free_heap_bytes: int


class Parsed(NamedTuple):
    """What some bytes completed."""

    frames: list[FrameBatch]
    statuses: list[Status]


class Parser:
    """Reads one connection's stream, however it is cut into pieces. A call with many packets is much the cheapest."""

    def __init__(self) -> None:
        self.skipped_bytes = 0
        """Bytes that belonged to no whole packet."""
        self.damaged = 0
        """Stretches of such bytes, but for one at the very start, and whole packets that made no sense."""
        self.newer_version: int | None = None
        """The version of the latest whole packet, if that is newer than ours. Such packets are passed over."""
        self._pending = b""
        self._in_step = False

    def feed(self, data: bytes) -> Parsed:
        """Return the frames and status reports that these bytes complete. No input raises an error."""
        frames: defaultdict[int, list[bytes]] = defaultdict(list)
        statuses = []
        for version, kind, payload in self._packets(self._pending + data):
            self.newer_version = version if version > VERSION else None
            if version > VERSION:
                continue
            if version == VERSION and kind == Kind.FRAME and 0 <= len(payload) - FRAME.itemsize <= MAX_BINS:
                frames[len(payload)].append(payload)
            elif version == VERSION and kind == Kind.STATUS and len(payload) == STATUS.size:
                statuses.append(_status(payload))
            else:
                self.damaged += 1
        return Parsed([_batch(payloads) for payloads in frames.values()], statuses)

    def _packets(self, data: bytes) -> list[tuple[int, int, bytes]]:
        """Return the version, kind and payload of each whole packet, and keep the start of an unfinished one."""
        packets, start = [], 0
        while start + HEADER.size <= len(data):
            magic, version, kind, length = HEADER.unpack_from(data, start)
            end = start + HEADER.size + length
            if magic == MAGIC and length <= MAX_PAYLOAD_BYTES:
                if end + CHECKSUM.size > len(data):
                    break
                if CHECKSUM.unpack_from(data, end)[0] == crc32(data[start:end]):
                    packets.append((version, kind, data[start + HEADER.size : end]))
                    start, self._in_step = end + CHECKSUM.size, True
                    continue
            found = data.find(MAGIC, start + 1)
            resume = found if found >= 0 else len(data) - 1  # the last byte may be the first half of a magic
            self.skipped_bytes += resume - start
            self.damaged += self._in_step
            start, self._in_step = resume, False
        self._pending = data[start:]
        return packets


def _batch(payloads: list[bytes]) -> FrameBatch:
    rows = np.frombuffer(b"".join(payloads), np.uint8).reshape(len(payloads), -1)
    return FrameBatch(rows[:, : FRAME.itemsize].copy().view(FRAME)[:, 0], rows[:, FRAME.itemsize :])


def _status(payload: bytes) -> Status:
    boot_id, counter, uptime, address, access_point, chip, state, reason, *rest = STATUS.unpack(payload)
    addresses = address.hex(":"), access_point.hex(":")
    return Status(boot_id, counter, uptime, *addresses, Chip(chip), State(state), ResetReason(reason), *rest)


def encode_packet(kind: int, payload: bytes, version: int = VERSION) -> bytes:
    """Put a payload in the envelope."""
    body = HEADER.pack(MAGIC, version, kind, len(payload)) + payload
    return body + CHECKSUM.pack(crc32(body))


def encode_request(
    lease_seconds: int,
    intervals: Mapping[str, float],
    *,
    own_link_interval: float | None = None,
    frames_per_second: int = MAX_FRAMES_PER_SECOND,
    retry: bool = False,
) -> bytes:
    """Ask a node to listen for `lease_seconds`, in place of all that was asked before. A lease of 0 stops it.

    `intervals` gives, by address, the seconds between the frames to pass on. That is a mean: a frame may come half an
    interval early, so pings at the same interval all pass. `own_link_interval` is the same for the frames that the
    access point sends to the node. `frames_per_second` bounds their sum, and `retry` makes the node forget its crashes.
    """
    if not 0 <= lease_seconds <= MAX_LEASE_SECONDS:
        raise ValueError(f"A lease lasts at most {MAX_LEASE_SECONDS} seconds, not {lease_seconds}")
    if not 1 <= frames_per_second <= MAX_FRAMES_PER_SECOND:
        raise ValueError(f"A node passes on 1 to {MAX_FRAMES_PER_SECOND} frames a second, not {frames_per_second}")
    if len(intervals) > MAX_ADDRESSES:
        raise ValueError(f"A node takes at most {MAX_ADDRESSES} addresses, not {len(intervals)}")
    own_link = 0 if own_link_interval is None else _milliseconds(own_link_interval)
    entries = [REQUEST_ADDRESS.pack(_address(mac), _milliseconds(seconds)) for mac, seconds in intervals.items()]
    return encode_packet(
        Kind.REQUEST, REQUEST.pack(lease_seconds, frames_per_second, own_link, retry) + b"".join(entries)
    )


def _address(mac: str) -> bytes:
    if len(address := bytes.fromhex(mac.replace(":", ""))) != 6:
        raise ValueError(f"{mac} is not a MAC address")
    return address


def _milliseconds(seconds: float) -> int:
    if not 0 < seconds <= MAX_INTERVAL_SECONDS:
        raise ValueError(f"An interval is above 0 and at most {MAX_INTERVAL_SECONDS:g} seconds, not {seconds}")
    return max(1, round(seconds * 1000))
