"""`csi-rooms group`: from captures, or from a recording, to rooms."""

import argparse
import json
import random
import sys
from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from pathlib import Path

from csi_rooms_engine import Placement, Result, Status, auto
from csi_rooms_engine.baseline import papers
from csi_rooms_engine.recording import Recording, RecordingError
from csi_rooms_measure.errors import InputError
from csi_rooms_measure.features import ANGLES, STATISTICS, Spec

from .captures import TOO_SHORT, Captures
from .scores import score
from .sheets import RoomNames, parse_time, read_rooms, read_visits

PAPERS_OPTIONS = ("statistics", "angle", "window", "step", "least_frames", "samples", "seed")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="one capture for each receiver, or one recording")
    add("--known", type=Path, metavar="CSV", help="devices whose room you know: columns mac,room")
    add("--visits", type=Path, metavar="CSV", help="when someone moved in a room: columns start,end,room[,kind]")
    add("--rooms", type=_at_least(1), metavar="N", help="how many rooms have devices (default: find out)")
    add(
        "--areas",
        type=_at_least(0),
        metavar="N",
        help="how many areas the home has, with or without devices (default: the recording's, or unknown)",
    )
    add(
        "--complete",
        action=argparse.BooleanOptionalAction,
        help="whether the walk took in every room (default: as the recording says, or unknown)",
    )
    add("--method", choices=("auto", *papers.METHODS), default="auto", help="auto (the default), or the papers'")
    add(
        "--booted",
        type=_time,
        action="append",
        default=[],
        metavar="TIME",
        help="when the board started, once for each ESP32 log that has no wall clock",
    )
    add("--json", action="store_true", help="print JSON instead of a table")

    add = parser.add_argument_group("scoring").add_argument
    add("--truth", type=Path, metavar="CSV", help="true rooms to score against: columns mac,room")
    add("--reveal", type=_share, metavar="SHARE", help="treat this share of the true rooms as known, such as 0.6")

    add, spec = parser.add_argument_group("the papers' settings, for ica, pca and random").add_argument, Spec()
    add("--statistics", metavar="A,B", help=f"of {','.join(STATISTICS)} (default: {','.join(spec.statistics)})")
    add("--angle", choices=ANGLES, help=f"phi is taken as its sine and cosine (default: {spec.angle})")
    add("--window", type=_at_least(1), metavar="SECONDS", help=f"the length of a window (default: {spec.seconds})")
    add("--step", type=_at_least(1), metavar="SECONDS", help="between windows (default: half their length)")
    add("--least-frames", type=_at_least(2), metavar="N", help=f"in a valid window (default: {spec.least_frames})")
    add("--samples", type=_at_least(1), metavar="N", help=f"N_samp (default: {papers.SAMPLES})")
    add("--seed", type=_at_least(0), metavar="N", help="for the sampling (default: 0)")


def run(args: argparse.Namespace) -> None:
    """Place the devices and print the result."""
    try:
        result, known, truth, notes = _place(args)
    except RecordingError as error:
        raise InputError(str(error)) from error
    if unheard := sorted(known.keys() - result.placements.keys()):
        more = f" and {len(unheard) - 5} more" if len(unheard) > 5 else ""
        notes.append(f"Known, but never heard: {', '.join(unheard[:5])}{more}.")
    scored = score(result.placements, truth, known) if truth else None
    for note in notes:
        print(f"csi-rooms: {note}", file=sys.stderr)
    if args.json:
        devices = {device: asdict(one) | {"assign": one.assign} for device, one in sorted(result.placements.items())}
        extras = {"adjoining": result.adjoining, "walk_again": result.walk_again, "notes": notes, "score": scored}
        print(json.dumps({"method": args.method, "devices": devices, **extras}, indent=1))
    else:
        from .group_table import ADVICE, PAPERS_ADVICE, show  # rich is slow to import

        show(result, ADVICE if args.method == "auto" else PAPERS_ADVICE, truth, scored)


