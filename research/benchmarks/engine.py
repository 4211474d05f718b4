"""Measures the engine on the project's simulator, in homes that it was not fitted on. See docs/accuracy.md."""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from csi_rooms_cli.scores import score
from csi_rooms_engine.auto import place
from csi_rooms_engine.types.records import Windows
from csi_rooms_engine.types.results import Status
from csi_rooms_simulator.home import Home
from csi_rooms_simulator.houses import random_house
from csi_rooms_simulator.live import live_views
from csi_rooms_simulator.trials import START, Pace, Trial, any_home, tour, trial

FIRST_SEED = 10_000
"""Fitting uses the seeds from 100,000."""
HOUR_SECONDS = 3600
KNOWN_SHARE = 0.6
CONFIDENCE_BANDS = (0.5, 0.7, 0.9, 0.97)


class Question(NamedTuple):
    """What the engine is given in one home, and the truth."""

    case: str
    windows: list[Windows]
    told: dict[str, Any]
    """The other arguments of `place`."""
    rooms: Mapping[str, str]
    """Of the devices that stay put."""


def _ask(case: str, run: Trial, **told: Any) -> Question:
    """The engine learns which devices are nodes, and nothing of where they are."""
    receivers = {name: site._replace(room=None) for name, site in run.sites.items()}
    return Question(case, run.windows, {"receivers": receivers, **told}, run.rooms)


def _rooms(seed: int) -> int:
    return 4 + seed // 2 % 5


def _house(seed: int, nodes: int = 1, **traits: Any) -> Home:
    """Four to eight rooms, heard by nodes on one access point."""
    return random_house(seed, _rooms(seed), nodes, access_points=1, **traits)


def _walk(home: Home, skipped: int = 0) -> Trial:
    """At the product's pace. Every other home has nuisances: fans, pets, outages, uneven rates and a carried phone."""
    return trial(home, 0, 0, walk=True, messy=home.seed % 2 == 1, skipped=skipped, pace=Pace())


def walks(seed: int) -> Iterator[Question]:
    """Guided walks, with no device known."""
    for case, nodes in (("one node", 1), ("three nodes", 3), ("a node in each room", _rooms(seed))):
        run = _walk(_house(seed, nodes))
        yield _ask(case, run, visits=run.visits, complete=True)
        if nodes == 1:
            yield _ask(
                f"one node, {'two storeys' if run.home.plan.stairs else 'one storey'}",
                run,
                visits=run.visits,
                complete=True,
            )
            yield _ask("one node, not said to be complete", run, visits=run.visits)
    run = _walk(_house(seed, open_rooms=3))
    yield _ask("one node, three rooms in one open space", run, visits=run.visits, complete=True)
    run = _walk(random_house(seed, _rooms(seed), radio="rssi"))
    yield _ask("one receiver of signal levels only", run, visits=run.visits, complete=True)
    run = _walk(_house(seed), round(_rooms(seed) / 3))
    yield _ask("one node, a third of the rooms left out, and said so", run, visits=run.visits, complete=False)
    yield _ask("one node, a third of the rooms left out, unannounced", run, visits=run.visits)
    run = _walk(any_home(seed))
    yield _ask("a flat home with any radio", run, visits=run.visits, complete=True)
    if seed % 20 == 0:
        run = _walk(random_house(seed, 15, 12, access_points=3))
        yield _ask("15 rooms, 12 nodes on three channels", run, visits=run.visits, complete=True)


