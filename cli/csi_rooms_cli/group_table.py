"""Prints placements for people, with what to do about each device that was not placed."""

from collections.abc import Mapping

from rich import box
from rich.console import Console
from rich.table import Table

from csi_rooms_engine import Placement, Result, Status

from .scores import Score

ADVICE = {
    Status.DISPUTED: "It behaves as if it were not in the room that --known gives. Check that row.",
    Status.UNNAMED: "Its room has no name yet. Put one of its group in --known, or add a walk there to --visits.",
    Status.BETWEEN_ROOMS: "Walk for a minute in each room, close by the device, and pass the times in --visits.",
    Status.TOO_LITTLE_MOVEMENT: "Too few people moved near it. Record for longer, or walk through the rooms.",
    Status.UNSURE: "It responds to movement, but its room is not certain. Walk its room, and pass that in --visits.",
    Status.TOO_SHORT: "It has been listened to for too short a time. Record for longer.",
    Status.TOO_QUIET: "It sent too few frames. Ping it once a second while you record, or move the receiver closer.",
    Status.MOBILE: "It is carried around, so it has no room. There is nothing to do.",
    Status.ACCESS_POINT: "Its signal passes through every room, so it cannot be placed. Set its room by hand.",
}
PAPERS_ADVICE = ADVICE | {
    Status.UNNAMED: "Its group has no name yet. Put one of its devices in --known.",
    Status.BETWEEN_ROOMS: "The papers' method is unsure. Put more devices in --known, or use --method auto.",
}
"""The papers' method makes no use of visits."""


def show(result: Result, advice: Mapping[Status, str], truth: Mapping[str, str], score: Score | None) -> None:
    """Print one row per device, group by group."""
    console = Console(markup=False, emoji=False, highlight=False)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column("Device", no_wrap=True)
    table.add_column("Group", justify="right")
    table.add_column("Room", overflow="fold")
    table.add_column("Sure", justify="right")
    table.add_column("Status")
    if truth:
        table.add_column("True room", overflow="fold")
    for device, placement in sorted(result.placements.items(), key=_order):
        group, sure = ("", "") if placement.group is None else (str(placement.group), f"{placement.confidence:.0%}")
        cells = [device, group, _room(placement), sure, _words(placement.status), truth.get(device, "")]
        table.add_row(*cells[: len(table.columns)], style="green" if placement.assign else None)
    console.print(table)

    statuses = [placement.status for placement in result.placements.values()]
    counts = ", ".join(f"{statuses.count(status)} {_words(status)}" for status in Status if status in statuses)
    console.print(f"\nDevices: {counts or 'none'}.")
    for status, text in advice.items():
        if status in statuses:
            console.print(f"{_words(status).capitalize()}: {text}")
    if result.walk_again:
        console.print(f"Another walk would help in: {', '.join(result.walk_again)}.")
    if score:
        ari, precision, coverage = (
            "undefined" if share is None else f"{share:.2f}"
            for share in (score["ari"], score["precision"], score["coverage"])
        )
        console.print(
            f"\nAgainst {score['devices']} true rooms: ARI {ari}; {score['right']} assigned rightly and "
            f"{score['wrong']} wrongly; precision {precision}, coverage {coverage}."
        )


def _order(item: tuple[str, Placement]) -> tuple[bool, int, str]:
    device, placement = item
    return placement.group is None, placement.group or 0, device


def _room(placement: Placement) -> str:
    """Return the room to print. A guess ends in a question mark."""
    if placement.status is Status.BETWEEN_ROOMS and placement.candidates:
        return " or ".join(placement.candidates[:2]) + "?"
    if placement.room is None:
        return ""
    return placement.room + ("" if placement.status in (Status.PLACED, Status.KNOWN) else "?")


def _words(status: Status) -> str:
    return status.replace("_", " ")
