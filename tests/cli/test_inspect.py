import json
import os
import subprocess
import sys
from contextlib import suppress

import pytest

from csi_rooms_cli import progress
from csi_rooms_cli.main import main
from tests.decode import build
from tests.decode.build import PLUG, ROUTER, START, Report, data_frame, frame, pcap, radiotap

REPORTS = pcap([*(radiotap(frame(Report(seed=seed).body())) for seed in range(9)), radiotap(data_frame(), flags=0x40)])


@pytest.fixture
def inspect(tmp_path, capsys):
    def run(data, *options):
        (tmp_path / "capture").write_bytes(data)
        code, output = main(["inspect", str(tmp_path / "capture"), *options]), capsys.readouterr()
        return code, output.err if code else json.loads(output.out) if options else " ".join(output.out.split())

    return run


def test_json(inspect):
    _, result = inspect(REPORTS, "--json")
    assert [link["kind"] for link in result["links"]] == ["bfi", "rssi"]
    assert result["links"][0] == {
        "device": PLUG,
        "kind": "bfi",
        "setting": "5180 MHz, VHT SU 3x1 20 MHz Ng 1 codebook 1",
        "peer": ROUTER,
        "frames": 9,
        "first": START,
        "last": START + 2,
        "level": -50,
        "first_angles": Report(seed=0).codes,
    }
    assert (result["skipped"], result["notes"]) == ({"bad_fcs": 1}, [])


def test_table(inspect):
    _, text = inspect(REPORTS)
    assert f"{PLUG} bfi 9 4.00 -50" in text
    assert "1 The frame's checksum is wrong" in text


@pytest.mark.parametrize(
    ("data", "note"),
    [
        (pcap([radiotap(data_frame())]), "no beamforming reports"),
        (pcap([data_frame()], link_type=105), "no beamforming reports"),
        (build.esp32_line(build.spectrum(64, build.either_side(1, 26))), "no wall clock"),
        (REPORTS + b"\xee" * 99, f"damaged at byte {len(REPORTS)}"),
    ],
    ids=["levels", "nothing", "log", "damaged"],
)
def test_notes(inspect, data, note):
    code, text = inspect(data)
    assert code == 0
    assert note in text


def test_a_capture_without_monitor_mode_is_an_error(inspect):
    code, text = inspect(pcap([bytes(60)], link_type=1), "--json")
    assert code == 2
    assert "monitor mode" in text


def test_long_input_shows_a_bar_on_a_terminal(inspect, monkeypatch):
    ours, theirs = os.openpty()
    monkeypatch.setattr(progress, "LONG_BYTES", 0)
    monkeypatch.setenv("TERM", "xterm")
    with os.fdopen(theirs, "w") as terminal, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", terminal)
        assert inspect(REPORTS, "--json")[1]["links"]
    shown = b""
    with os.fdopen(ours, "rb", 0) as screen, suppress(OSError):  # how a closed terminal ends
        while piece := screen.read(65536):
            shown += piece
    assert b"capture" in shown


def test_a_pipe_is_read_without_importing_what_is_slow():
    script = (
        "import sys; from csi_rooms_cli.main import main; main(['inspect', '/dev/stdin', '--json']);"
        "assert not {'rich', 'scipy', 'aiohttp'} & sys.modules.keys()"
    )
    output = subprocess.run([sys.executable, "-c", script], input=REPORTS, capture_output=True, check=True).stdout
    assert json.loads(output)["links"][0]["frames"] == 9
