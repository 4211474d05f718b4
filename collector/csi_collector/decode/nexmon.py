"""Reads Nexmon CSI datagrams."""

from dataclasses import replace
from functools import lru_cache, partial
from socket import IPPROTO_UDP

import numpy as np

from csi_rooms_measure.amplitude import normalise
from csi_rooms_measure.arrays import Integers, Mask, Values, by_value
from csi_rooms_measure.frames import Frames
from csi_rooms_measure.links import NO_PEER, Heard, Links

from .nexmon_samples import SUBCARRIERS_PER_CHANNEL, read_amplitudes
from .packets import Packets

IP_OFFSETS = {1: 14, 101: 0, 113: 16, 228: 0, 276: 20}
"""Where the IP header starts, by link type: Ethernet, raw IP, and the two forms of `tcpdump -i any`."""

_PORT, _MAGIC, _RUVIEW_MAGIC = 5500, 0x1111, 0xC511_0001
_BEACON, _DATA_TYPE = 0x80, 0x08  # in the first byte of an 802.11 frame
_CHIPS = {0x0001: 0, 0x0065: 0, 0xA6DC: 0, 0x0003: 9, 0xDEAD: 9, 0x006A: 12}
"""By chip word, the bits in a mantissa: 0 for bcm4339 and bcm43455c0, which send integers; bcm4358; bcm4366c0."""
_MANTISSAS = np.full(1 << 16, -1, np.int8)
_MANTISSAS[list(_CHIPS)] = list(_CHIPS.values())
_FRAME_CLASSES = ("", ", control frames", ", data frames")
"""Data is sent from other antennas, in other formats, than management and control frames."""
_MIN_FILLED_SHARE = 1 / 6
"""A 20 MHz channel holds a frame if its amplitude is at least this share of the strongest one's."""
_SHORT_HEADER_BYTES, _LONG_HEADER_BYTES = 18, 44
_MAX_TRAILING_BYTES = 12


