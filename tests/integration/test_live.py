"""A Home Assistant process that has only a copy of the integration, and is killed outright again and again.

benchmarks/integration_kills.sh sets KILLS and HOME_ASSISTANT_PYTHON for a long run in a clean environment.
"""

import asyncio
import os
import random
import sys
import time
from contextlib import suppress

import aiohttp

from csi_rooms_cli.demo.instance import Device, Instance
from custom_components.csi_rooms import segments
from tests.collector.process import Collector, replayed
from tests.integration.rig import answers, listed, spooled

KILLS = int(os.environ.get("KILLS", 2))
PYTHON = os.environ.get("HOME_ASSISTANT_PYTHON", sys.executable)


async def test_kills_lose_nothing_double_nothing_and_confuse_no_area(flat, tmp_path, socket_enabled):
    home, capture = flat
    kinds = [("known", "light"), ("new", "light"), ("satellite", "satellite")] * 3
    devices = [
        Device(f"{name} {room}", kind, mac, room if name == "known" else None)
        for (mac, room), (name, kind) in zip(home.rooms.items(), kinds, strict=True)
    ]
    folder = tmp_path / "config" / ".storage" / "csi_rooms"
    chance, mid_write = random.Random(0), 0

    async def be_busy():
        """Fetches, groups, assigns and writes a segment, until killed."""
        with suppress(aiohttp.ClientError, TypeError):
            while True:
                await ha.act("csi_rooms.regroup")
                await ha.act("homeassistant.reload_config_entry", entry_id=entry_id)

    with Collector(tmp_path, "--replay", capture, "--speed", 200 / KILLS) as collector:
        async with Instance(tmp_path / "config", devices, python=PYTHON) as ha, aiohttp.ClientSession() as session:
            entry_id = await ha.add_integration(**answers(collector))
            await ha.stop()
            for _ in range(KILLS):
                (folder / "unfinished").unlink(missing_ok=True)
                await ha.start()
                busy = asyncio.create_task(be_busy())
                aimed = chance.random() < 0.5
                deadline = time.monotonic() + (5 if aimed else chance.uniform(0, 4))
                while time.monotonic() < deadline and not (aimed and (folder / "unfinished").exists()):  # noqa: ASYNC110
                    await asyncio.sleep(0.0005)
                await ha.stop(kill=True)
                await busy
                mid_write += (folder / "unfinished").exists()

            await ha.start()
            await replayed(collector.client(session))
            placements = (await ha.act("csi_rooms.regroup", response=True))["placements"]
            assert {p["name"]: p["area_set_by"] for p in placements} == {
                d.name: "person" if d.area else "us" for d in devices
            }
            room = home.plan.names[1]
            await ha.say(f"satellite {room}", "turn off the light")
            assert await ha.lights_off() == {f"known {room}", f"new {room}"}
            areas = await ha.areas()
            assert [areas[device.name] for device in devices] == list(home.rooms.values())

            await ha.stop()
            assert [entry for entry in ha.complaints() if " took " not in entry] == []  # A busy machine is slow.
            kept = listed(segments.read_windows(folder / segment.name) for segment in segments.scan(folder))
            assert kept == await spooled(collector.client(session))
            print(f"{KILLS} kills, {mid_write} in the middle of a write; {len(kept)} windows, each kept once")
