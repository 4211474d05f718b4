"""Writes simulated measurements as the bytes that real receivers give.

Each writer takes one device's `times` (frames,) in epoch seconds, its `levels` (frames,) in dBm and, where it needs
one, its complex `channel` (frames, subcarriers, antennas). `interleave` joins several devices' records in order of
time. A capture is its header followed by any number of such pieces, so it can be written as a stream.
"""

import struct
from collections.abc import Iterable
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from csi_collector.decode.report_format import VHT, report_format, vht_subcarriers

type Times = NDArray[np.float64]
type Levels = NDArray[np.floating]
type Channel = NDArray[np.complexfloating]
type Rows = NDArray[np.uint8]

RADIOTAP_HEADER = struct.pack("<IHHiIII", 0xA1B2C3D4, 2, 4, 0, 0, 65535, 127)
"""Starts a pcap of `vht_reports` and `data_frames`."""
NEXMON_HEADER = RADIOTAP_HEADER[:-4] + struct.pack("<I", 1)
"""Starts a pcap of `nexmon_datagrams`."""
PCAP_RECORD_BYTES = 16
"""What precedes each packet in a pcap record."""

VHT_SUBCARRIERS = {width: vht_subcarriers(width) for width in (20, 40, 80, 160)}
"""By width in MHz, the subcarriers of a report's channel."""
ESP32_SUBCARRIERS = np.r_[-26:0, 1:27]

_ESP32_NUMBERS = np.array([b"%d " % value for value in range(-128, 128)])


class Records(NamedTuple):
    """One device's pcap records or log lines."""

    times: Times
    data: list[bytes]


def interleave(parts: Iterable[Records]) -> bytes:
    """All these records, in order of time."""
    parts = list(parts)
    data = [record for part in parts for record in part.data]
    order = np.concatenate([[], *(part.times for part in parts)]).argsort(kind="stable")
    return b"".join([data[index] for index in order.tolist()])


def psi[T: np.floating](amplitude: NDArray[T]) -> NDArray[T]:
    """The angles that a one-antenna client reports for these (..., antennas) amplitudes, before rounding."""
    angles, power = np.empty_like(amplitude[..., 1:]), amplitude[..., 0] ** 2
    for antenna in range(1, amplitude.shape[-1]):
        angles[..., antenna - 1] = np.arctan2(amplitude[..., antenna], np.sqrt(power))
        power = power + amplitude[..., antenna] ** 2
    return angles


def angle_codes(channel: Channel) -> tuple[Rows, Rows]:
    """The 6-bit phi and 4-bit psi that a one-antenna client reports: each (frames, subcarriers, antennas - 1)."""
    phi = np.angle(channel[..., -1:] * channel[..., :-1].conj())
    steps = psi(np.abs(channel)) * (32 / np.pi)
    return (np.floor(phi * (32 / np.pi)) % 64).astype(np.uint8), np.minimum(steps, 15).astype(np.uint8)


def vht_reports(
    times: Times, device: str, access_point: str, levels: Levels, channel: Channel, frequency: int = 5180
) -> Records:
    """Single-user beamforming reports. The channel has one of VHT_SUBCARRIERS, and 2 to 8 antennas."""
    count, subcarriers, antennas = channel.shape
    width = [len(indices) for indices in VHT_SUBCARRIERS.values()].index(subcarriers)
    control = antennas - 1 << 3 | width << 6 | 1 << 10 | 1 << 15
    if (layout := report_format(VHT, control)) is None:
        raise ValueError(f"A report cannot describe {antennas} antennas")
    angle = np.repeat(np.arange(len(layout.widths)), layout.widths)
    place = np.concatenate([np.arange(bits, dtype=np.uint8) for bits in layout.widths])
    bits = np.concatenate(angle_codes(channel), axis=-1)[..., angle] >> place & 1
    packed = np.packbits(bits.reshape(count, subcarriers * len(place)), axis=1, bitorder="little")
    head = _wifi_header(0x00E0, device, access_point) + bytes([VHT, 0]) + control.to_bytes(3, "little") + b"\x20"
    return _radiotap(times, levels, frequency, _side_by_side(count, head, packed))


def data_frames(times: Times, device: str, access_point: str, levels: Levels, frequency: int = 2437) -> Records:
    """Empty data frames, which give only a signal level."""
    return _radiotap(times, levels, frequency, _side_by_side(len(times), _wifi_header(0x0148, device, access_point)))


def esp32_samples(channel: Channel) -> NDArray[np.int8]:
    """(frames, 128): the imaginary and the real part of each of 64 bins, as an ESP32 gives them."""
    values = _samples(channel, ESP32_SUBCARRIERS, 64, 24, np.int8)[..., ::-1].reshape(-1, 128)
    values[:, :4] = 110, 96, 6, 0  # the chip overwrites the first two bins
    return values


