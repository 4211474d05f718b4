"""Counts of the frames that a receiver used and skipped."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field


@dataclass(slots=True)
class Tally:
    """Running totals for one receiver."""

    frames: int = 0
    """Packets and CSI_DATA lines seen."""
    used: Counter[str] = field(default_factory=Counter)
    """Measurements by kind of link. A frame that gives both counts as its own kind and as `rssi`."""
    skipped: Counter[str] = field(default_factory=Counter)
    """Frames that were not used, or of which only the signal level was, by reason."""
    by_device: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """The part of `skipped` that is known to come from each watched device."""
