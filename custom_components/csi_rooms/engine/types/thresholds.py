"""The probabilities at which the engine's answers change."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Thresholds:
    """The confidence that each decision needs. All are probabilities from 0 to 1."""

    write_walked: float = 0.95
    """A room is assigned at this confidence to a device that was heard on a guided walk."""
    write_unwalked: float = 0.975
    """The same for any other device. It is higher because each hourly run is a new chance to pass by luck."""
    hold: float = 0.6
    """A held room is confirmed while it is this likely. Above one half, only one room can be."""
    refute: float = 0.8
    """The held room of a device that was heard on a guided walk is refuted when one other room is this likely."""
    ruled_out: float = 0.03
    """A held room gives way to another, or is refuted with no other in sight, when it is less likely than this."""
    dispute: float = 0.2
    """A known device is disputed when its room is less likely than this. That only raises a question."""
    ask: float = 0.85
    """A person is asked to name a group when its median device belongs in it with this probability."""

    def write(self, walked: bool) -> float:
        """Return the confidence that is needed to assign a room to a device."""
        return self.write_walked if walked else self.write_unwalked
