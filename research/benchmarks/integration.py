"""Measures the integration in a real Home Assistant core, with a simulated history of two links for each device.

    python research/benchmarks/integration.py speed --devices 500   # set-up, actions, longest hold on the loop
    python research/benchmarks/integration.py disk --days 30        # bytes kept and written, and memory, day by day

Times are processor time. Nothing listens on any port, and no collector takes part.
"""

import argparse
import asyncio
import ctypes
import importlib
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Iterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any
from unittest.mock import AsyncMock, patch

import homeassistant  # noqa: F401  (first, as it makes voluptuous an alias of probatio)
import numpy as np
from homeassistant import loader
from homeassistant.core import HomeAssistant, ServiceCall
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.json import json_bytes
from homeassistant.setup import async_setup_component

from csi_rooms_simulator.home import mac_address, random_home
from csi_rooms_simulator.radio import BRICK
from csi_rooms_simulator.record import record
from csi_rooms_simulator.trials import START

DOMAIN = "csi_rooms"
ROOMS, EACH = 10, 5
SIMULATED = 7200
DAY = 86400
sys.path.insert(0, str(Path(__file__).resolve().parents[2]))


def ours(name: str) -> Any:
    """A module of the integration, imported only now so that its import can be timed."""
    return importlib.import_module(f"custom_components.{DOMAIN}.{name}")


