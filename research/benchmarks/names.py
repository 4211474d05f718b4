"""Measures the name matcher beside plain matching on the invented homes of names_homes.yaml, and times it.

Precision is the share of suggestions that are right. Coverage is the share of all devices that get the right one. A
choice of two areas is not a suggestion.
"""

import argparse
import itertools
import re
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from homeassistant.util.yaml import load_yaml_dict

from custom_components.csi_rooms.evidence.names import AreaNames, DeviceNames, Matcher, Strength

PLAIN, ALL, STRONG = "Plain matching", "The matcher", "Its strong matches alone"


class Home(NamedTuple):
    """An invented home."""

    language: str
    areas: list[AreaNames]
    devices: list[tuple[DeviceNames, str]]
    """Each with its true area."""


def read_homes() -> Iterator[Home]:
    """Yields the invented homes."""
    for home in load_yaml_dict(Path(__file__).with_name("names_homes.yaml")).values():
        floors = {area: [floor] for floor, areas in home.get("floors", {}).items() for area in areas}
        devices = []
        for area, lines in home["areas"].items():
            for line in lines:
                given, default, model, *_ = [*(part.strip() or None for part in line.split("|")), None, None]
                devices.append((DeviceNames(given, default, model=model), area))
        yield Home(
            home["language"], [AreaNames(name, name, (), floors.get(name, ())) for name in home["areas"]], devices
        )


def match_plainly(areas: list[AreaNames], device: DeviceNames) -> str | None:
    """Returns the longest area name that stands in the device's name as whole words."""

    def spaced(text: str) -> str:
        return f" {' '.join(re.findall(r'[^\W_]+', text.casefold()))} "

    name = spaced(device.given or device.default or "")
    return max((area.id for area in areas if spaced(area.name) in name), key=len, default=None)


def score(*, verbose: bool = False) -> dict[str, Counter[str]]:
    """Returns how many devices each method gets right, gets wrong, and leaves."""
    counts = defaultdict[str, Counter[str]](Counter)
    for home in read_homes():
        matcher = Matcher(home.areas, home.language)
        for device, truth in home.devices:
            match = matcher.suggest(device)
            area = match.area_ids[0] if match and len(match.area_ids) == 1 else None
            strong = area if match and match.strength is Strength.STRONG else None
            for method, answer in ((PLAIN, match_plainly(home.areas, device)), (ALL, area), (STRONG, strong)):
                counts[method]["none" if answer is None else "right" if answer == truth else "wrong"] += 1
            if verbose and area != truth:
                print(
                    f"{device.given or device.default} in {truth}: {match and (*match.area_ids, match.strength.value)}"
                )
    return counts


def cpu_seconds(area_count: int, device_count: int) -> float:
    """Times a new matcher on devices that all differ, each with a model and five entities."""
    homes = list(read_homes())
    area_names = itertools.cycle(area.name for home in homes for area in home.areas)
    names = itertools.cycle(device.given for home in homes for device, _ in home.devices if device.given)
    areas = [AreaNames(str(n), f"{next(area_names)} {n // 50 or ''}", [f"Zone {n}"]) for n in range(area_count)]
    devices = [
        DeviceNames(
            f"{(name := next(names))} {n}",
            f"shellyplus1-{n * 2654435761 % 16**12:012x}",
            [f"{name} {n} {entity}" for entity in ("power", "energy", "voltage", "signal strength", "firmware")],
            f"Model {n % 150}",
        )
        for n in range(device_count)
    ]
    start = time.process_time()
    matcher = Matcher(areas, "en")
    for device in devices:
        matcher.suggest(device)
    return time.process_time() - start


def main() -> None:
    """Prints the figures."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--verbose", action="store_true", help="list the devices that get no or a wrong suggestion")
    counts = score(verbose=parser.parse_args().verbose)
    print("| Method | Right | Wrong | No suggestion | Precision | Coverage |\n|---|---|---|---|---|---|")
    for method, count in counts.items():
        right, wrong = count["right"], count["wrong"]
        print(f"| {method} | {right} | {wrong} | {count['none']} | {right / (right + wrong):.2f} | ", end="")
        print(f"{right / count.total():.2f} |")
    for areas, devices in ((12, 120), (100, 2_000), (100, 20_000)):
        print(f"{devices} devices and {areas} areas: {cpu_seconds(areas, devices):.2f} s of CPU")


if __name__ == "__main__":
    main()
