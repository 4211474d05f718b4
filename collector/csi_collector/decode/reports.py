"""Reads VHT and HE compressed beamforming reports."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from csi_rooms_measure.arrays import Integers, Mask, Values, by_value
from csi_rooms_measure.frames import Frames, Link
from csi_rooms_measure.links import Heard, Links

from .packets import Block
from .report_format import EHT, HE, VHT, ReportFormat, report_format

MAX_UNFINISHED = 64
"""Segmented reports that can be under way at once."""
_MAX_SEGMENT_BYTES = 11_454
"""The longest frame that VHT and HE allow."""
_SEGMENT_SECONDS = 1.0
"""A report's segments follow each other at once, so a later one belongs to another report."""
_SPARE_BYTES = 12
"""A report may be this much longer than it says: an FCS that nothing announced, and padding."""
_VHT_SHAPE, _HE_SHAPE, _IS_HE = 0x0FFF, 0x3FFF_0FFF, 1 << 40
"""The bits of the MIMO control field that decide a report's layout, and a flag of ours beyond them."""


@dataclass(frozen=True, slots=True)
class Bodies:
    """Where the body of each 802.11 frame lies."""

    block: Block
    starts: Integers
    ends: Integers
    snapped: Mask
    from_access_point: Mask


@dataclass(slots=True)
class _Unfinished:
    time: float
    remaining: int
    parts: list[bytes]


