import os
import subprocess
import sys
from pathlib import Path

import psutil


def test_once_fails_places_succeeds_and_leaves_nothing(tmp_path):
    done = subprocess.run(
        [sys.executable, "-m", "csi_rooms_demo", "--once"],
        cwd=Path(__file__).parents[2] / "demo",
        env=os.environ | {"TMPDIR": str(tmp_path), "COLUMNS": "120", "OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )

    assert done.returncode == 0, done.stdout + done.stderr
    went_off = [line.partition(": ")[2] for line in done.stdout.splitlines() if "Lights that went off" in line]
    assert went_off == ["none", "Hob light, Pendant", "Floor lamp, Reading light"]
    assert not list(tmp_path.iterdir())
    assert not [one for one in psutil.process_iter(["cmdline"]) if str(tmp_path) in str(one.info["cmdline"])]
