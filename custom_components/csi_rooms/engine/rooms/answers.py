"""The answers for the devices that stay put: their rooms and groups, and what a person is shown about them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from ..movement.model import Movement
from ..nn.network import probability
from ..preprocessing.grid import Floats
from ..preprocessing.scene import Scene
from ..types.records import Visit
from ..types.results import Placement, Result, Status
from ..types.thresholds import Thresholds
from .groups import belonging, cluster
from .inference import infer
from .plots import humps
from .verdict import check, judge, refutes

FEWEST_RESPONSES = 8
"""Windows in which a device must itself have seen movement to get a room, or to vouch for one."""
ENOUGH_COLUMNS = 180
"""Half an hour of ordinary movement. With less, doubt is put down to too little of it."""
STEADY = 0.6
"""Log odds in favour of leaving two devices together, or apart, as they were."""
LEFT_OUT = 5
"""The network expects a walk to take in every room. When it did not, a room without a name is this much likelier."""


class Answers:
    """The probabilities for the devices that stay put, and the answers that follow from them."""

    def __init__(
        self,
        scenes: Sequence[Scene],
        staying: Mapping[str, float],
        known: Mapping[str, str],
        left: Mapping[str, str],
        visits: Sequence[Visit],
        areas: int,
        thresholds: Thresholds,
    ) -> None:
        self.thresholds = thresholds
        self.activity = max((scene.activity for scene in scenes if scene.together), key=lambda own: len(own.starts))
        self.devices, self.known = self.activity.devices, known
        self.responsive = self.activity.moving >= FEWEST_RESPONSES
        self.rooms = sorted(
            {known[device] for device in known.keys() & self.devices} | {visit.room for visit in visits}
        )
        # A device that has been moved since a person placed it no longer vouches for that room.
        vouching = set(compress(self.devices, self.responsive)) - left.keys()
        self.inference = infer(scenes, {d: known[d] for d in vouching & known.keys()}, visits, self.rooms)
        chances, any_walked = self.inference.chances, self.inference.walked.any()
        if any_walked and areas > len(self.rooms):
            chances = chances / (LEFT_OUT - (LEFT_OUT - 1) * chances.sum(1, keepdims=True))
        self.chances = chances * (self.responsive * [staying[d] for d in self.devices])[:, None]
        self.walked = np.asarray(any_walked & scenes[0].walk & np.isfinite(scenes[0].activity.values).any(1))
        """Whether each device was heard during a guided walk that took in a room."""

    def result(
        self, old_rooms: Mapping[str, str], old_groups: Mapping[str, int], count: int | None
    ) -> tuple[Result, list[list[str]]]:
        """The result, without group ids and with `askable` as indices into the groups; and the groups."""
        placements = [self._placement(row, old_rooms.get(device)) for row, device in enumerate(self.devices)]
        likely = [placed.room if placed.confidence >= self.thresholds.hold else None for placed in placements]
        settled = np.array([[own == room for room in self.rooms] for own in likely], bool)
        alike = self._alike(settled, old_groups)
        groups = cluster(alike, count)
        sureness = belonging(alike, groups)
        for row, placed in enumerate(placements):
            if placed.status is Status.UNNAMED:
                placements[row] = replace(placed, confidence=float(sureness[row]))

        unnamed = [index for index, group in enumerate(groups) if not settled[group].any()]
        occupied = np.flatnonzero(settled.any(0))
        zones = [*settled.T[occupied], *(np.isin(range(len(settled)), groups[index]) for index in unnamed)]
        named = [self.rooms[room] for room in occupied]
        movement = Movement(self.activity, self.inference, named, np.array(zones, np.float32))
        askable = [
            index
            for index in unnamed
            if all(placements[row].status is Status.UNNAMED for row in groups[index])
            and np.median(sureness[groups[index]]) >= self.thresholds.ask
        ]
        result = Result(
            dict(zip(self.devices, placements, strict=True)),
            askable=tuple(askable),
            adjoining=movement.adjoining,
            walk_again=self._walk_again(placements),
            activity=humps(self.activity, groups),
            movement=movement,
        )
        return result, [[self.devices[row] for row in group] for group in groups]

    def _placement(self, row: int, before: str | None) -> Placement:
        device, inference = self.devices[row], self.inference
        chances = {
            self.rooms[room]: float(self.chances[row, room]) for room in np.argsort(-self.chances[row], stable=True)
        }
        kinds = {"walk": inference.walked, "visits": inference.sensed, "known": inference.mates[row]}
        evidence = {room: [kind for kind, has in kinds.items() if has[at]] for at, room in enumerate(self.rooms)}
        walked, refuted = bool(self.walked[row]), False
        if label := self.known.get(device):
            status, best = check(chances, label, bool(evidence[label] and self.responsive[row]), self.thresholds)
        else:
            enough = (walked or len(self.activity.starts) >= ENOUGH_COLUMNS) and self.responsive[row]
            status, best = judge(chances, before, bool(enough), walked, self.thresholds)
            if before is not None:
                refuted = refutes(chances, before, bool(enough and evidence.get(before)), self.thresholds)

        together = inference.together[row]
        nearest = np.argsort(-together, stable=True)[:6]
        return Placement(
            status,
            room=best,
            confidence=1.0 if status is Status.KNOWN else chances.get(best or "", 0.0),
            candidates=tuple(room for room, chance in chances.items() if chance >= 0.02)[:3],
            mates=tuple(self.devices[other] for other in nearest if other != row and together[other] > 0)[:5],
            evidence=tuple(evidence.get(best or "") or ["passive"]),
            chances=chances,
            threshold=self.thresholds.write(walked),
            walked=walked,
            refuted=refuted,
        )

    def _alike(self, settled: NDArray[np.bool_], old_groups: Mapping[str, int]) -> Floats:
        """The probability that each two devices share a room, in the light of the rooms and of the previous groups."""
        old = np.array([old_groups.get(device, np.nan) for device in self.devices])
        as_before = np.nan_to_num(1 - 2 * np.sign(np.abs(old[:, None] - old)))
        alike = probability(self.inference.together + STEADY * as_before)
        return np.where(np.outer(settled.any(1), settled.any(1)), settled @ settled.T, alike)

    def _walk_again(self, placements: Sequence[Placement]) -> tuple[str, ...]:
        """The walked rooms that unsure devices may well be in."""
        unsure = [placed.status in (Status.BETWEEN_ROOMS, Status.TOO_LITTLE_MOVEMENT) for placed in placements]
        doubt = self.chances[unsure & self.walked].sum(0) * self.inference.walked
        return tuple(self.rooms[room] for room in np.argsort(-doubt, stable=True) if doubt[room] >= 0.3)
