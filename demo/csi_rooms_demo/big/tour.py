"""Runs the big house: for a scripted person, or for you."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from typing import Any

from rich.console import Console

from ..instance import Instance, until
from ..radio import streaming_collector
from .furnishing import ROOMS, furnish
from .person import Person
from .radios import Building
from .score import Score

GROUND_FLOOR_ROOMS = 6


async def _make_areas(home: Instance) -> dict[str, str]:
    """The area id of each room."""
    floors = [
        await home.command("config/floor_registry/create", name=name, level=level)
        for level, name in enumerate(("Downstairs", "Upstairs"))
    ]
    existing = {name.casefold(): area_id for area_id, name in (await home.area_names()).items()}
    area_ids = {}
    for number, room in enumerate(ROOMS):
        floor_id = floors[number >= GROUND_FLOOR_ROOMS]["floor_id"]
        area_id = (
            existing.get(room.casefold()) or (await home.command("config/area_registry/create", name=room))["area_id"]
        )
        await home.command("config/area_registry/update", area_id=area_id, name=room, floor_id=floor_id)
        area_ids[room] = area_id
    return area_ids


async def _follow(events: AsyncIterator[Any], take: Callable[[Any], None]) -> None:
    async for event in events:
        take(event)


async def run(folder: Path, console: Console, *, once: bool, seed: int, receivers: int) -> bool:
    """Tells whether the scripted person's tour went as it should. Without `once`, it runs until it is cancelled."""
    fittings = furnish(seed)
    building = Building(fittings, seed, receivers) if receivers else None
    async with AsyncExitStack() as running:
        with console.status("Starting Home Assistant"):
            home = await running.enter_async_context(Instance(folder / "config", [own.device for own in fittings]))
            area_ids = await _make_areas(home)
            entry_id = await home.add_integration()
            for receiver in range(receivers):
                assert building
                frames = partial(building.frames, receiver=receiver)
                collector = streaming_collector(folder / f"collector{receiver}", building.header(), frames)
                await home.add_collector(entry_id, **await running.enter_async_context(collector))
        console.print(f"A simulated house has {len(ROOMS)} rooms, {len(fittings)} devices and {receivers} receivers.")

        person = Person(fittings, lambda action, **data: home.act(f"csi_rooms.{action}", **data), seed)
        rooms = {area_id: room for room, area_id in area_ids.items()}

        def show(event: Any) -> None:
            person.panel |= event["home"]
            if building and "walk" in event["home"]:
                building.room = rooms.get(event["home"]["walk"].get("area"))

        def notice(event: Any) -> None:
            if once:
                person.notice(event["data"])
            elif not event["data"].get("on"):
                room = next(own.room for own in fittings if own.device.name == event["data"]["name"])
                if room == rooms.get(person.panel["light_check"].get("area")):
                    console.print(f"  In your room: {event['data']['name']}", markup=False)

        async def ready() -> bool:
            working = [own for own in person.panel.get("receivers", ()) if own["working"]]
            return "light_check" in person.panel and len(working) == receivers

        for events, take in (
            (home.subscribe("csi_rooms/subscribe"), show),
            (home.subscribe("subscribe_events", event_type="simulated_shown"), notice),
        ):
            running.callback(asyncio.create_task(_follow(events, take)).cancel)
        await until(ready, "the receivers")
        if not once:
            console.print(f"This link signs you in:\n  {home.link('csi-rooms')}", soft_wrap=True, markup=False)
            console.print(
                "Whatever flashes or chimes in the room that you check is printed here. Ctrl+C stops everything."
            )
            await asyncio.Future()

        loop = asyncio.get_running_loop()
        began = loop.time()
        with console.status("A scripted person walks it, in real time: about a quarter of an hour"):
            await person.tour(area_ids, radio=bool(receivers))
        score = Score.of(fittings, await home.areas(), loop.time() - began, person.taps)
        console.print(str(score), markup=False)
        if left_off := await home.lights_off():
            console.print(f"These lights did not end as they began: {', '.join(sorted(left_off))}", markup=False)
        return score.passed and not left_off
