"""What every decoder produces: batches of measurements, one batch per link."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

type Kind = Literal["bfi", "esp32", "nexmon", "rssi"]


class Link(NamedTuple):
    """One transmitter as one source hears it, in one kind of measurement."""

    device: str
    """The transmitter's address: lower case, with colons."""
    kind: Kind
    setting: str
    """Channel, width, antenna counts and the like. A change starts a new link, so it cannot pass for movement."""
    peer: str = ""
    """The access point at the other end, if it shapes the measurement; `device` if that is an access point itself."""


@dataclass(frozen=True, slots=True)
class Frames:
    """A link's measurements, in order of time. All batches of one link have the same columns."""

    link: Link
    times: NDArray[np.float64]
    """(frames,) in epoch seconds."""
    values: NDArray[np.float32]
    """(frames, subcarriers, angles), lowest frequency first and without null subcarriers.

    psi in radians for `bfi`; amplitude over the frame's mean amplitude for `esp32` and `nexmon`; dBm for `rssi`,
    whose shape is (frames, 1, 1).
    """
    levels: NDArray[np.float32]
    """(frames,) signal level in dBm, or NaN."""
    phases: NDArray[np.float32] | None = None
    """(frames, subcarriers, angles) phi in radians: for `bfi`, and only when asked for."""
