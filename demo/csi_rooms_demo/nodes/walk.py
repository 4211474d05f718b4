"""A guided walk that the simulated person takes, in real time, through the integration's actions."""

import asyncio

from ..house import House
from ..instance import Instance

ROOM_SECONDS = 30


async def walk_room(home: Instance, house: House, room: str, seconds: float = ROOM_SECONDS) -> None:
    """Walk about one room, starting the walk and making the room's area if need be."""
    area_ids = {name: area_id for area_id, name in (await home.area_names()).items()}
    area_id = area_ids.get(room) or (await home.command("config/area_registry/create", name=room))["area_id"]
    await home.act("csi_rooms.start_walk")
    house.follow(guided=True, area=room)
    await asyncio.sleep(1.5)  # the frames that are already made still have the person in the last room
    await home.act("csi_rooms.walk_room", area_id=area_id, seconds=seconds)
    await asyncio.sleep(seconds)


async def finish_walk(home: Instance, house: House) -> None:
    """End a walk that took in every room, and return once the devices are placed."""
    house.follow(guided=True, area=None)
    await home.act("csi_rooms.finish_walk", complete=True)
