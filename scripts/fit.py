"""Fits the engine's networks, each on the answers of those before it. Seeded; takes about 40 minutes and 7 GB.

Every eighth home is held out, and its loss is printed beside that of the homes that were fitted on.
"""

import argparse
import json
import pickle
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.neural_network import MLPClassifier

from csi_rooms_cli.simulator.live import live_views
from csi_rooms_cli.simulator.trials import Trial, any_trial
from csi_rooms_engine import inference, network
from csi_rooms_engine.activity import Activity, measure_views
from csi_rooms_engine.grid import SLOT, Floats, Grid
from csi_rooms_engine.movement import find_zones, recent_activity
from csi_rooms_engine.records import Visit
from csi_rooms_engine.scene import Scenes, set_views
from csi_rooms_engine.stability import mobility_features

HOMES = [  # by seed: what happens in the home (None for anything), and whether it is furnished as usual
    *[(None, False)] * 2000,
    *[("walk", False)] * 2000,
    *[("walk", True)] * 1500,
    *[("life", True)] * 600,
    *[("both", True)] * 300,
    *[("empty", True)] * 100,
]
NETWORKS: dict[str, tuple[tuple[int, ...], int, float]] = {  # hidden units, epochs, weight decay
    "mobile": ((16,), 30, 0.05),
    "movement": ((32, 12), 6, 0.003),
    "walk_pairs": ((48,), 4, 0.1),
    "life_pairs": ((64,), 10, 0.15),
    "circles": ((24,), 5, 0.02),
    "walks": ((48, 16), 8, 0.03),
    "visits": ((48, 16), 10, 0.15),
    "rooms": ((48,), 6, 0.02),
    "company": ((24,), 5, 0.01),
}

type Sample = tuple[str, int, Floats, NDArray[np.bool_]]
"""A network's name, the home's seed, (rows, features), and the rows' truth."""


@dataclass(frozen=True)
class Example:
    """Some of a home's devices during some of its time."""

    seed: int
    views: list[Scenes]
    rooms: dict[str, str]
    visits: list[Visit]
    names: list[str]

    def truth(self, view: Scenes) -> NDArray[np.str_]:
        return np.array([self.rooms[device] for device in view.devices])

    def same_room(self, view: Scenes) -> NDArray[np.bool_]:
        truth = self.truth(view)
        return np.asarray(truth[:, None] == truth)[np.triu_indices(len(truth), 1)]

    def labellings(self) -> Iterator[tuple[dict[str, str], list[Visit], list[str]]]:
        """Known devices, visits and rooms, as people might give them: in part, and sometimes wrongly."""
        rng = np.random.default_rng([self.seed, len(self.views[0].devices)])
        for _ in range(3 if self.views[0].life else 1):
            share = rng.uniform(0.1, 0.9) if rng.random() < (0.25 if self.views[0].walk else 0.85) else 0
            known = {device: self.rooms[device] for device in self.views[0].devices if rng.random() < share}
            if known and rng.random() < 0.12:
                known[str(rng.choice(list(known)))] = str(rng.choice(self.names))
            shares = {True: rng.choice([1, 0.7], p=[0.92, 0.08]), False: rng.choice([0, 0.3, 0.5, 0.5, 0.9])}
            kept = {(guided, name) for guided in shares for name in self.names if rng.random() < shares[guided]}
            visits = [visit for visit in self.visits if (visit.guided, visit.room) in kept]
            if rng.random() < 0.1:  # presses of a switch, not spells of a motion sensor
                presses = [visit for visit in visits if not visit.guided and rng.random() < 0.3]
                visits = [visit for visit in visits if visit.guided]
                visits += [visit._replace(start=visit.start - 5, end=visit.start + 10) for visit in presses]
            if rooms := sorted({*known.values(), *(visit.room for visit in visits)}):
                yield known, visits, rooms


def load_trial(seed: int, cache: Path | None) -> Trial:
    if cache and (path := cache / f"{seed}.pkl").exists():
        stored: Trial = pickle.loads(path.read_bytes())
        return stored
    trial = any_trial(seed, *HOMES[seed])
    if cache:
        cache.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(trial))
    return trial


def thinned(activities: list[Activity], rng: np.random.Generator) -> Iterator[Activity]:
    """Fewer devices and less of life; some devices were bought after the walk, or later still."""
    devices = activities[0].devices
    kept, newer = ({device for device in devices if rng.random() < share} for share in (0.7, 0.25))
    low, high = rng.uniform(0, 0.3) + np.array([0, rng.uniform(0.3, 1)])
    bought = rng.choice([0, rng.uniform(low, min(high, 1)) * 0.95])
    for activity in activities:
        activity, walk = activity.of(kept), activity.seconds < SLOT
        if (~walk).sum() > 200:
            time, new = np.linspace(0, 1, len(walk)), np.isin(activity.devices, list(newer))
            activity.values[np.ix_(new, walk | (time < bought))] = np.nan
            activity.moving[new] *= 1 - bought
            columns = walk | ((low < time) & (time < high))
            activity = replace(activity.during(columns), moving=activity.moving * np.float32(columns.mean()))
        yield activity