def esp32_lines(times: Times, device: str, levels: Levels, channel: Channel, wifi_channel: int = 6) -> Records:
    """Lines of ESP32-CSI-Tool in passive mode, with its clock set. The channel has ESP32_SUBCARRIERS, one antenna."""
    values = esp32_samples(channel)
    lists = _ESP32_NUMBERS[values.astype(np.intp) + 128].view(f"V{128 * _ESP32_NUMBERS.itemsize}").ravel().tolist()
    line = f"CSI_DATA,PASSIVE,{device.upper()},%d,11,0,0,0,0,0,0,0,0,0,-95,0,{wifi_channel},0,%d,0,110,0,1,%d.%06d,128,"
    template = line.encode() + b"[%s]\n"
    microseconds = np.rint(times * 1e6).astype(np.int64)
    fields = np.column_stack([_dbm(levels), microseconds.astype(np.int32), *np.divmod(microseconds, 10**6)]).tolist()
    return Records(
        times, [template % (*row, text.translate(None, b"\0")) for row, text in zip(fields, lists, strict=True)]
    )


def nexmon_datagrams(times: Times, device: str, levels: Levels, channel: Channel, wifi_channel: int = 42) -> Records:
    """What a Raspberry Pi sends. The channel has one antenna and all 64, 128 or 256 bins, lowest frequency first."""
    count, bins, _ = channel.shape
    samples = _samples(channel, np.arange(bins) - bins // 2, bins, 600, np.int16).reshape(count, 2 * bins)
    length, chanspec = 8 + 18 + 4 * bins, 0xC000 * (wifi_channel > 14) | bins.bit_length() - 5 << 11 | wifi_channel
    ethernet = b"\xff" * 6 + b"NEXMON\x08\x00"
    ip = struct.pack(">BxH4xBB2x4B4B", 0x45, 20 + length, 1, 17, 10, 10, 10, 10, 255, 255, 255, 255)
    head = ethernet + ip + struct.pack(">HHH2x", 5500, 5500, length) + b"\x11\x11"
    tail = b"\x88" + _address(device) + struct.pack("<4xHH", chanspec, 0x0065)
    return _pcap(times, _side_by_side(count, head, _dbm(levels)[:, None], tail, samples))


def _samples(
    channel: Channel, subcarriers: NDArray[np.int64], bins: int, amplitude: float, dtype: type[np.signedinteger]
) -> NDArray[np.signedinteger]:
    """(frames, bins, 2) real and imaginary parts in FFT order, scaled as a receiver's gain control would."""
    scaled = channel[..., 0] * (amplitude / np.maximum(np.abs(channel).mean(1), 1e-30))
    samples, limit = np.zeros((len(channel), bins, 2), dtype), np.iinfo(dtype).max
    samples[:, subcarriers] = np.rint(np.stack([scaled.real, scaled.imag], -1)).clip(-limit, limit)
    return samples


def _address(mac: str) -> bytes:
    return bytes.fromhex(mac.replace(":", ""))


def _dbm(levels: Levels) -> NDArray[np.int8]:
    return np.rint(levels).clip(-126, -1).astype(np.int8)


def _wifi_header(control: int, device: str, access_point: str) -> bytes:
    return struct.pack("<H2x6s6s6s2x", control, _address(access_point), _address(device), _address(access_point))


def _side_by_side(count: int, *columns: bytes | NDArray[np.integer]) -> Rows:
    """One row of bytes a frame, from bytes that all share and from arrays with a row each."""
    return np.hstack(
        [
            np.tile(np.frombuffer(column, np.uint8), (count, 1)) if isinstance(column, bytes) else column.view(np.uint8)
            for column in columns
        ]
    )


def _radiotap(times: Times, levels: Levels, frequency: int, frames: Rows) -> Records:
    # Flags (an FCS follows), rate (6 Mb/s), channel and signal level.
    head = struct.pack("<2xHIBBHH", 15, 0b101110, 0x10, 12, frequency, 0x0140 if frequency > 5000 else 0x00C0)
    checks = np.array([crc32(frame) for frame in _split(frames)], "<u4")
    return _pcap(times, _side_by_side(len(frames), head, _dbm(levels)[:, None], frames, checks[:, None]))


def _pcap(times: Times, packets: Rows) -> Records:
    stamps = np.column_stack(np.divmod(np.rint(times * 1e6).astype(np.int64), 10**6)).astype("<u4")
    lengths = struct.pack("<I", packets.shape[1]) * 2
    return Records(times, _split(_side_by_side(len(packets), stamps, lengths, packets)))


def _split(rows: Rows) -> list[bytes]:
    pieces: list[bytes] = np.ascontiguousarray(rows).view(f"V{rows.shape[1]}").ravel().tolist()
    return pieces
