"""What ESPHome nodes cost a live Home Assistant, and what it keeps of their windows when things go wrong.

    python -m research.benchmarks.nodes cost --nodes 12 --devices 60
    python -m research.benchmarks.nodes faults

The nodes are the real component, compiled for this computer (`scripts/setup --nodes`), behind core's real ESPHome
integration. Everything runs in a network namespace that has only loopback, where the kernel answers the pings.
"""

import argparse
import asyncio
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, suppress
from ipaddress import IPv4Address
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "demo"))

import numpy as np

from csi_rooms_demo.instance import Device, Instance, until
from csi_rooms_demo.nodes.air import air_frames
from csi_rooms_demo.nodes.network import become_root, enter_own_network
from csi_rooms_demo.nodes.process import HostNode
from csi_rooms_simulator.encode import interleave
from csi_rooms_simulator.home import mac_address
from custom_components.csi_rooms.history import segments
from custom_components.csi_rooms.measure.windows import Rows

HOUSE_METRES = 20
MIN_LEVEL_DBM = -92
FRAMES_PER_SECOND = 2
"""From every device all the time, all on one channel: as on a walk, and more than any node is asked for otherwise."""
PIECE_SECONDS = 5
ROOMS, ROOM_SECONDS = 6, 25
"""Someone goes round the rooms by the clock, and then rests for as long as one room takes."""
AIR_BYTES_PER_PACKET = 26 + 8 + 16 + 4 - 14
"""The 802.11 header, LLC, CCMP and checksum, in place of the Ethernet header that loopback counts."""
NOISE_BYTES_PER_MESSAGE = 20
"""What the API's encryption adds. Host builds have none."""
FIRST_IP = IPv4Address("10.77.0.1")
DAY = 86400


