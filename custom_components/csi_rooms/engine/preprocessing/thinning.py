"""Chooses which minutes of a recording to keep, so that a week of a large home stays small. It needs only numpy.

A minute is kept or dropped for all links at once, since the engine compares links at the same moment.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..types.records import Windows

MINUTE_SECONDS, HOUR_SECONDS = 60, 3600
PLAIN_SHARE = 1 / 3
"""This share of the kept minutes is taken whatever happened in them. They show noise floors and signatures."""
MIN_RESPONSE = 0.2
"""The log of a device's variance over its floor, below which it is taken for noise: about a fifth more."""
_GOLDEN_RATIO = (5**0.5 - 1) / 2


class Tier(NamedTuple):
    """A step of thinning, which recording goes through as it ages."""

    after_seconds: int
    """How much must have been recorded since."""
    period_seconds: int
    """The minutes of this much time compete with each other."""
    density: float
    """Of each hour, density / sqrt(links) minutes are kept: a larger home gets more rows, but not in proportion."""


TIERS = (Tier(HOUR_SECONDS, HOUR_SECONDS, 280), Tier(24 * HOUR_SECONDS, 6 * HOUR_SECONDS, 45))
"""The last day shows whether a device has moved, so it is kept more densely. With 20 links it is kept whole."""


def sampling_rank(starts: NDArray[np.integer]) -> NDArray[np.float64]:
    """Return a number from 0 to 1 for each moment's minute. The minutes below any bound are spread evenly in time."""
    return np.asarray(starts // MINUTE_SECONDS * _GOLDEN_RATIO % 1)


def thin(chunks: Sequence[Windows], tier: Tier, seconds: float) -> list[Windows]:
    """Return each chunk with only the minutes that are worth keeping. Together they stand for `seconds` of time."""
    streams = {(link.receiver, link.device, link.kind) for chunk in chunks for link in chunk.links}
    budget = int(np.ceil(tier.density / np.sqrt(max(len(streams), 1)) * seconds / HOUR_SECONDS))
    minutes = [chunk.rows["start"] // MINUTE_SECONDS for chunk in chunks]
    heard = np.unique(np.concatenate(minutes))
    if len(heard) <= budget:
        return list(chunks)
    plain = np.argsort(sampling_rank(heard * MINUTE_SECONDS), stable=True)[: int(np.ceil(budget * PLAIN_SHARE))]
    kept = heard[_most_telling(_responses(chunks, heard), plain.tolist(), budget)]
    return [replace(chunk, rows=chunk.rows[np.isin(own, kept)]) for chunk, own in zip(chunks, minutes, strict=True)]


def _responses(chunks: Sequence[Windows], minutes: NDArray[np.integer]) -> NDArray[np.float64]:
    """Return (devices, minutes): how much more each device was disturbed than in its own quiet minutes."""
    links = {link: row for row, link in enumerate(dict.fromkeys(link for chunk in chunks for link in chunk.links))}
    sums, counts = np.zeros((2, len(links) * len(minutes)))
    for chunk in chunks:
        rows = np.array([links[link] for link in chunk.links], np.intp)[chunk.rows["link"]]
        cells = rows * len(minutes) + minutes.searchsorted(chunk.rows["start"] // MINUTE_SECONDS)
        sums += np.bincount(cells, np.nan_to_num(chunk.rows["variance"]), len(sums))
        counts += np.bincount(cells, minlength=len(sums))
    heard = (sums > 0).reshape(len(links), -1)
    logs = np.log(sums / np.maximum(counts, 1), out=np.full(len(sums), np.inf), where=sums > 0).reshape(heard.shape)
    floors = np.sort(logs)[np.arange(len(links)), heard.sum(1) // 10, None]  # the tenth percentile
    above = np.subtract(logs, floors, out=np.zeros(heard.shape), where=heard)
    devices = np.array([link.device for link in links])
    members = (np.unique(devices)[:, None] == devices).astype(float)
    return np.asarray(np.maximum(members @ above / np.maximum(members @ heard, 1) - MIN_RESPONSE, 0))


def _most_telling(responses: NDArray[np.float64], chosen: list[int], budget: int) -> list[int]:
    """Add minutes to those chosen, greedily, until the budget is spent or no movement is left.

    The aim is the sum over devices of log(1 + the device's total nearness in the chosen minutes). The logarithm makes
    a minute in a rarely used room worth more than one more minute in a busy one. Nearness is the square of how far a
    device's response exceeds the home's mean, since movement by a receiver disturbs every device alike.
    """
    nearness = np.maximum(responses - responses.mean(0), 0) ** 2
    total = nearness[:, chosen].sum(1, keepdims=True)
    nearness[:, chosen] = 0
    while len(chosen) < budget and nearness.any():
        chosen.append(best := int(np.log1p(total + nearness).sum(0).argmax()))
        if not nearness[:, best].any():  # The gains that are left vanish in rounding.
            break
        total[:, 0] += nearness[:, best]
        nearness[:, best] = 0
    return chosen
