"""A simulated home's windows, measured by the collector's own meter but without the detour through bytes."""

import numpy as np

from csi_collector import frames
from csi_collector.windows import BANDS, WINDOW, Meter
from csi_rooms_engine.records import Link, Windows

from .home import Home, Signal

PSI_STEP = np.pi / 32


def record(home: Home, start: float, end: float, seconds: int = 10) -> Windows:
    """Windows of this length from every receiver. One subcarrier stands for each of the meter's bands."""
    pooled = 8 if home.radio == "bfi" else 4
    subcarriers = np.linspace(-6, 6, 4 if home.radio == "rssi" else BANDS).astype(int) * pooled
    links, parts = list[Link](), [np.empty(0, WINDOW)]
    for receiver in range(len(home.receivers)):
        for signal in home.signals(receiver, start, end, subcarriers, pooled):
            rows = Meter().measure(_frames(home, signal, pooled), seconds)
            rows["link"] = len(links)
            links.append(Link(f"receiver {receiver}", signal.mac, home.radio, ""))
            parts.append(rows)
    return Windows(tuple(links), np.concatenate(parts))


def _frames(home: Home, signal: Signal, pooled: int) -> frames.Frames:
    """What a decoder would make of the signal."""
    amplitude = np.abs(signal.channel)
    if home.radio == "rssi":
        values = signal.levels[:, None, None]
    elif home.radio == "esp32":
        values = amplitude / amplitude.mean(1, keepdims=True)
    else:
        values = np.arctan2(amplitude[..., 1:], np.sqrt(np.cumsum(amplitude[..., :-1] ** 2, axis=-1)))
        rounding = np.random.default_rng(len(values)).random(values.shape, np.float32) - 0.5
        values += rounding * np.float32(PSI_STEP / np.sqrt(pooled))
    return frames.Frames(frames.Link(signal.mac, home.radio, ""), signal.times, values, signal.levels)
