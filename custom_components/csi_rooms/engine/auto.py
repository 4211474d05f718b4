"""The default method: places devices by whatever evidence there is, and abstains when unsure."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from .activity import Activity, measure
from .grid import Floats, Grid
from .groups import belonging, cluster, number
from .inference import Clues, gather, pair_logits, room_chances
from .movement import Movement
from .network import fitted, probability
from .records import Visit, Windows
from .results import Memory, Placement, Result, Status
from .scene import Scenes, set_scene, set_scenes
from .stability import find_moves, mobility_features
from .verdict import HOLD, check, judge

FEWEST_RESPONSES = 12
"""Windows in which a device must itself have seen movement to get a room, or to vouch for one."""
ENOUGH_COLUMNS = 180
"""Half an hour of ordinary movement. With less, doubt is put down to too little of it."""
STEADY = 0.6
"""Log odds in favour of leaving two devices together, or apart, as they were."""
ASKABLE = 0.85
PLOTTED = 48


def place(
    windows: Iterable[Windows],
    *,
    known: Mapping[str, str] | None = None,
    visits: Sequence[Visit] = (),
    rooms: int | None = None,
    memory: Memory | None = None,
) -> Result:
    """Places every device that has a link. The same input always gives the same result.

    `windows` is read once, a chunk at a time. `known` maps devices to the rooms that people chose, `rooms` is the
    number of groups if that is known, and `memory` is the previous result's.
    """
    known, memory = known or {}, memory or Memory()
    grid = Grid(windows)
    moved_at = find_moves(grid, memory.get("moved_at", {}))
    just_moved = {device for device, at in moved_at.items() if at != memory.get("moved_at", {}).get(device)}
    left = memory.get("left", {}) | {device: known[device] for device in just_moved & known.keys()}
    left = {device: room for device, room in left.items() if known.get(device) == room}
    old_rooms, old_groups = (
        {device: value for device, value in kept.items() if device in grid.devices and device not in just_moved}
        for kept in (memory.get("rooms", {}), memory.get("groups", {}))
    )

    activity, staying, placements = _screen(grid, moved_at)
    del grid
    result, groups = Result({}), [[device] for device in activity.devices]
    if scenes := set_scenes(activity):
        home = _Home(scenes, staying, known, left, visits)
        result, groups = home.answer(old_rooms, old_groups, rooms)
    placements |= dict.fromkeys(activity.devices, Placement(Status.TOO_LITTLE_MOVEMENT)) | result.placements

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


def _screen(grid: Grid, moved_at: Mapping[str, float]) -> tuple[Activity, Floats, dict[str, Placement]]:
    """The activity of the devices that can be placed, the probability that each stays put, and the others' answers."""
    activity = measure(grid, moved_at)
    aside = {device: Placement(Status.TOO_QUIET) for device in grid.devices.keys() - activity.devices}
    if not activity.devices:
        return activity, np.empty(0), aside
    staying = probability(-fitted("mobile").logits(mobility_features(grid, activity, moved_at)))
    for device, chance in zip(activity.devices, staying, strict=True):
        if any(link.peer == device for link in grid.devices[device]):
            aside[device] = Placement(Status.ACCESS_POINT)
        elif chance < 0.5:
            aside[device] = Placement(Status.MOBILE)
    rows = [row for row, device in enumerate(activity.devices) if device not in aside]
    return activity.of(rows), staying[rows], aside


