"""The default method: places devices by whatever evidence there is, and abstains when unsure."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from .answers import MIN_RESPONSES, Answers, Told
from .preprocessing.activity import Activity
from .preprocessing.scene import set_scenes
from .rooms.groups import number
from .rooms.own_links import unplaceable_nodes
from .rooms.presses import split_presses
from .screening.relocation import Findings, review
from .screening.screen import Screened, screen
from .screening.whereabouts import Whereabouts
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
    visits, presses = split_presses(visits)
    whereabouts = Whereabouts(memory, known, held, relocated)
    screened = screen(windows, whereabouts.moved_at, relocated)
    findings = review(screened, whereabouts, known, visits, thresholds)
    whereabouts.note_moves(findings.moves)
    placements, staying = _set_aside(screened, findings, held, thresholds)
    for node in unplaceable_nodes(screened.views[0].scales, receivers or {}):
        staying.pop(node, None)

    told = Told(
        known=known,
        held={device: room for device, room in held.items() if device not in whereabouts.left},
        left=whereabouts.left,
        sought=whereabouts.sought(visits),
        brief=screened.brief,
        visits=visits,
        presses=presses,
        complete=complete,
        receivers=receivers or {},
        areas=max(areas, rooms or 0),
    )
    old_groups = {one: group for one, group in memory.get("groups", {}).items() if one not in whereabouts.just_moved}
    result, groups = Result({}), [[device] for device in staying]
    if scenes := set_scenes(_drain(screened.views, staying, findings.moves)):
        result, groups = Answers(scenes, staying, told, thresholds).result(old_groups, rooms)
    placements |= result.placements

    loners = [[one] for one, placed in placements.items() if placed.status in (Status.MOBILE, Status.ACCESS_POINT)]
    ids = number([*groups, *loners], memory.get("groups", {}))
    for device, placed in placements.items():
        if device in known and placed.status not in (Status.KNOWN, Status.DISPUTED):
            placed = replace(placed, status=Status.KNOWN, room=known[device], confidence=1.0)
        refuted = device not in known and (placed.refuted or whereabouts.has_left(device, placed))
        moved_at = whereabouts.moved_at.get(device)
        placements[device] = replace(placed, group=ids.get(device), moved_at=moved_at, refuted=refuted)
    return replace(
        result,
        placements=dict(sorted(placements.items())),
        memory=whereabouts.remember(placements, thresholds.hold) | Memory(groups=old_groups | ids),
        askable=tuple(ids[groups[index][0]] for index in result.askable),
    )


def _set_aside(
    screened: Screened, findings: Findings, held: Collection[str], thresholds: Thresholds
) -> tuple[dict[str, Placement], dict[str, float]]:
    """Return the answers that need no comparing of devices, and the probability that each other device stays put."""
    placements = {device: Placement(status) for device, status in screened.aside.items()}
    staying, together = {}, screened.views[0]
    for device, responses in zip(together.devices, together.moving, strict=True):
        if device in placements:
            continue
        portable = screened.portable[device]
        if device in screened.straying:
            # To take an area away needs as much evidence as to write one, from the signature and the activity both.
            proven = device in findings.absent and portable >= thresholds.write_unwalked
            if device not in findings.moves and (proven or device not in held):
                placements[device] = Placement(Status.MOBILE, refuted=device in held)
                continue
            portable = 0.0
        staying[device] = 1 - portable
        lack = Status.UNSURE if responses >= MIN_RESPONSES else Status.TOO_LITTLE_MOVEMENT
        placements[device] = Placement(Status.TOO_SHORT if device in screened.brief else lack)
    return placements, staying


def _drain(views: list[Activity], staying: Collection[str], since: Mapping[str, float]) -> Iterator[Activity]:
    """Yield the views of these devices, each from its own moment, and let go of each view to save memory."""
    while views:
        view = views.pop(0).of(staying)
        for row, device in enumerate(view.devices):
            if device in since:
                view.forget(row, view.starts < since[device])
        yield view
