"""From one device's probabilities to its answer: a room that is safe to assign, or the reason why not."""

from collections.abc import Mapping

from .results import Status

SURE = 0.95
"""The confidence at which a room is assigned."""
WORTH_ASKING = 0.9
"""The confidence in another room at which a known device is disputed. That only raises a question."""
HOLD = 0.6
"""An assigned room stands while its confidence is at least this."""
RULED_OUT = 0.03
"""A room that a person chose, or that was assigned before, is contradicted only when it is less likely than this."""


def judge(chances: Mapping[str, float], before: str | None, seen_enough: bool) -> tuple[Status, str | None]:
    """The status and best room of a device that no person has placed. `chances` has the likeliest room first."""
    rooms = list(chances)
    best = rooms[0] if rooms else None
    if before is not None and chances.get(before, 0) >= HOLD:
        return Status.PLACED, before
    if best is not None and chances[best] >= SURE and chances.get(before or "", 0) < RULED_OUT:
        return Status.PLACED, best
    if sum(chances.values()) < 0.5:
        return Status.UNNAMED if seen_enough else Status.TOO_LITTLE_MOVEMENT, None
    torn = len(rooms) > 1 and chances[rooms[1]] >= (1 - chances[rooms[0]]) / 3
    return Status.BETWEEN_ROOMS if torn and seen_enough else Status.TOO_LITTLE_MOVEMENT, best


def check(chances: Mapping[str, float], label: str, well_known: bool) -> tuple[Status, str | None]:
    """The status and room of a known device. `well_known` says that its room has ample evidence besides it."""
    best = next(iter(chances))
    if best != label and chances[best] >= WORTH_ASKING and chances[label] < RULED_OUT:
        return Status.DISPUTED, best
    if well_known and chances[label] < RULED_OUT / 6:
        return Status.DISPUTED, None
    return Status.KNOWN, label
