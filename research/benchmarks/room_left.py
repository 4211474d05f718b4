"""Measures "turn off the light behind me", and a plain command from a phone, in simulated homes.

Each home is placed from a guided walk and three hours of life. Its live movement, a second at a time, then goes through
the rules that Assist uses. Prints a Markdown table of how often the right room is switched, a wrong one, or none.
"""

import argparse
from collections import Counter
from collections.abc import Iterator

import numpy as np

from csi_rooms_engine import MovementModel, auto
from csi_rooms_engine.types.records import Windows
from csi_rooms_simulator.home import Home, random_home
from csi_rooms_simulator.record import record
from csi_rooms_simulator.tracks import Walker
from csi_rooms_simulator.trials import RADIOS, trial
from custom_components.csi_rooms.receivers.hub import LIVE_SECONDS
from custom_components.csi_rooms.voice.lights import MAX_WAIT_SECONDS
from custom_components.csi_rooms.voice.trail import Guess, Trail

FIRST_SEED = 8_300_000
"""Far from the seeds that `auto` is fitted on, and from those on which the rules were chosen."""
TRIES_PER_HOME = 4
ALONE = "alone"
COMPANY = "someone sits down in a third room"
BUSY = "someone walks about a third room"
STAYED = "has not left; someone next door sits down"


def judge(guess: Guess, truth: str | None) -> str:
    """Returns what Assist would do with this guess: switch the right room, switch a wrong one, or ask."""
    return "asks" if not guess.sure else "right" if guess.rooms[0] == truth else "wrong"


def scene(
    home: Home, movement: MovementModel, case: str, start: int, rng: np.random.Generator
) -> Iterator[tuple[str, str]]:
    """Someone speaks a few seconds after going through a door, or after staying put. Yields commands and outcomes."""
    plan = home.plan
    doors = [wall.rooms for wall in plan.walls if wall.door is not None]
    there, here = rng.permutation(doors[rng.integers(len(doors))]).tolist()
    speaker = Walker(plan, here if case == STAYED else there, start, rng)
    speaker.wander(60, pause=2)
    speaker.enter(here)
    said = int(speaker.now + rng.uniform(1, 8))
    speaker.wander(2)
    speaker.stay(30, 1.0)
    home.bodies[:] = [speaker.track()]
    if case != ALONE:
        elsewhere = [room for room in range(len(plan.names)) if room not in (there, here)]
        other = Walker(plan, there if case == STAYED else int(rng.choice(elsewhere)), start, rng)
        other.wander(said - start + (MAX_WAIT_SECONDS if case == BUSY else -rng.uniform(5, 40)), pause=2)
        other.stay(120, 0.05)
        home.bodies.append(other.track())

    windows, trail = record(home, start, said + MAX_WAIT_SECONDS, 1), Trail()
    waiting = {"behind me, to a satellite": plan.names[here], "behind me, from a phone": None}
    for now in range(start + LIVE_SECONDS, said + MAX_WAIT_SECONDS + 1):
        starts = windows.rows["start"]
        live = Windows(windows.links, windows.rows[(starts >= now - LIVE_SECONDS) & (starts < now)])
        trail.note(now, movement.chances(live))
        if case == ALONE and now == start + 50:
            yield "plain, from a phone", judge(trail.occupied(now), plan.names[there])
        for command, area in list(waiting.items()) if now >= said else ():
            guess = trail.left(now, area)
            if guess.sure or not trail.is_unsettled(now, area) or now == said + MAX_WAIT_SECONDS:
                del waiting[command]
                yield command, judge(guess, None if case == STAYED else plan.names[there])


def main() -> None:
    """Prints the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--homes", type=int, default=80)
    counts = Counter[tuple[str, str, str]]()
    for seed in range(FIRST_SEED, FIRST_SEED + parser.parse_args().homes):
        rng = np.random.default_rng(seed)
        home = random_home(seed, rng.integers(2, 5, rng.integers(3, 7)).tolist(), RADIOS[seed % len(RADIOS)])
        past = trial(home, hours=3, residents=2, walk=True)
        walk = [visit for visit in past.visits if visit.guided]
        movement = auto.place(past.windows, known=past.rooms, visits=walk).movement
        assert movement
        for number, case in enumerate([ALONE, COMPANY, BUSY, STAYED] * TRIES_PER_HOME, 1):
            outcomes = scene(home, movement, case, int(past.end) + 300 * number, rng)
            counts.update((command, case, outcome) for command, outcome in outcomes)
    print("| Command | Speaker | Right room | Asks | Wrong room |\n|---|---|---|---|---|")
    for command, case in sorted({key[:2] for key in counts}):
        right, asks, wrong = (counts[command, case, outcome] for outcome in ("right", "asks", "wrong"))
        print(f"| {command} | {case} | {right} | {asks} | {wrong} |")


if __name__ == "__main__":
    main()
