import json
import re
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from csi_rooms_cli import captures
from csi_rooms_cli.captures import Captures
from csi_rooms_cli.group_table import ADVICE
from csi_rooms_cli.main import main
from csi_rooms_cli.scores import adjusted_rand_index, score
from csi_rooms_cli.sheets import RoomNames, read_visits
from csi_rooms_engine import recording
from csi_rooms_engine.types.records import Visit
from csi_rooms_engine.types.results import Placement, Status
from csi_rooms_simulator.capture import capture, header
from csi_rooms_simulator.home import random_home
from csi_rooms_simulator.radio import BRICK
from csi_rooms_simulator.tracks import guided_walk
from tests.decode.test_saved_logs import log

START = 1_800_000_000


def save(path, home, start, end):
    path.write_bytes(header(home) + b"".join(capture(home, start, end)))
    return path


def table(path, columns, rows):
    path.write_text("\n".join([columns, *(",".join(map(str, row)) for row in rows)]))
    return path


@pytest.fixture(scope="module")
def walk(tmp_path_factory):
    """Three rooms of three devices and a near-silent one, walked through after a few still minutes."""
    folder, home = tmp_path_factory.mktemp("walk"), random_home(0, [3, 3, 4], physics=BRICK)
    for device in home.devices:
        device.rate = 5
    home.devices[-1].rate = 0.005
    walker, spans = guided_walk(home.plan, range(3), START + 205, 60, np.random.default_rng(0))
    home.bodies.append(walker)
    visits = [Visit(start, end, home.plan.names[room], True) for start, end, room in spans]
    return SimpleNamespace(
        pcap=save(folder / "capture", home, START, visits[-1].end + 30),
        later=save(folder / "later", home, START + 9000, START + 9020),
        visits=visits,
        visits_csv=table(folder / "visits.csv", "start,end,room", [visit[:3] for visit in visits]),
        rooms=home.rooms,
        truth_csv=table(folder / "truth.csv", "mac,room", home.rooms.items()),
        quiet=home.devices[-1].mac,
    )


@pytest.fixture
def group(capsys):
    def group(*arguments, code=0):
        assert main(["group", *map(str, arguments)]) == code
        out, err = capsys.readouterr()
        return err if code else json.loads(out) if "--json" in arguments else " ".join(out.split())

    return group


def test_a_walk_places_devices(group, walk):
    answer = group(walk.pcap, "--visits", walk.visits_csv, "--truth", walk.truth_csv, "--json")
    devices = answer["devices"]
    assert devices.keys() == walk.rooms.keys()
    assigned = {device: placed["room"] for device, placed in devices.items() if placed["assign"]}
    assert len(assigned) >= 3
    assert assigned.items() <= walk.rooms.items()
    assert (devices[walk.quiet]["status"], devices[walk.quiet]["group"]) == ("too_quiet", None)
    assert (answer["score"]["precision"], answer["score"]["coverage"]) == (1, len(assigned) / 10)


def test_windows_are_short_around_a_walk_whatever_the_chunks(walk, monkeypatch):
    (whole,) = Captures([walk.pcap], walk.visits).windows()
    short = whole.rows["start"][whole.rows["seconds"] == 2]
    assert short.min() == START + 80
    assert walk.visits[-1].end - 2 <= short.max() < walk.visits[-1].end + 10
    long = whole.rows["start"][whole.rows["seconds"] == 10]
    assert (long.min() < short.min()) & (long.max() > short.max())
    assert not np.isin(long, short).any()

    monkeypatch.setattr(captures, "CHUNK_ROWS", 500)
    chunks = list(Captures([walk.pcap], walk.visits).windows())
    assert len(chunks) > 3

    def contents(parts):
        return sorted((part.links[row["link"]], row["start"], row["variance"]) for part in parts for row in part.rows)

    assert contents(chunks) == contents([whole])


def test_the_table_says_what_to_do_and_prints_names_as_they_are(group, walk, tmp_path):
    known = table(tmp_path / "known.csv", "mac,room", [(next(iter(walk.rooms)), "[red]:cat:")])
    text = group(walk.pcap, "--known", known)
    assert all(device in text for device in walk.rooms)
    assert "[red]:cat:" in text
    assert ADVICE[Status.TOO_QUIET] in text
    assert ADVICE.keys() == set(Status) - {Status.PLACED, Status.KNOWN}


def test_the_papers_settings_take_effect(group, walk):
    def ari(*options):
        papers = ["--method", "ica", "--rooms", 3, "--window", 10, "--truth", walk.truth_csv, "--json"]
        return group(walk.pcap, *papers, *options)["score"]["ari"]

    assert ari() > ari("--statistics", "mean", "--angle", "phi")
    assert ari("--least-frames", 100) == 0


