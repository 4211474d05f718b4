"""The demo with nodes: no collector, no device with an area, three ESPHome nodes and one guided walk."""

import shutil
import socket
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

from ..instance import Instance
from ..narration import CONFIG, SATELLITES, chapter, console, hand_over, show_areas, try_words, try_words_again
from .build import BuildError, compile_node
from .mesh import MeshHouse, running_nodes
from .network import become_root, enter_own_network, forwarding
from .walk import ROOM_SECONDS, finish_walk, walk_room


def prepare() -> Callable[..., Awaitable[bool]]:
    """Move the process into a network of its own, compile the node, and return the story. Exit if that fails."""
    if not shutil.which("ip"):
        raise SystemExit("The nodes need Linux and its `ip` command, which is in the package iproute2.")
    listener = socket.create_server(("127.0.0.1", 0))  # the one way in, for a browser
    try:
        become_root()
        enter_own_network()
    except OSError as error:
        raise SystemExit(
            f"The nodes need a network namespace, and this system refused one ({error}). Try sudo."
        ) from error
    try:
        with console.status("Compiling the ESPHome node, which takes half a minute the first time"):
            compile_node()
    except BuildError as error:
        raise SystemExit(str(error)) from error
    return partial(_tell, listener)


async def _tell(listener: socket.socket, folder: Path, *, once: bool, bare: bool) -> bool:
    """Return whether all went as it should. With `bare`, the walk is left to the user."""
    house = MeshHouse()
    home = Instance(folder / "config", house.devices(), config=None if once else CONFIG, port=listener.getsockname()[1])
    async with AsyncExitStack() as running:
        with console.status("Starting Home Assistant and the nodes"):
            await running.enter_async_context(home)
            await running.enter_async_context(forwarding(listener, home.port))
            nodes = await running.enter_async_context(running_nodes(folder / "nodes", house))
        chapter(f"A simulated house has {len(house.rooms)} Wi-Fi devices on a mesh. None of them has an area.")
        await try_words(home, house, SATELLITES[0])

        chapter(f"{len(nodes)} ESPHome nodes are added, and CSI Rooms is set up with no collector.")
        for node in nodes:
            await node.add_to(home)
        await home.add_integration()
        for node, room in zip(nodes, house.receiver_rooms, strict=True):
            await node.wait_until_listening(home)
            console.print(f"  {node.name}, in the {room}, listens on channel {node.channel}.")

        right = True
        if not bare:
            chapter(f"Someone takes the guided walk, {ROOM_SECONDS} seconds in each room.")
            for room in dict.fromkeys(house.rooms.values()):
                with console.status(f"Walking about the {room}"):
                    await walk_room(home, house, room)
            await finish_walk(home, house)
            right = await show_areas(home, house)
            right &= await try_words_again(home, house)
        if not once:
            await hand_over(home, house)
    return right
