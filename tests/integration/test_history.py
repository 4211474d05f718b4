"""The history keeps each window once, stays bounded, and survives what happens to disks and clocks."""

import errno
import shutil
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from homeassistant.helpers.aiohttp_client import async_get_clientsession

from csi_rooms_measure.windows import WINDOW
from custom_components.csi_rooms.engine import Link, Visit, Windows
from custom_components.csi_rooms.history import segments
from custom_components.csi_rooms.history.archive import History, folder_of
from custom_components.csi_rooms.history.page import Page
from tests.collector.process import Collector, replayed
from tests.integration.rig import listed, spooled

DAY = 86400
T0 = 1_800_000_000
RELEASED = Path(__file__).parents[3] / "shared/released/0484189/storage/csi_rooms"


def page(start, seconds, devices=("a",), dtype=WINDOW):
    starts = np.arange(start, start + seconds, 10)
    rows = np.zeros(len(starts) * len(devices), dtype)
    rows["link"], rows["start"] = np.tile(np.arange(len(devices)), len(starts)), starts.repeat(len(devices))
    rows["seconds"], rows["count"], rows["variance"] = 10, 1, [ord(device) for device in devices] * len(starts)
    return Page(Windows(tuple(Link("r", device, "bfi", "") for device in devices), rows), (), str(start))


async def opened(hass, collectors=("one",), visits=()):
    history = History(hass, collectors, lambda: visits, lambda: None)
    await history.async_open()
    return history


