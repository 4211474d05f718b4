"""`csi-rooms inspect`: the links in a capture, and what was skipped."""

import argparse
import json
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import numpy as np

from csi_collector.decode import REASONS, Decoder, Origin
from csi_rooms_measure.errors import InputError
from csi_rooms_measure.frames import Frames, Link

from .progress import reading

NO_REPORTS = (
    "There are no beamforming reports. Only Wi-Fi 5 and 6 devices send them, when an access point with beamforming "
    "turned on has data for them; listen on its channel and at its width."
)
CLOCK_NOTES = {
    Origin.BOOT: "This log has no wall clock, so its times are seconds since the board started.",
    Origin.MIDNIGHT: (
        "This log has a time of day, but no date that can be read in only one way, so its times are seconds since "
        "midnight."
    ),
}
_HEARD_WIFI = ("no_signal_level", "no_transmitter", "eht_report", "no_angles")
"""A sound capture can hold nothing usable for these reasons. That is an answer, not an error."""


@dataclass(slots=True)
class _Summary:
    first: float
    last: float
    first_angles: list[list[int]] | None
    frames: int = 0
    level_sum: float = 0.0
    level_count: int = 0

    def add(self, frames: Frames) -> None:
        levels = frames.levels[~np.isnan(frames.levels)]
        self.first, self.last = min(self.first, float(frames.times[0])), max(self.last, float(frames.times[-1]))
        self.frames += len(frames.times)
        self.level_sum += float(levels.sum(dtype=np.float64))
        self.level_count += len(levels)

    def as_json(self, link: Link) -> dict[str, Any]:
        level = round(self.level_sum / self.level_count, 1) if self.level_count else None
        times = {"first": round(self.first, 6), "last": round(self.last, 6)}
        angles = {} if self.first_angles is None else {"first_angles": self.first_angles}
        return {**link._asdict(), "frames": self.frames, **times, "level": level, **angles}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("file", type=Path, help="pcap, pcapng or an ESP32 log, plain or gzipped; /dev/stdin for a pipe")
    parser.add_argument("--json", action="store_true", help="print JSON for programs")


def run(args: argparse.Namespace) -> None:
    """Read the file and print what it holds."""
    decoder, summaries = Decoder(first_angles=True), dict[Link, _Summary]()
    try:
        with reading([args.file]) as read:
            for frames in read(args.file, decoder):
                if frames.link not in summaries:
                    time = float(frames.times[0])
                    summaries[frames.link] = _Summary(time, time, decoder.first_angles.get(frames.link))
                summaries[frames.link].add(frames)
    except InputError as error:
        if error.cause not in _HEARD_WIFI and not (error.cause == "damaged" and summaries):
            raise
        notes = [str(error)]
    else:
        notes = []
    if not decoder.wall_clock:
        notes.append(CLOCK_NOTES[decoder.origin])
    if decoder.tally.skipped["frozen_csi"]:
        notes.append(f"{REASONS['frozen_csi']}.")
    if decoder.heard_80211 and {link.kind for link in summaries} <= {"rssi"}:
        notes.append(NO_REPORTS)

    order = sorted(summaries, key=lambda link: (link.device, link.kind, summaries[link].first, link.setting))
    links = [summaries[link].as_json(link) for link in order]
    if args.json:
        skipped = dict(decoder.tally.skipped.most_common())
        print(json.dumps({"links": links, "skipped": skipped, "wall_clock": decoder.wall_clock, "notes": notes}))
    else:
        _show(links, decoder.tally.skipped, notes, decoder.wall_clock)


def _show(links: list[dict[str, Any]], skipped: Counter[str], notes: list[str], wall_clock: bool) -> None:
    from rich import box  # slow to import
    from rich.console import Console
    from rich.table import Column, Table

    console = Console(markup=False, emoji=False, highlight=False)
    if links:
        numbers = [Column(name, justify="right", no_wrap=True) for name in ("Frames", "Per s", "dBm")]
        table = Table(Column("Device", no_wrap=True), "Kind", *numbers, "Setting", box=box.SIMPLE_HEAD, pad_edge=False)
        access_points, previous = {link["device"] for link in links if link["peer"] == link["device"]}, None
        for link in links:
            span, device = link["last"] - link["first"], link["device"]
            table.add_row(
                "" if device == previous else device + " AP" * (device in access_points),
                link["kind"],
                f"{link['frames']:,}",
                f"{(link['frames'] - 1) / span:.2f}" if span >= 1 else "",
                "" if link["level"] is None else f"{link['level']:.0f}",
                link["setting"],
            )
            previous = device
        console.print(table)
        first, last = min(link["first"] for link in links), max(link["last"] for link in links)
        start = f" from {datetime.fromtimestamp(first, UTC).astimezone():%Y-%m-%d %H:%M:%S %Z}" * wall_clock
        devices = len({link["device"] for link in links})
        console.print(
            f"Devices: {devices}. Links: {len(links)}. Length: {timedelta(seconds=round(last - first))}{start}."
        )
    if skipped:
        table = Table(Column("Skipped", justify="right"), "Why", box=box.SIMPLE_HEAD, pad_edge=False)
        for reason, count in skipped.most_common():
            table.add_row(f"{count:,}", REASONS[reason])
        console.print(table)
    for note in notes:
        console.print(note)
