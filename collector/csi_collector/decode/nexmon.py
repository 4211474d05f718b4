"""Reads Nexmon CSI datagrams."""

from dataclasses import replace
from functools import cache, lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from csi_rooms_measure.amplitude import normalise
from csi_rooms_measure.arrays import Integers, Values, by_value
from csi_rooms_measure.frames import Frames
from csi_rooms_measure.links import NO_PEER, Heard, Links

from .packets import Packets

IP_OFFSETS = {1: 14, 101: 0, 113: 16, 228: 0, 276: 20}
"""Where the IP header starts, by link type: Ethernet, raw IP, and the two forms of `tcpdump -i any`."""

_PORT, _MAGIC, _RUVIEW_MAGIC, _BEACON = 5500, 0x1111, 0xC511_0001, 0x80
_CHIPS = {0x0001: 0, 0x0065: 0, 0xA6DC: 0, 0x0003: 9, 0xDEAD: 9, 0x006A: 12}
"""By chip word, the bits in a mantissa: 0 for bcm4339 and bcm43455c0, which send integers; bcm4358; bcm4366c0."""
_MANTISSAS = np.full(1 << 16, -1, np.int8)
_MANTISSAS[list(_CHIPS)] = list(_CHIPS.values())
_FRAME_CLASSES = ("", ", control frames", ", data frames")
"""Data is sent from other antennas, in other formats, than management and control frames."""
_SUBCARRIERS = np.array([index for index in range(-26, 27) if abs(index) not in (0, 7, 21)])
"""Frames of every format fill these in each 20 MHz channel. The rest are pilots, or hold junk and status words."""
_FILLED = 1 / 6
"""A 20 MHz channel holds a frame if its amplitude is at least this share of the strongest one's."""
_BINS = 1 << 17
"""At a time, to stay in the processor's cache."""


def datagrams(link_type: int, packets: Packets, links: Links) -> Packets:
    """The UDP payloads that look like Nexmon's. Other traffic means that the capture was not made in monitor mode."""
    block, ip = packets.block, packets.starts + IP_OFFSETS[link_type]
    version = block.read("u1", ip)
    udp = ip + 4 * (version & 15)
    is_udp = (version >> 4 == 4) & (block.read("u1", ip + 9) == 17) & (udp + 12 <= packets.ends)
    magic, port = block.read("<u4", udp + 8), block.read(">u2", udp + 2)
    keep = links.sift(np.ones(len(packets), bool), is_udp & (magic == _RUVIEW_MAGIC), "no_address")
    keep = links.sift(keep, ~is_udp | (magic & 0xFFFF != _MAGIC) & (port != _PORT), "not_monitor_mode")
    ends = udp + block.read(">u2", udp + 4)  # some firmware adds bytes after the datagram
    keep = links.sift(keep, (ends > packets.ends) & (packets.missing > 0), "snapped")
    return replace(packets, starts=udp + 8, ends=np.minimum(ends, packets.ends)).where(keep)


def decode(payloads: Packets, links: Links) -> list[Frames]:
    """The frames in UDP payloads. Each pair of receive core and spatial stream is a link of its own."""
    block, starts, lengths = payloads.block, payloads.starts, payloads.ends - payloads.starts
    magic, spare = block.read("<u4", starts), lengths & 0xFF
    header = np.where(spare >= 44, 44, 18)
    keep = links.sift(np.ones(len(payloads), bool), (magic == _RUVIEW_MAGIC) & (lengths >= 4), "no_address")
    fits = np.isin(lengths >> 8, (1, 2, 4)) & (spare >= header) & (spare <= header + 12)
    keep = links.sift(keep, ~fits | (magic & 0xFFFF != _MAGIC), "bad_nexmon")
    long, short = header == 44, (header == 18) & (magic >> 16 != _MAGIC)  # the third header has no level or type
    devices = block.addresses(starts + np.where(long, 10, 4))
    keep = links.watched(devices, keep)
    tail = block.read("<i8", starts + header - 6)
    mantissas = _MANTISSAS[tail >> 32 & 0xFFFF].astype(np.int64)
    keep = links.sift(keep, mantissas < 0, "unknown_chip", devices)

    levels = np.where(long, block.read("<i2", starts + 26), block.read("i1", starts + 2) * short).astype(np.float32)
    levels[levels >= 0] = np.nan
    control = np.where(long, block.read("u1", starts + 22), magic >> 24)
    classes = np.where(long | short, 1 + (control & 0x0C == 8), 0)
    peers = np.where((control == _BEACON) & (long | short), devices, NO_PEER)
    settings = tail & 0x00FF_003F | classes << 8
    heard = Heard(devices, peers, settings, payloads.times, levels)

    frames, chosen = [], np.flatnonzero(keep)
    for key, group in by_value((lengths >> 8 | mantissas << 8)[chosen]):
        rows, channels = heard.grouped(chosen[group])[0], key & 0xFF
        amplitudes = np.empty((len(rows), channels * len(_SUBCARRIERS)), np.float32)
        sums, step = np.empty((channels, len(rows)), np.float32), _BINS // (64 * channels)
        offsets = starts[rows] + header[rows]
        for part in (slice(start, start + step) for start in range(0, len(rows), step)):
            _amplitudes(block.rows(offsets[part], 256 * channels), key >> 8, amplitudes[part])
            sums[:, part] = normalise(amplitudes[part], channels).T
        frames += _sort(amplitudes, sums, rows, heard, links)
    return links.with_levels(frames)


