"""Speech and motion for the tests that must run without recordings."""

import json
import subprocess
import wave
from functools import cache

import numpy as np
import pytest

from csi_people import RATE, models
from research.speakers.conversations import conversation

TEXT = (
    "The kettle has just boiled so there is tea for anyone who wants some. I left the shopping by the back door "
    "because it was raining too hard to carry it round. Has somebody fed the cat today or is she only pretending. "
    "We could walk down to the harbour after lunch and see whether the boats are in. Nobody told me that the train "
    "would be late again. Put the blue plates on the table and bring another chair from the hall."
)


@cache
def voice(name):
    """Half a minute of one of Flite's synthetic voices: slt, rms, awb or kal16."""
    source = ["-f", "lavfi", "-i", f"flite=text='{TEXT}':voice={name}"]
    made = subprocess.run(["ffmpeg", *source, "-ar", str(RATE), "-f", "f32le", "-"], capture_output=True)
    if b"No such filter" in made.stderr:
        pytest.skip("needs an FFmpeg with the flite filter, such as Debian's")
    made.check_returncode()
    return np.frombuffer(made.stdout, "<f4")


@cache
def talk(*names, seconds=24, seed=0):
    return conversation([voice(name) for name in names], np.random.default_rng(seed), seconds=seconds)[0]


def pcm(audio):
    return (audio.clip(-1, 1) * 32767).astype("<i2").tobytes()


def write_wav(path, audio):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(pcm(audio))
    return path


@cache
def model_folder():
    """The user's own cache. Tests cannot reach the network, so scripts/test fills it beforehand."""
    folder = models.default_folder()
    if not all(models.find(model, folder) for model in models.MODELS):
        pytest.skip("needs the speech models, which scripts/test downloads")
    return folder


def still(seconds=30, rate=50, noise=0.01, seed=0):
    """Rows of seconds, x, y, z."""
    readings = np.random.default_rng(seed).normal([0.14, -0.25, 9.8], noise, (int(seconds * rate), 3))
    return np.column_stack([np.arange(len(readings)) / rate, readings])


def walking(seconds=30, rate=50, seed=0):
    rows = still(seconds, rate, seed=seed)
    rows[:, 1:] += np.sin(2 * np.pi * 1.8 * rows[:, :1] + [0, 1, 2]) * [1, 2, 3]
    return rows


def push(phone, rows):
    """Sensor Logger's HTTP push, with another sensor mixed in."""
    payload = [
        {"name": name, "time": 1_700_000_000 * 10**9 + int(time * 1e9), "values": {"x": x, "y": y, "z": z}}
        for time, *reading in rows.tolist()
        for name, (x, y, z) in (("accelerometer", reading), ("gyroscope", [time % 0.7, 0, 0]))
    ]
    return json.dumps({"messageId": 0, "sessionId": "s", "deviceId": phone, "payload": payload}).encode()
