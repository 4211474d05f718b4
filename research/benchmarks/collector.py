"""Measures the real collector, as a process, on simulated frames. `live` and `disk` need root.

OPENBLAS_NUM_THREADS=1 .venv/bin/python -m research.benchmarks.collector live|routes|days|disk
"""

import asyncio
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import aiohttp
import numpy as np

from csi_collector.decode import Decoder
from csi_collector.problems import Problems
from csi_collector.settings import Settings
from csi_collector.storage.archive import Archive
from csi_collector.storage.spool import Spool
from csi_rooms_measure.pipeline import Pipeline
from csi_rooms_simulator import encode
from tests.collector.lab import namespace, tap
from tests.collector.process import Collector, health_when, pages, replayed
from tests.collector.traffic import capture, macs, named, packets, records

MB = 1e6
DAY = 86_400


def cpu_seconds(collector: Collector) -> float:
    """Return the CPU time of all its threads, in the kernel too."""
    fields = Path(f"/proc/{collector.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def transmit(air: int, frames: list[bytes], rate: int, seconds: int) -> None:
    """Send frames at an even pace."""
    began, supply = time.monotonic(), cycle(frames)
    for step in range(100 * seconds):
        time.sleep(max(0.0, began + step / 100 - time.monotonic()))
        for frame in islice(supply, rate // 100):
            os.write(air, frame)


async def live(folder: Path, session: aiohttp.ClientSession) -> None:
    """Send reports (3x1, 40 MHz) from 50 devices through a tap device, and fetch the live view every second."""
    devices, seconds = macs(50), 40
    frames = packets("bfi", devices, 40)
    for rate in 0, 500, 5000:
        with namespace(), tap("mon0") as air, Collector(folder / str(rate), "--monitor", "mon0") as collector:
            client = collector.client(session)
            await client.watch(named(devices))
            await health_when(client, lambda health: health.sources[0].state == "running")
            transmit(air, frames, 100, 1)  # each link's first two frames are only references
            await asyncio.sleep(1)
            began, before = time.monotonic(), cpu_seconds(collector)
            sending = asyncio.create_task(asyncio.to_thread(transmit, air, frames, rate, seconds))
            while not sending.done():
                await asyncio.gather(client.live(), asyncio.sleep(1))
            await client.health()
            await client.windows(None)
            share, peak = (cpu_seconds(collector) - before) / (time.monotonic() - began), collector.memory("VmHWM")
            await asyncio.sleep(2)
            collector.stop()
            collector.start()
            measured = sum(int(page.windows.rows["count"].sum()) for page in await pages(client)) // 2  # two links
            print(
                f"{rate} frames/s: {share:.1%} of a core, {peak / MB:.0f} MB, {measured} of {rate * seconds} measured"
            )


async def routes(folder: Path, session: aiohttp.ClientSession) -> None:
    """Measure each route's CPU time in the collector and in the client, with two links a device."""
    for count in 50, 500:
        devices = macs(count)
        path = capture(folder / "hour.pcap", devices, 3600, gap=10)
        with Collector(folder / str(count), "--replay", path, "--speed", "max", "--stdin") as collector:
            client = collector.client(session)
            await client.watch(named(devices))
            await replayed(client)
            fetched = await pages(client)
            collector.stdin.write(encode.RADIOTAP_HEADER)
            calls: dict[str, Callable[[], Awaitable[object]]] = {
                "info": client.info,
                "watch": partial(client.watch, named(devices)),
                "walk": partial(client.walk, 0),
                "health": client.health,
                "windows, an hour": partial(pages, client),
                "windows, nothing new": partial(client.windows, fetched[-1].cursor),
                "live": client.live,
            }
            for name, call in calls.items():
                if name == "live":
                    collector.stdin.write(encode.interleave(records("bfi", devices, time.time() - np.arange(7, 0, -1))))
                    await asyncio.sleep(2)
                theirs, ours = cpu_seconds(collector), time.process_time()
                for _ in range(20):
                    await call()
                theirs, ours = (cpu_seconds(collector) - theirs) / 20, (time.process_time() - ours) / 20
                print(f"{count} devices, {name}: collector {theirs * 1e3:.1f} ms, client {ours * 1e3:.1f} ms")


async def days(folder: Path, session: aiohttp.ClientSession) -> None:
    """Watch memory and disk over 30 replayed days of 50 devices' signal levels, with a spool that fills early."""
    devices, path = macs(50), folder / "month.pcap"
    with path.open("wb") as file:
        file.write(encode.RADIOTAP_HEADER)
        for day in range(30):
            file.write(encode.interleave(records("rssi", devices, 1.6e9 + day * DAY + np.arange(0, DAY, 20.0))))
    with Collector(folder, "--replay", path, "--speed", "max", "--spool-mb", 8) as collector:
        client, cursor, day = collector.client(session), None, 0
        await client.watch(named(devices))
        while day < 30:
            page = await client.windows(cursor)
            cursor, rows = page.cursor, page.windows.rows
            if len(rows) and (reached := int(30.01 - (time.time() - rows["start"].max()) / DAY)) >= day + 5:
                day, spool = reached // 5 * 5, (await client.health()).spool_bytes
                print(f"day {day}: {collector.memory() / MB:.0f} MB of memory, {spool / MB:.1f} MB of spool")
            await asyncio.sleep(0 if page.more else 0.2)


async def disk(folder: Path, _: aiohttp.ClientSession) -> None:
    """Count the bytes that reach a fresh ext4 disk, journal included, when 100 links are stored every two minutes."""
    image, mount, minutes = folder / "disk.img", folder / "disk", 240
    mount.mkdir()

    def run(*words: object) -> None:
        subprocess.run(list(map(str, words)), check=True)

    def written() -> int:
        run("sync", "-f", mount)
        device = mount.stat().st_dev
        return int(Path(f"/sys/dev/block/{os.major(device)}:{os.minor(device)}/stat").read_text().split()[6]) * 512

    run("mkfs.ext4", "-q", "-b", 4096, "-E", "lazy_itable_init=0,lazy_journal_init=0", image, "200M")
    run("mount", "-o", "loop", image, mount)
    try:
        settings, decoder = Settings(), Decoder()
        pipeline, archive = Pipeline("wlan1"), Archive(Spool(mount, 10**8, Problems()), settings.clock)
        decoder.feed(encode.RADIOTAP_HEADER)
        before = written()
        for minute in range(0, minutes, 2):
            times = 1.6e9 + 60 * minute + np.arange(0, 120, 2.0)
            pipeline.add(decoder.feed(encode.interleave(records("bfi", macs(50), times))), time.time())
            archive.add(pipeline.take(0, unfinished=True), 0, 30)
            await archive.write()
            total = written() - before
        per_day = 1440 / minutes / MB
        print(f"a day: {archive.spool.size * per_day:.1f} MB stored, {total * per_day:.1f} MB written")
    finally:
        run("umount", mount)


async def main(name: str) -> None:
    """Run one measurement."""
    measure = {function.__name__: function for function in (live, routes, days, disk)}[name]
    with tempfile.TemporaryDirectory() as folder:
        async with aiohttp.ClientSession() as session:
            await measure(Path(folder), session)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