@cache
def _used_bins(channels: int) -> Integers:
    """The bins of _SUBCARRIERS in each 20 MHz channel, lowest frequency first."""
    centres = 64 * np.arange(channels) - 32 * (channels - 1)
    return np.concatenate([(centre + _SUBCARRIERS) % (64 * channels) for centre in centres])


def _amplitudes(raw: NDArray[np.uint8], mantissa_bits: int, out: Values) -> None:
    words = raw.view("<i4").take(_used_bins(raw.shape[1] // 256), axis=1, mode="wrap")
    if not mantissa_bits:
        np.abs(words.view("<i2").astype(np.float32).view(np.complex64), out=out)
        return
    exponent_bits, mask = 5 if mantissa_bits == 9 else 6, (1 << mantissa_bits - 1) - 1
    real, imaginary = words >> exponent_bits + mantissa_bits & mask, words >> exponent_bits & mask
    out[...] = real * real + imaginary * imaginary
    np.sqrt(out, out=out)
    exponents = words << 32 - exponent_bits >> 32 - exponent_bits
    out *= (exponents + 127 << 23).view(np.float32)  # 2 ** exponents


def _sort(amplitudes: Values, sums: Values, rows: Integers, heard: Heard, links: Links) -> list[Frames]:
    """A narrow frame fills only part of a wide capture, and belongs to another link than a wide one."""
    channels = len(sums)
    filled = sums > _FILLED * sums.max(0)
    first, last = filled.argmax(0), channels - 1 - filled[::-1].argmax(0)
    widths = np.where(first == last, 1, np.where(first // 2 == last // 2, 2, 4))
    positions = np.empty(len(heard.devices), np.int64)
    positions[rows] = np.arange(len(rows))

    def measure(part: slice, order: Integers) -> tuple[Values, None]:
        if part.stop - part.start == channels and np.array_equal(order, rows):  # as a rule, and it saves a copy
            return amplitudes[:, :, None], None
        values = amplitudes[positions[order], part.start * len(_SUBCARRIERS) : part.stop * len(_SUBCARRIERS)]
        if values.shape[1] < amplitudes.shape[1]:
            normalise(values)
        return values[:, :, None], None

    frames = []
    for key, group in by_value((first // widths * widths << 8 | widths) * filled.any(0)):
        if not key:
            links.skip("no_signal", heard.devices[rows[group]])
            continue
        part = slice(key >> 8, (key >> 8) + (key & 0xFF))
        describe = partial(_describe, part.start, part.stop, channels)
        frames += links.sort("nexmon", heard, rows[group], describe, partial(measure, part))
    return frames


@lru_cache(1024)
def _describe(first: int, end: int, channels: int, setting: int) -> str:
    part = f"{20 * first}-{20 * end} of " if end - first < channels else ""
    core, stream = setting & 7, setting >> 3 & 7
    place = f"channel {setting >> 16 & 0xFF}, {part}{20 * channels} MHz"
    return f"{place}, core {core}, stream {stream}{_FRAME_CLASSES[setting >> 8 & 3]}"
