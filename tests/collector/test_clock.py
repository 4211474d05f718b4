"""Times come out in the caller's clock."""

import time
from types import SimpleNamespace

import numpy as np
import pytest

from csi_collector import clock as clocks
from csi_collector.problems import Problems
from csi_collector.storage.archive import Archive
from csi_collector.storage.spool import Spool
from csi_rooms_measure.batch import Batch
from csi_rooms_measure.features import Record
from csi_rooms_measure.windows import WINDOW
from csi_rooms_simulator import encode
from custom_components.csi_rooms.receivers.collector import client as api
from tests.collector.process import Collector, health_when, pages, patched
from tests.collector.traffic import macs, named, records

TRUE, HOURS = 1_800_000_000, 5 * 3600


@pytest.fixture
def machine(monkeypatch):
    """`elapsed` seconds after TRUE, with a system clock that is `error` seconds ahead."""
    machine = SimpleNamespace(elapsed=0, error=0)
    fake = SimpleNamespace(time=lambda: TRUE + machine.elapsed + machine.error, clock_gettime=lambda _: machine.elapsed)
    monkeypatch.setattr(clocks, "time", fake)
    return machine


def test_slow_requests_do_not_move_the_clock_but_a_lasting_difference_does(machine):
    clock = clocks.Clock()
    for machine.elapsed, late in (0, 3), (1, 0), (2, 15), (3, 15), (4, 0), (100, 4), (120, 4):
        clock.hear(TRUE + machine.elapsed - late)
        assert clock.offset == 0
    machine.elapsed = 140
    clock.hear(TRUE + 140 - 4)
    assert clock.offset == -4


async def store_one_now(clock, folder):
    archive = Archive(Spool(folder, 10**6, Problems()), clock)
    rows = np.zeros(1, WINDOW)
    rows["start"], rows["seconds"] = clock.now(), 10
    link = ("radio", macs(1)[0], "rssi", "", "")
    record = Record(rows["start"].copy(), np.zeros((1, 3), np.float16))
    archive.add([Batch([link], rows), Batch(records=[(link, record)])], clock.offset, 30)
    await archive.write()
    return archive


async def times_after_true(archive):
    page = await archive.page("")
    assert [record.starts[0] for _, record in page.batch.records] == list(page.batch.rows["start"])
    return [int(start) - TRUE for start in page.batch.rows["start"]], page.gap


@pytest.mark.parametrize("error", [-HOURS, HOURS])
async def test_windows_from_before_the_system_clock_was_set_are_corrected(machine, tmp_path, error):
    machine.error = error
    await store_one_now(clock := clocks.Clock(), tmp_path)
    machine.elapsed, machine.error = 60, 0
    clock.follow_system()
    await store_one_now(clock, tmp_path)

    machine.elapsed, machine.error = 120, -error  # and the next boot is wrong in another way
    archive = await store_one_now(clock := clocks.Clock.from_json(clock.to_json()), tmp_path)
    clock.hear(TRUE + 120)
    assert await times_after_true(archive) == ([0, 60, 120], False)


async def test_a_clock_that_is_always_wrong_is_corrected_in_runs_that_nobody_saw(machine, tmp_path):
    machine.error = HOURS
    (clock := clocks.Clock()).hear(TRUE)
    for machine.elapsed in 60, 120:
        archive = await store_one_now(clock := clocks.Clock.from_json(clock.to_json()), tmp_path)
    assert await times_after_true(archive) == ([60, 120], False)


async def test_windows_that_cannot_be_dated_are_not_served_as_the_future(machine, tmp_path):
    machine.error = HOURS
    await store_one_now(clock := clocks.Clock(), tmp_path)
    machine.elapsed, machine.error = 60, 0
    archive = await store_one_now(clocks.Clock.from_json(clock.to_json()), tmp_path)
    assert await times_after_true(archive) == ([60], True)


async def test_both_clocks_jump_by_hours_under_a_running_collector(tmp_path, session, monkeypatch):
    (error := tmp_path / "error").write_text(str(-HOURS))
    module = patched(f"import time; real = time.time; time.time = lambda: real() + int(open('{error}').read() or 0)")
    with Collector(tmp_path, "--stdin", module=module) as collector:
        client, began = collector.client(session), time.time()
        await client.watch(named(macs(3)))
        assert (await client.info()).clock_error == pytest.approx(-HOURS, abs=10)
        collector.stdin.write(encode.RADIOTAP_HEADER)
        for mac, (its_error, our_error) in zip(macs(3), [(-HOURS, 0), (HOURS, 0), (0, 2 * HOURS)], strict=True):
            error.write_text(str(its_error))
            monkeypatch.setattr(api, "time", SimpleNamespace(time=lambda ahead=our_error: time.time() + ahead))
            collector.stdin.write(encode.interleave(records("rssi", [mac], time.time() - np.arange(2, 0, -0.2))))
            health = await health_when(client, lambda health, mac=mac: health.devices[mac].last_heard)
            assert began < health.devices[mac].last_heard - our_error < time.time() + 2
        collector.stop()
        collector.start()
        windows = await pages(client)
    rows = np.concatenate([page.windows.rows for page in windows])
    assert {link.device for link in windows[0].windows.links} == set(macs(3))
    assert all(began - 25 < start < time.time() + 5 for start in rows["start"] - 2 * HOURS)