def pages(devices: int, seconds: int, each: int) -> Iterator[Any]:
    """Two simulated hours of 50 devices, repeated over time and devices with fresh noise in every number."""
    home = random_home(0, [EACH] * ROOMS, "bfi", physics=BRICK)
    home.live_in(4, START, START + SIMULATED)
    heard, rng = record(home, START, START + SIMULATED), np.random.default_rng(0)
    base = heard.rows[np.argsort(heard.rows["start"], stable=True)]
    records, copies = ours("engine.types.records"), -(-devices // (ROOMS * EACH))
    numbers = {device.mac: number for number, device in enumerate(home.devices, 1)}
    links = tuple(
        records.Link("collector/home", mac_address(numbers[link.device] + copy * ROOMS * EACH), link.kind, "5180 MHz")
        for copy in range(copies)
        for link in heard.links
    )
    for at in range(0, seconds, each):
        part = base[slice(*np.searchsorted(base["start"], START + at % SIMULATED + np.array([0, each])))]
        rows = np.tile(part, copies)
        rows["link"] += np.arange(copies, dtype=np.uint16).repeat(len(part)) * len(heard.links)
        rows["start"] += at - at % SIMULATED
        for column in ("level", "variance", "shape"):
            rows[column] *= rng.lognormal(0, 0.02, rows[column].shape)
        yield ours("history.page").Page(records.Windows(links, rows), (), str(at))


@asynccontextmanager
async def home_assistant(devices: int) -> AsyncIterator[tuple[HomeAssistant, Any]]:
    """With ten entities to a device, one device in five in its area, and our entry not yet set up."""
    testing = importlib.import_module("pytest_homeassistant_custom_component.common")
    with tempfile.TemporaryDirectory() as folder:
        async with testing.async_test_home_assistant(config_dir=folder) as hass:
            hass.data.pop(loader.DATA_CUSTOM_COMPONENTS)
            (other := testing.MockConfigEntry(domain="other")).add_to_hass(hass)
            for number in range(devices):
                connections = {(dr.CONNECTION_NETWORK_MAC, mac_address(number + 1))}
                device = dr.async_get(hass).async_get_or_create(
                    config_entry_id=other.entry_id,
                    connections=connections,
                    name=f"Room {number // EACH % ROOMS} lamp {number}" if number % 2 else f"Device {number}",
                )
                if number % EACH == 0:
                    area = ar.async_get(hass).async_get_or_create(f"Room {number // EACH % ROOMS}")
                    dr.async_get(hass).async_update_device(device.id, area_id=area.id)
                light = er.async_get(hass).async_get_or_create("light", "other", str(number), device_id=device.id)
                hass.states.async_set(light.entity_id, "on")
                for part in range(9):
                    er.async_get(hass).async_get_or_create("sensor", "other", f"{number} {part}", device_id=device.id)
            with patch.multiple(
                "homeassistant.components.http.HomeAssistantHTTP", async_bind=AsyncMock(), start=AsyncMock()
            ):
                for domain in (
                    "homeassistant",
                    "conversation",
                    "frontend",
                    "panel_custom",
                    "repairs",
                    "sensor",
                    "webhook",
                ):
                    assert await async_setup_component(hass, domain, {})
                await hass.async_block_till_done()
            for domain in ("assist_satellite", "binary_sensor", "dhcp"):
                importlib.import_module(f"homeassistant.components.{domain}")
            (entry := testing.MockConfigEntry(domain=DOMAIN)).add_to_hass(hass)
            yield hass, entry
            await hass.async_stop(force=True)


class Holds:
    """The most processor time that one callback of the event loop has taken."""

    def __init__(self) -> None:
        self.longest = 0.0
        run = asyncio.Handle._run

        def timed(handle: asyncio.Handle) -> None:
            began = time.thread_time()
            run(handle)
            self.longest = max(self.longest, time.thread_time() - began)

        asyncio.Handle._run = timed  # type: ignore[assignment, method-assign]


async def speed(devices: int, days: int) -> None:
    async with home_assistant(devices) as (hass, entry):
        holds = Holds()

        async def timed(name: str, job: Awaitable[object]) -> None:
            await asyncio.sleep(0)
            began, holds.longest = time.process_time(), 0
            await job
            await hass.async_block_till_done()
            for _ in range(3):
                await asyncio.sleep(0)
            print(
                f"{name:32}{time.process_time() - began:8.3f} s, longest hold {holds.longest * 1000:4.0f} ms",
                flush=True,
            )

        def act(action: str, **data: object) -> Awaitable[object]:
            return timed(action, hass.services.async_call(DOMAIN, action, data, blocking=True))

        await timed("first set-up, with imports", hass.config_entries.async_setup(entry.entry_id))
        for page in pages(devices, days * DAY, 1800):
            await entry.runtime_data.history.async_add("collector", page)
        await timed("unload", hass.config_entries.async_unload(entry.entry_id))
        await timed("set-up, with a full history", hass.config_entries.async_setup(entry.entry_id))
        home = entry.runtime_data
        await act("regroup")
        print(f"  {len(home.ledger.ours())} devices placed from {home.history.size / 1e6:.0f} MB")
        home.grouping.async_stop()  # Each action below would otherwise be followed by another grouping.
        device_id = home.devices.by_mac(mac_address(2)).id
        await act("set_area", device_id=device_id, area_id="room_1")
        await act("ignore", device_id=device_id)
        await act("link", device_id=device_id, mac="02:00:00:00:00:01")
        await act("mark_moved", device_id=device_id)
        await act("undo")
        await act("release")
        suggested = [device.id for device in home.devices if device.suggested_area or device.owner == "us"]
        print(f"  accepting {len(suggested)} at once")
        await act("set_area", device_id=suggested)
        await act("take_back")

        async def obey(call: ServiceCall) -> None:
            hass.states.async_set(call.data["entity_id"], call.service.removeprefix("turn_"))

        async def change() -> None:
            home.changes.async_notify()

        async def open_panel() -> None:
            ours("panel.feed").Feed(hass, json_bytes).async_close()

        for service in ("turn_on", "turn_off"):
            hass.services.async_register("light", service, obey)
        await act("check_lights", area_id="room_1")
        await timed("ten seconds of the light check", asyncio.sleep(10))
        await act("stop_light_check")
        await timed("any other change", change())
        await timed("opening the panel", open_panel())
        await timed("diagnostics", ours("diagnostics").async_get_config_entry_diagnostics(hass, entry))
        await timed("a recording's download", ours("panel.export").async_record(home))


def counter(path: str, name: str) -> int:
    """A number from a file in /proc."""
    return next(int(line.split()[1]) for line in Path(path).read_text().splitlines() if line.startswith(name))


def size_on_disk(storage: str) -> int:
    return sum(path.stat().st_blocks * 512 for path in Path(storage).rglob("*") if DOMAIN in str(path))


async def disk(devices: int, days: int) -> None:
    async with home_assistant(devices) as (hass, entry):
        await hass.config_entries.async_setup(entry.entry_id)
        home, written = entry.runtime_data, counter("/proc/self/io", "wchar")
        for minute, page in enumerate(pages(devices, days * DAY, 60), 1):
            await home.history.async_add("collector", page)
            if minute % 60 == 0:
                await home.store.async_flush()  # As if each hourly grouping changed the engine's memory.
            if minute % 1440 == 0:
                await home.grouping.async_run()
                ctypes.CDLL(None).malloc_trim(0)  # glibc holds on to freed memory, in each thread that has grouped.
                before, written = written, counter("/proc/self/io", "wchar")
                kept, memory = size_on_disk(hass.config.path(".storage")), counter("/proc/self/status", "VmRSS") * 1024
                figures = {"kept": kept, "written": written - before, "of memory": memory}
                print(f"day {minute // 1440}:", ", ".join(f"{n / 1e6:.1f} MB {what}" for what, n in figures.items()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["speed", "disk"])
    parser.add_argument("--devices", type=int, default=50)
    parser.add_argument("--days", type=int, default=7)
    args = parser.parse_args()
    asyncio.run((speed if args.what == "speed" else disk)(args.devices, args.days))