def occupied_room(epoch: float) -> int:
    """Return the number of the room in which someone moves, or ROOMS."""
    return int(epoch // ROOM_SECONDS % (ROOMS + 1))


async def play(nodes: Sequence[HostNode], devices: Sequence[Device]) -> None:
    """Put frames on each node's air for ever, at levels that fall with distance as they do indoors."""
    rng = np.random.default_rng(0)
    metres = np.linalg.norm(
        rng.uniform(0, HOUSE_METRES, (len(nodes), 1, 2)) - rng.uniform(0, HOUSE_METRES, (len(devices), 2)), axis=2
    )
    levels = np.rint(-40 - 35 * np.log10(1 + metres))
    ticks = np.arange(PIECE_SECONDS * FRAMES_PER_SECOND) / FRAMES_PER_SECOND
    start = time.time() // PIECE_SECONDS * PIECE_SECONDS
    phases = rng.uniform(0, 1 / FRAMES_PER_SECOND, len(devices))
    while True:
        samples = np.zeros((ROOMS, len(ticks), 64, 2), np.int8)
        for room, own in enumerate(samples):
            swing = rng.normal(0, 5, (len(ticks), 13)).repeat(4, axis=1) * (room == occupied_room(start))
            own[:, np.r_[1:27, 38:64], 0] = rng.normal(30, 1, (len(ticks), 52)) + swing
        by_room = samples.reshape(ROOMS, len(ticks), -1)
        for node, heard in zip(nodes, levels, strict=True):
            frames = (
                air_frames(str(device.mac), start + phase + ticks, level, by_room[number % ROOMS])
                for number, (device, level, phase) in enumerate(zip(devices, heard, phases, strict=True))
                if level >= MIN_LEVEL_DBM
            )
            node.play(interleave(frames))
            await asyncio.sleep(0)
        start += PIECE_SECONDS
        await asyncio.sleep(start - time.time() - PIECE_SECONDS / 2)


@asynccontextmanager
async def running_home(folder: Path, node_count: int, device_count: int) -> AsyncIterator[Instance]:
    """Start Home Assistant with nodes and devices, but not yet with the integration."""
    devices = [Device(f"Lamp {number}", "light", mac_address(number + 1)) for number in range(device_count)]
    probe = folder / "config" / "custom_components" / "probe"
    shutil.copytree(Path(__file__).with_name("probe"), probe)
    (probe / "manifest.json").write_text(json.dumps({"domain": "probe", "name": "Probe", "version": "1"}))
    (probe / "services.yaml").write_text(json.dumps({"read": None, "jump": None}))
    async with AsyncExitStack() as stack:
        home = await stack.enter_async_context(Instance(folder / "config", devices, config={"probe": None}))
        nodes = [HostNode(folder / f"node{number}", number) for number in range(1, node_count + 1)]
        for node in nodes:
            await (await stack.enter_async_context(node)).add_to(home)
        stack.callback(asyncio.create_task(play(nodes, devices)).cancel)
        yield home
        for complaint in home.complaints():
            print("logged:", complaint.splitlines()[0])


async def all_listening(home: Instance, node_count: int) -> int:
    """Wait until every node passes frames on, and return the number of links."""
    async with asyncio.timeout(180), aclosing(home.subscribe("csi_rooms/receivers/subscribe")) as events:  # type: ignore[type-var]
        async for event in events:
            if sum(bool(radio["hears"]) for radio in event.get("receivers", ())) == node_count:
                return sum(len(radio["hears"]) for radio in event["receivers"])
    raise RuntimeError("Home Assistant has stopped")


def traffic() -> tuple[int, int, int]:
    """Return the namespace's bytes, packets and pings so far."""
    loopback = Path("/proc/self/net/dev").read_text().partition("lo:")[2].split()
    names, values = (line.split() for line in Path("/proc/self/net/snmp").read_text().splitlines() if "Icmp:" in line)
    return int(loopback[0]), int(loopback[1]), int(values[names.index("InEchos")])


async def measure(home: Instance, name: str, seconds: float) -> None:
    """Print the whole process's share of a core, the longest hold on its loop, and the traffic."""
    before, began, first = await home.act("probe.read", response=True), time.monotonic(), traffic()
    await asyncio.sleep(seconds)
    size, packets, pings = np.subtract(traffic(), first) / (seconds := time.monotonic() - began)
    after = await home.act("probe.read", response=True)
    on_air = size + packets * AIR_BYTES_PER_PACKET + (packets - 2 * pings) / 2 * NOISE_BYTES_PER_MESSAGE
    print(
        f"{name:<24}{(after['cpu_seconds'] - before['cpu_seconds']) / seconds:>7.1%} of a core"
        f"{after['hold_seconds'] * 1000:>6.0f} ms hold{on_air / 1000:>7.1f} kB/s{pings:>6.0f} pings/s",
        after["culprit"][:200] if after["hold_seconds"] > 0.05 else "",
        flush=True,
    )


async def cost(folder: Path, node_count: int, device_count: int, seconds: float) -> None:
    """Measure a guided walk, then ordinary life with the movement sensors that it brings, then the Receivers view."""
    async with running_home(folder, node_count, device_count) as home:
        await asyncio.sleep(15)
        await measure(home, "without CSI Rooms", seconds / 4)
        for number, device in enumerate(home.devices):  # as a router's integration would report them
            tracker = {"state": "home", "attributes": {"mac": device.mac, "ip": str(FIRST_IP + number)}}
            await home.rest("POST", f"/api/states/device_tracker.lamp_{number}", tracker)
        await home.add_integration()
        await all_listening(home, node_count)
        areas = [await home.command("config/area_registry/create", name=f"Room {room}") for room in range(ROOMS)]
        await home.act("csi_rooms.regroup")  # The first one imports the engine.
        await home.act("csi_rooms.start_walk")
        for _ in range(ROOMS + 1):
            await asyncio.sleep(ROOM_SECONDS - time.time() % ROOM_SECONDS)
            if (room := occupied_room(time.time())) < ROOMS:
                await home.act("csi_rooms.walk_room", area_id=areas[room]["area_id"], seconds=ROOM_SECONDS - 1)
            if room == 0:
                await measure(home, "guided walk", ROOM_SECONDS - 5)
        await asyncio.sleep(ROOM_SECONDS)
        await home.act("csi_rooms.finish_walk")
        await asyncio.sleep(15)
        states = await home.command("get_states")
        sensors = sum(
            state["entity_id"].startswith("binary_sensor.csi") and state["state"] in ("on", "off") for state in states
        )
        placed, links = sum(map(bool, (await home.areas()).values())), await all_listening(home, node_count)
        print(
            f"{node_count} nodes, {links} links, {placed} of {device_count} devices placed, {sensors} movement sensors"
        )
        await measure(home, "ordinary life", seconds)

        async def look() -> None:
            async for _ in home.subscribe("csi_rooms/receivers/subscribe"):
                pass

        looking = asyncio.create_task(look())
        await measure(home, "Receivers view open", seconds / 4)
        looking.cancel()


def stored(history: Path) -> Rows:
    """Return the windows on disk."""
    return segments.join([segments.read_windows(history / segment.name) for segment in segments.scan(history)]).rows


async def faults(folder: Path) -> None:
    """Kill Home Assistant during a walk, fill its disk, and set its clock."""
    history = folder / "config" / ".storage" / "csi_rooms"
    async with running_home(folder, 3, 12) as home:

        async def status_is(wanted: bool) -> bool:
            await home.act("csi_rooms.regroup")
            status = await home.rest("GET", "/api/states/sensor.csi_rooms_status")
            return bool(status["state"] == "cannot_save") == wanted

        async def walk(seconds: int) -> None:
            await home.act("csi_rooms.walk_room", area_id=area["area_id"], seconds=seconds)
            await asyncio.sleep(seconds)

        await home.add_integration()
        area = await home.command("config/area_registry/create", name="Hall")
        await all_listening(home, 3)
        await walk(50)
        await home.stop(kill=True)
        killed = time.time()
        print(f"killed in a walk: the last {killed - stored(history)['start'].max() - 2:.0f} s were lost", flush=True)
        await home.start()
        began = time.time()
        await all_listening(home, 3)
        print(f"all nodes deliver again {time.time() - began:.0f} s after Home Assistant has started", flush=True)

        with suppress(OSError), (history / "filler").open("wb") as filler:
            filler.write(bytes(32 << 20))
        await walk(10)
        await home.act("csi_rooms.cancel_walk")
        await until(lambda: status_is(True), "the full disk to be reported")
        (history / "filler").unlink()
        began = time.time()
        await until(lambda: status_is(False), "saving to resume", 300)
        print(f"a full disk is reported, and saving resumes {time.time() - began:.0f} s after it has room", flush=True)

        for jump in (DAY, -DAY):
            await home.act("probe.jump", seconds=jump)
            await asyncio.sleep(20)
        await home.stop()
        days = np.rint((stored(history)["start"] - killed) / DAY).astype(int)
        print("windows by the day of the clock:", dict(sorted(Counter(days.tolist()).items())))
        print("damaged files:", len(list(history.glob("*.damaged"))))


def main() -> None:
    """Run one of the two."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["cost", "faults"])
    parser.add_argument("--nodes", type=int, default=12)
    parser.add_argument("--devices", type=int, default=60)
    parser.add_argument("--seconds", type=float, default=120, help="of ordinary life")
    options = parser.parse_args()
    become_root()
    enter_own_network()
    subprocess.run(["ip", "route", "add", "local", "10.77.0.0/16", "dev", "lo"], check=True)
    with tempfile.TemporaryDirectory() as name:
        if options.what == "cost":
            asyncio.run(cost(Path(name), options.nodes, options.devices, options.seconds))
            return
        # The history gets a small disk of its own, which no other process sees.
        os.unshare(os.CLONE_NEWNS)
        (history := Path(name, "config", ".storage", "csi_rooms")).mkdir(parents=True)
        (history.parent / "csi_rooms.home").write_text(json.dumps({"version": 2, "data": {}}))
        subprocess.run(["mount", "--make-rprivate", "/"], check=True)
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "small", history], check=True)
        try:
            asyncio.run(faults(Path(name)))
        finally:
            subprocess.run(["umount", history], check=True)


if __name__ == "__main__":
    main()
