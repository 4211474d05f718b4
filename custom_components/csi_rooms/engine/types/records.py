"""What the engine takes: the receivers' measurements, and what is known about the home."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Link(NamedTuple):
    """One transmitter as heard by one receiver, in one kind of measurement."""

    receiver: str
    device: str
    kind: str
    setting: str
    peer: str = ""
    """The access point at the other end, or `device` if that is an access point itself."""


@dataclass(frozen=True, slots=True)
class Windows:
    """Windows of some links, in any order.

    `rows` is a structured array with the columns of `measure`: `link` (an index into `links`), `start` (epoch
    seconds), `seconds`, `count`, `level` (dBm or NaN), `variance`, `shape` (a few numbers), and `walk` (1 during
    a guided walk). Windows of one link may share a span of time; they are then averaged by `count`.
    """

    links: tuple[Link, ...]
    rows: NDArray[np.void]


@dataclass(frozen=True, slots=True)
class Features:
    """The papers' record for one link: statistics per window, subcarrier and angle."""

    link: Link
    starts: NDArray[np.uint32]
    """(windows,) in epoch seconds."""
    values: NDArray[np.float16]
    """(windows, features)."""


class Visit(NamedTuple):
    """A span of epoch seconds in which someone is known to have moved in a room."""

    start: float
    end: float
    room: str
    guided: bool = False
    """Part of a guided walk, in which one person moves all over the room and the rest of the home is mostly still."""


class ReceiverSite(NamedTuple):
    """What is known of where a receiver is."""

    device: str | None = None
    """Its own address, if it is also one of the devices, as an ESPHome node is."""
    room: str | None = None
    """The room that a person put it in."""
