"""From one device's probabilities to its answer: a room that is safe to assign, or the reason why not."""

from collections.abc import Mapping

from ..types.results import Status

SURE, SURE_UNWALKED = 0.95, 0.975
"""The confidence at which a room is assigned. Without a walk, every hourly run is a new chance to pass by luck."""
DOUBTED = 0.2
"""A known device is disputed when its room is less likely than this. That only raises a question."""
HOLD = 0.6
"""An assigned room stands while its confidence is at least this."""
RULED_OUT = 0.03
"""A room that was assigned before is contradicted only when it is less likely than this."""


def judge(
    chances: Mapping[str, float], before: str | None, seen_enough: bool, walked: bool
) -> tuple[Status, str | None]:
    """The status and best room of a device that no person has placed. `chances` has the likeliest room first."""
    rooms = list(chances)
    best, sure = rooms[0] if rooms else None, SURE if walked else SURE_UNWALKED
    if before is not None and chances.get(before, 0) >= HOLD:
        return Status.PLACED, before
    if best is not None and chances[best] >= sure and chances.get(before or "", 0) < RULED_OUT:
        return Status.PLACED, best
    if sum(chances.values()) < 0.5:
        return Status.UNNAMED if seen_enough else Status.TOO_LITTLE_MOVEMENT, None
    torn = len(rooms) > 1 and chances[rooms[1]] >= (1 - chances[rooms[0]]) / 3
    return Status.BETWEEN_ROOMS if torn and seen_enough else Status.TOO_LITTLE_MOVEMENT, best


def check(chances: Mapping[str, float], label: str, testable: bool) -> tuple[Status, str | None]:
    """The status and room of a known device. `testable` says that it could have been found in its room."""
    best = next(iter(chances))
    if chances[label] < DOUBTED and chances[best] >= HOLD:
        return Status.DISPUTED, best
    return (Status.DISPUTED, None) if testable and chances[label] < DOUBTED else (Status.KNOWN, label)
