"""The first half of a run: measures the devices, and sets aside those that cannot be given a room."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ..preprocessing.activity import Activity, measure_views
from ..preprocessing.grid import SPELL_SECONDS, Grid
from ..types.records import Windows
from ..types.results import Status
from .jumps import Signatures, read_signatures
from .mobility import portable_chances

BRIEF_SECONDS = 1800
"""A device that has been listened to for less than this may yet turn out well."""
MIN_SHARE_HEARD = 0.75
"""Of the minutes of so short a time. A device that is heard in fewer is quiet, and not merely new."""
GRACE_SECONDS = 3 * 3600
"""For this long after a person said that a device was moved, it is taken to stay where they put it."""


@dataclass(frozen=True, slots=True)
class Screened:
    """What is left of the windows."""

    views: list[Activity]
    signatures: Signatures
    portable: dict[str, float]
    """The probability that each device which could be measured is carried about."""
    aside: dict[str, Status]
    """The devices that could not be measured, and the access points."""
    brief: set[str]
    """The devices that are heard well, but have been listened to for only a short time."""

    @property
    def straying(self) -> set[str]:
        """The devices that, by their signatures alone, are likelier to be portable than not."""
        return {device for device, chance in self.portable.items() if chance > 0.5}


def screen(windows: Iterable[Windows], moved_at: Mapping[str, float], relocated: Mapping[str, float]) -> Screened:
    """Measure each device since it was last moved. `relocated` has those moves that a person told of."""
    grid = Grid(windows)
    # Signatures reach back beyond the moves that were detected, since several in a row make a device portable.
    signatures = read_signatures(grid, relocated)
    views = measure_views(grid, moved_at, signatures.breaks())
    measured, end = views[0].devices, float(grid.spells.max(initial=0)) + SPELL_SECONDS
    portable = portable_chances(grid, views[0], relocated, signatures.jumps) if measured else {}
    portable |= {device: 0.0 for device in portable.keys() & relocated if end - relocated[device] < GRACE_SECONDS}

    brief = set()
    for device in grid.devices:
        heard = signatures.heard[device][signatures.heard[device] >= moved_at.get(device, 0)]
        seconds = end - (heard[0] if len(heard) > 1 else moved_at.get(device, grid.spells.min(initial=end)))
        if seconds < BRIEF_SECONDS and (len(heard) + 1) * SPELL_SECONDS >= MIN_SHARE_HEARD * seconds:
            brief.add(device)
    aside = {one: Status.TOO_SHORT if one in brief else Status.TOO_QUIET for one in grid.devices.keys() - measured}
    aside |= {one: Status.ACCESS_POINT for one in measured if any(link.peer == one for link in grid.devices[one])}
    return Screened(views, signatures, portable, aside, brief)
