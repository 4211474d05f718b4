"""What every source and the pinger follow."""

import math
from dataclasses import dataclass, field

from .clock import Clock
from .watch import Watch

MAX_WALK_LEASE_SECONDS = 600
"""A walk that Home Assistant abandons ends by itself within this time."""


@dataclass(slots=True)
class Settings:
    """The clock, the named devices and the walk. A walk is never stored, so a restart ends it too."""

    clock: Clock = field(default_factory=Clock)
    watch: Watch = field(default_factory=Watch)
    walk_until: float = 0.0
    """When the walk's lease ends, by the steady clock."""
    last_request: float = -math.inf
    """When a request last came with the right token, by the steady clock."""

    @property
    def walk_seconds_left(self) -> float:
        """The rest of the walk's lease, which is zero outside a guided walk."""
        return max(0.0, self.walk_until - self.clock.steady())
