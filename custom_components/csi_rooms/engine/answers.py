"""The answers for the devices that stay put: their rooms and groups, and what a person is shown about them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from .grid import Floats
from .groups import belonging, cluster
from .inference import Clues, gather, pair_logits, room_chances
from .movement import Movement
from .network import probability
from .records import Visit
from .results import Placement, Result, Status
from .scene import Scenes
from .verdict import HOLD, check, judge

FEWEST_RESPONSES = 8
"""Windows in which a device must itself have seen movement to get a room, or to vouch for one."""
ENOUGH_COLUMNS = 180
"""Half an hour of ordinary movement. With less, doubt is put down to too little of it."""
STEADY = 0.6
"""Log odds in favour of leaving two devices together, or apart, as they were."""
ASKABLE = 0.85
PLOTTED = 48


class Answers:
    """The probabilities for the devices that stay put, and the answers that follow from them."""

    def __init__(
        self,
        views: Sequence[Scenes],
        staying: Mapping[str, float],
        known: Mapping[str, str],
        left: Mapping[str, str],
        visits: Sequence[Visit],
    ) -> None:
        scene = views[0].main
        self.scene, self.devices, self.known = scene, scene.activity.devices, known
        self.responsive = scene.activity.moving >= FEWEST_RESPONSES
        self.pairs = pair_logits(views)
        self.rooms = sorted(
            {known[device] for device in known.keys() & self.devices} | {visit.room for visit in visits}
        )
        # A device that has been moved since a person placed it no longer vouches for that room.
        vouching = {device for device, ok in zip(self.devices, self.responsive, strict=True) if ok} - left.keys()
        self.clues: Clues | None = None
        self.chances: Floats = np.zeros((len(self.devices), 0))
        if self.rooms:
            self.clues = gather(views, self.pairs, {d: known[d] for d in vouching & known.keys()}, visits, self.rooms)
            self.chances = (
                room_chances(self.clues) * (self.responsive * [staying[device] for device in self.devices])[:, None]
            )
        self.moved = left.keys()

    def result(
        self, old_rooms: Mapping[str, str], old_groups: Mapping[str, int], count: int | None
    ) -> tuple[Result, list[list[str]]]:
        """The result, without group ids and with `askable` as indices into the groups; and the groups."""
        placements = [self._placement(row, old_rooms.get(device)) for row, device in enumerate(self.devices)]
        likely = [placed.room if placed.confidence >= HOLD else None for placed in placements]
        settled = np.array([[own == room for room in self.rooms] for own in likely], bool)
        alike = self._alike(settled, old_groups)
        groups = cluster(alike, count)
        sureness = belonging(alike, groups)
        for row, placed in enumerate(placements):
            if placed.status is Status.UNNAMED:
                placements[row] = replace(placed, confidence=float(sureness[row]))

        named = {
            room: np.flatnonzero(own).tolist() for room, own in zip(self.rooms, settled.T, strict=True) if own.any()
        }
        unnamed = [index for index, group in enumerate(groups) if not settled[group].any()]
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
            adjoining=movement.adjoining,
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
            kinds = {"walk": clues.walked.max(0), "visits": clues.sensed.max(0), "known": clues.mates[row]}
            evidence = [kind for kind, has in kinds.items() if has[self.rooms.index(best)]] or evidence
        nearest = np.argsort(-self.pairs[row], stable=True)[:6]
        return Placement(
            status,
            room=best,
            confidence=1.0 if status is Status.KNOWN else chances.get(best or "", 0.0),
            candidates=tuple(room for room, chance in chances.items() if chance >= 0.02)[:3],
            mates=tuple(self.devices[other] for other in nearest if other != row and self.pairs[row, other] > 0)[:5],
            evidence=tuple(evidence),
        )

    def _alike(self, settled: NDArray[np.bool_], old_groups: Mapping[str, int]) -> Floats:
        """The probability that each two devices share a room, in the light of the rooms and of the previous groups."""
        old = np.array([old_groups.get(device, np.nan) for device in self.devices])
        alike = probability(self.pairs + STEADY * np.nan_to_num(1 - 2 * np.sign(np.abs(old[:, None] - old))))
        chances = np.where(settled.any(1, keepdims=True), settled, self.chances)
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
        """Nearness at a few moments of each group in turn, so that room-mates show the same hump."""
        each = max(2, PLOTTED // len(groups))
        moments = []
        for group in groups[: PLOTTED // 2]:
            ranked = np.argsort(-self.scene.nearness[list(group)].mean(0), stable=True)
            moments += np.sort(ranked[:: max(1, len(ranked) // (12 * PLOTTED))][:each]).tolist()
        nearness = self.scene.nearness[:, moments].astype(float)
        heights = np.exp((nearness - np.percentile(nearness, 95, axis=1, keepdims=True)).clip(max=0) / 1.3).round(2)
        heights[self.scene.heard[:, moments] == 0] = np.nan
        return {
            device: [None if np.isnan(height) else height for height in row]
            for device, row in zip(self.devices, heights.tolist(), strict=True)
        }
