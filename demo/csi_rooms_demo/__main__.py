"""The demo: "turn off the light" fails, the devices are placed, and the same words work."""

import argparse
import asyncio
import signal
import sys
import tempfile
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from pathlib import Path

from .big import tour as big_house
from .house import HOURS, KNOWN, House
from .instance import Instance
from .narration import CONFIG, SATELLITES, chapter, console, hand_over, show_areas, try_words, try_words_again
from .radio import collector


async def show_placements(home: Instance, house: House) -> bool:
    """Waits for the devices to be placed. Tells whether no area is wrong."""
    named = {house.rooms[name] for name in KNOWN}
    with console.status("Listening and grouping"), suppress(TimeoutError):
        await home.regroup_until_placed(*(name for name, room in house.rooms.items() if room in named), seconds=60)
    return await show_areas(home, house, KNOWN)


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
            right &= await try_words_again(home, house)
        if not once:
            await hand_over(home, house)
    return right


async def run(folder: Path, args: argparse.Namespace, story: Callable[..., Awaitable[bool]]) -> bool:
    """Runs the demo that the options ask for. Tells whether all went as it should."""
    task = asyncio.current_task()
    assert task
    for ending in (signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(ending, task.cancel)
    if args.big:
        return await big_house.run(folder, console, once=args.once, seed=args.seed, receivers=args.receivers)
    return await story(folder, once=args.once, bare=args.walk)


def main() -> int:
    """Returns the exit code."""
    parser = argparse.ArgumentParser(prog="scripts/demo", description=__doc__)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--once", action="store_true", help="exit at the end, with 1 if the wrong lights went off")
    mode.add_argument("--walk", action="store_true", help="start with no areas and no past, to place all by walking")
    house = parser.add_mutually_exclusive_group()
    house.add_argument("--nodes", action="store_true", help="use compiled ESPHome nodes in place of the collector")
    house.add_argument("--big", action="store_true", help="a two-storey house with every kind of light, and no areas")
    parser.add_argument("--receivers", type=int, choices=range(4), default=3, help="in the big house (default: 3)")
    parser.add_argument("--seed", type=int, default=0, help="chooses another big house")
    args = parser.parse_args()
    story: Callable[..., Awaitable[bool]] = demo
    if args.nodes:
        from .nodes.story import prepare  # which imports Home Assistant

        story = prepare()
    with tempfile.TemporaryDirectory(prefix="csi-rooms-demo-") as folder:
        try:
            return 0 if asyncio.run(run(Path(folder), args, story)) else 1
        except KeyboardInterrupt, asyncio.CancelledError:
            return 130


if __name__ == "__main__":
    sys.exit(main())
