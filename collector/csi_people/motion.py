"""Tells a carried phone from one on a table, by Bayesian online change-point detection (Adams and MacKay 2007)."""

from dataclasses import dataclass

import numpy as np

from .spectra import Floats

RATE = 10
"""Readings are averaged down to this many a second, where bodies move and little sensor noise is left."""
MIN_READINGS, MAX_READINGS = 2 * RATE, 120 * RATE
"""Fewer show nothing, and older ones say nothing of who is there now."""
HAZARD = 1 / (5 * RATE)
"""The prior probability of a change at any reading: one in five seconds."""
MAX_RUN_READINGS = 10 * RATE
"""Older runs are lumped together, which bounds the work for each reading."""
MIN_NOISE, MAX_NOISE = 0.004, 0.1
"""m/s²: what a sensor's own noise can be at RATE."""
JUMP = 10
"""The spread of a new run's mean about the last reading, in units of the noise."""
DELAY_READINGS = 5
"""A change is judged this many readings later, since a slight one takes a few to show."""
MIN_CHANGE_PROBABILITY = 0.7
SPAN_READINGS = 5 * RATE
"""Someone who sits still shifts at least every few breaths."""
MIN_CARRIED, MIN_CARRIED_BY_MAGNITUDE = 0.3, 0.2
"""The least movement score of a carried phone: above a knock on the table, and below the stillest recorded sitter."""


@dataclass(frozen=True)
class Motion:
    """One phone's accelerometer, with gravity or without."""

    times: Floats
    """Seconds, in any order and from any origin."""
    acceleration: Floats
    """(readings, 3), in m/s²."""


def movement_score(motion: Motion, *, magnitude: bool = False) -> float | None:
    """Return the share of five-second spans, in the last two minutes, that hold a change. None if too short to judge.

    The paper watches the `magnitude`. The three axes also show the slow tilt of someone who only breathes.
    """
    finite = np.isfinite(motion.acceleration).all(axis=1) & np.isfinite(motion.times)
    readings = motion.acceleration[finite].astype(float)
    times = motion.times[finite].astype(float)
    _, slots, sizes = np.unique(np.floor(times * RATE + 1e-3), return_inverse=True, return_counts=True)
    if len(sizes) < MIN_READINGS:
        return None
    # Browsers round to 0.1 m/s², and a reading that flips between two steps is not a movement.
    steps = np.diff(np.sort(readings, axis=0), axis=0)
    rounding = steps[steps > 0].min(initial=MAX_NOISE) / 2.5
    if magnitude:
        readings = np.linalg.norm(readings, axis=1, keepdims=True)
    signal = np.column_stack([np.bincount(slots, axis) / sizes for axis in readings.T])[-MAX_READINGS:]
    # 1.05 times the median difference is a Gaussian's deviation. The readings are far apart, as phones smooth noise.
    scatter = 1.05 * np.median(np.abs(signal[DELAY_READINGS:] - signal[:-DELAY_READINGS]), axis=0)
    noise = np.clip(scatter, max(MIN_NOISE, rounding), MAX_NOISE)
    changed = change_probability(signal / noise) > MIN_CHANGE_PROBABILITY
    return float(np.mean([span.any() for span in np.array_split(changed, max(4, len(changed) // SPAN_READINGS))]))


def change_probability(signal: Floats) -> Floats:
    """Return each row's probability that the mean changed within DELAY_READINGS rows. The noise has unit variance."""
    weights, means, variances = np.ones(1), signal[:1], np.ones(1)
    found = np.zeros(len(signal))
    for at in range(1, len(signal)):
        # Entry r is the hypothesis that the present run is r rows old; the last entry stands for all older ones.
        prior = np.append(HAZARD, weights * (1 - HAZARD))
        means, variances = np.vstack([signal[at - 1], means]), np.append(JUMP**2, variances)
        miss, spread = signal[at] - means, variances + 1
        fit = np.log(prior + 1e-300) - ((miss**2).sum(axis=1) / spread + signal.shape[1] * np.log(spread)) / 2
        weights = np.exp(fit - fit.max())
        weights /= weights.sum()
        means, variances = means + miss * (variances / spread)[:, None], variances / spread
        found[at] = weights[: min(DELAY_READINGS, at)].sum()
        if len(weights) > MAX_RUN_READINGS:
            weights[-2] += weights[-1]
            weights, means, variances = weights[:-1], means[:-1], variances[:-1]
    return found
