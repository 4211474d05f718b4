"""Takes the receiver's gain out of CSI."""

import numpy as np

from .links import Values


def normalise(amplitudes: Values) -> None:
    """Divides each row by its mean, in place: gain control and scaling change from frame to frame."""
    amplitudes *= (amplitudes.shape[1] / np.maximum(np.einsum("ij->i", amplitudes), np.float32(1e-30)))[:, None]
