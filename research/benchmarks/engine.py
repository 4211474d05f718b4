"""Measures `auto` on the project's simulator, in homes that it was not fitted on. See docs/accuracy.md."""

import argparse
import resource
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from csi_rooms_cli.scores import score
from csi_rooms_engine.auto import place
from csi_rooms_engine.types.records import Windows
from csi_rooms_engine.types.results import Memory, Result, Status
from csi_rooms_simulator import tracks
from csi_rooms_simulator.home import random_home
from csi_rooms_simulator.live import live_views
from csi_rooms_simulator.radio import BRICK
from csi_rooms_simulator.record import record
from csi_rooms_simulator.trials import RADIOS, START, Trial, any_home, join_mesh, tour, trial

UNSEEN = 10_000
"""The first seed. Fitting uses those from 100,000."""
HOUR = 3600


def some_known(run: Trial, share: float = 0.6) -> dict[str, str]:
    rng = np.random.default_rng(run.home.seed)
    return {device: room for device, room in run.rooms.items() if rng.random() < share}


def between(run: Trial, start: float, end: float) -> Iterator[Windows]:
    for chunk in run.windows:
        yield replace(chunk, rows=chunk.rows[(start <= chunk.rows["start"]) & (chunk.rows["start"] < end)])


def safety(homes: int) -> None:
    """Precision, coverage and calibration when things go wrong. Half of the homes have every sort of nuisance."""
    totals, guesses = defaultdict[str, Counter[str]](Counter), list[tuple[float, bool]]()

    def judge(case: str, run: Trial, result: Result, known: Mapping[str, str] = {}) -> None:
        truth = dict.fromkeys(run.mobile, "carried") | run.rooms
        marks = score(result.placements, truth, known)
        totals[case].update(right=marks["right"], wrong=marks["wrong"], wanted=len(run.rooms.keys() - known.keys()))
        unknown = ((device, placed) for device, placed in result.placements.items() if device not in known)
        guesses.extend((placed.confidence, placed.room == truth[device]) for device, placed in unknown if placed.room)

    for seed in range(UNSEEN, UNSEEN + homes):
        messy = seed % 2 == 1
        run = trial(any_home(seed), 0, 0, walk=True, messy=messy)
        judge("a walk", run, place(run.windows, visits=run.visits))
        for case, skipped in (("a room", 1), ("half the rooms", len(run.visits) // 2)):
            run = trial(any_home(seed), 0, 0, walk=True, messy=messy, skipped=skipped)
            for told, areas in (("", 0), (", areas told", len(run.home.plan.names))):
                judge(f"a walk that skips {case}{told}", run, place(run.windows, visits=run.visits, areas=areas))
        join_mesh(home := any_home(seed), 3)
        run = trial(home, 0, 0, walk=True, messy=messy)
        judge("a walk with a mesh of three access points", run, place(run.windows, visits=run.visits))
        home = any_home(seed)
        emptied = home.rooms[home.devices[0].mac]
        if len(others := [device for device in home.devices if home.rooms[device.mac] != emptied]) > 1:
            run = trial(replace(home, devices=others), 0, 0, walk=True)
            judge("a walk with a room that has no device", run, place(run.windows, visits=run.visits))

        run = trial(any_home(seed), 8, 1 + seed % 4, messy=messy)
        known, names = some_known(run), run.home.plan.names
        visits = [visit for visit in run.visits if visit.room in names[seed % 2 :: 2]]
        judge("known devices and motion sensors", run, result := place(run.windows, known=known, visits=visits), known)
        statuses = {device: placed.status for device, placed in result.placements.items()}
        totals["right labels"].update(all=len(known), disputed=list(statuses.values()).count(Status.DISPUTED))
        totals["mobile devices"].update(
            all=len(run.mobile), found=sum(statuses.get(d) is Status.MOBILE for d in run.mobile)
        )
        judge("known devices alone", run, place(run.windows, known=known), known)
        if known:
            device = list(known)[seed % len(known)]
            mistaken = known | {device: names[names.index(known[device]) - 1]}
            judge("one label wrong", run, result := place(run.windows, known=mistaken, visits=visits), known)
            found = device in result.placements and result.placements[device].status is Status.DISPUTED
            totals["wrong labels"].update(all=1, disputed=found)
        run = trial(any_home(seed), 2, 0, messy=True)
        judge("nobody home but fans and pets", run, place(run.windows, known=(known := some_known(run))), known)

    for case, total in totals.items():
        if "wanted" in total:
            precision = total["right"] / max(total["right"] + total["wrong"], 1)
            print(f"{case}: precision {precision:.3f}, coverage {total['right'] / total['wanted']:.2f}", dict(total))
        else:
            print(case, dict(total))
    confidence, right = np.array(guesses).T
    for band in range(5):
        within = np.digitize(confidence, (0.5, 0.7, 0.9, 0.97)) == band
        print(f"confidence {confidence[within].mean():.3f}: {right[within].mean():.3f} right, of {within.sum()}")


def short(homes: int) -> None:
    """Groups from 13 minutes of signal levels, while one person goes from room to room. The rooms are not told."""
    for points in (1, 3):
        scores = []
        for seed in range(UNSEEN, UNSEEN + homes):
            join_mesh(home := replace(any_home(seed), radio="rssi"), points)
            run = tour(home, 13, np.random.default_rng(seed))
            scores.append(score(place(run.windows).placements, run.rooms)["ari"] or 0.0)
        print(f"{points} access points: ARI {np.mean(scores):.2f}")


def week(homes: int) -> None:
    """Hourly runs for a week, each with the memory of the one before."""
    for seed in range(UNSEEN, UNSEEN + homes):
        run = trial(random_home(seed, [4, 3, 3, 2], RADIOS[seed % 3]), 168, 2, messy=True)
        known, memory, assigned = some_known(run, 0.5), Memory(), defaultdict[str, set[str | None]](set)
        for hour in range(1, 169):
            result = place(between(run, START, START + hour * HOUR), known=known, memory=memory)
            memory = result.memory
            for device, placed in result.placements.items():
                assigned[device] |= {placed.room} if placed.assign else set()
        fixed = {device: rooms for device, rooms in assigned.items() if rooms and device not in run.mobile}
        total = {
            "unknown devices": len(run.rooms.keys() - known.keys()),
            "assigned": len(fixed),
            "ever wrongly": sum(rooms != {run.rooms[device]} for device, rooms in fixed.items()),
            "changed room": sum(len(rooms) > 1 for rooms in fixed.values()),
            "taken for moved": len(memory["moved_at"].keys() - run.mobile),
            "mobile but ever assigned": sum(bool(assigned[device]) for device in run.mobile),
        }
        print(run.home.radio, total, flush=True)


def moves(homes: int) -> None:
    """Three devices of each home go to another room after a day. One more day is then heard."""
    total = Counter[str]()
    for seed in range(UNSEEN, UNSEEN + homes):
        home, rng = random_home(seed, [3, 3, 2, 2], RADIOS[seed % 3]), np.random.default_rng(seed)
        moment = START + tracks.DAY + rng.uniform(0, 12 * HOUR)
        for device in home.devices[::4]:
            room = (int(home.plan.room_of(device.spot)) + int(rng.integers(1, 4))) % 4
            device.moves.append((moment, home.plan.spots(room, 1, rng)[0]))
        run = trial(home, (moment - START) / HOUR + 24, 2)
        placements = place(run.windows).placements
        for device in home.devices:
            at = placements[device.mac].moved_at
            if device.moves:
                total.update([f"{home.radio} {'found' if at and abs(at - moment) < 3 * HOUR else 'missed'}"])
            else:
                total.update(["unmoved, taken for moved" if at else "unmoved, left alone"])
    print(dict(sorted(total.items())))


def movement(homes: int) -> None:
    """Live movement, adjoining rooms and the rooms of motion sensors, with every device known."""
    totals = defaultdict[str, Counter[tuple[bool, bool]]](Counter)
    sensors = Counter[str]()
    for seed in range(UNSEEN, UNSEEN + homes):
        radio = RADIOS[seed % 3]
        cases = {f"brick, one resident, {radio}": (random_home(seed, [3, 3, 3, 3], radio, physics=BRICK), 1)}
        cases |= {"any home, one resident": (any_home(seed), 1), "any home, three residents": (any_home(seed), 3)}
        for case, (home, residents) in cases.items():
            run = trial(home, 6, residents)
            result = place(run.windows, known=run.rooms)
            if result.movement is None:
                continue
            for recent, afoot in live_views(run, START + 2 * HOUR, START + 4 * HOUR):
                answers = result.movement.now(recent).items()
                totals[case].update(
                    (bool(said), bool(afoot[room])) for room, said in answers if afoot[room] is not None
                )
            names, said_adjoining = home.plan.names, set(map(frozenset, result.adjoining))
            doors = {frozenset(names[room] for room in wall.rooms) for wall in home.plan.walls if wall.door}
            doors = {pair for pair in doors if pair <= set(result.movement.rooms)}
            totals["adjoining rooms"].update((pair in said_adjoining, pair in doors) for pair in said_adjoining | doors)
            for room in names:
                located = result.movement.locate([visit.start for visit in run.visits if visit.room == room])
                sensors.update(["no answer" if located is None else "right" if located[0] == room else "wrong"])
    for case, total in sorted(totals.items()):
        hits, false, missed = total[True, True], total[True, False], total[False, True]
        print(f"{case}: F1 {2 * hits / (2 * hits + false + missed):.2f}, precision {hits / (hits + false):.2f}")
    print("motion sensors' rooms:", dict(sensors))


def speed(devices: int, days: int) -> None:
    """CPU time and memory of one regrouping. Every device has two links; a busy two hours repeat, an hour a chunk."""
    home = random_home(UNSEEN, [5] * min(devices // 5, 20), physics=BRICK)
    home.live_in(4, START, START + 2 * HOUR)
    hours = [record(home, START + hour * HOUR, START + (hour + 1) * HOUR) for hour in range(2)]
    copies = range(max(1, devices // 100))
    known = {f"{copy}{device}": f"{copy}{room}" for copy in copies for device, room in list(home.rooms.items())[::2]}

    def history() -> Iterator[Windows]:
        for hour in range(days * 24):
            for copy in copies:
                chunk = hours[(hour + copy) % 2]
                rows = chunk.rows.copy()
                rows["start"] = START + hour * HOUR + rows["start"] % HOUR
                yield Windows(tuple(link._replace(device=f"{copy}{link.device}") for link in chunk.links), rows)

    began = time.process_time()
    result = place(history(), known=known)
    seconds, peak = time.process_time() - began, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{len(result.placements)} devices, {days} days: {seconds:.1f} s, {peak:.0f} MB for the whole process")


def main() -> None:
    runs: dict[str, tuple[Callable[..., None], list[int]]] = {
        "safety": (safety, [100]),
        "short": (short, [100]),
        "week": (week, [3]),
        "moves": (moves, [21]),
        "movement": (movement, [100]),
        "speed": (speed, [100, 7]),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=runs)
    parser.add_argument("sizes", nargs="*", type=int, help="the number of homes; for speed, devices and days")
    args = parser.parse_args()
    run, sizes = runs[args.what]
    run(*(args.sizes or sizes))


if __name__ == "__main__":
    main()
