"""`csi-rooms simulate`: writes a simulated home's capture with its true rooms, to try the other commands on."""

import argparse
import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from csi_rooms_measure.errors import InputError
from csi_rooms_simulator.capture import capture, header
from csi_rooms_simulator.home import random_home
from csi_rooms_simulator.radio import BRICK
from csi_rooms_simulator.tracks import guided_walk
from csi_rooms_simulator.trials import RADIOS, START, WALK_RATE


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="a new or empty folder for the capture and its tables")
    parser.add_argument("--radio", choices=RADIOS, default="bfi")
    parser.add_argument("--rooms", type=int, choices=range(2, 21), default=4, metavar="2..20")
    parser.add_argument("--devices", type=int, choices=range(1, 21), default=3, metavar="1..20", help="in each room")
    parser.add_argument(
        "--hours", type=int, choices=range(169), default=0, metavar="1..168", help="of life, not a walk"
    )
    parser.add_argument("--seed", type=int, choices=range(10**6), default=0, metavar="N", help="picks the home")


def run(args: argparse.Namespace) -> None:
    folder: Path = args.folder
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()):
        raise InputError(f"{folder} is not empty. Name a new folder.")
    home = random_home(args.seed, [args.devices] * args.rooms, args.radio, physics=BRICK)
    if args.hours:
        end = START + args.hours * 3600.0
        home.live_in(2, START, end)
        clues = "known"
        _write(folder / "known.csv", ("mac", "room"), list(home.rooms.items())[:: args.devices])
    else:
        walker, spans = guided_walk(home.plan, range(args.rooms), START + 60, 60, np.random.default_rng(args.seed))
        home.bodies.append(walker)
        for device in home.devices:
            device.rate = WALK_RATE
        end, clues = spans[-1][1], "visits"
        visits = [(round(start), round(stop), home.plan.names[room]) for start, stop, room in spans]
        _write(folder / "visits.csv", ("start", "end", "room"), visits)
    _write(folder / "truth.csv", ("mac", "room"), home.rooms.items())
    path = folder / ("capture.log" if args.radio == "esp32" else "capture.pcap")
    with path.open("wb") as file:
        file.write(header(home))
        file.writelines(capture(home, START, end))
    print(f"Now try: csi-rooms group {path} --{clues} {folder / clues}.csv --truth {folder / 'truth.csv'}")


def _write(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([columns, *rows])
