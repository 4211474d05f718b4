"""The default method: places devices by whatever evidence there is, and abstains when unsure."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from .nn.network import fitted, probability
from .preprocessing.activity import Activity, measure_views
from .preprocessing.grid import Grid
from .preprocessing.scene import set_scenes
from .rooms.answers import Answers
from .rooms.groups import number
from .screening.mobility import mobility, mobility_features
from .screening.moves import find_moves
from .types.records import Visit, Windows
from .types.results import Memory, Placement, Result, Status


def place(
    windows: Iterable[Windows],
    *,
    known: Mapping[str, str] | None = None,
    visits: Sequence[Visit] = (),
    rooms: int | None = None,
    areas: int = 0,
    memory: Memory | None = None,
) -> Result:
    """Places every device that has a link. The same input always gives the same result.

    `windows` is read once, a chunk at a time. `known` maps devices to the rooms that people chose, `rooms` is the
    number of groups if that is known, `areas` is the number of places that the home is known to have, with or without
    devices, and `memory` is the previous result's.
    """
    known, memory = known or {}, memory or Memory()
    grid = Grid(windows)
    moved_at = find_moves(grid, memory.get("moved_at", {}))
    just_moved = {device for device, at in moved_at.items() if at != memory.get("moved_at", {}).get(device)}
    left = memory.get("left", {}) | {device: known[device] for device in just_moved & known.keys()}
    left = {device: room for device, room in left.items() if known.get(device) == room}
    unmoved = grid.devices.keys() - just_moved
    old_rooms = {device: room for device, room in memory.get("rooms", {}).items() if device in unmoved}
    old_groups = {device: group for device, group in memory.get("groups", {}).items() if device in unmoved}

    activities = measure_views(grid, moved_at)
    staying, placements = _screen(grid, activities[0], moved_at)
    del grid
    result, groups = Result({}), [[device] for device in staying]
    if scenes := set_scenes([activity.of(staying) for activity in activities]):
        answers = Answers(scenes, staying, known, left, visits, max(areas, rooms or 0))
        result, groups = answers.result(old_rooms, old_groups, rooms)
    placements |= dict.fromkeys(staying, Placement(Status.TOO_LITTLE_MOVEMENT)) | result.placements

    loners = [
        [device] for device, placed in placements.items() if placed.status in (Status.MOBILE, Status.ACCESS_POINT)
    ]
    ids = number([*groups, *loners], memory.get("groups", {}))
    for device, placed in placements.items():
        if device in known and placed.status not in (Status.KNOWN, Status.DISPUTED):
            placed = replace(placed, status=Status.KNOWN, room=known[device], confidence=1.0)
        placements[device] = replace(placed, group=ids.get(device), moved_at=moved_at.get(device))
    assigned = {device: placed.room for device, placed in placements.items() if placed.assign and placed.room}
    return replace(
        result,
        placements=dict(sorted(placements.items())),
        memory=Memory(groups=old_groups | ids, rooms=old_rooms | assigned, moved_at=moved_at, left=left),
        askable=tuple(ids[groups[index][0]] for index in result.askable),
    )


def _screen(
    grid: Grid, activity: Activity, moved_at: Mapping[str, float]
) -> tuple[dict[str, float], dict[str, Placement]]:
    """The probability that each device which can be placed stays put, and the answers for the others."""
    aside = {device: Placement(Status.TOO_QUIET) for device in grid.devices.keys() - activity.devices}
    staying = {}
    if activity.devices:
        chances = probability(-mobility(fitted("mobile"), mobility_features(grid, activity, moved_at)))
        for device, chance in zip(activity.devices, chances.tolist(), strict=True):
            if any(link.peer == device for link in grid.devices[device]):
                aside[device] = Placement(Status.ACCESS_POINT)
            elif chance < 0.5:
                aside[device] = Placement(Status.MOBILE)
            else:
                staying[device] = chance
    return staying, aside
