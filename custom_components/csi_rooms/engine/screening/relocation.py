"""Decides which devices have been moved to another room, by setting their recent life against their earlier life.

A jump of a device's signature makes it a suspect at once. A device without one, which may have been moved while the
channel changed, becomes a suspect when its last two days contradict its room. A suspect has moved if, with its room
hidden from the network, it is all but ruled out of that room now, and was found in it before. That second condition
spares the device on a thin wall, which ordinary life has always put in the next room.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..types.records import Link, Visit
from ..types.thresholds import Thresholds
from .jumps import SETTLED_SECONDS, TOGETHER_SECONDS, Jump, Signatures
from .room_check import READ_COLUMNS, RoomCheck
from .screen import Screened
from .whereabouts import Whereabouts

DAY_SECONDS = 86400
MIN_AGE_SECONDS = 6600
"""A jump is looked into after nearly two hours, which outlasts most sitting beside a device."""
LINGER_SECONDS = 2 * DAY_SECONDS
"""A jump makes a suspect for a day, and a plain one for this much longer, since one day may leave it in doubt."""
MIN_BEFORE_SECONDS = 8 * 3600
"""A link's first hours are no baseline for a jump: they may be a walk, or someone's evening in a chair beside it."""
MIN_CHANCE_BEFORE = 0.1
"""A device that jumped and is ruled out of its room now has moved if that room was at least this likely before."""
MIN_FALL = 100
"""Without a jump, the odds of a device's room must fall by this factor: from 0.9 to 0.08, for instance."""


class Findings(NamedTuple):
    """What recent life says of where devices were believed to be."""

    moves: dict[str, float]
    """The moment of each move that was not known yet."""
    absent: set[str]
    """The straying devices that are shown not to be in their rooms."""


def review(
    screened: Screened, beliefs: Whereabouts, chosen: Collection[str], visits: Sequence[Visit], thresholds: Thresholds
) -> Findings:
    """Find the devices that have left their rooms. `chosen` are those whose room a person chose."""
    signatures, straying, together = screened.signatures, screened.straying, screened.views[0]
    reviewed = screened.portable.keys() - screened.aside.keys() - (straying - beliefs.rooms.keys())
    life = together.during(np.flatnonzero(~together.walk)).of(reviewed)
    if not len(life.starts):
        return Findings({}, set())
    check = RoomCheck(life, {one: beliefs.rooms[one] for one in life.devices if one in beliefs.rooms}, visits)
    jumps = _own_jumps(signatures, beliefs.moved_at, life.starts[0])
    ages = {device: signatures.heard[device][-1] - jump.at for device, jump in jumps.items()}
    settled = {device for device, jump in jumps.items() if jump.plain and ages[device] >= SETTLED_SECONDS}
    # With no room-mate or sensor to be compared with, the signature has to decide alone.
    moves = {device: jumps[device].at for device in settled.intersection(life.devices) if not check.has_company(device)}

    recent = float(min(life.starts[-1] - DAY_SECONDS, life.starts[-READ_COLUMNS:][0]))
    suspects = {
        device: jump.at
        for device, jump in jumps.items()
        if device in check.rooms and ages[device] >= MIN_AGE_SECONDS
        if jump.at >= recent - jump.plain * LINGER_SECONDS
    }
    since, hidden = dict.fromkeys(check.rooms, recent) | suspects, {*suspects, *straying}
    stay = check.stay(since, hidden)
    doubted = {device for device in stay.keys() - hidden if stay[device] < thresholds.dispute}
    doubted = {device for device in doubted if beliefs.moved_at.get(device, 0) < recent}
    doubted -= _unchanged(signatures, recent)
    # One odd day, on another access point for instance, is not enough without a jump.
    two_days = (
        check.stay(dict.fromkeys(check.rooms, recent - DAY_SECONDS) | suspects, hidden | doubted) if doubted else {}
    )
    left = {device for device in doubted if two_days.get(device, 1) < thresholds.dispute}
    left |= {device for device in suspects if stay.get(device, 1) < thresholds.ruled_out}

    # A move that was not seen happen may be some days old, so the earlier half of the history speaks for "before".
    until = {device: suspects.get(device, (life.starts[0] + recent - DAY_SECONDS) / 2) for device in left - settled}
    before = check.stay(until, until, earlier=True)
    for device in sorted(left):
        if device in suspects:
            if before.get(device, 1) >= MIN_CHANCE_BEFORE:
                moves[device] = suspects[device]
        elif device in settled:
            moves[device] = jumps[device].at
        elif _fell(before.get(device, 0), two_days[device]) or (
            device not in chosen and max(stay[device], two_days[device]) < thresholds.ruled_out
        ):
            moves[device] = recent  # Two days speak for the new room, so the last came after the move.
    judged = stay.keys() & straying
    absent = {device for device in judged if stay[device] < thresholds.ruled_out or not check.has_company(device)}
    return Findings(moves, absent)


def _unchanged(signatures: Signatures, moment: float) -> set[str]:
    """Return the devices with a link whose shape is as it was when they were first heard, and after this moment too."""
    return {
        link.device
        for link, (first, last) in signatures.spans.items()
        if link.kind != "rssi" and first <= signatures.heard[link.device][0] + TOGETHER_SECONDS and last >= moment
        if not signatures.jumps[link]
    }


def _fell(before: float, after: float) -> bool:
    """Return whether a room was likely, and its odds have since fallen by `MIN_FALL`."""
    return before > 0.5 and before * (1 - after) >= MIN_FALL * after * (1 - before)


def _own_jumps(signatures: Signatures, moved_at: Mapping[str, float], life_start: float) -> dict[str, Jump]:
    """Return each device's largest jump since its last move, if most of the links that could show it do."""
    by_device = defaultdict[str, list[tuple[Link, Jump]]](list)
    for link, jumps in signatures.jumps.items():
        for jump in jumps:
            if jump.at - jump.left > DAY_SECONDS:
                # After an absence of its own, a walk will do as the baseline. After the whole history's, it will not.
                based = jump.at > life_start + DAY_SECONDS
            else:
                based = jump.left - max(signatures.spans[link][0], life_start) >= MIN_BEFORE_SECONDS
            if based and not jump.shared and jump.left >= moved_at.get(link.device, 0):
                by_device[link.device].append((link, jump))
    found = {}
    for device, seen in by_device.items():
        spans = [(link, span) for link, span in signatures.spans.items() if link.device == device]
        for _, jump in sorted(seen, key=lambda own: own[1].steps, reverse=True):
            earliest, latest = jump.left - TOGETHER_SECONDS, jump.at + TOGETHER_SECONDS
            did = {link for link, other in seen if earliest <= other.at and other.left <= latest}
            could = did | {
                link for link, (first, last) in spans if first + MIN_BEFORE_SECONDS <= earliest and latest <= last
            }
            if 2 * len(did) > len(could):
                found[device] = jump
                break
    return found
