"""The real collector, hearing a simulated house in real time."""

import asyncio
import os
import secrets
import sys
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from .house import House
from .instance import Instance


@asynccontextmanager
async def collector(folder: Path, house: House, hours: float = 0) -> AsyncIterator[dict[str, Any]]:
    """Runs the collector, with so many hours of the house's past. Gives the answers for the config flow."""
    folder.mkdir(parents=True, exist_ok=True)  # noqa: ASYNC240
    options = []
    if hours:
        await asyncio.to_thread(house.write_past, folder / "past.pcap", hours)
        options += ["--replay", f"house={folder / 'past.pcap'}", "--speed", "max"]
    async with streaming_collector(folder, house.header(), house.frames, *options) as answers:
        yield answers


@asynccontextmanager
async def streaming_collector(
    folder: Path, header: bytes, frames: Callable[[int, int], bytes], *options: str
) -> AsyncIterator[dict[str, Any]]:
    """Runs the collector on the `frames` of each second as it passes. Gives the answers for the config flow."""
    folder.mkdir(parents=True, exist_ok=True)  # noqa: ASYNC240
    token = secrets.token_hex(16)
    with (folder / "log").open("wb") as log:
        process = await asyncio.create_subprocess_exec(
            Path(sys.executable).with_name("csi-rooms"),
            *("collect", "--data", str(folder), "--port", "0", "--ping-rate", "0", "--stdin", "house", *options),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=log,
            env=os.environ | {"CSI_ROOMS_TOKEN": token},
        )
    assert process.stdin
    assert process.stdout
    feeding = asyncio.create_task(_feed(header, frames, process.stdin))
    try:
        if not (line := await process.stdout.readline()):
            raise RuntimeError(f"the collector did not start:\n{(folder / 'log').read_text()}")
        yield {"host": "127.0.0.1", "port": int(line.rpartition(b":")[2]), "token": token}
    finally:
        feeding.cancel()
        with suppress(ProcessLookupError):
            process.terminate()
        await process.communicate(b"")
        with suppress(asyncio.CancelledError, ConnectionError):
            await feeding


async def _feed(header: bytes, frames: Callable[[int, int], bytes], stream: asyncio.StreamWriter) -> None:
    """Writes each second's frames as that second ends."""
    stream.write(header)
    start = int(time.time())
    while True:
        now = int(time.time())
        # After a stall, such as a laptop's sleep, the frames in between are simply not heard.
        start, end = max(start, now - 10), max(start, now) + 1
        heard = await asyncio.to_thread(frames, start, end)
        await asyncio.sleep(end - time.time())
        stream.write(heard)
        await stream.drain()
        start = end


@asynccontextmanager
async def following_walks(home: Instance, house: House) -> AsyncIterator[None]:
    """Has the house's person go to whichever room is picked on a guided walk. The integration must be set up."""

    async def follow() -> None:
        area_id = area = None
        async for event in home.subscribe("csi_rooms/subscribe"):
            if walk := event["home"].get("walk"):
                if walk.get("area") != area_id:
                    area_id = walk.get("area")
                    area = (await home.area_names()).get(area_id)
                house.follow(guided=walk["phase"] in ("ready", "walking", "finishing"), area=area)

    task = asyncio.create_task(follow())
    try:
        yield
    finally:
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task
