"""The spool and the small files, byte by byte."""

import shutil
import struct

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from csi_collector.problems import Problems
from csi_collector.storage.documents import Document
from csi_collector.storage.spool import HEADER, Spool
from csi_collector.watch import Watch

LIMIT = 64_000


@pytest.fixture(autouse=True)
def _no_waiting_for_the_disk(monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: None)


def record(number, size=40):
    return struct.pack("I", number) + np.random.default_rng(number).bytes(size)


def read(spool, cursor=""):
    """The records' numbers, whether any are said to be missing, and the next cursor."""
    entries = list(spool.read(cursor))
    numbers = [struct.unpack_from("I", entry.record)[0] for entry in entries if entry.record]
    return numbers, len(numbers) < len(entries), entries[-1].cursor if entries else cursor


def causes(problems):
    return [problem.cause for problem in problems.current()]


@settings(max_examples=60)
@given(st.lists(st.sampled_from(["small", "large", "large", "large", "read", "restart", "wipe"]), max_size=50))
def test_a_reader_gets_each_record_once_or_is_told_of_the_gap(tmp_path_factory, steps):
    folder = tmp_path_factory.mktemp("spool")
    spool, cursor, written, got = Spool(folder, LIMIT, Problems()), "", 1, 0
    spool.append([record(0)])
    *_, cursor = read(spool)
    wiped = False
    for step in [*steps, "read"]:
        if step == "read":
            numbers, gap, cursor = read(spool, cursor)
            assert numbers == list(range(written - len(numbers), written))
            assert written - len(numbers) > got
            assert gap == (written - len(numbers) > got + 1 or wiped)
            assert read(spool, cursor)[:2] == ([], False)
            got, wiped = written - 1, False
        elif step in ("restart", "wipe"):
            if step == "wipe":
                shutil.rmtree(folder)
            wiped |= not any(folder.glob("*"))
            spool = Spool(folder, LIMIT, Problems())
        else:
            spool.append([record(written, 9000 if step == "large" else 40)])
            written += 1
        assert sum(-(-path.stat().st_size // 4096) * 4096 for path in folder.iterdir()) == spool.size <= LIMIT


def test_a_file_cut_or_garbled_at_any_byte_loses_only_what_was_hit(tmp_path):
    spool = Spool(tmp_path, LIMIT, Problems())
    spool.append([record(number, 4) for number in range(3)])
    ends = [int(entry.cursor.rpartition("-")[2]) for entry in spool.read("")]
    (path,) = tmp_path.iterdir()
    whole = path.read_bytes()
    for at in range(HEADER.size + 1, len(whole)):
        hit = sum(end <= at for end in ends)
        for damaged, survivors in [
            (whole[:at], list(range(hit))),
            (whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :], [n for n in range(3) if n != hit]),
        ]:
            path.write_bytes(damaged)
            spool = Spool(tmp_path, LIMIT, problems := Problems())
            spool.append([record(3)])
            noticeable = len(damaged) not in ends[:-1]
            assert read(spool)[:2] == ([*survivors, 3], noticeable)
            assert causes(problems) == ["damaged_file"] * noticeable
            assert path.read_bytes() == damaged
            max(tmp_path.iterdir()).unlink()


def test_records_that_were_read_and_then_lost_in_a_power_cut_do_not_hide_later_ones(tmp_path):
    spool = Spool(tmp_path, LIMIT, Problems())
    spool.append([record(0), record(1)])
    *_, cursor = read(spool)
    next(tmp_path.iterdir()).write_bytes(b"")
    spool = Spool(tmp_path, LIMIT, Problems())
    spool.append([record(2)])
    assert read(spool, cursor)[:2] == ([2], False)


def test_a_restored_backup_repeats_nothing(tmp_path, freezer):
    Spool(tmp_path / "spool", LIMIT, Problems()).append([record(0)])
    shutil.copytree(tmp_path / "spool", tmp_path / "backup")
    (spool := Spool(tmp_path / "spool", LIMIT, Problems())).append([record(1)])
    *_, cursor = read(spool)
    freezer.tick(3600)
    (spool := Spool(tmp_path / "backup", LIMIT, Problems())).append([record(2)])
    assert read(spool, cursor)[:2] == ([2], False)


def test_a_spool_deleted_while_running_starts_again(tmp_path):
    (spool := Spool(tmp_path / "spool", LIMIT, Problems())).append([record(0)])
    *_, cursor = read(spool)
    shutil.rmtree(tmp_path / "spool")
    spool.append([record(1)])
    assert read(spool, cursor)[:2] == ([1], False)


def test_a_newer_segment_is_kept_unread_even_when_the_spool_overflows(tmp_path):
    newer = tmp_path / "0123abcd-5.spool"
    newer.write_bytes(content := b"CSISPOOL\x63\0\0\0 and whatever comes later")
    spool = Spool(tmp_path, LIMIT, problems := Problems())
    spool.append([record(number, 9000) for number in range(20)])
    assert read(spool)[0][-1] == 19
    assert (causes(problems), newer.read_bytes()) == (["newer_file"], content)


@pytest.mark.parametrize("content", [b"", b'{"version": 1, "devi', b"[]", b"\0" * 9, b'{"version": 1, "devices": [7]}'])
def test_a_damaged_document_is_set_aside(tmp_path, content):
    (path := tmp_path / "watch.json").write_bytes(content)
    document = Document(path, problems := Problems())
    assert document.load(Watch.from_json, None) is None
    document.save(Watch().to_json())
    assert (causes(problems), path.with_suffix(".damaged").read_bytes()) == (["damaged_file"], content)
    assert Document(path, problems).load(Watch.from_json, None) == Watch()


def test_a_newer_document_is_never_overwritten(tmp_path):
    (path := tmp_path / "watch.json").write_text(content := '{"version": 2, "devices": []}')
    document = Document(path, problems := Problems())
    assert document.load(Watch.from_json, None) is None
    document.save(Watch().to_json())
    assert (causes(problems), path.read_text()) == (["newer_file"], content)
