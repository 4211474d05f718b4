"""A node's side of the stream in Python, for tests and benchmarks that need no compiled node.

`tests/nodes/test_firmware.py` holds it to the bytes that the firmware sends.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from custom_components.csi_rooms.measure.esp32 import JUNK_BINS
from custom_components.csi_rooms.receivers.esphome import stream
from custom_components.csi_rooms.receivers.esphome.stream import Chip, Kind, ResetReason, State, Status

HEALTHY = Status(
    boot_id=1,
    counter=0,
    uptime_seconds=0,
    address="02:00:00:00:ff:01",
    access_point="02:00:00:00:ff:00",
    chip=Chip.HOST,
    state=State.LISTENING,
    reset_reason=ResetReason.POWER_ON,
    crashes=0,
    channel=6,
    width_mhz=20,
    access_point_level=-50,
    addresses=0,
    lease_seconds=60,
    error=0,
    seen=0,
    passed=0,
    limited=0,
    dropped=0,
    free_heap_bytes=100_000,
)


class Request(NamedTuple):
    """The arguments of `stream.encode_request`."""

    lease_seconds: int
    intervals: dict[str, float]
    own_link_interval: float | None
    frames_per_second: int
    retry: bool


def amplitudes(samples: NDArray[np.int8]) -> NDArray[np.uint8]:
    """Return the (frames, bins) that a node sends for the chip's (frames, 2 * bins) imaginary and real parts."""
    squares = np.square(samples, dtype=np.float32)
    powers = squares[:, 0::2] + squares[:, 1::2]
    scales = np.float32(255**2) / powers[:, JUNK_BINS:].max(1, initial=1, keepdims=True)
    return np.asarray(np.minimum(np.sqrt(powers * scales) + np.float32(0.5), 255), np.uint8)


def frame_packets(
    device: str,
    counters: ArrayLike,
    levels: ArrayLike,
    samples: NDArray[np.int8],
    *,
    channel: int = 6,
    mode: int = 0,
    flags: int = stream.FLAG_CLASSIC,
    version: int = stream.VERSION,
) -> list[bytes]:
    """Return one packet for each of a device's frames.

    `counters` are in microseconds and `levels` in dBm. `samples` is (frames, 2 * bins), as in an ESP32's log, or
    (frames, 0) for frames that have only a level.
    """
    headers = np.zeros(len(samples), stream.FRAME)
    headers["device"] = list(bytes.fromhex(device.replace(":", "")))
    headers["counter"], headers["level"] = np.asarray(counters, np.int64) % 2**32, levels
    headers["channel"], headers["mode"], headers["flags"] = channel, mode, flags
    return [
        stream.encode_packet(Kind.FRAME, header.tobytes() + bins.tobytes(), version)
        for header, bins in zip(headers, amplitudes(samples), strict=True)
    ]


def status_packet(version: int = stream.VERSION, **changes: Any) -> bytes:
    """Return the report of a healthy node, with these fields of `Status` changed."""
    fields = HEALTHY._replace(**changes)
    values = [bytes.fromhex(value.replace(":", "")) if isinstance(value, str) else value for value in fields]
    return stream.encode_packet(Kind.STATUS, stream.STATUS.pack(*values), version)


def read_requests(data: bytes) -> Iterator[Request]:
    """Yield the requests in bytes that hold whole, undamaged packets."""
    while data:
        end = stream.HEADER.size + stream.HEADER.unpack_from(data)[-1]
        payload, data = data[stream.HEADER.size : end], data[end + stream.CHECKSUM.size :]
        lease_seconds, frames_per_second, own_link_ms, retry = stream.REQUEST.unpack_from(payload)
        entries = stream.REQUEST_ADDRESS.iter_unpack(payload[stream.REQUEST.size :])
        intervals = {address.hex(":"): milliseconds / 1000 for address, milliseconds in entries}
        yield Request(lease_seconds, intervals, own_link_ms / 1000 or None, frames_per_second, bool(retry))