def life(seed: int) -> Iterator[Question]:
    """Eight hours of life heard by one receiver, with no walk. Half of the homes are houses, and half are flat."""
    home = _house(seed) if seed % 4 < 2 else any_home(seed)
    home = replace(home, receivers=home.receivers[:1])
    run, rng, names = (
        trial(home, 8, 1 + seed // 4 % 4, messy=seed % 2 == 1),
        np.random.default_rng(seed),
        home.plan.names,
    )
    known = {device: room for device, room in run.rooms.items() if rng.random() < KNOWN_SHARE}
    sensed = [visit for visit in run.visits if visit.room in names[seed % 2 :: 2]]
    yield _ask("known devices, and motion sensors in half the rooms", run, known=known, visits=sensed)
    yield _ask("known devices alone", run, known=known)
    bare = rng.choice(names)
    yield _ask("known devices alone, none in one room", run, known={d: r for d, r in known.items() if r != bare})
    mistaken = rng.permutation(list(known))[: round(len(known) / 5)].tolist()
    wrong = {device: names[names.index(known[device]) - rng.integers(1, len(names))] for device in mistaken}
    yield _ask("known devices alone, a fifth of them wrong", run, known=known | wrong)
    run = trial(
        replace(home, bodies=[], devices=[one for one in home.devices if one.mac in run.rooms]), 2, 0, messy=True
    )
    yield _ask("nobody home but fans and pets", run, known=known)


def report_rooms(questions: Iterable[Question]) -> None:
    """Prints each case's precision and coverage, how labels were judged, and how often each confidence is right."""
    totals, labels = defaultdict[str, Counter[str]](Counter), Counter[str]()
    guesses = list[tuple[float, bool]]()
    for case, windows, told, rooms in questions:
        known = told.get("known", {})
        totals[case].update(wanted=len(rooms.keys() - known.keys()))
        for device, placed in place(windows, **told).placements.items():
            if device in known:
                kind = "right labels" if known[device] == rooms.get(device) else "wrong labels"
                labels.update([kind, f"{kind} disputed"][: 1 + (placed.status == Status.DISPUTED)])
            elif placed.room:
                guesses.append((placed.confidence, right := placed.room == rooms.get(device)))
                totals[case]["right" if right else "wrong"] += placed.assign
    for case, total in totals.items():
        precision, coverage = total["right"] / max(total["right"] + total["wrong"], 1), total["right"] / total["wanted"]
        print(f"{case}: precision {precision:.3f}, coverage {coverage:.2f}", dict(total))
    print(*(f"{kind}: {count}" for kind, count in sorted(labels.items())), sep="; ")
    confidences, rights = np.array(guesses).T
    for band in np.unique(bands := np.digitize(confidences, CONFIDENCE_BANDS)):
        within = bands == band
        print(f"confidence {confidences[within].mean():.3f}: {rights[within].mean():.3f} right, of {within.sum()}")


class Watch(NamedTuple):
    """A home's history, some live views with where people really were, and the pairs of rooms that adjoin."""

    question: Question
    views: list[tuple[Windows, dict[str, bool | None]]]
    doors: set[frozenset[str]]
    firings: dict[str, list[float]]
    """When a motion sensor in each room went off."""


def watches(seed: int) -> Iterator[Watch]:
    """Every device is known. The live views are 12 seconds apart, through one hour."""
    residents = 1 + 2 * (seed % 2)
    for case, run in (
        (f"flat homes, residents: {residents}", trial(any_home(seed), 6, residents)),
        ("houses, one node", trial(_house(seed), 1, residents, walk=True, pace=Pace())),
        ("houses, a node in each room", trial(_house(seed, _rooms(seed)), 1, residents, walk=True, pace=Pace())),
    ):
        names, guided = run.home.plan.names, [visit for visit in run.visits if visit.guided]
        start = min(run.end - HOUR_SECONDS, START + 2 * HOUR_SECONDS)
        yield Watch(
            _ask(case, run, known=run.rooms, visits=guided),
            list(islice(live_views(run, start, start + HOUR_SECONDS), 0, None, 3)),
            {frozenset(names[room] for room in way.rooms) for way in run.home.plan.passages},
            {} if guided else {room: [one.start for one in run.visits if one.room == room] for room in names},
        )


def report_movement(watched: Iterable[Watch]) -> None:
    """Prints the F1 of live movement and of adjoining rooms, and how motion sensors without an area were located."""
    totals, sensors = defaultdict[str, Counter[tuple[bool, bool]]](Counter), Counter[str]()
    for (case, windows, told, _), views, doors, firings in watched:
        if (movement := (result := place(windows, **told)).movement) is None:
            continue
        for recent, afoot in views:
            answers = movement.now(recent).items()
            totals[case].update((bool(said), bool(afoot[room])) for room, said in answers if afoot[room] is not None)
        adjoining, watchable = set(map(frozenset, result.adjoining)), {d for d in doors if d <= set(movement.rooms)}
        totals["adjoining rooms"].update((pair in adjoining, pair in watchable) for pair in adjoining | watchable)
        for room, moments in firings.items():
            located = movement.locate(moments)
            sensors.update(["no answer" if located is None else "right" if located[0] == room else "wrong"])
    for case, total in sorted(totals.items()):
        hits, false, missed = total[True, True], total[True, False], total[False, True]
        f1, precision = 2 * hits / max(2 * hits + false + missed, 1), hits / max(hits + false, 1)
        print(f"{case}: F1 {f1:.3f}, precision {precision:.2f}")
    print("motion sensors' rooms:", dict(sensors))


def report_short(seeds: range) -> None:
    """Prints how well devices are grouped from 13 minutes of signal levels, while one person goes from room to room."""
    runs = (tour(replace(any_home(seed), radio="rssi"), 13, np.random.default_rng(seed)) for seed in seeds)
    print(f"ARI {np.mean([score(place(run.windows).placements, run.rooms)['ari'] or 0.0 for run in runs]):.2f}")


def main() -> None:
    homes = {"walks": 60, "life": 32, "movement": 24, "short": 50}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=homes)
    parser.add_argument("homes", nargs="?", type=int, help="the number of homes in each case")
    args = parser.parse_args()
    seeds = range(FIRST_SEED, FIRST_SEED + max(1, args.homes or homes[args.what]))
    match args.what:
        case "walks":
            report_rooms(question for seed in seeds for question in walks(seed))
        case "life":
            report_rooms(question for seed in seeds for question in life(seed))
        case "movement":
            report_movement(watch for seed in seeds for watch in watches(seed))
        case "short":
            report_short(seeds)


if __name__ == "__main__":
    main()
