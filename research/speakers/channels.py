"""What phones and cameras do to sound: gain control, and lossy codecs."""

import io
from typing import NamedTuple

import av
import numpy as np
from scipy.signal import butter, lfilter, sosfilt

from csi_people import RATE
from csi_people.spectra import Floats


class Codec(NamedTuple):
    """FFmpeg's names for an encoder and its container, and the settings."""

    encoder: str
    container: str
    rate: int
    bits_per_second: int


CODECS = {
    "opus": Codec("libopus", "ogg", 16000, 16000),
    "mp3": Codec("libmp3lame", "mp3", 16000, 32000),
    "aac": Codec("aac", "adts", 16000, 32000),
    "telephone": Codec("pcm_mulaw", "wav", 8000, 64000),
}


def recode(audio: Floats, name: str) -> Floats:
    """Return the sound after one of CODECS has encoded and decoded it."""
    codec, file = CODECS[name], io.BytesIO()
    if name == "telephone":
        audio = sosfilt(butter(3, [300, 3400], "bandpass", fs=RATE, output="sos"), audio)
    frame = av.AudioFrame.from_ndarray((audio * 0.9 / np.abs(audio).max()).astype(np.float32)[None], "flt", "mono")
    frame.sample_rate, frame.pts = RATE, 0
    with av.open(file, "w", codec.container) as container:
        options = {"compression_level": "3"} if name == "opus" else {"aac_coder": "fast"} if name == "aac" else {}
        stream = container.add_stream(codec.encoder, codec.rate, options, layout="mono")
        assert isinstance(stream, av.AudioStream)
        stream.cctx.bit_rate = codec.bits_per_second
        container.mux([*stream.encode(frame), *stream.encode(None)])
    file.seek(0)
    resampler = av.AudioResampler("flt", "mono", RATE)
    with av.open(file, "r") as container:
        parts = [part.to_ndarray()[0] for frame in container.decode(audio=0) for part in resampler.resample(frame)]
    return np.asarray(np.concatenate(parts), np.float32)


def gain_control(audio: Floats, seconds: float) -> Floats:
    """Level the sound over about that many seconds, by up to 20 dB, which also lifts the noise in pauses."""
    keep = np.exp(-1 / (seconds * RATE))
    usual = float(audio.var())
    power = lfilter([1 - keep], [1, -keep], audio**2, zi=[usual])[0]
    return np.asarray(0.1 * np.tanh(0.3 * audio / np.sqrt(power + 0.01 * usual)), np.float32)
