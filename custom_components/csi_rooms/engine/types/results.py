"""What the engine answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, TypedDict

from .thresholds import Thresholds

if TYPE_CHECKING:
    from ..movement.model import Movement


class Status(StrEnum):
    """Why a device has the answer that it has."""

    PLACED = "placed"
    """Sure enough to assign or, if `room` is the one that it holds, to confirm."""
    KNOWN = "known"
    """A person chose its room."""
    DISPUTED = "disputed"
    """A person chose its room, but it behaves as if it were elsewhere: in `room`, if that is not None."""
    UNNAMED = "unnamed"
    """It is in a room that has no known device and no visit. Naming its group places it."""
    BETWEEN_ROOMS = "between_rooms"
    """It is in one of `candidates`."""
    TOO_LITTLE_MOVEMENT = "too_little_movement"
    TOO_QUIET = "too_quiet"
    MOBILE = "mobile"
    ACCESS_POINT = "access_point"


@dataclass(frozen=True, slots=True)
class Placement:
    """The answer for one device."""

    status: Status
    group: int | None = None
    """The best guess at which devices share a room. Ids persist from run to run."""
    room: str | None = None
    """The best guess at its room, even when that is too unsure to assign."""
    confidence: float = 0.0
    """The probability that `room` is right or, for an `UNNAMED` device, that it belongs in its group."""
    candidates: tuple[str, ...] = ()
    """The likeliest rooms, best first."""
    mates: tuple[str, ...] = ()
    """The devices that behave most like it, best first."""
    evidence: tuple[str, ...] = ()
    """What the answer rests on: any of "walk", "visits", "known" and "passive"."""
    moved_at: float | None = None
    """When it was last moved, in epoch seconds. Nothing from before then counts."""
    chances: Mapping[str, float] = field(default_factory=dict)
    """Each named room's probability, likeliest first. What they lack of 1 is the chance of a room without a name."""
    threshold: float = Thresholds().write_unwalked
    """The confidence that is needed to write this device's area."""
    walked: bool = False
    """Whether it was heard on a guided walk, where it is now."""
    refuted: bool = False
    """Whether evidence, and not the lack of it, says that it is not in the room that it holds."""

    @property
    def assign(self) -> bool:
        """Whether `room` should be the device's area: it is sure enough to write, or it is held and confirmed."""
        return self.status is Status.PLACED


class Memory(TypedDict, total=False):
    """What one run hands to the next so that answers hold steady: plain JSON, each part keyed by device.

    A part that the engine does not know is ignored, and any part may be missing.
    """

    groups: dict[str, int]
    moved_at: dict[str, float]
    left: dict[str, str]
    """The room that a known device had when it was moved."""


@dataclass(frozen=True, slots=True)
class Result:
    """The answer for a home."""

    placements: dict[str, Placement]
    memory: Memory = field(default_factory=Memory)
    askable: tuple[int, ...] = ()
    """Groups that have no name, and are certain enough to ask a person about."""
    adjoining: tuple[tuple[str, str], ...] = ()
    """Pairs of named rooms that people pass directly between."""
    walk_again: tuple[str, ...] = ()
    """Walked rooms where another walk would settle some device."""
    activity: dict[str, list[float | None]] = field(default_factory=dict)
    """For plots: how near the movement was to each device, from 0 to 1 (None in a gap), at the same moments."""
    movement: Movement | None = None
