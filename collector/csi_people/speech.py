"""Finds when someone speaks, when the speaker changes, and when two speak at once."""

from pathlib import Path

import numpy as np
import onnxruntime
from numpy.lib.stride_tricks import sliding_window_view

from . import RATE, models
from .spectra import Flags, Floats, Integers, runs

FRAMES_PER_SECOND = 100
"""Of everything that this module returns."""
HOP = RATE // FRAMES_PER_SECOND
"""Samples in a frame."""
GATE_HOP, GATE_CONTEXT = 512, 64
"""Silero judges this many samples at a time, and sees this many before them."""
GATE_LEVEL = 0.1
"""The root mean square at which Silero hears the sound: it misses faint speech."""
CHUNK_FRAMES, CHUNK_STEP_FRAMES = 10 * FRAMES_PER_SECOND, 8 * FRAMES_PER_SECOND
"""pyannote was trained on ten seconds at a time. The second at each end is only context."""
TURN_HOP, TURN_CENTRE = 270, 495
"""The samples between pyannote's outputs, and the middle of its first."""
MAX_LOCAL_VOICES = 3
"""pyannote numbers the voices of each chunk afresh, from 1 to this. Higher labels mean two voices at once."""
PAUSE_FRAMES = 25
"""A silence this long ends a stretch, since someone else may speak next."""

onnxruntime.disable_telemetry_events()


def _dry(audio: Floats) -> Floats:
    """Take out steady noise and late echo, and set the level. In a bare room the gate is otherwise deaf to some voices.

    This is spectral subtraction, with the echo taken to be a decaying copy of the power 48 ms earlier.
    """
    size, hop = 512, 256
    window = np.sqrt(np.hanning(size + 1)[:-1]).astype(np.float32)
    spectra = np.fft.rfft(sliding_window_view(np.pad(audio, (hop, size)), size)[::hop] * window)
    power = spectra.real**2 + spectra.imag**2 + 1e-20
    smooth, echo = power.copy(), np.zeros_like(power)
    for at in range(3, len(power)):
        smooth[at] = 0.6 * power[at] + 0.4 * smooth[at - 1]
        echo[at] = 0.4 * power[at - 3] + 0.6 * echo[at - 1]
    unwanted = 0.5 * echo + 2 * np.percentile(smooth[::4], 10, axis=0).astype(np.float32)
    frames = np.fft.irfft(spectra * np.sqrt(np.maximum(1 - unwanted / smooth, 0.03))) * window
    dried: Floats = (frames[:-1, hop:] + frames[1:, :hop]).ravel()[: len(audio)]
    return dried * (GATE_LEVEL / max(float(dried.std()), 1e-5))


class Detector:
    """Silero VAD tells speech from household noise; pyannote finds changes of speaker, and overlap."""

    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self._gate, self._turns = (
            onnxruntime.InferenceSession(models.read(model, folder), options, ["CPUExecutionProvider"])
            for model in (models.GATE, models.TURNS)
        )

    def speech(self, audio: Floats) -> Floats:
        """Return the probability of speech in each frame."""
        dried = [_dry(part) for part in np.array_split(audio, 1 + len(audio) // (20 * RATE))]
        padded = np.pad(np.concatenate(dried), (GATE_CONTEXT, GATE_HOP))
        blocks = sliding_window_view(padded, GATE_CONTEXT + GATE_HOP)[::GATE_HOP]
        hidden = cell = np.zeros((1, 1, 128), np.float32)
        found = []
        for at in range(0, len(blocks), 256):
            part, hidden, cell = self._gate.run(None, {"input": blocks[at : at + 256].copy(), "h": hidden, "c": cell})
            found.append(part)
        return np.asarray(np.concatenate(found)[np.arange(len(audio) // HOP) * HOP // GATE_HOP])

    def turns(self, audio: Floats, speech: Flags) -> tuple[Integers, Flags]:
        """Return each frame's label (see MAX_LOCAL_VOICES; 0 is nobody), and whether another voice begins there."""
        labels, change = np.zeros(len(speech), np.intp), np.zeros(len(speech), bool)
        margin = (CHUNK_FRAMES - CHUNK_STEP_FRAMES) // 2
        for first in range(0, len(speech), CHUNK_STEP_FRAMES):
            kept = slice(first, first + CHUNK_STEP_FRAMES)
            if not speech[kept].any():
                continue
            start = max(0, min(first - margin, len(speech) - CHUNK_FRAMES))
            local = self._labels(audio[start * HOP : (start + CHUNK_FRAMES) * HOP])
            talking = np.flatnonzero(local)
            changed = np.zeros(len(local), bool)
            changed[talking[1:]] = np.diff(local[talking]) != 0
            labels[kept] = local[first - start :][:CHUNK_STEP_FRAMES]
            change[kept] = changed[first - start :][:CHUNK_STEP_FRAMES]
        return labels * speech, change

    def _labels(self, chunk: Floats) -> Integers:
        scores = self._turns.run(None, {"input_values": chunk[None, None]})[0][0]
        nearest = np.rint((np.arange(len(chunk) // HOP) * HOP - TURN_CENTRE) / TURN_HOP).astype(np.intp)
        labels: Integers = scores.argmax(axis=1)[nearest.clip(0, len(scores) - 1)]
        return labels


def solos(labels: Integers, change: Flags) -> Integers:
    """Return the first and past-the-last frame of each stretch of one voice, (stretches, 2)."""
    alone = (labels >= 1) & (labels <= MAX_LOCAL_VOICES)
    for start, end in runs(~alone):
        if end - start < PAUSE_FRAMES and not change[start:end].any():
            alone[start:end] = True
    return runs(alone & ~change)
