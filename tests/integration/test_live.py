"""A Home Assistant process that has only a copy of the integration, and is killed outright again and again.

research/benchmarks/integration_kills.sh sets KILLS and HOME_ASSISTANT_PYTHON for a long run in a clean environment.
"""

import asyncio
import os
import random
import sys
import time
from contextlib import suppress
from itertools import count

import aiohttp

from csi_rooms_demo.instance import Device, Instance
from csi_rooms_simulator.capture import capture, header
from custom_components.csi_rooms.history import segments
from tests.collector.process import Collector, replayed
from tests.integration.rig import answers, listed, spooled

KILLS = int(os.environ.get("KILLS", 2))
PYTHON = os.environ.get("HOME_ASSISTANT_PYTHON", sys.executable)


async def test_kills_lose_nothing_double_nothing_and_confuse_no_area(flat, tmp_path, socket_enabled):
    home, past = flat
    kinds = [("known", "light"), ("new", "light"), ("satellite", "satellite")] * 3
    devices = [
        Device(f"{name} {room}", kind, mac, room if name == "known" else None)
        for (mac, room), (name, kind) in zip(home.rooms.items(), kinds, strict=True)
    ]
    folder = tmp_path / "config" / ".storage" / "csi_rooms"
    record = folder.with_suffix(".home")
    chance, mid_write = random.Random(0), 0

    async def be_busy():
        """Fetches, groups, assigns and writes a segment, until killed."""
        with suppress(aiohttp.ClientError, TypeError):
            while True:
                await ha.act("csi_rooms.regroup")
                await ha.act("homeassistant.reload_config_entry", entry_id=entry_id)

    async def feed():
        """Live frames of the empty flat, so that there is always something new to write."""
        collector.stdin.write(header(home))
        for second in count(int(time.time())):
            await asyncio.sleep(second + 1 - time.time())
            collector.stdin.write(b"".join(capture(home, second, second + 1)))

    async def moment(aim):
        """Returns at a random time, or just as a segment is being written, or just as our record has been."""
        saved, deadline = record.stat().st_mtime_ns, time.monotonic() + busy_for * (chance.random() if aim == 0 else 2)
        signs = [lambda: False, (folder / "unfinished").exists, lambda: record.stat().st_mtime_ns != saved]
        while time.monotonic() < deadline and not signs[aim]():  # noqa: ASYNC110
            await asyncio.sleep(0.0005)

    with Collector(tmp_path, "--replay", f"flat={past}", "--speed", "max", "--stdin", "flat") as collector:
        async with Instance(tmp_path / "config", devices, python=PYTHON) as ha, aiohttp.ClientSession() as session:
            entry_id = await ha.add_integration(**answers(collector))
            await replayed(collector.client(session))
            await ha.stop()
            feeding = asyncio.create_task(feed())
            for turn in range(KILLS):
                (folder / "unfinished").unlink(missing_ok=True)
                began = time.monotonic()
                await ha.start()
                busy_for = time.monotonic() - began  # A first grouping takes less than a start, on any machine.
                busy = asyncio.create_task(be_busy())
                await moment(2 - turn % 3)
                await ha.stop(kill=True)
                await busy
                mid_write += (folder / "unfinished").exists()
            feeding.cancel()

            await ha.start()
            placements = (await ha.act("csi_rooms.regroup", response=True))["placements"]
            owners, areas = {p["name"]: p["area_set_by"] for p in placements}, await ha.areas()
            for device, room in zip(devices, home.rooms.values(), strict=True):
                allowed = [("person", room)] if device.area else [("us", room), ("nobody", None)]
                assert (owners[device.name], areas[device.name]) in allowed
            room = next(room for room in home.plan.names if areas[f"satellite {room}"] and areas[f"new {room}"])
            await ha.say(f"satellite {room}", "turn off the light")
            assert await ha.lights_off() == {f"known {room}", f"new {room}"}

            await ha.stop()
            assert [entry for entry in ha.complaints() if " took " not in entry] == []  # A busy machine is slow.
            kept = listed(segments.read_windows(folder / segment.name) for segment in segments.scan(folder))
            newest = max(start for _, start, _ in kept)  # The collector has closed more windows since.
            assert kept == [window for window in await spooled(collector.client(session)) if window[1] <= newest]
            print(f"{KILLS} kills, {mid_write} in the middle of a write; {len(kept)} windows, each kept once")
