"""Decides who pings each device: the first collector that can, and otherwise Home Assistant itself."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..protocol import PingState, Target

type Refusal = Callable[[str], PingState | None]
"""Given a MAC address, says why one collector will not ping it, or None if it will or has yet to say."""


class Shares(NamedTuple):
    """Who is to ping what."""

    collectors: list[list[Target]]
    """For each collector, all the targets, with `ping` set on those that it is asked to ping."""
    ours: dict[str, str]
    """The IP addresses that are left for Home Assistant, by MAC."""
    unpinged: dict[str, PingState]
    """Why nobody pings the other devices that were to be pinged, by MAC."""


def share_pings(targets: Sequence[Target], refusals: Sequence[Refusal]) -> Shares:
    """Ask each collector in turn, up to the first that does not refuse.

    A collector that refuses is still asked, which costs nothing, and is how we learn that it no longer refuses.
    """
    shares = Shares([[] for _ in refusals], {}, {})
    left: list[Target] = []
    pinged: set[str | None] = set()
    for target in targets:
        asking, reasons = target.ping, set()
        for refusal, share in zip(refusals, shares.collectors, strict=True):
            share.append(target if asking == target.ping else replace(target, ping=False))
            if asking:
                reasons.add(reason := refusal(target.mac))
                asking = reason is not None
        if not asking:
            pinged.add(target.ip if target.ping else None)
        elif PingState.ADDRESS_TAKEN in reasons:  # A collector on its subnet sees another device at that address.
            shares.unpinged[target.mac] = PingState.ADDRESS_TAKEN
        else:
            left.append(target)
    for target in left:
        if target.ip is None:
            shares.unpinged[target.mac] = PingState.NO_ADDRESS
        elif target.ip not in pinged:  # One device may have two MACs.
            shares.ours[target.mac] = target.ip
    return shares
