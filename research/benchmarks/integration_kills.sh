#!/usr/bin/env bash
# Kills Home Assistant 50 times, or as often as the first argument says, and checks the history and the areas.
# That Home Assistant is a clean one: it has the manifest's requirements, and nothing else of this project's.
set -euo pipefail
cd "$(dirname "$0")/../.."
scripts/setup
export PATH=$PWD/.venv/bin:$PATH
clean=$(mktemp -d)
trap 'rm -rf "$clean"' EXIT

uv venv -q -p .venv/bin/python "$clean"
python - > "$clean/requirements.txt" <<'END'
import json
from importlib.metadata import version

manifest = json.load(open("custom_components/csi_rooms/manifest.json"))
print(f"homeassistant=={version('homeassistant')}", *manifest["requirements"], sep="\n")
END
python scripts/core_requirements.py >> "$clean/requirements.txt"
constraints=$(python -c 'from importlib.resources import files; print(files("homeassistant") / "package_constraints.txt")')
uv pip install -q --system-certs -p "$clean" -r "$clean/requirements.txt" -c "$constraints"
"$clean/bin/python" -c 'import importlib.util; assert not importlib.util.find_spec("sklearn")'

KILLS=${1:-50} HOME_ASSISTANT_PYTHON=$clean/bin/python pytest -q -rP --show-capture=stdout --timeout 0 tests/integration/test_live.py
