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
from .types.records import ReceiverSite, Visit, Windows
from .types.results import Memory, Placement, Result, Status
from .types.thresholds import Thresholds

DEFAULT_THRESHOLDS = Thresholds()


def place(
    windows: Iterable[Windows],
    *,
    known: Mapping[str, str] | None = None,
    held: Mapping[str, str] | None = None,
    relocated: Mapping[str, float] | None = None,
    visits: Sequence[Visit] = (),
    complete: bool | None = None,
    receivers: Mapping[str, ReceiverSite] | None = None,
    rooms: int | None = None,
    areas: int = 0,
    memory: Memory | None = None,
    thresholds: Thresholds = DEFAULT_THRESHOLDS,
) -> Result:
    """Place every device that has a link. The same input always gives the same result.

    Args:
        windows: What the receivers heard. It is read once, a chunk at a time.
        known: The rooms that people chose, by device. They are evidence, and are taken to be where devices are now.
        held: The rooms that were assigned earlier and still stand, by device. They are never evidence.
        relocated: When a person said that a device had been moved, in epoch seconds. Nothing earlier counts for it.
        visits: When someone is known to have moved in a room.
        complete: Whether the person said that the guided walk took in every room, or None if they were not asked.
        receivers: What is known of where each receiver is, by `Link.receiver`.
        rooms: The number of groups, if that is known.
        areas: The number of places that the home is known to have, with or without devices.
        memory: The previous result's.
        thresholds: The confidence that each decision needs.
    """
    known, held, relocated, memory = known or {}, held or {}, relocated or {}, memory or Memory()
    grid = Grid(windows)
    remembered = memory.get("moved_at", {})
    told = {device: at for device, at in relocated.items() if at > remembered.get(device, 0)}
    moved_at = find_moves(grid, remembered | told)
    just_moved = {device for device, at in moved_at.items() if at != remembered.get(device)}
    left = memory.get("left", {}) | {device: known[device] for device in just_moved & known.keys()}
    left = {device: room for device, room in left.items() if known.get(device) == room and device not in told}
    unmoved = grid.devices.keys() - just_moved
    old_rooms = {device: room for device, room in held.items() if device not in just_moved}
    old_groups = {device: group for device, group in memory.get("groups", {}).items() if device in unmoved}

    activities = measure_views(grid, moved_at)
    staying, placements = _screen(grid, activities[0], moved_at)
    del grid
    result, groups = Result({}), [[device] for device in staying]
    if scenes := set_scenes([activity.of(staying) for activity in activities]):
        answers = Answers(scenes, staying, known, left, visits, max(areas, rooms or 0), thresholds)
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
    return replace(
        result,
        placements=dict(sorted(placements.items())),
        memory=Memory(groups=old_groups | ids, moved_at=moved_at, left=left),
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
