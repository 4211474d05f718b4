"""Presses: the brief visits that switches, buttons and remotes give. They suggest a room, and never decide one.

A remote that is filed under one room may be used in another, and a relay may obey its own timer. By radio, that cannot
be told from a wall switch. A motion sensor's visits last as long as the movement does, and are evidence.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

from ..types.records import Visit

MAX_PRESS_SECONDS = 12
"""The integration records a press as 10 seconds."""
MIN_SHARE = 0.5
"""A room's brief visits are presses when they are this share of its visits. A sensor gives some brief ones too."""
MAX_CHANCE = 0.6
"""What presses alone can give a room. About half of the remotes that are carried about are used elsewhere."""


def split_presses(visits: Sequence[Visit]) -> tuple[list[Visit], dict[str, list[float]]]:
    """Return the visits that are evidence, and the starts of the presses in each room that has no such visit."""

    def brief(visit: Visit) -> bool:
        return not visit.guided and visit.end - visit.start <= MAX_PRESS_SECONDS

    totals = Counter(visit.room for visit in visits if not visit.guided)
    briefs = Counter(visit.room for visit in visits if brief(visit))
    evidence, presses = [], defaultdict[str, list[float]](list)
    for visit in visits:
        if brief(visit) and briefs[visit.room] >= MIN_SHARE * totals[visit.room]:
            presses[visit.room].append(visit.start)
        else:
            evidence.append(visit)
    visited = {visit.room for visit in evidence}
    return evidence, {room: starts for room, starts in presses.items() if room not in visited}