def _enclosing_part(filled_bits: int) -> int:
    """Return the 20, 40 or 80 MHz that hold these channels, as its first channel << 8 | the one after its last."""
    filled = [channel for channel in range(4) if filled_bits >> channel & 1]
    for width in (1, 2, 4) if filled else ():
        if (first := filled[0] // width * width) + width > filled[-1]:
            return first << 8 | first + width
    return 0


_PARTS = np.array([_enclosing_part(filled_bits) for filled_bits in range(16)])


def datagrams(link_type: int, packets: Packets, links: Links) -> Packets:
    """Return the UDP payloads that look like Nexmon's. Other traffic means a capture without monitor mode."""
    block, ip = packets.block, packets.starts + IP_OFFSETS[link_type]
    version = block.read("u1", ip)
    udp = ip + 4 * (version & 15)
    is_udp = (version >> 4 == 4) & (block.read("u1", ip + 9) == IPPROTO_UDP) & (udp + 12 <= packets.ends)
    magic, port_and_length = block.read("<u4", udp + 8), block.read(">u4", udp + 2)
    keep = links.sift(np.ones(len(packets), bool), is_udp & (magic == _RUVIEW_MAGIC), "no_address")
    keep = links.sift(keep, ~is_udp | (magic & 0xFFFF != _MAGIC) & (port_and_length >> 16 != _PORT), "not_monitor_mode")
    ends = udp + (port_and_length & 0xFFFF)  # some firmware adds bytes after the datagram
    keep = links.sift(keep, (ends > packets.ends) & (packets.missing > 0), "snapped")
    return replace(packets, starts=udp + 8, ends=np.minimum(ends, packets.ends)).where(keep)


def decode(payloads: Packets, links: Links) -> list[Frames]:
    """Return the frames in UDP payloads. Each pair of receive core and spatial stream is a link of its own."""
    block, starts, lengths = payloads.block, payloads.starts, payloads.ends - payloads.starts
    # Each channel of 20 MHz takes 256 bytes, so what is left over tells the header.
    magic, channels, spare = block.read("<u4", starts), lengths >> 8, lengths & 0xFF
    long = spare >= _LONG_HEADER_BYTES
    header_bytes = _SHORT_HEADER_BYTES + (_LONG_HEADER_BYTES - _SHORT_HEADER_BYTES) * long
    keep = links.sift(np.ones(len(payloads), bool), (magic == _RUVIEW_MAGIC) & (lengths >= 4), "no_address")
    fits = (channels == 1) | (channels == 2) | (channels == 4)
    fits &= (spare >= header_bytes) & (spare <= header_bytes + _MAX_TRAILING_BYTES)
    keep = links.sift(keep, ~fits | (magic & 0xFFFF != _MAGIC), "bad_nexmon")
    samples = starts + header_bytes
    tail = block.read("<i8", samples - 6)  # 16 bits each of core and stream, chanspec, and chip
    heard = _read_headers(payloads, magic, long, tail)
    keep = links.watched(heard.devices, keep)
    mantissas = _MANTISSAS.take(tail >> 32 & 0xFFFF)
    keep = links.sift(keep, mantissas < 0, "unknown_chip", heard.devices)

    frames, chosen = [], np.flatnonzero(keep)
    for key, group in by_value((channels << 8 | mantissas)[chosen]):
        rows = heard.order_by_link(chosen[group])
        frames += _sort(*read_amplitudes(block, samples[rows], key >> 8, key & 0xFF), rows, heard, links)
    return links.with_levels(frames)


def _read_headers(payloads: Packets, magic: Integers, long: Mask, tail: Integers) -> Heard:
    """Read who sent each frame. The original header repeats the magic where the newer one has a level and a type."""
    block, starts = payloads.block, payloads.starts
    has_type = magic >> 16 != _MAGIC
    devices = block.addresses(starts + 4)
    levels, control = ((magic >> 16).astype(np.int8) * has_type).astype(np.float32), magic >> 24
    if len(rows := np.flatnonzero(long)):
        devices[rows], has_type[rows] = block.addresses(starts[rows] + 10), True
        levels[rows], control[rows] = block.read("<i2", starts[rows] + 26), block.read("u1", starts[rows] + 22)
    levels[levels >= 0] = np.nan
    classes = (1 + (control & 0x0C == _DATA_TYPE)) * has_type
    peers = np.where((control == _BEACON) & has_type, devices, NO_PEER)
    return Heard(devices, peers, tail & 0x00FF_003F | classes << 8, payloads.times, levels)


def _sort(amplitudes: Values, sums: Values, rows: Integers, heard: Heard, links: Links) -> list[Frames]:
    """Sort frames into links. A narrow frame fills only part of a wide capture, and is another link than a wide one."""
    channels = len(sums)
    filled = sums > _MIN_FILLED_SHARE * sums.max(0)
    filled_bits = sum(row.view(np.uint8) << channel for channel, row in enumerate(filled))

    def measure(part: slice, order: Integers) -> tuple[Values, None]:
        if part.stop - part.start == channels and np.array_equal(order, rows):  # as a rule, and it saves a copy
            return amplitudes[:, :, None], None
        positions = np.empty(len(heard.devices), np.int64)
        positions[rows] = np.arange(len(rows))
        values = amplitudes[
            positions[order], part.start * SUBCARRIERS_PER_CHANNEL : part.stop * SUBCARRIERS_PER_CHANNEL
        ]
        if values.shape[1] < amplitudes.shape[1]:
            normalise(values)
        return values[:, :, None], None

    frames = []
    for key, group in by_value(_PARTS.take(filled_bits)):
        if not key:
            links.skip("no_signal", heard.devices[rows[group]])
            continue
        part = slice(key >> 8, key & 0xFF)
        describe = partial(_describe, part.start, part.stop, channels)
        frames += links.sort("nexmon", heard, rows[group], describe, partial(measure, part), ordered=True)
    return frames


@lru_cache(1024)
def _describe(first: int, end: int, channels: int, setting: int) -> str:
    part = f"{20 * first}-{20 * end} of " if end - first < channels else ""
    core, stream = setting & 7, setting >> 3 & 7
    place = f"channel {setting >> 16 & 0xFF}, {part}{20 * channels} MHz"
    return f"{place}, core {core}, stream {stream}{_FRAME_CLASSES[setting >> 8 & 3]}"
