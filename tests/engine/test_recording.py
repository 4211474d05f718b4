import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from csi_rooms_engine import recording
from csi_rooms_engine.recording import Recording, RecordingError
from csi_rooms_engine.types.records import Link, ReceiverSite, Visit, Windows
from csi_rooms_measure.windows import WINDOW

START = 1_800_000_000
RELEASED = Path(__file__).parents[3] / "shared/released/0484189/recording.zip"
LAMP, PLUG, ROUTER = "a4:cf:12:34:56:78", "d8:f1:5b:aa:bb:cc", "f0:9f:c2:01:02:03"
LINKS = (
    Link("pi.example", LAMP, "bfi", "3x1", ROUTER),
    Link("pi.example", ROUTER, "rssi", "", ROUTER),
    Link("attic", PLUG, "esp32", ""),
)


def chunk(links, start):
    rows = np.zeros(30, WINDOW)
    rows["link"], rows["start"] = np.arange(30) % len(links), start + np.arange(30) * 10
    rows["seconds"], rows["count"], rows["variance"] = 10, 9, np.random.default_rng(0).random(30)
    return Windows(links, rows)


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "home"
    key = recording.write(
        path,
        iter([chunk(LINKS, START), chunk(LINKS[::-1], START - 90 * 86_400)]),
        visits=[Visit(START + 5, START + 65.5, "nursery", True)],
        true_rooms={LAMP: "nursery", PLUG: "sauna", "00:11:22:33:44:55": "garage"},
    )
    return path, key


def test_a_recording_keeps_what_grouping_needs(saved):
    path, key = saved
    opened = Recording.open(path)
    first, second = opened.windows()
    lamp, router, plug = first.links
    assert second.links == first.links[::-1]
    assert lamp.peer == router.device == router.peer
    assert plug.peer == ""
    assert lamp.receiver == router.receiver != plug.receiver
    assert opened.true_rooms == {key.devices[LAMP]: key.rooms["nursery"], key.devices[PLUG]: key.rooms["sauna"]}

    shift = START - int(first.rows["start"][0])
    assert shift > 0
    assert shift % 86_400 == 0
    assert opened.visits == (Visit(START + 5 - shift, START + 65.5 - shift, key.rooms["nursery"], True),)
    np.testing.assert_array_equal(second.rows, chunk(LINKS, START - 90 * 86_400 - shift).rows)


def test_nothing_in_it_names_the_home(saved):
    with zipfile.ZipFile(saved[0]) as archive:
        content = b"".join(map(archive.read, archive.namelist()))
        assert {member.date_time[0] for member in archive.infolist()} == {1980}
    for secret in (LAMP[:8], LAMP[9:], PLUG, ROUTER, "pi.example", "attic", "nursery", "sauna", "garage", "180000"):
        assert secret.encode() not in content


def test_long_chunks_are_split(monkeypatch, request):
    monkeypatch.setattr(recording, "CHUNK_ROWS", 20)
    path, _ = request.getfixturevalue("saved")
    assert [len(part.rows) for part in Recording.open(path).windows()] == [20, 10, 20, 10]


def test_other_files_are_told_apart(tmp_path):
    path = tmp_path / "file"
    path.write_text("CSI_DATA,")
    assert Recording.open(path) is None
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("capture.pcap", "")
    with pytest.raises(RecordingError, match="unpack it"):
        Recording.open(path)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("recording.json", json.dumps({"format": recording.FORMAT, "version": recording.VERSION + 1}))
    with pytest.raises(RecordingError, match="newer version"):
        Recording.open(path)


@given(st.data())
def test_damage_is_reported_or_harmless(saved, data):
    whole = saved[0].read_bytes()
    at = data.draw(st.integers(4, len(whole) - 1))
    damaged = saved[0].with_name("damaged")
    damaged.write_bytes(whole[:at] + data.draw(st.sampled_from([b"", bytes([whole[at] ^ 0x11]) + whole[at + 1 :]])))
    try:
        rows = [part.rows.tobytes() for part in Recording.open(damaged).windows()]
    except RecordingError:
        return
    assert rows == [part.rows.tobytes() for part in Recording.open(saved[0]).windows()]


def test_what_the_engine_was_told_of_the_home_is_kept_under_the_aliases(tmp_path):
    sites = {"attic": ReceiverSite(PLUG, "sauna"), "pi.example": ReceiverSite(), "unheard": ReceiverSite(LAMP)}
    told = {"areas": 7, "complete": False, "relocated": {LAMP: START + 20, "gone": 1}, "receivers": sites}
    key = recording.write(tmp_path / "home", [chunk(LINKS, START)], visits=[], true_rooms={}, **told)
    opened = Recording.open(tmp_path / "home")
    (windows,) = opened.windows()
    assert (opened.areas, opened.complete) == (7, False)
    assert opened.relocated == {key.devices[LAMP]: windows.rows["start"][2]}
    assert opened.receivers == {
        windows.links[0].receiver: (None, None),
        windows.links[2].receiver: (key.devices[PLUG], key.rooms["sauna"]),
    }


@pytest.mark.skipif(not RELEASED.exists(), reason="the sample of released files is not beside this checkout")
def test_a_version_1_recording_opens_whole():
    opened = Recording.open(RELEASED)
    rows = np.concatenate([windows.rows for windows in opened.windows()])
    stored = np.concatenate([np.load(RELEASED)[str(number)] for number in range(opened.chunks)])
    assert all(np.array_equal(rows[name], stored[name], equal_nan=True) for name in stored.dtype.names)
    assert np.array_equal(rows["walk"], rows["seconds"] < 10)
    assert (rows["walk"].any(), len(opened.visits) > 1, opened.areas, opened.complete) == (True, True, 0, None)
