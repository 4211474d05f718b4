"""What the demo says and shows, with a collector or with nodes."""

import asyncio
from collections.abc import Sequence

from rich.console import Console
from rich.table import Table

from .house import House
from .instance import Instance
from .radio import following_walks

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


async def try_words_again(home: Instance, house: House) -> bool:
    """Says the words to each satellite. Tells whether each time just that room's lights went off."""
    chapter("The same words again.")
    return all([await try_words(home, house, satellite) for satellite in SATELLITES])


async def show_areas(home: Instance, house: House, known: Sequence[str] = ()) -> bool:
    """Prints each device's area. Tells whether none is wrong."""
    areas = await home.areas()
    table = Table("Device", "Truly in", "Area before", "Area now", box=None, padding=(0, 0, 0, 2))
    for name, room in house.rooms.items():
        now = f"[{'green' if areas[name] == room else 'red'}]{areas[name]}" if areas[name] else "[dim]none yet"
        table.add_row(name, room, room if name in known else "[dim]none", now)
    console.print(table)
    return all(areas[name] in (room, None) for name, room in house.rooms.items())


async def hand_over(home: Instance, house: House) -> None:
    """Leaves the house to the user, until cancelled."""
    await home.act("light.turn_on", entity_id="all")
    async with following_walks(home, house):
        _invite(home, house)
        await asyncio.Future()


def _invite(home: Instance, house: House) -> None:
    """Says what there is to try."""
    chapter("Your turn. This link signs you in:")
    console.print(f"  {home.link('csi-rooms')}", soft_wrap=True, markup=False)
    console.print(
        "\n  • Take the guided walk. A simulated person walks about whichever room you pick:"
        f"\n    {', '.join(dict.fromkeys(house.rooms.values()))}."
        f"\n  • To talk to a speaker, open its device page and type “{WORDS}” into its Say box."
        "\n\nCtrl+C stops everything."
    )