def test_a_recording_scores_itself_like_its_capture(group, walk, tmp_path):
    path = tmp_path / "shared"
    recording.write(path, Captures([walk.pcap], walk.visits).windows(), visits=walk.visits, true_rooms=walk.rooms)
    direct = group(walk.pcap, "--visits", walk.visits_csv, "--truth", walk.truth_csv, "--json")
    assert group(path, "--json")["score"] == direct["score"]
    revealed = group(path, "--reveal", 0.6, "--json")["devices"]
    assert sum(placed["status"] in ("known", "disputed") for placed in revealed.values()) == 6
    assert "Against 10 true rooms: ARI" in group(path)
    assert "group it alone" in group(path, walk.pcap, code=2)
    assert "no frames" in group(path, "--method", "pca", code=2)
    path.write_bytes(path.read_bytes()[:-30])
    assert "not a whole recording" in group(path, code=2)


def test_clocks_that_do_not_meet(group, walk, tmp_path):
    assert "overlaps no other file" in group(walk.pcap, walk.later, "--json")["notes"][0]
    assert "no visit" in group(walk.later, "--visits", walk.visits_csv, code=2)
    rows = [visit[:3] for visit in walk.visits] + [(START + 5000, START + 5060, "Loft")]
    notes = group(walk.pcap, "--visits", table(tmp_path / "visits.csv", "start,end,room", rows), "--json")["notes"]
    assert notes[0].startswith("1 of 4 visits")


def test_a_log_without_a_wall_clock_needs_its_boot_time(group, walk, tmp_path):
    log = save(tmp_path / "log", random_home(0, [1, 1], "esp32"), 200, 260)
    log.write_bytes(re.sub(rb",1,(\d+\.\d+,128,)", rb",0,\1", log.read_bytes()))
    assert len(group(log, "--json")["devices"]) == 2
    assert "--booted" in group(log, walk.pcap, code=2)
    assert "--booted" in group(log, "--visits", walk.visits_csv, code=2)
    assert group(log, walk.pcap, "--booted", START, "--json")["notes"] == []


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--window", 10], "add --method ica"),
        (["--method", "ica", "--statistics", "mode"], "must be some of"),
        (["--reveal", 0.5], "add --truth"),
        (["missing.pcap"], "missing.pcap"),
    ],
)
def test_bad_options_name_the_cause(group, walk, options, cause):
    assert cause in group(walk.later, *options, code=2)


def test_a_file_counts_once(group, walk):
    assert "given twice" in group(walk.later, walk.later, code=2)


def test_known_devices_that_were_not_heard_are_named(group, walk, tmp_path):
    known = table(tmp_path / "known.csv", "mac,room", [("00-11-22-33-44-55", "Hall")])
    assert group(walk.later, "--known", known, "--json")["notes"] == ["Known, but never heard: 00:11:22:33:44:55."]


@pytest.mark.parametrize("method", ["auto", "ica"])
def test_a_real_capture(group, shared, method):
    devices = group(shared / "captures/bfi/wibfi_11ac_SU_3x1_40.pcapng", "--method", method, "--json")["devices"]
    assert devices["38:94:ed:12:3c:25"]["status"] == "too_quiet"
    assert None not in (devices["b0:b9:8a:63:55:9c"]["group"], devices["cc:40:d0:57:ea:89"]["group"])
    assert not any(placed["assign"] for placed in devices.values())


def test_ari_is_scikit_learns():
    rng = np.random.default_rng(0)
    for _ in range(100):
        one, other = rng.integers(rng.integers(1, 6), size=(2, rng.integers(2, 12))).tolist()
        assert adjusted_rand_index(one, other) == pytest.approx(adjusted_rand_score(one, other))


def test_precision_and_coverage_leave_out_known_devices():
    placements = {
        "known": Placement(Status.KNOWN, 1, "Hall"),
        "right": Placement(Status.PLACED, 1, "Hall"),
        "wrong": Placement(Status.PLACED, 2, "Hall"),
        "unsure": Placement(Status.BETWEEN_ROOMS, 2, "Den"),
        "unjudged": Placement(Status.PLACED, 2, "Den"),
    }
    truth = {"known": "Hall", "right": "Hall", "wrong": "Den", "unsure": "Den", "unheard": "Den"}
    expected = {"devices": 4, "ari": 1, "right": 1, "wrong": 1, "precision": 1 / 2, "coverage": 1 / 3}
    assert score(placements, truth, {"known"}) == expected


def test_a_short_recording_and_a_table_without_rows_are_named(tmp_path, capsys):
    (tmp_path / "log").write_bytes(b"".join(log(120)))
    (tmp_path / "visits.csv").write_text("start,end,room\n")
    assert main(["group", str(tmp_path / "log"), "--visits", str(tmp_path / "visits.csv")]) == 0
    output = capsys.readouterr()
    assert "visits.csv names its columns but has no rows" in output.err
    assert "too short: it lasts 60 s" in output.err
    assert "Ping" not in output.out


def test_a_recording_carries_the_number_of_areas_and_the_option_overrules_it(group, walk, tmp_path):
    visits = read_visits(walk.visits_csv, RoomNames())[:-1]
    recording.write(tmp_path / "home", Captures([walk.pcap], visits).windows(), visits=visits, true_rooms={}, areas=9)

    def sureness(*options):
        return [placed["confidence"] for placed in group(tmp_path / "home", "--json", *options)["devices"].values()]

    assert sureness() == sureness("--areas", 9) != sureness("--areas", 0)
    assert sureness("--complete") != sureness()
