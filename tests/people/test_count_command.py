import json
import subprocess

import numpy as np
import pytest

from csi_people import RATE
from csi_rooms_cli import audio
from csi_rooms_cli.main import main
from tests.people.sounds import model_folder, still, talk, walking, write_wav


@pytest.fixture
def count(capsys):
    def count(*arguments):
        code = main(["count", *map(str, arguments)])
        return code, *capsys.readouterr()

    return count


@pytest.fixture
def wav(tmp_path):
    return write_wav(tmp_path / "talk.wav", talk("slt", "rms"))


def table(path, rows):
    np.savetxt(path, rows, delimiter=",", header="Time (s),x,y,z", comments="")
    return path


def test_json_and_table(count, wav, tmp_path):
    motions = table(tmp_path / "a.csv", walking(10)), table(tmp_path / "b.csv", still(10))
    code, out, _ = count(wav, "--motion", *motions, "--models", model_folder(), "--json")
    answer = json.loads(out)
    assert (code, answer["speakers"], answer["carried_phones"], answer["people"]) == (0, 2, 1, 2)
    assert answer["range"][0] <= 2 < answer["range"][1]
    _, out, _ = count("--motion", *motions)
    assert out.split("\n")[0].split() == ["People", "1"]
    assert "not carried" in out


@pytest.mark.parametrize("form", ["44100 2 .mp3", "48000 1 .opus", "8000 1 .wav", "96000 2 .flac", "22050 1 .m4a"])
def test_reads_any_format_whatever_its_name(wav, tmp_path, form):
    rate, channels, suffix = form.split()
    made = tmp_path / f"made{suffix}"
    subprocess.run(
        ["ffmpeg", "-i", wav, "-t", "4", "-ar", rate, "-ac", channels, made], check=True, capture_output=True
    )
    heard, original = audio.read_audio(made.rename(tmp_path / "no:suffix")), talk("slt", "rms")
    assert len(heard) == pytest.approx(4 * RATE, abs=0.1 * RATE)
    assert np.corrcoef(heard[: 3 * RATE], original[: 3 * RATE])[0, 1] > 0.9


def test_refusals_name_their_cause(count, wav, tmp_path, monkeypatch):
    playlist = tmp_path / "list"
    playlist.write_text("ffconcat version 1.0\nfile talk.wav\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(audio, "MAX_MINUTES", 0.2)
    for arguments, cause in [
        ([], "give a recording"),
        ([tmp_path / "absent.wav"], "No such file"),
        ([table(tmp_path / "a.csv", still(3))], "goes after --motion"),
        ([playlist], "not audio"),
        (["--motion", wav], "talk.wav"),
        ([wav], "longer than"),
        ([wav] * 17, "at most 16"),
    ]:
        code, out, error = count(*arguments)
        assert (code, out) == (2, "")
        assert cause in error
