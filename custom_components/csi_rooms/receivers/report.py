"""What a receiver tells of its radios and its problems, for the panel and for Repairs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple


@dataclass(frozen=True, slots=True)
class Problem:
    """Something for Repairs to report."""

    key: str
    """Of the issue's text in the translations."""
    subject: str = ""
    """Tells it from the receiver's other problems of this kind."""
    placeholders: Mapping[str, str] = field(default_factory=dict)
    """As plain text. Repairs escapes them."""
    severe: bool = False
    title: str | None = None
    """What the issue's title calls the one at fault, if that is not the whole receiver."""


class RadioState(StrEnum):
    """What a radio is doing."""

    STARTING = "starting"
    LISTENING = "listening"
    OWN_LINK = "own_link"
    """A node that measures only its link with the access point."""
    FINISHED = "finished"
    """A replayed capture that has ended."""
    OFF = "off"
    """A person has switched it off."""
    OFFLINE = "offline"
    INCOMPATIBLE = "incompatible"


class Signal(NamedTuple):
    """How one radio hears one device."""

    frames_per_second: float
    level_dbm: float | None = None


class FrameCounts(NamedTuple):
    """What has become of the frames since a node started."""

    seen: int
    passed: int
    dropped: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Radio:
    """A node, or one of a collector's sources."""

    id: str
    """The `receiver` of its links."""
    kind: str
    name: str
    state: RadioState
    collector: str | None = None
    """The title of the collector that it belongs to."""
    mac: str | None = None
    """A node's own address."""
    channel: int | None = None
    width_mhz: int | None = None
    frames_per_second: float = 0.0
    counts: FrameCounts | None = None
    restart_reason: str | None = None
    problems: Sequence[Problem] = ()
    hears: Mapping[str, Signal] = field(default_factory=dict)
    """By MAC address."""