def movement_samples(trial: Trial, example: Example) -> Iterator[Sample]:
    scene, truth = example.views[0].life, example.truth(example.views[0])
    if scene is None or not trial.people or len(scene.weights) < 200:
        return
    names, activity = sorted(set(truth)), scene.activity
    zones = find_zones(scene, [np.flatnonzero(truth == name).tolist() for name in names])
    start = min(np.random.default_rng(example.seed).choice(activity.starts), trial.end - 800)
    recents, states = zip(*live_views(trial, start, start + 800), strict=True)
    features, heard = zones.features(
        np.hstack([recent_activity(r, activity.devices, activity.scales) for r in recents])
    )
    afoot = np.array([[state[name] for state in states] for name in names], float)
    yield "movement", example.seed, features[clear := heard & np.isfinite(afoot)], afoot[clear] > 0


def read_homes(cache: Path | None, examples: list[Example]) -> Iterator[Sample]:
    """Fills `examples`, and gives the samples that need more of a home than they keep."""
    for seed in range(len(HOMES)):
        trial = load_trial(seed, cache)
        activities = measure_views(grid := Grid(trial.windows), {})
        if not (devices := activities[0].devices):
            continue
        yield "mobile", seed, mobility_features(grid, activities[0], {}), np.isin(devices, list(trial.mobile))
        rooms = trial.rooms
        whole = [activity.of(rooms) for activity in activities]
        for part in (whole, list(thinned(whole, np.random.default_rng(seed))))[
            : 2 if HOMES[seed][0] in (None, "both") else 1
        ]:
            if views := set_views(part):
                examples.append(Example(seed, views, rooms, trial.visits, trial.home.plan.names))
                if part is whole and seed < 1200:
                    yield from movement_samples(trial, examples[-1])


def fit(samples: Iterable[Sample]) -> None:
    """Fits and stores every network that there are samples for."""
    sorted_samples = defaultdict[tuple[str, bool], list[tuple[Floats, NDArray[np.bool_]]]](list)
    for name, seed, features, truth in samples:
        sorted_samples[name, seed % 8 == 0].append((features.astype(np.float32), truth))
    for name in dict.fromkeys(name for name, _ in list(sorted_samples)):
        sets = [
            tuple(map(np.concatenate, zip(*sorted_samples.pop((name, held)), strict=True))) for held in (False, True)
        ]
        (network.FOLDER / f"{name}.json").write_text(
            json.dumps(train(sets[0][0], sets[0][1], *NETWORKS[name]), separators=(",", ":"))
        )
        network.fitted.cache_clear()
        losses = [np.logaddexp(0, network.fitted(name).logits(x) * np.where(y, -1, 1)).mean() for x, y in sets]
        print(f"{name}: {sets[0][0].shape} features, loss {losses[0]:.4f}, held out {losses[1]:.4f}", flush=True)


def train(
    features: Floats, truth: NDArray[np.bool_], hidden: tuple[int, ...], epochs: int, decay: float
) -> dict[str, object]:
    low, high = np.percentile(features[::5], [0.05, 99.95], axis=0).astype(float).round(3)
    high = np.maximum(high, (low + 0.01).round(3))
    inputs = (features.clip(np.float32(low), np.float32(high)) - np.float32(low)) / np.float32(high - low)
    mean, spread = inputs.mean(0, dtype=float).astype(np.float32), inputs[::5].std(0) + 0.02
    inputs = (inputs - mean) / spread
    model = MLPClassifier(hidden, alpha=decay, batch_size=256, random_state=np.random.RandomState(0))
    for epoch in range(1, epochs + 1):
        model.partial_fit(inputs, truth, classes=[False, True])
        model._optimizer.learning_rate_init = 0.002 * (1 - epoch / epochs) ** 1.5  # its Adam has no schedule
    weights, biases = list(model.coefs_), list(model.intercepts_)
    weights[0], biases[0] = weights[0] / spread[:, None], biases[0] - (mean / spread) @ weights[0]
    layers = [[part.astype(float).round(3).tolist() for part in layer] for layer in zip(weights, biases, strict=True)]
    return {"low": low.tolist(), "high": high.tolist(), "layers": layers}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, help="keeps the simulated homes; empty it when the simulator changes")
    examples: list[Example] = []
    fit(read_homes(parser.parse_args().cache, examples))
    fit(
        (name, example.seed, features, example.same_room(view))
        for example in examples
        for view in example.views
        for name, _, features in inference.pair_inputs(view)
    )
    circles = [inference.circle_features(example.views) for example in examples]
    fit(("circles", one.seed, x, one.same_room(one.views[0])) for one, x in zip(examples, circles, strict=True))
    fit(
        (name, example.seed, features[present > 0], (example.truth(view)[:, None] == rooms)[present > 0])
        for example in examples
        for _, visits, rooms in example.labellings()
        for view in example.views
        for name, features, present in inference.visit_inputs(view, visits, rooms)
    )
    cases = []
    for example, features in zip(examples, circles, strict=True):
        pairs = inference.square(network.fitted("circles").logits(features), len(example.views[0].devices))
        for known, visits, rooms in example.labellings():
            clues = inference.gather(example.views, pairs, known, visits, rooms)
            cases.append((example.seed, clues, example.truth(example.views[0])[:, None] == rooms))
    for name, describe in (("rooms", inference.room_features), ("company", inference.company_features)):
        fit((name, seed, describe(clues)[clues.any > 0], truth[clues.any > 0]) for seed, clues, truth in cases)


if __name__ == "__main__":
    main()
