"""How far a walk has come, and the room that is being walked."""

from dataclasses import dataclass
from enum import StrEnum

from ..store import WalkedRoom

MAX_SILENT_SHARE = 0.2
"""A hiccup of a few seconds need not cost a room."""


class Phase(StrEnum):
    """How far a walk has come."""

    IDLE = "idle"
    READY = "ready"
    """Waiting for a room to be picked."""
    WALKING = "walking"
    FINISHING = "finishing"
    DONE = "done"


@dataclass(slots=True)
class CurrentRoom:
    """The room that is being walked."""

    room: WalkedRoom
    """With the end that is planned."""
    redo: bool
    silent_before: frozenset[str]
    silent: bool = False
    """A receiver that was delivering when the room began is silent now."""
    silent_seconds: float = 0.0

    @property
    def lost(self) -> bool:
        """Whether so much of the room has gone unheard that it can no longer count."""
        return self.silent_seconds > MAX_SILENT_SHARE * (self.room.end - self.room.start)

    @property
    def interrupted(self) -> bool:
        """Whether it would not count if it ended now."""
        return self.silent or self.lost
