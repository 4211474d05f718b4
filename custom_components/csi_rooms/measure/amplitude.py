"""Takes the receiver's gain out of CSI."""

import numpy as np

from .arrays import Values


def normalise(amplitudes: Values, parts: int = 1) -> Values:
    """Divide each row by its mean, in place: gain control and scaling change from frame to frame.

    Returns (rows, parts): the sums, from before, of equal parts of each row.
    """
    # einsum is quicker than sum on short rows and, unlike a matrix product, rounds alike in any size of batch.
    sums: Values = np.einsum("ijk->ij", amplitudes.reshape(len(amplitudes), parts, -1))
    amplitudes *= (amplitudes.shape[1] / np.maximum(np.einsum("ij->i", sums), np.float32(1e-30)))[:, None]
    return sums
