"""The demo: "turn off the light" fails, the devices are placed, and the same words work."""

import argparse
import asyncio
import signal
import sys
import tempfile
from contextlib import AsyncExitStack, suppress
from pathlib import Path

from rich.console import Console
from rich.table import Table

from .big import tour as big_house
from .house import HOURS, KNOWN, House
from .instance import Instance
from .radio import collector, following_walks

WORDS = "turn off the light"
SATELLITES = ("Worktop speaker", "Sofa speaker")
CONFIG: dict[str, object] = {"recorder": {}, "logbook": {}, "history": {}}

console = Console(highlight=False)


def chapter(title: str) -> None:
    console.print(f"\n[bold]{title}")


async def try_words(home: Instance, house: House, satellite: str) -> bool:
    """Says the words with every light on. Tells whether just that room's lights went off."""
    await home.act("light.turn_on", entity_id="all")
    answer = await home.say(satellite, WORDS)
    off, room = await home.lights_off(), house.rooms[satellite]
    right = off == house.lights(room)
    console.print(f"  You, to the {satellite} in the {room}: [cyan]“{WORDS}”")
    console.print(f"  Home Assistant: “{answer}”", markup=False)
    console.print(f"  Lights that went off: [{'green' if right else 'red'}]{', '.join(sorted(off)) or 'none'}")
    return right


async def show_placements(home: Instance, house: House) -> bool:
    """Waits for the devices to be placed. Tells whether no area is wrong."""
    named = {house.rooms[name] for name in KNOWN}
    with console.status("Listening and grouping"), suppress(TimeoutError):
        await home.regroup_until_placed(*(name for name, room in house.rooms.items() if room in named), seconds=60)
    areas = await home.areas()
    table = Table("Device", "Truly in", "Area before", "Area now", box=None, padding=(0, 0, 0, 2))
    for name, room in house.rooms.items():
        now = f"[{'green' if areas[name] == room else 'red'}]{areas[name]}" if areas[name] else "[dim]none yet"
        table.add_row(name, room, room if name in KNOWN else "[dim]none", now)
    console.print(table)
    return all(areas[name] in (room, None) for name, room in house.rooms.items())


def invite(home: Instance, house: House) -> None:
    """Says what there is to try."""
    chapter("Your turn. This link signs you in:")
    console.print(f"  {home.link('csi-rooms')}", soft_wrap=True, markup=False)
    console.print(
        "\n  • Take the guided walk. A simulated person walks about whichever room you pick:"
        f"\n    {', '.join(dict.fromkeys(house.rooms.values()))}."
        f"\n  • To talk to a speaker, open its device page and type “{WORDS}” into its Say box."
        "\n\nCtrl+C stops everything."
    )


async def demo(folder: Path, *, once: bool, bare: bool) -> bool:
    """Tells whether all went as it should."""
    house = House()
    async with AsyncExitStack() as running:
        with console.status("Starting Home Assistant and the collector"):
            home = Instance(folder / "config", house.devices(() if bare else KNOWN), config=None if once else CONFIG)
            await running.enter_async_context(home)
            answers = await running.enter_async_context(collector(folder / "collector", house, 0 if bare else HOURS))
        known = "None" if bare else f"Only {len(KNOWN)}"
        chapter(f"A simulated house has {len(house.rooms)} Wi-Fi devices. {known} of them have an area.")
        await try_words(home, house, SATELLITES[0])
        await home.add_integration(**answers)
        right = True
        if not bare:
            chapter(f"CSI Rooms is set up, and hears {HOURS} hours of someone moving about the house.")
            right = await show_placements(home, house)
            chapter("The same words again.")
            right &= all([await try_words(home, house, satellite) for satellite in SATELLITES])
        if not once:
            await home.act("light.turn_on", entity_id="all")
            await running.enter_async_context(following_walks(home, house))
            invite(home, house)
            await asyncio.Future()
    return right


async def run(folder: Path, args: argparse.Namespace) -> bool:
    """Runs the demo that the options ask for. Tells whether all went as it should."""
    task = asyncio.current_task()
    assert task
    for ending in (signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(ending, task.cancel)
    if args.big:
        return await big_house.run(folder, console, once=args.once, seed=args.seed, receivers=args.receivers)
    return await demo(folder, once=args.once, bare=args.walk)


def main() -> int:
    """Returns the exit code."""
    parser = argparse.ArgumentParser(prog="scripts/demo", description=__doc__)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--once", action="store_true", help="exit at the end, with 1 if the wrong lights went off")
    mode.add_argument("--walk", action="store_true", help="start with no areas and no past, to place all by walking")
    parser.add_argument("--big", action="store_true", help="a two-storey house with every kind of light, and no areas")
    parser.add_argument("--receivers", type=int, choices=range(4), default=3, help="in the big house (default: 3)")
    parser.add_argument("--seed", type=int, default=0, help="chooses another big house")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="csi-rooms-demo-") as folder:
        try:
            return 0 if asyncio.run(run(Path(folder), args)) else 1
        except KeyboardInterrupt, asyncio.CancelledError:
            return 130


if __name__ == "__main__":
    sys.exit(main())
