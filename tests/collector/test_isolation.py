"""A stop, a failing part or a bad file costs nothing beyond itself."""

import asyncio
import json
import threading
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from csi_collector import network
from csi_collector.api import health
from csi_collector.service import Service
from csi_collector.sources.base import Source
from csi_collector.storage.documents import Document
from csi_collector.storage.spool import Spool
from csi_collector.watch import Watch
from csi_rooms_measure.batch import Batch
from csi_rooms_measure.frames import Frames, Link
from csi_rooms_measure.windows import WINDOW
from tests.collector.process import until
from tests.collector.traffic import macs

WATCH = Watch.from_json({"devices": [{"mac": macs(1)[0]}]})


def queue_window(service, start):
    rows = np.zeros(1, WINDOW)
    rows["start"], rows["seconds"] = start, 10
    service.archive.add([Batch([("radio", macs(1)[0], "rssi", "", "")], rows)], service.clock.offset, 30)


async def stop(task):
    task.cancel()
    with suppress(asyncio.CancelledError):
        await task


@pytest.mark.parametrize(
    ("owner", "method", "work"),
    [
        (Spool, "_write", lambda service: service.archive.write()),
        (Spool, "read", lambda service: service.archive.page("")),
        (Document, "save", lambda service: service.save()),
    ],
    ids=["a write", "a read", "a small file"],
)
async def test_a_stop_waits_for_the_thread_that_is_at_the_disk(tmp_path, monkeypatch, owner, method, work):
    service, original = Service(tmp_path, 10**6, 0), getattr(owner, method)
    entered, release = threading.Event(), threading.Event()

    def held(*arguments):
        if not entered.is_set():
            entered.set()
            release.wait(60)
        return original(*arguments)

    monkeypatch.setattr(owner, method, held)
    queue_window(service, 1000)
    task = asyncio.create_task(work(service))
    await asyncio.to_thread(entered.wait)
    queue_window(service, 1010)
    for _ in range(2):  # as by a second signal
        task.cancel()
        await asyncio.sleep(0.02)
    left_early = task.done()
    release.set()
    await stop(task)
    await service.archive.write()
    assert not left_early
    assert (await Service(tmp_path, 10**6, 0).page("")).batch.rows["start"].tolist() == [1000, 1010]


async def test_a_stop_waits_for_a_command_that_changes_an_adapter(tmp_path):
    began, ended = tmp_path / "began", tmp_path / "ended"
    task = asyncio.create_task(network.run("sh", "-c", 'touch "$0"; sleep 0.3; touch "$1"', str(began), str(ended)))
    await until(lambda: asyncio.to_thread(began.exists))
    await stop(task)
    assert ended.exists()


class Steady(Source):
    """Hears a few frames at each tick."""

    kind = "stdin"

    async def listen(self):
        self.connected()
        await asyncio.Event().wait()

    def decode(self):
        times, levels = self.settings.clock.steady() - np.array([0.6, 0.4, 0.2, 0]), np.full(4, -50, np.float32)
        return [Frames(Link(macs(1)[0], "rssi", ""), times, levels[:, None, None], levels)]


@pytest.mark.parametrize("part", ["listen", "decode", "rewatch", "pipeline.add", "pipeline.take", "the pinger"])
async def test_an_exception_in_one_part_is_reported_and_the_other_sources_carry_on(tmp_path, monkeypatch, caplog, part):
    def fail(*_, **__):
        raise MemoryError

    service = Service(tmp_path, 10**6, 0)
    faulty, sound = service.sources = [Steady("faulty", service.settings), Steady("sound", service.settings)]
    if part == "the pinger":
        service.pinger.enabled = True
        monkeypatch.setattr(network, "ip", fail)
    else:
        monkeypatch.setattr(faulty.pipeline if "." in part else faulty, part.rpartition(".")[2], fail)
    await service.watch(WATCH)
    running = asyncio.create_task(service.run())

    async def heard():
        await service.page("")
        return sound.activity.devices or running.done()

    await until(heard)
    assert not running.done()
    (problem,) = health.report(service)["problems"]
    assert (problem["key"], problem["source"]) == ("internal_error", "" if part == "the pinger" else "faulty")
    await stop(running)
    assert "sound" in {link[0] for link in (await service.page("")).batch.links}
    assert caplog.text.count("Traceback") == 1


def refuse(*_):
    raise PermissionError(13, "Permission denied")


SPOILED = {
    "a folder": lambda path, _: path.mkdir(),
    "a link to itself": lambda path, _: path.symlink_to(path),
    "not permitted": lambda path, patch: (path.write_text("{}"), patch.setattr(Path, "read_bytes", refuse)),
    "damaged and not movable": lambda path, patch: (path.write_text("{"), patch.setattr(Path, "replace", refuse)),
    "nested too deeply": lambda path, _: path.write_text("[" * 200_000),
    "not text": lambda path, _: path.write_bytes(b"\xff\xfe\xfd"),
    "a version that is no number": lambda path, _: path.write_text('{"version": "one"}'),
    "empty of fields": lambda path, _: path.write_text('{"version": 1}'),
}


@pytest.mark.parametrize("name", ["id.json", "clock.json", "watch.json"])
@pytest.mark.parametrize("how", SPOILED)
async def test_a_file_that_cannot_be_read_is_reported_and_kept(tmp_path, monkeypatch, name, how):
    SPOILED[how](path := tmp_path / name, monkeypatch)
    inode = path.lstat().st_ino
    service = Service(tmp_path, 10**6, 0)
    await service.watch(WATCH)
    assert "damaged_file" in [problem.cause for problem in service.problems.current()]
    assert inode in [kept.lstat().st_ino for kept in tmp_path.iterdir()]
    assert service.settings.watch == WATCH


@pytest.mark.parametrize("skew", [float("nan"), float("inf"), 10**400, 1e30])
def test_an_impossible_stored_clock_is_not_followed(tmp_path, skew):
    (tmp_path / "clock.json").write_text(json.dumps({"version": 1, "skew": skew, "runs": {}}))
    assert Service(tmp_path, 10**6, 0).clock.offset == 0
