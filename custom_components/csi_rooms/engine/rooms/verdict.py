"""From one device's probabilities to its answer: a room that is safe to assign, or the reason why not."""

from collections.abc import Mapping

from ..types.results import Status
from ..types.thresholds import Thresholds

RIVAL_SHARE = 1 / 3
"""A device is between two rooms when the second has this share of what the first leaves."""


def judge(
    chances: Mapping[str, float], held: str | None, lack: Status | None, walked: bool, thresholds: Thresholds
) -> tuple[Status, str | None]:
    """Return the status and best room of a device that no person has placed.

    `chances` has the likeliest room first. `lack` is the status to give if it has too little evidence to say more.
    """
    rooms = list(chances)
    best, sure = rooms[0] if rooms else None, thresholds.write(walked)
    if held is not None and chances.get(held, 0) >= thresholds.hold:
        return Status.PLACED, held
    if best is not None and chances[best] >= sure and chances.get(held or "", 0) < thresholds.ruled_out:
        return Status.PLACED, best
    if sum(chances.values()) < 0.5:  # A room without a name is likelier than all named rooms together.
        return lack or Status.UNNAMED, None
    torn = len(rooms) > 1 and chances[rooms[1]] >= (1 - chances[rooms[0]]) * RIVAL_SHARE
    return lack or (Status.BETWEEN_ROOMS if torn else Status.UNSURE), best


def refutes(chances: Mapping[str, float], held: str, walked: bool, thresholds: Thresholds) -> bool:
    """Return whether a device that could have been found in its room is shown not to be there."""
    elsewhere = max((chance for room, chance in chances.items() if room != held), default=0.0)
    return (walked and elsewhere >= thresholds.refute) or chances[held] < thresholds.ruled_out


def check(
    chances: Mapping[str, float], label: str, testable: bool, thresholds: Thresholds
) -> tuple[Status, str | None]:
    """Return the status and room of a known device. `testable` says that it could have been found in its room."""
    best, doubted = next(iter(chances)), chances[label] < thresholds.dispute
    if doubted and chances[best] >= thresholds.hold:
        return Status.DISPUTED, best
    return (Status.DISPUTED, None) if testable and doubted else (Status.KNOWN, label)
