"""Which segments are thinned, and which are deleted. Age is the time recorded since, so no clock can age a segment."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence

from ..engine import Visit
from ..engine.preprocessing.thinning import TIERS
from .segments import Segment

KEPT_SECONDS = 7 * 86400
"""A week shows every room in use, the guest room included."""
MAX_BYTES = 1 << 30
"""Only the papers' records, or a history that has not been thinned yet, come near this."""
AROUND_VISIT_SECONDS = 120
"""Kept either side of a walk's visit, to show what stillness looks like."""


def ages(stored: Sequence[Segment], removed: Collection[str] = ()) -> Iterator[tuple[Segment, int]]:
    """Yield the segments, newest first, each with the seconds that its source has recorded since.

    The segments of a source that has been removed age with the source that records most.
    """
    since: Counter[str] = Counter()
    for segment in reversed(stored):
        yield segment, max(since.values(), default=0) if segment.source in removed else since[segment.source]
        since[segment.source] += segment.seconds


def expired(stored: Sequence[Segment], sources: Collection[str], visits: Sequence[Visit]) -> Iterator[Segment]:
    """Yield the segments to delete. `sources` are those that still exist, and `visits` are the walks to keep."""
    size = 0
    for segment, age in ages(stored, {segment.source for segment in stored}.difference(sources)):
        size += segment.size
        if age and (age >= KEPT_SECONDS or size > MAX_BYTES) and not _holds_walk(segment, visits):
            yield segment


def due(stored: Sequence[Segment], visits: Sequence[Visit]) -> tuple[int, list[Segment]] | None:
    """Return the next tier to reach (1 for the first of `TIERS`) and one period's segments, or None if none is due.

    All sources' segments of a period are thinned together, so that they keep the same minutes. Walks stay whole.
    """
    aged = [(segment, age) for segment, age in ages(stored) if not _holds_walk(segment, visits)]
    for number, tier in enumerate(TIERS, 1):
        periods = defaultdict[int, list[Segment]](list)
        youngest: dict[tuple[int, str], int] = {}
        for segment, age in aged:
            if segment.tier == number - 1:
                periods[period := (segment.first + segment.last) // 2 // tier.period_seconds].append(segment)
                youngest.setdefault((period, segment.source), age)
        for (period, _), age in youngest.items():
            if age >= tier.after_seconds:
                return number, periods[period][::-1]
    return None


def _holds_walk(segment: Segment, visits: Sequence[Visit]) -> bool:
    first, last = segment.first - AROUND_VISIT_SECONDS, segment.last + AROUND_VISIT_SECONDS
    return any(visit.start <= last and first <= visit.end for visit in visits)
