"""One table for every figure about counts."""

from collections.abc import Sequence

import numpy as np

HEADING = f"{'':18} counts  miscount   bias  in range  width"


def score_line(name: str, results: Sequence[tuple[int, int, int, int]]) -> str:
    """Sum up results, each of which is the truth, the count, and the ends of its range."""
    truth, best, low, high = np.array(results).T
    error, inside, width = best - truth, ((low <= truth) & (truth <= high)).mean(), (high - low).mean()
    return f"{name:18} {len(truth):6} {abs(error).mean():9.2f} {error.mean():6.2f} {inside:9.0%} {width:6.2f}"
