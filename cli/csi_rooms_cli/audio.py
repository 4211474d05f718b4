"""Reads sound from any file that FFmpeg's libraries know, at any rate."""

from pathlib import Path

import av
import numpy as np

from csi_people import RATE
from csi_people.spectra import Floats
from csi_rooms_measure.errors import InputError

MAX_MINUTES = 30
"""Only about three minutes of speech are used, and the rest costs time and memory."""


def read_audio(path: Path) -> Floats:
    """Return the first sound track, as mono at RATE."""
    too_long = InputError(f"{path} is longer than {MAX_MINUTES} minutes: cut out the two or three that matter")
    resampler = av.AudioResampler("flt", "mono", RATE, frame_size=RATE)
    seconds: list[Floats] = []
    with path.open("rb") as file:
        try:
            # With no protocol allowed, a playlist cannot lead to other files or to the network.
            with av.open(file, "r", options={"protocol_whitelist": "none"}) as container:
                if not container.streams.audio:
                    raise InputError(f"{path} has no sound track")
                for frame in container.decode(audio=0):
                    seconds += [part.to_ndarray()[0].astype(np.float32) for part in resampler.resample(frame)]
                    if len(seconds) > 60 * MAX_MINUTES:
                        raise too_long
                seconds += [part.to_ndarray()[0].astype(np.float32) for part in resampler.resample(None)]
        except (av.FFmpegError, ValueError, OSError) as error:
            raise InputError(
                f"{path} is damaged, or is not audio in a known format such as WAV, FLAC, MP3, M4A or Opus. "
                "An accelerometer's file goes after --motion."
            ) from error
    audio: Floats = np.concatenate([np.zeros(0, np.float32), *seconds])
    return np.nan_to_num(audio, copy=False).clip(-4, 4, out=audio)
