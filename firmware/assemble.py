"""Writes the manifests that the flashing page and the boards' update check read.

SITE holds one folder for each build, such as `esp32-c3-cdc`, with ESPHome's `firmware.factory.bin` and
`firmware.ota.bin` in it.
"""

import argparse
import hashlib
import json
import shutil
from pathlib import Path

NAME = "csi_rooms.receiver"
"""The project's name in receiver.yaml, by which the page tells an update from a first install."""


def assemble(site: Path, version: str) -> None:
    """Add the page and its manifest to `site`, and to each build's folder the manifest of its updates."""
    builds = []
    for factory in sorted(site.glob("*/firmware.factory.bin")):
        folder = factory.parent
        chip, _, port = folder.name.rpartition("-")
        parts = [{"path": f"{folder.name}/{factory.name}", "offset": 0}]
        builds.append({"chipFamily": chip.upper(), "serialType": port, "parts": parts})
        update = folder / "firmware.ota.bin"
        ota = {"path": update.name, "md5": hashlib.md5(update.read_bytes(), usedforsecurity=False).hexdigest()}
        _write_manifest(folder, version, [{"chipFamily": chip.upper(), "ota": ota}])
    if not builds:
        raise SystemExit(f"{site} holds no build")
    _write_manifest(site, version, builds, home_assistant_domain="esphome")
    shutil.copy(Path(__file__).with_name("index.html"), site)


def _write_manifest(folder: Path, version: str, builds: object, **more: str) -> None:
    manifest = {"name": NAME, "version": version, "builds": builds, **more}
    (folder / "manifest.json").write_text(json.dumps(manifest, indent=2) + "\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", metavar="SITE", type=Path)
    parser.add_argument("version", metavar="VERSION")
    arguments = parser.parse_args()
    assemble(arguments.site, arguments.version)
