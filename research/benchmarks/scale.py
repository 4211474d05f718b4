"""What a week's history takes on disk, and what one regroup of it takes in CPU time and memory.

    python -m research.benchmarks.scale 150 12               # devices and receivers
    python -m research.benchmarks.scale 50 3 --channels 7    # another channel each day

Half an hour of a simulated home with four people about is repeated day and night, which is the worst case, after a
guided walk. Each receiver hears four devices in five, in two kinds of link. The history is thinned as the
integration's is, and cached in the temporary folder. The regroup runs in a new process.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from itertools import batched
from pathlib import Path
from typing import Any

import numpy as np

from custom_components.csi_rooms.engine import Link, Visit, Windows
from custom_components.csi_rooms.engine.preprocessing.thinning import TIERS, thin
from custom_components.csi_rooms.history import segments
from custom_components.csi_rooms.history.page import Page
from custom_components.csi_rooms.history.snapshot import Snapshot

HOUR_SECONDS, WEEK_HOURS = 3600, 168
WHOLE_HOURS, FIRST_TIER_HOURS = 2, 28
"""The most that a history holds before each step of thinning."""
SHARE_HEARD = 0.8
MB = 1e6


def simulate(devices: int, receivers: int) -> tuple[Windows, list[Visit], Windows]:
    """Return a walk's windows and visits, and an hour of life."""
    homes, trials = (
        import_module(f"csi_rooms_simulator.{name}") for name in ("home", "trials")
    )  # only in this process
    rooms = min(15, devices // 5)
    home = homes.random_home(0, [len(own) for own in np.array_split(range(devices), rooms)], "esp32", receivers)
    walk = trials.trial(home, 0, 0, walk=True, pace=trials.Pace())
    home.bodies.clear()
    home.live_in(4, start := trials.START + HOUR_SECONDS, start + HOUR_SECONDS / 2)
    half = trials.record(home, start, start + HOUR_SECONDS / 2)
    rng, pairs = np.random.default_rng(0), sorted({link[:2] for link in half.links})
    heard = {pair for pair in pairs if receivers == 1 or rng.random() < SHARE_HEARD}

    def audible(windows: Any) -> Windows:
        wanted = np.array([link[:2] in heard for link in windows.links])
        rows = windows.rows[wanted[windows.rows["link"]]]
        rows["link"] = (wanted.cumsum() - 1)[rows["link"]]
        links = tuple(Link(*link) for link in windows.links if link[:2] in heard)
        return Windows(links, rows[np.argsort(rows["start"], stable=True)])

    half = audible(half)
    hour = segments.join([half, later(half, HOUR_SECONDS // 2)])
    return audible(walk.windows[0]), [Visit(*visit) for visit in walk.visits], hour


def later(windows: Windows, seconds: int, setting: str = "") -> Windows:
    """Return the same windows at a later time, and perhaps on another channel."""
    rows = windows.rows.copy()
    rows["start"] += seconds
    return Windows(tuple(link._replace(setting=setting) for link in windows.links), rows)


def week(hour: Windows, channels: int) -> Iterator[Windows]:
    """Yield the segments of a week, thinned by their age."""

    def at(number: int) -> Windows:
        return later(hour, number * HOUR_SECONDS, str((number + 3) // 24 % channels or ""))

    def first_tier(number: int) -> Windows:
        return thin([at(number)], TIERS[0], HOUR_SECONDS)[0]

    recent = WEEK_HOURS - WHOLE_HOURS - FIRST_TIER_HOURS
    for period in batched(range(recent), TIERS[1].period_seconds // HOUR_SECONDS, strict=False):
        yield from thin([segments.join([*map(first_tier, period)])], TIERS[1], len(period) * HOUR_SECONDS)
    yield from map(first_tier, range(recent, WEEK_HOURS - WHOLE_HOURS))
    for number in range(WEEK_HOURS - WHOLE_HOURS, WEEK_HOURS):
        yield from pieces(at(number))


def pieces(windows: Windows) -> Iterator[Windows]:
    """Split windows into segments of the size in which they are first written."""
    return (replace(windows, rows=rows) for rows in np.array_split(windows.rows, windows.rows.nbytes // (2 << 20) + 1))


def build(folder: Path, devices: int, receivers: int, channels: int) -> None:
    """Write a history, and beside it the walk's visits."""
    walk, visits, hour = simulate(devices, receivers)
    for number, windows in enumerate([*pieces(walk), *week(hour, channels)]):
        segments.write(folder, number, "0", Page(windows))
    (folder / "visits.json").write_text(json.dumps(visits))


def resident(counter: str) -> float:
    """Return one of this process's memory counters, in MB."""
    return int(re.findall(rf"{counter}:\s+(\d+)", Path("/proc/self/status").read_text())[0]) * 1024 / MB


def regroup(folder: Path) -> None:
    """Regroup twice, as the integration does. The second time, the first's areas are held and are checked."""
    stored = segments.scan(folder)
    visits = [Visit(*visit) for visit in json.loads((folder / "visits.json").read_text())]
    macs = {link.device for link in segments.read_windows(folder / stored[0].name).links}
    print(f"{len(macs)} devices heard; {sum(segment.size for segment in stored) / MB:.0f} MB on disk")
    before, held, memory = resident("VmRSS"), dict[str, str](), None
    place = import_module("custom_components.csi_rooms.engine.auto").place  # scipy counts as ours
    for name in ("first", "second"):
        began = time.process_time()
        result = place(Snapshot(folder, stored, (), print).windows(macs), held=held, visits=visits, memory=memory)
        held, memory = {mac: one.room for mac, one in result.placements.items() if one.assign}, result.memory
        seconds, peak, after = time.process_time() - began, resident("VmHWM") - before, resident("VmRSS") - before
        print(
            f"{name} regroup: {seconds:.1f} s of CPU, {peak:.0f} MB at most, {after:.0f} MB after; {len(held)} placed"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("devices", type=int)
    parser.add_argument("receivers", type=int)
    parser.add_argument("--channels", type=int, default=1)
    parser.add_argument("--only-regroup", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    folder = Path(tempfile.gettempdir(), "csi-rooms-scale", f"{args.devices}-{args.receivers}-{args.channels}")
    if args.only_regroup:
        regroup(folder)
        return
    if not (folder / "visits.json").exists():
        build(folder, args.devices, args.receivers, args.channels)
    subprocess.run([sys.executable, "-m", "research.benchmarks.scale", *sys.argv[1:], "--only-regroup"], check=True)


if __name__ == "__main__":
    main()
