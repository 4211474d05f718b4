"""Prints the requirements of the core components that the tests and the demo load.

Home Assistant states them in each component's manifest, not in its wheel's metadata.
"""

import json
from importlib.resources import files

USED = [
    "assist_satellite",
    "camera",
    "conversation",
    "dhcp",
    "esphome",
    "hassio",
    "logbook",
    "media_source",
    "ping",
    "repairs",
    "usb",
]


def requirements(domain: str) -> set[str]:
    """What one component and those that it depends on require."""
    manifest = json.loads((files("homeassistant") / "components" / domain / "manifest.json").read_text())
    return set(manifest.get("requirements", [])).union(*map(requirements, manifest.get("dependencies", [])))


if __name__ == "__main__":
    print(*sorted(set().union(*map(requirements, USED))), sep="\n")