async def days(history):
    await history.async_wait_tidy()
    return sorted({(start - T0) // DAY for _, start, _ in listed(history.snapshot().windows({"a"}))})


async def test_pages_with_other_links_and_columns_come_back_as_they_were(rig):
    wider = np.dtype([*WINDOW.descr, ("later", "<f4", (2,))])
    pages = [page(T0, 60, "ab"), page(T0 + 60, 60, "cb"), page(T0 + 120, 60, "a", wider)]
    history = await opened(rig.hass)
    for each in pages:
        await history.async_add("one", each)
    await history.async_close()
    history = await opened(rig.hass)
    everything = listed(each.windows for each in pages)
    assert listed(history.snapshot().windows(set("abc"))) == everything
    assert listed(history.snapshot().windows({"b"})) == [row for row in everything if row[0].device == "b"]
    assert (history.cursor("one"), history.cursor("other"), history.seconds) == (pages[-1].cursor, None, 180)


async def test_a_week_is_kept_and_a_walk_for_longer(rig):
    history = await opened(rig.hass, visits=[Visit(T0 + DAY + 500, T0 + DAY + 545, "hall", guided=True)])
    for day in range(11):
        await history.async_add("one", page(T0 + day * DAY, DAY))
        await history.async_wait_tidy()
    assert await days(history) == [1, 4, 5, 6, 7, 8, 9, 10]
    assert len(list(folder_of(rig.hass).iterdir())) == 8


@pytest.mark.parametrize("jump", [3650, -3650])
async def test_a_jump_of_the_clock_prunes_nothing(rig, freezer, jump):
    history = await opened(rig.hass)
    await history.async_add("one", page(T0, DAY))
    freezer.tick(jump * DAY)
    await history.async_add("one", page(T0 + jump * DAY, DAY))
    assert await days(history) == sorted([0, jump])


@pytest.mark.parametrize(("collectors", "first_day"), [(("one", "other"), 0), (("one",), 2)])
async def test_a_silent_collectors_history_waits_for_it_and_a_removed_ones_ages(rig, collectors, first_day):
    history = await opened(rig.hass, collectors)
    await history.async_add("other", page(T0, DAY))
    for day in range(1, 9):
        await history.async_add("one", page(T0 + day * DAY, DAY))
    assert (await days(history))[0] == first_day


async def test_while_the_record_of_walks_is_unreadable_the_old_history_is_kept(rig, hass_storage):
    hass_storage["csi_rooms.home"] = {"version": 99, "key": "csi_rooms.home", "data": {}}
    await rig.start()
    for day in range(9):
        await rig.home.history.async_add("one", page(day * DAY, DAY))
    assert rig.home.history.seconds == 9 * DAY


async def test_the_size_is_capped(rig, monkeypatch):
    monkeypatch.setattr("custom_components.csi_rooms.history.retention.TIERS", ())  # Thinned days would be smaller.
    history = await opened(rig.hass)
    await history.async_add("one", page(T0, DAY))
    with patch("custom_components.csi_rooms.history.retention.MAX_BYTES", history.size * 2.5):
        for day in range(1, 5):
            await history.async_add("one", page(T0 + day * DAY, DAY))
            await history.async_wait_tidy()
    assert await days(history) == [3, 4]


MANY = [chr(code) for code in range(100, 200)]


async def hours_of_two_sources(history, hours):
    for start in range(T0, T0 + hours * 3600, 1800):
        await history.async_add("one", page(start, 1800, MANY[:50]))
        await history.async_add("nodes", Page(page(start, 1800, MANY[50:]).windows))
        await history.async_wait_tidy()


async def test_a_large_home_is_thinned_to_the_same_minutes_for_every_source(rig):
    walk = Visit(T0 + 4000, T0 + 4060, "hall", guided=True)
    history = await opened(rig.hass, ("one", "nodes"), [walk])
    await hours_of_two_sources(history, 5)
    await history.async_close()
    history = await opened(rig.hass, ("one", "nodes"), [walk])
    first, last = ([start for _, start, _ in listed(history.snapshot().windows({one}))] for one in MANY[::99])
    assert first == last
    assert 0 < sum(start < T0 + 3600 for start in first) < 360 * 0.6
    assert {*range(T0 + 3880, T0 + 4180, 10), *range(T0 + 4 * 3600, T0 + 5 * 3600, 10)} <= set(first)
    assert (history.cursor("one"), history.cursor("nodes"), history.seconds) == (str(T0 + 16200), None, 5 * 3600)


async def test_thinning_neither_robs_a_reader_nor_doubles_windows_after_a_crash(rig):
    history = await opened(rig.hass)
    await history.async_add("one", page(T0, 3600, MANY))
    snapshot = history.snapshot()
    await history.async_add("one", page(T0 + 3600, 3600, MANY))
    await history.async_wait_tidy()
    assert len(listed(snapshot.windows({"d"}))) == 360
    thinned = listed(history.snapshot().windows({"d"}))
    assert (len(thinned) < 720, len(files(rig))) == (True, 3)

    history = await opened(rig.hass)
    assert listed(history.snapshot().windows({"d"})) == thinned
    await history.async_close()
    assert len(files(rig)) == 2


async def test_a_file_that_is_damaged_or_gone_does_not_stop_the_thinning(rig):
    history = await opened(rig.hass)
    for start in range(T0, T0 + 3600, 1200):
        await history.async_add("one", page(start, 1200, MANY))
        await history.async_flush()
    files(rig)[0].write_bytes(b"")
    files(rig)[1].unlink()
    await history.async_add("one", page(T0 + 3600, 3600, MANY))
    await history.async_wait_tidy()
    assert (history.damaged, [segment.tier for segment in segments.scan(folder_of(rig.hass))]) == (1, [1, 0])


async def test_pages_without_a_cursor_do_not_pile_up_while_the_disk_is_full(rig):
    history = await opened(rig.hass)
    with patch("atomicwrites._proper_fsync", side_effect=OSError(errno.ENOSPC, "No space left on device")):
        for start in range(T0, T0 + 9000, 900):
            await history.async_add("one", Page(page(start, 900).windows))
    assert (history.write_error, len(history.snapshot().pages)) == ("No space left on device", 2)
    await history.async_add("one", Page(page(T0 + 9000, 1800).windows))
    assert history.write_error is None


@pytest.mark.skipif(not RELEASED.exists(), reason="the sample of released files is not beside this checkout")
async def test_version_1_segments_open_whole(rig):
    shutil.copytree(RELEASED, folder_of(rig.hass))
    for path in files(rig):
        path.chmod(0o644)
    stored = [dict(np.load(path)) for path in files(rig)]
    history = await opened(rig.hass)
    macs = {link.device for path in files(rig) for link in segments.read_windows(path).links}
    rows = np.concatenate([windows.rows for windows in history.snapshot().windows(macs)])
    assert np.array_equal(rows["variance"], np.concatenate([arrays["rows.variance"] for arrays in stored]))
    assert np.array_equal(rows["walk"], rows["seconds"] < 10)
    assert (rows["walk"].any(), history.damaged, history.newer) == (True, 0, 0)


@pytest.fixture
async def playing(rig, engine, flat, tmp_path):
    """The integration, and a real collector whose spool holds windows that have not been fetched."""
    home, capture = flat
    for mac in home.rooms:
        rig.add(mac)
    with Collector(tmp_path, "--replay", capture, "--speed", "max") as collector:
        await rig.start(collector)
        await rig.unload()
        client = collector.client(async_get_clientsession(rig.hass))
        await replayed(client)
        collector.windows = await spooled(client)
        collector.arguments = []
        assert len(collector.windows) > 1000
        yield collector
        await rig.unload()


async def grouped(rig, engine):
    await rig.act("regroup")
    return listed(engine.calls[-1]["windows"])


def files(rig):
    return sorted(folder_of(rig.hass).glob("*.npz"))


async def test_nothing_is_lost_or_doubled_whatever_befalls_disk_and_collector(rig, engine, playing):
    full = patch("atomicwrites._proper_fsync", side_effect=OSError(errno.ENOSPC, "No space left on device"))
    with full:
        await rig.load()
        await rig.fetch()
        await rig.home.history.async_flush()
        await rig.settle()
        assert "history_unwritable" in rig.issues
        assert rig.state("sensor.csi_rooms_status") == "cannot_save"
        assert not list(folder_of(rig.hass).glob("tmp*"))
        await rig.restart()
        await rig.fetch()
    assert await grouped(rig, engine) == playing.windows
    assert "history_unwritable" not in rig.issues

    await rig.unload()
    newest = files(rig)[-1]
    newest.write_bytes(newest.read_bytes()[:-100])
    await rig.load()
    assert await grouped(rig, engine) == playing.windows
    assert "history_damaged" in rig.issues
    assert newest.with_suffix(".damaged").exists()

    playing.kill()
    for _ in range(20):
        await rig.fetch()
    assert "collector_down" in rig.issues
    assert await grouped(rig, engine) == playing.windows

    for path in (playing.data / "spool").iterdir():
        path.unlink()
    playing.start()
    assert await grouped(rig, engine) == playing.windows
    assert "collector_down" not in rig.issues


async def test_two_collectors_feed_one_grouping(rig, engine, playing, flat, tmp_path):
    with Collector(tmp_path / "other", "--replay", flat[1], "--speed", "max") as other:
        await rig.load()
        await rig.start(other)
        client = other.client(async_get_clientsession(rig.hass))
        await replayed(client)
        assert await grouped(rig, engine) == sorted(playing.windows + await spooled(client))


async def test_damaged_and_newer_files_are_kept_and_reported_and_the_rest_is_used(rig, engine):
    rig.add("lamp", mac="02:00:00:00:00:61")
    await rig.start()
    await rig.unload()
    for day in range(4):
        windows = page(T0 + day * DAY, 600).windows
        windows = Windows((windows.links[0]._replace(device=rig.macs["lamp"]),), windows.rows)
        segments.write(folder_of(rig.hass), day, "c0", Page(windows, (), "cursor"))
    flipped, future, *_ = files(rig)
    damaged = bytearray(flipped.read_bytes())
    damaged[100] ^= 0xFF
    flipped.write_bytes(damaged)
    future = future.rename(str(future).replace(f".v{segments.VERSION}.", f".v{segments.VERSION + 1}."))
    await rig.load()
    assert {(start - T0) // DAY for _, start, _ in await grouped(rig, engine)} == {2, 3}
    assert set(rig.issues) == {"history_damaged", "history_newer"}
    assert Path.exists(future)
    assert flipped.with_suffix(".damaged").read_bytes() == damaged
