"""The answers for the devices that stay put: their rooms and groups, and what a person is shown about them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from .movement.model import Movement
from .nn.network import probability
from .preprocessing.scene import Scene
from .rooms import presses
from .rooms.groups import belonging, cluster
from .rooms.inference import infer
from .rooms.plots import humps
from .rooms.verdict import check, judge, refutes
from .types.arrays import Floats
from .types.records import ReceiverSite, Visit
from .types.results import Placement, Result, Status
from .types.thresholds import Thresholds

MIN_RESPONSES = 8
"""Windows in which a device must itself have seen movement to get a room, or to vouch for one."""
ENOUGH_COLUMNS = 180
"""Half an hour of ordinary movement. With less, and no walk, a device is not said to be in a room without a name."""
STEADY_LOG_ODDS = 0.6
"""In favour of leaving two devices together, or apart, as they were. Groups then hold still from hour to hour."""
LEFT_OUT = 5
"""The network expects a walk to take in every room. When it did not, a room without a name is this much likelier."""
SOUGHT_ODDS = 5
"""Someone who has moved a device goes and walks its new room, which the network does not know."""
MIN_CANDIDATE_CHANCE, MAX_CANDIDATES, MAX_MATES = 0.02, 3, 5
"""What is worth showing to a person."""
MIN_WALK_GAIN = 0.3
"""A room is worth another walk when this many unsure devices are expected to be in it."""


@dataclass(frozen=True, slots=True)
class Told:
    """What is known of a home besides its windows. `auto.place` describes most of it."""

    known: Mapping[str, str]
    held: Mapping[str, str]
    left: Collection[str]
    """Known devices that have been moved since a person placed them, and so no longer vouch for that room."""
    sought: Mapping[str, Collection[str]]
    """For a device that a person has moved, the new rooms that they then walked in order to place it."""
    brief: Collection[str]
    """Devices that have been listened to for only a short time."""
    visits: Sequence[Visit]
    presses: Mapping[str, Sequence[float]]
    complete: bool | None
    receivers: Mapping[str, ReceiverSite]
    areas: int


class Answers:
    """The probabilities for the devices that stay put, and the answers that follow from them."""

    def __init__(
        self, scenes: Sequence[Scene], staying: Mapping[str, float], told: Told, thresholds: Thresholds
    ) -> None:
        """`staying` has the probability that each device of the scenes is not portable."""
        self._told, self._thresholds = told, thresholds
        self._activity = max((scene.activity for scene in scenes if scene.together), key=lambda own: len(own.starts))
        self._devices, known = self._activity.devices, told.known
        self._responsive = self._activity.moving >= MIN_RESPONSES
        self._rooms = sorted({known[one] for one in known.keys() & self._devices} | {one.room for one in told.visits})
        vouching = (known.keys() & compress(self._devices, self._responsive)).difference(told.left)
        labels = {device: known[device] for device in vouching}
        # An area that nothing names shows that the walk left a room out, unless a person has said otherwise.
        complete = False if told.complete is None and told.areas > len(self._rooms) else told.complete
        self._inference = infer(scenes, labels, told.visits, self._rooms, complete, told.receivers)
        chances, any_walked = self._inference.chances, self._inference.walked.any()
        if any_walked and complete is False:
            chances = chances / (LEFT_OUT - (LEFT_OUT - 1) * chances.sum(1, keepdims=True))
        gains = np.array([[room in told.sought.get(one, ()) for room in self._rooms] for one in self._devices])
        gains = chances * gains * (SOUGHT_ODDS - 1)
        chances = (chances + gains) / (1 + gains.sum(1, keepdims=True))
        self._chances = chances * (self._responsive * [staying[device] for device in self._devices])[:, None]
        self._walked = np.asarray(any_walked & scenes[0].walk & np.isfinite(scenes[0].activity.values).any(1))

    def result(self, old_groups: Mapping[str, int], count: int | None) -> tuple[Result, list[list[str]]]:
        """Return the result, without group ids and with `askable` as indices into the groups; and the groups."""
        placements = [self._placement(row) for row in range(len(self._devices))]
        likely = [placed.room if placed.confidence >= self._thresholds.hold else None for placed in placements]
        settled = np.array([[own == room for room in self._rooms] for own in likely], bool)
        alike = self._alike(settled, old_groups)
        groups = cluster(alike, count)
        sureness = belonging(alike, groups)
        for row, placed in enumerate(placements):
            if placed.status is Status.UNNAMED:
                placements[row] = replace(placed, confidence=float(sureness[row]))

        unnamed = [index for index, group in enumerate(groups) if not settled[group].any()]
        occupied = np.flatnonzero(settled.any(0))
        members = [*settled.T[occupied], *(np.isin(range(len(settled)), groups[index]) for index in unnamed)]
        zones, named = np.array(members, np.float32), [self._rooms[room] for room in occupied]
        movement = Movement(self._activity, self._inference, named, zones)
        for row, room in self._pressed(zones, len(named)).items():
            if placements[row].status is Status.UNNAMED:
                chance = presses.MAX_CHANCE * placements[row].confidence
                placements[row] = _suggested(placements[row], room, chance)
        askable = [
            index
            for index in unnamed
            if all(placements[row].status is Status.UNNAMED for row in groups[index])
            and np.median(sureness[groups[index]]) >= self._thresholds.ask
        ]
        result = Result(
            dict(zip(self._devices, placements, strict=True)),
            askable=tuple(askable),
            adjoining=movement.adjoining,
            walk_again=self._walk_again(placements),
            activity=humps(self._activity, groups),
            movement=movement,
        )
        return result, [[self._devices[row] for row in group] for group in groups]

    def _placement(self, row: int) -> Placement:
        device, inference, rooms = self._devices[row], self._inference, self._rooms
        chances = {
            rooms[room]: float(self._chances[row, room]) for room in np.argsort(-self._chances[row], stable=True)
        }
        kinds = {"walk": inference.walked, "visits": inference.sensed, "known": inference.mates[row]}
        evidence = {room: [kind for kind, has in kinds.items() if has[at]] for at, room in enumerate(rooms)}
        walked, refuted = bool(self._walked[row]), False
        if label := self._told.known.get(device):
            status, best = check(chances, label, bool(evidence[label] and self._responsive[row]), self._thresholds)
        else:
            held, lack = self._told.held.get(device), self._lack(row)
            status, best = judge(chances, held, lack, walked, self._thresholds)
            if held is not None and lack is None and evidence.get(held):
                # As the network gave them: doubt about a device's mobility, or about the walk, refutes no room.
                unweighted = dict(zip(rooms, inference.chances[row].tolist(), strict=True))
                refuted = refutes(unweighted, held, walked, self._thresholds)

        together = inference.together[row]
        mates = [other for other in np.argsort(-together, stable=True) if other != row and together[other] > 0]
        return Placement(
            status,
            room=best,
            confidence=1.0 if status is Status.KNOWN else chances.get(best or "", 0.0),
            candidates=tuple(room for room in chances if chances[room] >= MIN_CANDIDATE_CHANCE)[:MAX_CANDIDATES],
            mates=tuple(self._devices[other] for other in mates[:MAX_MATES]),
            evidence=tuple(evidence.get(best or "") or ["passive"]),
            chances=chances,
            threshold=self._thresholds.write(walked),
            walked=walked,
            refuted=refuted,
        )

    def _lack(self, row: int) -> Status | None:
        """Return what a device's evidence lacks, or None if it has enough."""
        heard = np.isfinite(self._activity.values[row]).sum()
        if self._responsive[row] and (self._walked[row] or heard >= ENOUGH_COLUMNS):
            return None
        if self._devices[row] in self._told.brief and not self._walked[row]:
            return Status.TOO_SHORT
        return Status.UNSURE if self._responsive[row] else Status.TOO_LITTLE_MOVEMENT

    def _pressed(self, zones: Floats, named: int) -> dict[int, str]:
        """Return by row the room that presses suggest for devices in the zones after the first `named`."""
        if not (times := {room: own for room, own in self._told.presses.items() if room not in self._rooms}):
            return {}
        movement = Movement(self._activity, self._inference, [str(zone) for zone in range(len(zones))], zones)
        found = [(where[1], int(where[0]), room) for room in times if (where := movement.locate(times[room]))]
        # Where two rooms' presses point to one zone, the clearer comes last and wins.
        return {
            row: room for _, zone, room in sorted(found) if zone >= named for row in zones[zone].nonzero()[0].tolist()
        }

    def _alike(self, settled: NDArray[np.bool_], old_groups: Mapping[str, int]) -> Floats:
        """Return the probability that each two devices share a room, given their rooms and their previous groups."""
        old = np.array([old_groups.get(device, np.nan) for device in self._devices])
        as_before = np.nan_to_num(1 - 2 * np.sign(np.abs(old[:, None] - old)))  # 1 together, -1 apart, 0 unknown
        alike = probability(self._inference.together + STEADY_LOG_ODDS * as_before)
        return np.where(np.outer(settled.any(1), settled.any(1)), settled @ settled.T, alike)

    def _walk_again(self, placements: Sequence[Placement]) -> tuple[str, ...]:
        """Return the walked rooms that unsure devices may well be in."""
        doubts = (Status.BETWEEN_ROOMS, Status.UNSURE, Status.TOO_LITTLE_MOVEMENT)
        unsure = [placed.status in doubts for placed in placements]
        expected = self._chances[unsure & self._walked].sum(0) * self._inference.walked
        return tuple(
            self._rooms[room] for room in np.argsort(-expected, stable=True) if expected[room] >= MIN_WALK_GAIN
        )


def _suggested(placed: Placement, room: str, chance: float) -> Placement:
    """Return the answer for a device without a named room, once presses suggest one."""
    others = {other: own * (1 - chance) for other, own in placed.chances.items()}
    chances = dict(sorted((others | {room: chance}).items(), key=lambda item: -item[1]))
    placed = replace(placed, status=Status.UNSURE, evidence=("visits",))
    return replace(placed, room=room, confidence=chance, candidates=(room,), chances=chances)
