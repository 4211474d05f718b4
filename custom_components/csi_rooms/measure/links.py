"""Sorts measurements into links, keeping only watched devices and only so many links."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from .arrays import Integers, Mask, Times, Values
from .frames import Frames, Kind, Link
from .tally import Tally

MAX_DEVICES = 5_000
MAX_LINKS = 20_000
MAX_LINKS_PER_DEVICE = 64
"""All three are far beyond any home. They bound the memory that a flood of made-up addresses can take."""
IDLE_SECONDS = 3600.0
"""Seconds of silence after which a link gives way to a new one of a device that has too many."""
NO_PEER = -1
_BROADCAST = 0xFFFF_FFFF_FFFF
_HASH_MULTIPLIER = 0x2545_F491_4F6C_DD1D
"""Any large odd number with well mixed bits will do. This is xorshift64*'s."""


def address_text(address: int) -> str:
    """Write a 48-bit number as a MAC address."""
    return address.to_bytes(6).hex(":")


def address_number(mac: str) -> int:
    """Read a MAC address as a 48-bit number."""
    return int(mac.replace(":", ""), 16)


@dataclass(frozen=True, slots=True)
class Heard:
    """Who sent each measurement of a batch, and when."""

    devices: Integers
    peers: Integers
    settings: Integers
    """Whatever else tells links apart, as a number that `describe` puts into words."""
    times: Times
    levels: Values

    def order_by_link(self, chosen: Integers) -> Integers:
        """Reorder these frames so that each link's stand together, and otherwise as they were."""
        hashes = np.zeros(len(chosen), np.int64)
        for key in self.settings, self.peers, self.devices:
            hashes ^= key.take(chosen)
            hashes *= _HASH_MULTIPLIER
            hashes ^= hashes >> 29
        # Sorting plain numbers that end in their position is several times faster than any stable sort.
        bits = len(chosen).bit_length()
        return chosen.take(np.sort(hashes >> bits << bits | np.arange(len(chosen))) & (1 << bits) - 1)

    def edges(self, order: Integers) -> Mask:
        """Mark where a batch starts or ends among these frames, which takes one more place than there are frames.

        A step back in time starts a batch too, as it would between two calls.
        """
        edges, times = np.ones(len(order) + 1, bool), self.times.take(order)
        edges[1:-1] = times[1:] < times[:-1]
        for key in self.settings, self.peers, self.devices:
            ordered = key.take(order)
            edges[1:-1] |= ordered[1:] != ordered[:-1]
        return edges


class Links:
    """The links of one receiver. Addresses are 48-bit numbers here."""

    def __init__(self, tally: Tally) -> None:
        self.tally = tally
        self._watched: Integers | None = None
        self._last_heard: dict[int, dict[Link, float]] = {}
        self._count = 0

    def watch(self, devices: Iterable[str] | None) -> None:
        """Keep only these devices from now on, and forget the rest. None keeps all."""
        if devices is None:
            self._watched = None
            return
        watched = set(map(address_number, devices))
        self._watched = np.array(sorted({*watched, 1 << 48}))  # the last is no address, and ends every search
        self._last_heard = {device: links for device, links in self._last_heard.items() if device in watched}
        self._count = sum(map(len, self._last_heard.values()))
        for device in self.tally.by_device.keys() - map(address_text, watched):
            del self.tally.by_device[device]

    def watched(self, devices: Integers, among: Mask) -> Mask:
        """Mark the frames in `among` that come from watched devices, and count the others."""
        among = self.sift(among, (devices == 0) | (devices == _BROADCAST), "no_transmitter")
        if self._watched is None:
            return among
        return self.sift(among, self._watched[self._watched.searchsorted(devices)] != devices, "not_watched")

    def sift(self, among: Mask, bad: Mask, reason: str, devices: Integers | None = None) -> Mask:
        """Return `among` without the bad frames, and count those. Pass `devices` once only watched ones are left."""
        bad = bad & among
        count = int(np.count_nonzero(bad))
        if not count:
            return among
        self.skip(reason, count if devices is None else devices[bad])
        return among ^ bad

    def skip(self, reason: str, frames: int | Integers) -> None:
        """Count this many frames, or one for each of these watched devices."""
        if count := frames if isinstance(frames, int) else len(frames):
            self.tally.skipped[reason] += count
        if self._watched is not None and not isinstance(frames, int):
            devices, counts = np.unique(frames, return_counts=True)
            for device, count in zip(devices.tolist(), counts.tolist(), strict=True):
                self.tally.by_device[address_text(device)][reason] += count

    def sort(
        self,
        kind: Kind,
        heard: Heard,
        chosen: Integers,
        describe: Callable[[int], str],
        measure: Callable[[Integers], tuple[Values, Values | None]],
        *,
        ordered: bool = False,
    ) -> list[Frames]:
        """Return the chosen frames link by link. `measure` gives the values and phases of those it is asked for.

        `ordered` says that `chosen` comes from `Heard.order_by_link` already.
        """
        if not len(chosen):
            return []
        order = chosen if ordered else heard.order_by_link(chosen)
        times, bounds = heard.times.take(order), np.flatnonzero(heard.edges(order))
        firsts = order[bounds[:-1]]
        runs = zip(
            *(key[firsts].tolist() for key in (heard.devices, heard.peers, heard.settings)),
            times[bounds[1:] - 1].tolist(),
            strict=True,
        )
        links = [self._admit(kind, device, peer, describe(setting), time) for device, peer, setting, time in runs]
        if None in links:
            sizes, admitted = np.diff(bounds), np.array([link is not None for link in links])
            keep = self.sift(
                np.ones(len(order), bool), (~admitted).repeat(sizes), "too_many_links", heard.devices[order]
            )
            order, times, bounds = order[keep], times[keep], np.r_[0, sizes[admitted].cumsum()]
            if not len(order):
                return []
        self.tally.used[kind] += len(order)
        levels = heard.levels[order]
        values, phases = measure(order)
        return [
            Frames(link, times[a:b], values[a:b], levels[a:b], None if phases is None else phases[a:b])
            for link, (a, b) in zip(filter(None, links), pairwise(bounds.tolist()), strict=True)
        ]

    def with_levels(self, heard: list[Frames]) -> list[Frames]:
        """Add to amplitudes their signal levels as `rssi` links, since normalising has taken the level out."""
        if not heard:
            return []
        all_known = not np.isnan(np.concatenate([frames.levels for frames in heard])).any()
        twins = []
        for frames in heard:
            known = slice(None) if all_known else ~np.isnan(frames.levels)
            if len(levels := frames.levels[known]):
                device, _, setting, peer = frames.link
                link = Link(device, "rssi", setting, peer)
                twins.append(Frames(link, frames.times[known], levels[:, None, None], levels))
                self.tally.used["rssi"] += len(levels)
        return heard + twins

    def _admit(self, kind: Kind, device: int, peer: int, setting: str, time: float) -> Link | None:
        if device not in self._last_heard and (len(self._last_heard) >= MAX_DEVICES or self._count >= MAX_LINKS):
            return None
        links = self._last_heard.setdefault(device, {})
        link = Link(address_text(device), kind, setting, "" if peer == NO_PEER else address_text(peer))
        if link not in links:
            if len(links) < MAX_LINKS_PER_DEVICE and self._count < MAX_LINKS:
                self._count += 1
            elif abs(time - links[oldest := min(links, key=links.__getitem__)]) > IDLE_SECONDS:
                del links[oldest]
            else:
                return None
        links[link] = time
        return link