class _Home:
    """The probabilities for the devices that stay put, and the answers that follow from them."""

    def __init__(
        self,
        scenes: Scenes,
        staying: Floats,
        known: Mapping[str, str],
        left: Mapping[str, str],
        visits: Sequence[Visit],
    ) -> None:
        scene = scenes.main
        self.scene, self.devices, self.known = scene, scene.activity.devices, known
        self.responsive = scene.activity.moving >= FEWEST_RESPONSES
        self.pairs = pair_logits(scenes)
        self.rooms = sorted(
            {known[device] for device in known.keys() & self.devices} | {visit.room for visit in visits}
        )
        # A device that has been moved since a person placed it no longer vouches for that room.
        vouching = {device for device, ok in zip(self.devices, self.responsive, strict=True) if ok} - left.keys()
        self.clues: Clues | None = None
        self.chances: Floats = np.zeros((len(self.devices), 0))
        if self.rooms:
            self.clues = gather(scenes, self.pairs, {d: known[d] for d in vouching & known.keys()}, visits, self.rooms)
            self.chances = room_chances(self.clues) * (staying * self.responsive)[:, None]
        self.moved = left.keys()

    def answer(
        self, old_rooms: Mapping[str, str], old_groups: Mapping[str, int], count: int | None
    ) -> tuple[Result, list[list[str]]]:
        """The result, without group ids and with `askable` as indices into the groups; and the groups."""
        placements = [self._placement(row, old_rooms.get(device)) for row, device in enumerate(self.devices)]
        settled = np.array([placed.room if placed.confidence >= HOLD else None for placed in placements])
        alike = self._alike(settled, old_groups)
        groups = cluster(alike, count)
        sureness = belonging(alike, groups)
        for row, placed in enumerate(placements):
            if placed.room is None:
                placements[row] = replace(placed, confidence=float(sureness[row] * self.responsive[row]))

        named = {room: rows for room in self.rooms if (rows := np.flatnonzero(settled == room).tolist())}
        unnamed = [index for index, group in enumerate(groups) if not any(settled[group])]
        movement = Movement(self.scene, named, [groups[index] for index in unnamed])
        askable = [
            index
            for index in unnamed
            if all(placements[row].status is Status.UNNAMED for row in groups[index])
            and np.median(sureness[groups[index]]) >= ASKABLE
        ]
        result = Result(
            dict(zip(self.devices, placements, strict=True)),
            askable=tuple(askable),
            adjoining=movement.adjoining(),
            walk_again=self._walk_again(placements),
            activity=self._plots(groups),
            movement=movement,
        )
        return result, [[self.devices[row] for row in group] for group in groups]

    def _placement(self, row: int, before: str | None) -> Placement:
        device, clues, activity = self.devices[row], self.clues, self.scene.activity
        chances = {
            self.rooms[room]: float(self.chances[row, room]) for room in np.argsort(-self.chances[row], stable=True)
        }
        if clues is not None and (label := self.known.get(device)):
            room = self.rooms.index(label)
            ample = clues.walked[row, room] or clues.mates[row, room] >= (1 if device in self.moved else 2)
            status, best = check(chances, label, bool(ample and self.responsive[row]))
        else:
            enough = len(activity.starts) >= ENOUGH_COLUMNS or (clues is not None and clues.walked[row].any())
            status, best = judge(chances, before, bool(enough and self.responsive[row]))

        evidence = ["passive"]
        if clues is not None and best is not None:
            kinds = {"walk": clues.walked, "visits": clues.sensed, "known": clues.mates}
            evidence = [kind for kind, has in kinds.items() if has[row, self.rooms.index(best)]] or evidence
        nearest = np.argsort(-self.pairs[row], stable=True)[:6]
        return Placement(
            status,
            room=best,
            confidence=1.0 if status is Status.KNOWN else chances.get(best or "", 0.0),
            candidates=tuple(room for room, chance in chances.items() if chance >= 0.02)[:3],
            mates=tuple(self.devices[other] for other in nearest if other != row and self.pairs[row, other] > 0)[:5],
            evidence=tuple(evidence),
        )

    def _alike(self, settled: np.ndarray[tuple[int], np.dtype[np.object_]], old_groups: Mapping[str, int]) -> Floats:
        """The probability that each two devices share a room, in the light of the rooms and of the previous groups."""
        old = np.array([old_groups.get(device, np.nan) for device in self.devices])
        alike = probability(self.pairs + STEADY * np.nan_to_num(1 - 2 * np.sign(np.abs(old[:, None] - old))))
        chances = np.where(np.not_equal(settled, None)[:, None], settled[:, None] == np.array(self.rooms), self.chances)
        named = chances.sum(1)
        return np.asarray(chances @ chances.T + alike * (1 - np.outer(named, named)))

    def _walk_again(self, placements: Sequence[Placement]) -> tuple[str, ...]:
        """The walked rooms that unsure devices may well be in."""
        if self.clues is None:
            return ()
        unsure = [placed.status in (Status.BETWEEN_ROOMS, Status.TOO_LITTLE_MOVEMENT) for placed in placements]
        doubt = (self.chances * self.clues.walked)[unsure].sum(0)
        return tuple(self.rooms[room] for room in np.argsort(-doubt, stable=True) if doubt[room] >= 0.3)

    def _plots(self, groups: Sequence[Sequence[int]]) -> dict[str, list[float | None]]:
        """Activity at a few moments of each group, side by side, so that room-mates show the same hump."""
        each = max(2, PLOTTED // len(groups))
        moments = []
        for group in groups[: PLOTTED // 2]:
            ranked = np.argsort(-self.scene.nearness[list(group)].mean(0), stable=True)
            moments += np.sort(ranked[:: max(1, len(ranked) // (12 * PLOTTED))][:each]).tolist()
        heights = np.exp(self.scene.activity.values[:, moments].astype(float) / 2).clip(max=1).round(2).tolist()
        return {
            device: [None if np.isnan(height) else height for height in row]
            for device, row in zip(self.devices, heights, strict=True)
        }
