"""A simulated home's windows, measured by the collector's own meter but without the detour through bytes."""

import numpy as np
from numpy.typing import NDArray

from csi_rooms_engine.types.records import Link, Windows
from csi_rooms_measure import frames
from csi_rooms_measure.windows import BANDS, WALK_WINDOW_SECONDS, WINDOW, WINDOW_SECONDS, Meter

from .encode import psi
from .home import Home, Signal

PSI_STEP = np.pi / 32


def receiver_name(number: int) -> str:
    """What the links of a home's receiver call it."""
    return f"receiver {number}"


def record(home: Home, start: float, end: float, seconds: int = WINDOW_SECONDS) -> Windows:
    """Windows of this length from every receiver. One subcarrier stands for each of the meter's bands.

    Windows of `WALK_WINDOW_SECONDS` are marked as those of a guided walk.
    """
    pooled = 8 if home.radio == "bfi" else 4
    subcarriers = np.linspace(-6, 6, 4 if home.radio == "rssi" else BANDS).astype(int) * pooled
    links, parts = list[Link](), [np.empty(0, WINDOW)]
    for receiver in range(len(home.receivers)):
        for signal in home.signals(receiver, start, end, subcarriers, pooled):
            for batch in _frames(signal, pooled):
                parts.append(Meter().measure(batch, seconds, walk=seconds == WALK_WINDOW_SECONDS))
                parts[-1]["link"] = len(links)
                links.append(Link(receiver_name(receiver), *batch.link))
    return Windows(tuple(links), np.concatenate(parts))


def _frames(signal: Signal, pooled: int) -> list[frames.Frames]:
    """What a decoder would make of the signal."""
    amplitude = np.abs(signal.channel)
    values: dict[frames.Kind, NDArray[np.float32]] = {"rssi": signal.levels[:, None, None]}
    if signal.radio == "esp32":
        values[signal.radio] = amplitude / amplitude.mean(1, keepdims=True)
    if signal.radio == "bfi":
        rounding = np.random.default_rng(len(amplitude)).random(amplitude[..., 1:].shape, np.float32) - 0.5
        values["bfi"] = psi(amplitude) + rounding * np.float32(PSI_STEP / np.sqrt(pooled))
    return [
        frames.Frames(frames.Link(signal.mac, kind, ""), signal.times, own, signal.levels)
        for kind, own in values.items()
    ]
