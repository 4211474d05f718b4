"""Reads 802.11 frames: the signal level of each, and the beamforming reports among them."""

from functools import lru_cache

import numpy as np

from csi_rooms_measure.frames import Frames
from csi_rooms_measure.links import NO_PEER, Heard, Links

from .fcs import Checksums
from .packets import Packets
from .radiotap import BAD_FCS, HAS_FCS, PADDED, RATE_CLASSES, Radio
from .reports import Bodies, Reports

_PROBE_REQUEST, _ACTION, _ACTION_NO_ACK = 0x40, 0xD0, 0xE0
_TO_DS, _FROM_DS, _PROTECTED, _HT_CONTROL = 0x01, 0x02, 0x40, 0x80
_GROUP, _LOCAL = 1 << 40, 2 << 40

_HEADER_BYTES = np.zeros(256, np.int64)
"""By the first byte of a frame: the least header of a frame that names its transmitter, or 0."""
_HEADER_BYTES[0x00::16] = _HEADER_BYTES[0x08::16] = 24  # management and data
_HEADER_BYTES[[0x24, 0x44, 0x54, 0x84, 0x94, 0xA4, 0xB4, 0xE4, 0xF4]] = 16  # control, but for ACK, CTS and wrappers


def decode(packets: Packets, radio: Radio, links: Links, reports: Reports, checksums: Checksums) -> list[Frames]:
    """Return the `rssi` and `bfi` frames of the watched devices."""
    block, starts = packets.block, packets.starts + radio.lengths
    has_fcs, whole = radio.flags & HAS_FCS > 0, packets.missing == 0
    ends = packets.ends - np.maximum(4 - packets.missing, 0) * has_fcs
    control = block.read("<u2", starts)
    subtype, bits = control & 0xFF, control >> 8
    header, management, data = _HEADER_BYTES[subtype], subtype & 0x0F == 0, subtype & 0x0F == 8
    devices = block.addresses(starts + 10)
    devices[header == 16] &= ~_GROUP  # control frames borrow that bit to signal their width

    keep = links.sift(np.ones(len(packets), bool), ~radio.valid, "bad_radiotap")
    flagged = radio.flags & BAD_FCS > 0
    nameless = (header == 0) | (ends - starts < header) | (devices == 0)
    keep = links.sift(keep, nameless & flagged, "bad_fcs")
    keep = links.sift(keep, (ends - starts < header) & ~whole, "snapped")
    keep = links.sift(keep, nameless, "no_transmitter")
    keep = links.watched(devices, keep)
    # The CRC does not cover the padding that some drivers put after a data frame's header.
    checked = np.flatnonzero(keep & has_fcs & whole & ~flagged & ~(data & (radio.flags & PADDED > 0)))
    keep = links.sift(keep, flagged, "bad_fcs", devices)
    flagged[checked] = checksums.failed(block, starts[checked], packets.ends[checked])
    keep = links.sift(keep, flagged, "false_checksums" if checksums.never_right else "bad_fcs", devices)
    keep = links.sift(keep, (subtype == _PROBE_REQUEST) & (devices & _LOCAL > 0), "random_address", devices)

    from_access_point = management & (block.addresses(starts + 16) == devices)
    from_access_point |= data & (bits & (_TO_DS | _FROM_DS) == _FROM_DS)
    places = radio.frequencies | packets.interface << 16
    body = starts + np.where(bits & _HT_CONTROL, 28, 24)
    action = keep & ((subtype == _ACTION) | (subtype == _ACTION_NO_ACK)) & (bits & _PROTECTED == 0)
    heard = Heard(devices, block.addresses(starts + 4), places, packets.times, radio.levels)
    frames, is_report = reports.decode(Bodies(block, body, ends, ~whole, from_access_point), heard, action, _place)

    silent = np.isnan(radio.levels)
    links.sift(keep, silent & ~is_report, "no_signal_level", devices)
    peers = np.where(from_access_point, devices, NO_PEER)
    # Frames of each type go out at their own power, or from their own antennas, even at one rate.
    settings = places | radio.rate_classes << 24 | (subtype >> 2 & 3) << 28
    heard = Heard(devices, peers, settings, packets.times, radio.levels)
    return frames + links.sort(
        "rssi", heard, np.flatnonzero(keep & ~silent), _describe, lambda rows: (radio.levels[rows, None, None], None)
    )


def _place(setting: int) -> str:
    frequency, interface = setting & 0xFFFF, setting >> 16 & 0xFF
    return (f"{frequency} MHz" if frequency else "unknown channel") + f", interface {interface}" * bool(interface)


@lru_cache(1024)
def _describe(setting: int) -> str:
    rates = RATE_CLASSES[setting >> 24 & 15]
    return f"{_place(setting)}, {('management', 'control', 'data')[setting >> 28]}" + f" at {rates}" * bool(rates)
