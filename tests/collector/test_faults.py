"""Nothing is lost or repeated when things go wrong around a real collector."""

import asyncio
import random
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from custom_components.csi_rooms.receivers.collector.errors import CollectorDownError
from tests.collector.process import Collector, health_when, pages, patched, replayed
from tests.collector.traffic import THOROUGH, assert_same, capture, macs, named, offline, table


def listed(fetched):
    return [(page.windows.links[row["link"]], int(row["start"])) for page in fetched for row in page.windows.rows]


TORN_WRITES = patched("""
import io, pathlib, time
from csi_collector.sources import replay
replay.CHUNK_BYTES = 20_000
class Slow(io.FileIO):
    def write(self, data):
        half = super().write(data[:len(data) // 2])
        time.sleep(0.03)
        return half + super().write(data[half:])
plain = pathlib.Path.open
pathlib.Path.open = lambda path, mode="r", *a, **k: (
    Slow(path, mode) if path.suffix == ".spool" and mode != "rb" else plain(path, mode, *a, **k)
)
""")
"""Holds each write open halfway, so that most kills fall inside one."""


async def test_killed_at_random_moments(tmp_path, session):
    path, chance = capture(tmp_path / "home.pcap", macs(5), 3000, "rssi"), random.Random(1)
    fetched = []

    async def fetch_until_down(client):
        with suppress(CollectorDownError):
            while True:
                fetched.append(await client.windows(fetched[-1].cursor if fetched else None))

    with Collector(tmp_path, module=TORN_WRITES) as collector:
        await collector.client(session).watch(named(macs(5)))
        collector.kill()
        for run in range(50 if THOROUGH else 3):
            collector.arguments = ["--replay", f"run{run}={path}", "--speed", 100]
            collector.start()
            client = collector.client(session)
            await health_when(client, lambda health: health.sources[0].last_heard)
            size, fetching = spool_size(collector), asyncio.create_task(fetch_until_down(client))
            await asyncio.sleep(chance.uniform(0, 0.7))
            while spool_size(collector) == size:  # noqa: ASYNC110
                await asyncio.sleep(0.002)
            size = spool_size(collector)
            while run % 2 and spool_size(collector) == size:  # noqa: ASYNC110
                await asyncio.sleep(0.002)
            collector.kill()
            await fetching
        collector.arguments = []
        collector.start()
        fetched += await pages(client, fetched[-1].cursor if fetched else None)
        windows = listed(fetched)
        assert len(windows) == len(set(windows)) > 0
        assert sorted(windows) == sorted(listed(await pages(client)))
    print(f"{sum(page.gap for page in fetched)} kills tore a write")


def spool_size(collector):
    return sum(path.stat().st_size for path in (collector.data / "spool").iterdir())


async def test_six_hours_are_caught_up_page_by_page_and_an_emptied_spool_is_noticed(tmp_path, session):
    path = capture(tmp_path / "home.pcap", macs(50), 6 * 3600, "rssi", gap=5)
    with Collector(tmp_path, "--replay", path, "--speed", "max") as collector:
        client = collector.client(session)
        await client.watch(named(macs(50)))
        shift = (await replayed(client)).sources[0].details["shift"]
        collector.stop()
        collector.arguments = []
        collector.start()
        fetched = await pages(client)
        assert not any(page.gap for page in fetched)
        assert len(fetched) > 1
        assert_same(table(fetched, shift), offline(path))

        collector.stop()
        shutil.rmtree(collector.data / "spool")
        collector.arguments = ["--replay", capture(path, macs(2), 60), "--speed", "max"]
        collector.start()
        shift = (await replayed(client)).sources[0].details["shift"]
        (page,) = await pages(client, fetched[-1].cursor)
        assert page.gap
        assert_same(table([page], shift), offline(path))
        assert not (await client.windows(page.cursor)).gap


async def test_a_full_disk_is_reported_and_loses_nothing(tmp_path, session):
    if subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode:  # noqa: ASYNC221
        pytest.skip("needs permission to make a mount namespace")
    path, data = capture(tmp_path / "home.pcap", macs(10), 600), tmp_path / "collector-data"
    prefix = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=256k small "$0" && exec "$@"', data]
    with Collector(tmp_path, "--replay", path, "--speed", "max", prefix=prefix) as collector:
        client = collector.client(session)
        await client.info()
        filler = Path(f"/proc/{collector.process.pid}/root{data}/filler")
        filler.write_bytes(bytes(shutil.disk_usage(filler.parent).free - 8192))  # noqa: ASYNC240
        await client.watch(named(macs(10)))
        shift = (await replayed(client)).sources[0].details["shift"]
        fetched = await pages(client)
        assert [problem.cause for problem in (await client.health()).problems] == ["disk_full"]

        filler.unlink()  # noqa: ASYNC240
        fetched += await pages(client, fetched[-1].cursor)
        assert not any(page.gap for page in fetched)
        assert_same(table(fetched, shift), offline(path))
        assert not (await client.health()).problems


async def test_damaged_and_newer_files_are_reported_and_it_carries_on(tmp_path, session):
    path = capture(tmp_path / "home.pcap", macs(2), 60)
    collector = Collector(tmp_path, "--replay", path, "--speed", "max")
    (collector.data / "watch.json").write_text('{"version": 1, "dev')
    (collector.data / "clock.json").write_text('{"version": 99}')
    with collector:
        client = collector.client(session)
        await client.watch(named(macs(2)))
        health = await replayed(client)
        assert {problem.cause for problem in health.problems} == {"damaged_file", "newer_file"}
        assert_same(table(await pages(client), health.sources[0].details["shift"]), offline(path))
    assert (collector.data / "clock.json").read_text() == '{"version": 99}'