class Reports:
    """The reports of one source."""

    def __init__(self, links: Links, *, phases: bool, keep_first: bool) -> None:
        self.phases = phases
        self.first_angles: dict[Link, list[list[int]]] = {}
        self._keep_first = keep_first
        self._links = links
        self._unfinished: dict[tuple[int, ...], _Unfinished] = {}

    def decode(
        self, bodies: Bodies, heard: Heard, actions: Mask, place: Callable[[int], str]
    ) -> tuple[list[Frames], Mask]:
        """Return the frames of the reports among these action frames, and a mask of which were reports."""
        links, devices = self._links, heard.devices
        head = bodies.block.read("<i8", bodies.starts)
        category, control = head & 0xFFFF, head >> 16  # the action, in the category's upper byte, must be 0
        is_he = category == HE
        is_report = actions & (is_he | (category == VHT) | (category == EHT)) & (bodies.ends - bodies.starts >= 2)
        if not is_report.any():
            return [], is_report
        bodies = replace(bodies, starts=bodies.starts + np.where(is_he, 7, 5))
        remaining, first = control >> 12 & 7, control >> 15 & 1

        keep = links.sift(is_report, category == EHT, "eht_report", devices)
        keep = self._sift_lengths(bodies, keep, bodies.starts > bodies.ends, devices)
        no_feedback = (remaining == 7) & (first == 0)
        keep = links.sift(keep, no_feedback | (is_he & (control >> 10 & 3 == 2)), "no_angles", devices)
        shapes = np.where(is_he, control & _HE_SHAPE | _IS_HE, control & _VHT_SHAPE)
        if (segments := keep & ((remaining > 0) | (first == 0))).any():
            tokens = np.where(is_he, control >> 30, control >> 18) & 63
            keys = np.column_stack([devices, heard.peers, heard.settings, shapes, tokens, first, remaining])
            bodies, finished = self._join(bodies, np.flatnonzero(segments), keys, heard)
            keep = keep & ~segments | finished

        # An access point has a link to each client. A digest tells them apart without keeping the client's address.
        clients = np.where(bodies.from_access_point, heard.peers % 65_521 + 1, 0)
        peers = np.where(bodies.from_access_point, devices, heard.peers)
        heard = replace(heard, peers=peers, settings=heard.settings | clients << 32)
        frames, chosen = [], np.flatnonzero(keep)
        for shape, group in by_value(shapes[chosen]):
            rows = chosen[group]
            layout = report_format(HE if shape & _IS_HE else VHT, shape)
            if layout is None:
                links.skip("bad_report", devices[rows])
                continue
            spare = bodies.ends[rows] - bodies.starts[rows] - layout.columns - layout.angle_bytes
            wrong = (spare < 0) | (spare > layout.tail_bytes + _SPARE_BYTES)
            if wrong.any():
                snapped = bodies.snapped[rows] & (spare < 0)
                links.skip("snapped", devices[rows[snapped]])
                links.skip("bad_report", devices[rows[wrong & ~snapped]])
            frames += self._sort(layout, bodies, heard, rows[~wrong], partial(_describe, layout, place))
        return frames, is_report

    def close(self) -> None:
        """Count the reports that were never finished."""
        self._links.skip("missing_segment", len(self._unfinished))
        self._unfinished.clear()

    def _sift_lengths(self, bodies: Bodies, among: Mask, wrong: Mask, devices: Integers) -> Mask:
        among = self._links.sift(among, wrong & bodies.snapped, "snapped", devices)
        return self._links.sift(among, wrong, "bad_report", devices)

    def _sort(
        self, layout: ReportFormat, bodies: Bodies, heard: Heard, rows: Integers, describe: Callable[[int], str]
    ) -> list[Frames]:
        packed = np.empty(0, np.uint8)

        def measure(order: Integers) -> tuple[Values, Values | None]:
            nonlocal packed
            packed = bodies.block.rows(bodies.starts[order] + layout.columns, layout.angle_bytes)
            return layout.radians(packed, psi=True), layout.radians(packed, psi=False) if self.phases else None

        frames, position = self._links.sort("bfi", heard, rows, describe, measure), 0
        for batch in frames if self._keep_first else ():
            if batch.link not in self.first_angles:
                phi = layout.radians(packed[position : position + 1], psi=False)
                self.first_angles[batch.link] = layout.codes(phi[0], batch.values[0]).tolist()
            position += len(batch.times)
        return frames

    def _join(self, bodies: Bodies, rows: Integers, keys: Integers, heard: Heard) -> tuple[Bodies, Mask]:
        """Return bodies in which each report's last segment stands for the whole report, and a mask of those."""
        starts, ends, finished = bodies.starts.copy(), bodies.ends.copy(), np.zeros(len(keys), bool)
        joined, broken = bytearray(), []
        for row, (*fields, first, remaining) in zip(rows.tolist(), keys[rows].tolist(), strict=True):
            key, time = tuple(fields), float(heard.times[row])
            report = self._unfinished.pop(key, None)
            if first:
                broken += [row] * (report is not None)
                report = _Unfinished(time, remaining + 1, [])
            if (
                report is None
                or report.remaining != remaining + 1
                or abs(time - report.time) > _SEGMENT_SECONDS
                or bodies.snapped[row]
                or ends[row] - starts[row] > _MAX_SEGMENT_BYTES
            ):
                broken.append(row)
                continue
            report.remaining = remaining
            report.parts.append(bytes(bodies.block.data[starts[row] : ends[row]]))
            if remaining:
                self._unfinished[key] = report
                if len(self._unfinished) > MAX_UNFINISHED:
                    del self._unfinished[next(iter(self._unfinished))]
                    self._links.skip("missing_segment", 1)
            else:
                starts[row] = len(bodies.block.data) + len(joined)
                joined += b"".join(report.parts)
                ends[row], finished[row] = len(bodies.block.data) + len(joined), True
        self._links.skip("missing_segment", heard.devices[np.array(broken, np.int64)])
        return replace(bodies, block=Block(bodies.block.data, joined), starts=starts, ends=ends), finished


def _describe(layout: ReportFormat, place: Callable[[int], str], setting: int) -> str:
    client = f", client {setting >> 32:04x}" if setting >> 32 else ""
    return f"{place(setting & 0xFFFF_FFFF)}, {layout.name}{client}"
