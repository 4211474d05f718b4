"""Resemblyzer's voice encoder (Wan et al. 2018, "Generalized end-to-end loss"), a three-layer LSTM, on numpy."""

import numpy as np

from .spectra import Floats, band_power, mel_bands, unit

HOP, BANDS, WIDTH = 160, 40, 256
"""As the encoder was trained: samples between frames, mel bands, and the size of its state and of its output."""
BATCH = 64
"""Pieces at a time. Fewer leave the matrix products slow."""
LEVEL = 1.0
"""The mean power of a frame, summed over its bands: about -26 dBFS. The encoder hears loudness, so all get the same."""

# Byte offsets of the float32 arrays in the pinned checkpoint. Reading them in place runs none of its pickle.
LAYERS = (  # input weights, recurrent weights, the two biases
    (269883, 433723, 5676603),
    (1482299, 2530875, 5684795),
    (3579451, 4628027, 5692987),
)
OUTPUT_WEIGHTS, OUTPUT_BIAS = 7731, 6699


def mel_power(audio: Floats) -> Floats:
    """Return the encoder's input, (frames, BANDS), one frame every HOP samples."""
    return band_power(np.pad(audio, 200), np.hanning(401)[:-1], HOP, mel_bands(400, BANDS, 0, 8000))


class Encoder:
    """Turns pieces of speech into unit vectors that lie close together for one voice."""

    def __init__(self, checkpoint: bytes) -> None:
        def array(offset: int, rows: int, columns: int) -> Floats:
            return np.frombuffer(checkpoint, "<f4", rows * columns, offset).reshape(rows, columns)

        # sigmoid(x) = (1 + tanh(x / 2)) / 2, so with three gates' weights halved, one tanh serves all four.
        halve = np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), WIDTH)
        self._layers = [
            (
                np.hstack([array(inputs, 4 * WIDTH, size), array(recurrent, 4 * WIDTH, WIDTH)]) * halve[:, None],
                (array(biases, 2, 4 * WIDTH).sum(axis=0) * halve)[:, None],
            )
            for (inputs, recurrent, biases), size in zip(LAYERS, (BANDS, WIDTH, WIDTH), strict=True)
        ]
        self._weights = array(OUTPUT_WEIGHTS, WIDTH, WIDTH).copy()
        self._bias = array(OUTPUT_BIAS, WIDTH, 1).copy()

    def embed(self, pieces: list[Floats]) -> Floats:
        """Return one unit vector, (pieces, WIDTH), for each piece of `mel_power`. They may differ in length."""
        order = np.argsort([len(piece) for piece in pieces])
        vectors = np.empty((len(pieces), WIDTH), np.float32)
        for at in range(0, len(order), BATCH):
            chosen = order[at : at + BATCH]
            vectors[chosen] = self._batch([pieces[index] for index in chosen])
        return unit(vectors)

    def _batch(self, pieces: list[Floats]) -> Floats:
        lengths = np.array([len(piece) for piece in pieces])
        signals = np.zeros((lengths.max(), BANDS, len(pieces)), np.float32)
        for column, piece in enumerate(pieces):
            signals[: len(piece), :, column] = piece * (LEVEL / (piece.sum(axis=1).mean() + 1e-20))
        states = np.zeros((len(LAYERS), WIDTH, len(pieces)), np.float32)
        cells, last = np.zeros_like(states), np.zeros_like(states[0])
        for step, signal in enumerate(signals, start=1):
            for (weights, bias), state, cell in zip(self._layers, states, cells, strict=True):
                gates = weights @ np.concatenate([signal, state])
                gates += bias
                input_gate, forget_gate, candidate, output_gate = np.tanh(gates, out=gates).reshape(4, WIDTH, -1)
                cell[:] = ((forget_gate + 1) * cell + (input_gate + 1) * candidate) / 2
                state[:] = (output_gate + 1) * np.tanh(cell) / 2
                signal = state
            last[:, lengths == step] = signal[:, lengths == step]
        return np.asarray(np.maximum(self._weights @ last + self._bias, 0).T)
