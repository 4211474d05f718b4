"""Measures all nodes in one pass of `measure`'s pipeline, which is made for one receiver.

A node gives only some twenty frames a second, so nearly all the cost of a pass is numpy's overhead for each call. To
share that, each device as one node hears it in one stretch goes through the pipeline under an address of its own, a
tag. The links that come out get their real names back.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...engine import Features, Link, Windows
from ...history.page import Page
from ...measure.arrays import Integers, Mask, Times
from ...measure.batch import Batch, LinkName
from ...measure.esp32 import Esp32
from ...measure.features import Spec
from ...measure.frames import Frames
from ...measure.links import MAX_LINKS, NO_PEER, Heard, Links, address_number, address_text
from ...measure.pipeline import Pipeline, live_windows
from ...measure.tally import Tally
from .session import Session, receiver_id
from .stream import FLAG_CLASSIC, SECONDARY_SHIFT, FrameBatch

MIN_BINS = 48
"""Every OFDM frame has at least this many subcarriers. Of a frame with fewer bins, only the level is used."""
ADDRESS_BITS = 48
PAIR_BITS = 28
"""A tag's low bits number the pair of node and device, and the others the stretch."""

_mac = lru_cache(MAX_LINKS)(address_text)


class Sender(NamedTuple):
    """One device's frames in one session, since the last pass."""

    session: Session
    device: str
    frames: int
    level_dbm: float


class Arrivals:
    """All sessions' frames that have one number of bins."""

    def __init__(self, sessions: Sequence[Session], batches: Sequence[FrameBatch], times: Sequence[Times]) -> None:
        self.batch = batch = FrameBatch(
            # Joining bytes spares np.concatenate's comparison of every field of every piece.
            np.frombuffer(b"".join(one.headers.tobytes() for one in batches), batches[0].headers.dtype),
            np.concatenate([one.amplitudes for one in batches]),
        )
        self.times = np.concatenate(times)
        origins = np.arange(len(sessions)).repeat([len(one.headers) for one in batches])
        own_addresses = np.array([address_number(session.mac) for session in sessions])
        transmitters, own_link = batch.devices, batch.own_link
        # On its own link a node hears the access point, but what is measured is where the node is.
        devices = np.where(own_link, own_addresses[origins], transmitters)
        self.peers = np.where(own_link, transmitters, NO_PEER)
        pairs, self.places, counts = np.unique(
            origins << ADDRESS_BITS | devices, return_inverse=True, return_counts=True
        )
        levels = np.bincount(self.places, batch.headers["level"]) / counts
        self.senders = [
            Sender(sessions[pair >> ADDRESS_BITS], _mac(pair & (1 << ADDRESS_BITS) - 1), frames, level)
            for pair, frames, level in zip(pairs.tolist(), counts.tolist(), levels.tolist(), strict=True)
        ]
        """`places` gives each frame's position in this list."""

    @property
    def usable(self) -> Mask:
        """The frames that have a time, and a mode and a secondary channel that ESP-IDF defines for their chip."""
        mode, flags = self.batch.headers["mode"], self.batch.headers["flags"]
        defined = (flags & FLAG_CLASSIC == 0) | ((mode <= 3) & (flags >> SECONDARY_SHIFT & 3 <= 2))
        return np.asarray(defined & ~np.isnan(self.times))


def read_all(sessions: Iterable[Session]) -> list[Arrivals]:
    """Empty every session's inbox."""
    by_bins = defaultdict(list)
    for session in sessions:
        for batch, times in session.read():
            by_bins[batch.amplitudes.shape[1]].append((session, batch, times))
    return [Arrivals(*zip(*parts, strict=True)) for parts in by_bins.values()]


class JointPipeline:
    """Takes all nodes' frames, and gives their windows."""

    def __init__(self, papers: Spec | None) -> None:
        self._papers = papers
        self._pipeline = Pipeline("")
        self._tally = Tally()
        self._links = Links(self._tally)
        self._links.watch(())
        self._board = Esp32(self._links)
        self._numbers: dict[tuple[str, str], int] = {}
        self._pairs: list[tuple[str, str]] = []
        self._recent_tags: set[int] = set()
        self._link = lru_cache(MAX_LINKS)(self._name_link)

    def add(
        self,
        arrivals: Iterable[Arrivals],
        wanted: dict[Session, Collection[str]],
        now: float,
        offset: float,
        walk: bool,
    ) -> None:
        """Measure the devices that are wanted of each session. Steady time plus `offset` is epoch time."""
        frames: list[Frames] = []
        for some in arrivals:
            tags = [self._tag(sender) if sender.device in wanted[sender.session] else -1 for sender in some.senders]
            self._recent_tags.update(tags)
            frames += self._sort(some, np.array(tags)[some.places], offset)
            for tag, skipped in self._tally.by_device.items():
                some.senders[tags.index(address_number(tag))].session.frozen_frames += skipped["frozen_csi"]
            self._tally.by_device.clear()
        self._pipeline.add(frames, now + offset, walk=walk, papers=self._papers)

    def _sort(self, some: Arrivals, tags: Integers, offset: float) -> list[Frames]:
        batch, rows = some.batch, np.flatnonzero(some.usable & (tags >= 0))
        levels = batch.headers["level"].astype(np.float32)
        heard = Heard(tags, some.peers, batch.settings, some.times + offset, levels)
        if batch.amplitudes.shape[1] < MIN_BINS:
            return self._board.level_frames(heard, rows)
        return self._board.frames(heard, rows, batch.amplitudes[rows].astype(np.float32))

    def take(self, until: float, *, unfinished: bool = False) -> Page | None:
        """Remove and return the windows that end by this epoch time, or all of them."""
        batch = Batch.join(self._pipeline.take(until, unfinished=unfinished))
        # Links are limited in number, so those of past stretches must make room.
        self._links.watch(map(address_text, self._recent_tags - {-1}))
        self._recent_tags.clear()
        features = tuple(Features(self._link(name), *record) for name, record in batch.records)
        return Page(self._windows(batch), features) if batch else None

    def live(self, until: float, seconds: int) -> Windows:
        """Return the last whole seconds before this epoch time, as windows of one second."""
        return self._windows(live_windows([self._pipeline], until, seconds))

    def restart(self) -> None:
        """Compare no later frame with those so far."""
        self._pipeline.restart()

    def _tag(self, sender: Sender) -> int:
        pair = sender.session.mac, sender.device
        if pair not in self._numbers:
            self._numbers[pair] = len(self._pairs)
            self._pairs.append(pair)
        return (sender.session.stretch << PAIR_BITS | self._numbers[pair]) % (1 << ADDRESS_BITS)

    def _name_link(self, name: LinkName) -> Link:
        _, tag, *rest = name
        node, device = self._pairs[address_number(tag) % (1 << PAIR_BITS)]
        return Link(receiver_id(node), device, *rest)

    def _windows(self, batch: Batch) -> Windows:
        """Two stretches of one link have the same name, and so become one link again."""
        numbers: dict[Link, int] = {}
        renumbered = np.array([numbers.setdefault(self._link(name), len(numbers)) for name in batch.links], np.uint16)
        batch.rows["link"] = renumbered[batch.rows["link"]]
        return Windows(tuple(numbers), batch.rows)
