import json
import subprocess
import sys
from pathlib import Path

import pytest
from uv import find_uv_bin

ROOT = Path(__file__).resolve().parents[2]


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_copy_places_devices_without_home_assistant(tmp_path, way):
    def uv(*arguments):
        run(find_uv_bin(), *arguments, "--system-certs", cwd=tmp_path)

    if way == "wheel":
        uv("build", "--out-dir", "dist", ROOT)
        source = next(tmp_path.glob("dist/*.whl"))
    elif (ROOT / ".git").exists():
        source = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("this is not a git checkout")
    uv("venv", "--python", sys.executable, "venv")
    uv("pip", "install", "--python", "venv", source)

    command = tmp_path / "venv/bin/csi-rooms"
    for name in ("inspect", "count", "collect"):
        assert name in run(command, name, "--help", cwd=tmp_path)
    suggested = run(command, "simulate", "home", cwd=tmp_path).split()
    answer = json.loads(run(command, *suggested[suggested.index("group") :], "--json", cwd=tmp_path))
    assert answer["score"]["wrong"] == 0
    assert answer["score"]["right"] >= 6
    assert not list(tmp_path.glob("venv/lib/*/site-packages/homeassistant"))
