"""Compiles the host node with ESPHome, once for each state of its sources."""

import fcntl
import hashlib
import os
import shutil
import subprocess
from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parents[2]
ESPHOME = ROOT / ".venv-esphome" / "bin" / "esphome"
COMPONENT = ROOT / "components" / "csi_rooms"
CACHE = ROOT / ".esphome" / "host"
CONFIGURATION = ("host.yaml", "identity.h")


class BuildError(Exception):
    """The node could not be compiled. The message says why."""


def compile_node() -> Path:
    """Return the node's program. The first call takes about half a minute, and needs no network."""
    if not ESPHOME.exists():
        raise BuildError("ESPHome is not installed. Run scripts/setup --nodes.")
    sources = [*(HERE / name for name in CONFIGURATION), *sorted(COMPONENT.glob("*.*"))]
    installed = [folder.name.encode() for folder in ESPHOME.parents[1].glob("lib/*/site-packages/esphome-*")]
    digest = hashlib.sha256(b"".join([*installed, *(source.read_bytes() for source in sources)])).hexdigest()
    program = CACHE / f"node-{digest[:16]}"
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # tests in several processes share one build
        if not program.exists():
            built = _run_esphome()
            for outdated in CACHE.glob("node-*"):
                outdated.unlink()
            built.rename(program)
    return program


def _run_esphome() -> Path:
    for name in CONFIGURATION:  # ESPHome writes files beside a configuration, so it gets a copy
        shutil.copy2(HERE / name, CACHE)
    result = subprocess.run(
        [ESPHOME, "--substitution", "components", COMPONENT.parent, "compile", CACHE / "host.yaml"],
        env=os.environ | {"ESPHOME_DATA_DIR": str(CACHE / "data")},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    if result.returncode:
        raise BuildError(f"ESPHome could not compile the node:\n{result.stdout}")
    return CACHE / "data" / "build" / "receiver" / ".pioenvs" / "receiver" / "program"
