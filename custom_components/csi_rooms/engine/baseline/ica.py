"""Principal and independent components."""

import numpy as np
from numpy.typing import NDArray

SPARE_DIRECTIONS, POWER_ROUNDS = 12, 7
"""The oversampling and power iterations of the randomised decomposition, near scikit-learn's defaults."""
MAX_ROUNDS, TOLERANCE = 200, 1e-4
"""When FastICA stops. These are scikit-learn's defaults."""


def pca(centred: NDArray[np.floating], components: int, rng: np.random.Generator) -> NDArray[np.float64]:
    """The (samples, components) scores of (samples, features) whose columns have a mean of zero, largest first.

    There are fewer components if the data has fewer. The SVD is randomised (Halko, Martinsson and Tropp, 2011), so it
    needs no second matrix of the data's size.
    """
    basis = rng.standard_normal((len(centred), components + SPARE_DIRECTIONS)).astype(centred.dtype)
    for _ in range(POWER_ROUNDS):
        basis = np.linalg.qr(centred @ (centred.T @ basis)).Q
    reduced = (basis.T @ centred).astype(np.float64)
    left, squares, _ = np.linalg.svd(reduced @ reduced.T)
    sizes = np.sqrt(squares)
    rank = min(components, int(np.count_nonzero(sizes > sizes[0] * 1e-5)))
    return np.asarray(basis @ left[:, :rank] * sizes[:rank], np.float64)


def fast_ica(centred: NDArray[np.floating], components: int, rng: np.random.Generator) -> NDArray[np.float64]:
    """Like `pca`, but independent sources of unit variance: symmetric FastICA with log cosh (Hyvärinen, 1999)."""
    scores = pca(centred, components, rng)
    white = scores / scores.std(0)
    unmixing = _nearest_rotation(rng.standard_normal((white.shape[1],) * 2))
    for _ in range(MAX_ROUNDS):
        slope = np.tanh(white @ unmixing.T)
        step = slope.T @ white / len(white) - (1 - slope**2).mean(0)[:, None] * unmixing
        unmixing, before = _nearest_rotation(step), unmixing
        if np.all(1 - np.abs((unmixing * before).sum(1)) < TOLERANCE):
            break
    return np.asarray(white @ unmixing.T)


def _nearest_rotation(matrix: NDArray[np.float64]) -> NDArray[np.float64]:
    left, _, right = np.linalg.svd(matrix)
    return np.asarray(left @ right)
