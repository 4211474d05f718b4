"""What the engine answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Protocol, TypedDict

from .records import Windows
from .thresholds import Thresholds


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
    UNSURE = "unsure"
    """It responds to movement, but its room is not certain enough to assign. `room` may hold a suggestion."""
    TOO_LITTLE_MOVEMENT = "too_little_movement"
    """It has hardly responded to any movement."""
    TOO_SHORT = "too_short"
    """It is heard well, but has been listened to for only a short time."""
    TOO_QUIET = "too_quiet"
    """It sends too few frames to be measured."""
    MOBILE = "mobile"
    """It is carried about."""
    ACCESS_POINT = "access_point"
    """Its signal passes through every room."""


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
    likely: dict[str, str]
    """The likeliest room of each device. It serves only to notice that the device has left, never to assign."""
    moved_at: dict[str, float]
    came_from: dict[str, str]
    """The room that a device was believed to be in when a person said that it had been moved."""
    left: dict[str, str]
    """The room that a device was known or held in when it was moved, for as long as it still has that room."""


class MovementModel(Protocol):
    """Tells where the movement is, and was, in a home whose devices have been placed."""

    rooms: tuple[str, ...]
    """The rooms that it can watch."""
    threshold: float
    """The probability above which a room has movement."""

    def chances(self, recent: Windows) -> dict[str, float | None]:
        """Return each room's probability of movement as these live windows end, or None if it was not heard."""

    def now(self, recent: Windows) -> dict[str, bool | None]:
        """Return whether each of those is above the threshold."""

    def locate(self, times: Sequence[float]) -> tuple[str, float] | None:
        """Return the room where the movement was at these past moments and its share of them, if one stands out."""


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
    movement: MovementModel | None = None