def _place(args: argparse.Namespace) -> tuple[Result, dict[str, str], dict[str, str], list[str]]:
    """Return the result, the known rooms, the true rooms, and notes for the user."""
    _check(args)
    recording = _recording(args)
    names = RoomNames()
    truth = {device: names(room) for device, room in recording.true_rooms.items()} if recording else {}
    visits = [visit._replace(room=names(visit.room)) for visit in recording.visits] if recording else []
    known = read_rooms(args.known, names) if args.known else {}
    given_truth = read_rooms(args.truth, names) if args.truth else {}
    given_visits = read_visits(args.visits, names) if args.visits else []
    tables = (args.known, known), (args.truth, given_truth), (args.visits, given_visits)
    notes = [
        f"{path} names its columns but has no rows with a room, so it changes nothing."
        for path, rows in tables
        if path and not rows
    ]
    truth, visits = truth | given_truth, visits + given_visits
    if args.reveal is not None:
        known = _revealed(truth, args.reveal) | known

    if recording:
        result = auto.place(
            recording.windows(),
            known=known,
            relocated=recording.relocated,
            visits=visits,
            complete=recording.complete if args.complete is None else args.complete,
            receivers={
                name: site._replace(room=site.room and names(site.room)) for name, site in recording.receivers.items()
            },
            rooms=args.rooms,
            areas=recording.areas if args.areas is None else args.areas,
        )
        return result, known, truth, notes
    if args.method == "auto":
        captures = Captures(args.files, visits, args.booted)
        result = auto.place(
            captures.windows(),
            known=known,
            visits=visits,
            complete=args.complete,
            rooms=args.rooms,
            areas=args.areas or 0,
        )
    else:
        captures = Captures(args.files, starts=args.booted)
        result = papers.place(
            captures.features(_spec(args)),
            method=args.method,
            known=known,
            rooms=args.rooms,
            samples=args.samples or papers.SAMPLES,
            seed=args.seed or 0,
        )
        if visits:
            captures.notes.append("The papers' methods make no use of --visits.")
        if args.areas is not None or args.complete is not None:
            captures.notes.append("The papers' methods make no use of --areas and --complete.")
    heard = dict.fromkeys(captures.devices, Placement(Status.TOO_QUIET))
    placements = heard | result.placements
    if any(note.startswith(TOO_SHORT) for note in captures.notes):  # No rate of frames would have been enough.
        quiet = [device for device, placed in placements.items() if placed.status is Status.TOO_QUIET]
        placements |= dict.fromkeys(quiet, Placement(Status.TOO_SHORT))
    return replace(result, placements=placements), known, truth, notes + captures.notes


def _check(args: argparse.Namespace) -> None:
    """Refuse what would otherwise fail late, or be ignored."""
    if len({path.resolve(strict=True) for path in args.files}) < len(args.files):
        raise InputError("a file is given twice: each file is one receiver")
    if args.method == "auto" and (given := [name for name in PAPERS_OPTIONS if getattr(args, name) is not None]):
        raise InputError(f"--{given[0].replace('_', '-')} is one of the papers' settings: add --method ica")


def _recording(args: argparse.Namespace) -> Recording | None:
    recording = next(filter(None, map(Recording.open, args.files)), None)
    if recording and len(args.files) > 1:
        raise InputError(f"{recording.path} is a recording, with addresses and a clock of its own: group it alone")
    if recording and args.method != "auto":
        raise InputError(f"{recording.path} is a recording, which has no frames for the papers' methods to work on")
    return recording


def _revealed(truth: Mapping[str, str], share: float) -> dict[str, str]:
    """Return the same random share of the true rooms on every run."""
    if not truth:
        raise InputError("--reveal needs true rooms: add --truth CSV")
    return dict(random.Random(0).sample(sorted(truth.items()), round(share * len(truth))))


def _spec(args: argparse.Namespace) -> Spec:
    usual = Spec()
    seconds = args.window or usual.seconds
    return Spec(
        tuple(args.statistics.lower().replace(",", " ").split()) if args.statistics else usual.statistics,
        args.angle or usual.angle,
        seconds,
        args.step or max(1, seconds // 2),
        args.least_frames or usual.least_frames,
    )


def _at_least(least: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise argparse.ArgumentTypeError(f"must be a whole number, {least} or more")
        return int(text)

    return whole_number


def _share(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal() or float(text) > 1:
        raise argparse.ArgumentTypeError("must be a number from 0 to 1")
    return float(text)


def _time(text: str) -> float:
    try:
        return parse_time(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from error
