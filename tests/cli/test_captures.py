"""Lining files up with each other and with visits."""

from datetime import datetime

import numpy as np
import pytest

from csi_rooms_cli.captures import Captures
from csi_rooms_engine import Visit
from tests.decode.test_saved_logs import SPELLINGS, log, stamped

EVENING = datetime(2026, 1, 14, 23, 59, 40).timestamp()  # noqa: DTZ001 - logs have local times


def time_of_day(at):
    return f"{at:%H:%M:%S.%f}"


@pytest.fixture
def saved(tmp_path):
    def save(name, spell, start, counter=5.0, count=200):
        (tmp_path / name).write_bytes(b"".join(stamped(log(count, counter), spell, b"T -> L", start)))
        return tmp_path / name

    return save


def beginnings(captures):
    """By file, the start of its first window."""
    (windows,) = captures.windows()
    receivers = np.array([link.receiver for link in windows.links])[windows.rows["link"]]
    return [int(windows.rows["start"][receivers == name].min()) for name in sorted(set(receivers))]


def test_times_of_day_are_lined_up_with_each_other_across_midnight(saved):
    first, second = beginnings(
        Captures([saved("a", time_of_day, EVENING), saved("b", time_of_day, EVENING + 700, 900)])
    )
    assert second - first == 700


def test_a_time_of_day_takes_its_date_from_a_later_file_or_from_the_visits(saved):
    undated = saved("a", time_of_day, EVENING)
    captures = Captures([undated, saved("b", SPELLINGS["ISO"], EVENING + 30)])
    assert beginnings(captures) == [EVENING, EVENING + 30]
    assert "is taken to begin at 2026-01-14 23:59:40" in captures.notes[0]
    assert beginnings(Captures([undated], [Visit(EVENING + 40, EVENING + 60, "Hall", False)])) == [EVENING]


def test_booted_and_visits_in_the_boards_seconds_overrule_a_time_of_day(saved):
    undated = saved("a", time_of_day, EVENING, counter=30)
    assert beginnings(Captures([undated], starts=[1_700_000_000])) == [1_700_000_030]
    assert beginnings(Captures([undated], [Visit(40, 60, "Hall", False)])) == [30]


@pytest.mark.parametrize(("lines", "short"), [(120, True), (200, False)])
def test_a_recording_that_is_too_short_says_how_long_it_must_be(saved, lines, short):
    beginnings(captures := Captures([saved("a", SPELLINGS["ISO"], EVENING, count=lines)]))
    assert ["too short: it lasts 60 s, and a device needs at least 80 s" in note for note in captures.notes] == [
        True
    ] * short


def test_only_the_windows_of_a_guided_walk_and_of_the_time_before_it_are_marked(saved):
    visits = [Visit(EVENING + 200, EVENING + 240, "Hall", True), Visit(EVENING + 20, EVENING + 40, "Den", False)]
    (windows,) = Captures([saved("a", SPELLINGS["ISO"], EVENING, count=600)], visits).windows()
    marked = windows.rows[windows.rows["walk"] == 1]
    assert (marked["start"].min() - EVENING, marked["start"].max() - EVENING, set(marked["seconds"])) == (80, 238, {2})
    assert set(windows.rows[windows.rows["walk"] == 0]["seconds"]) == {10}


def test_a_file_that_loses_many_lines_says_so(tmp_path):
    lines = [one if number % 4 else one[:200] + b"\n" for number, one in enumerate(log(200))]
    (tmp_path / "log").write_bytes(b"".join(lines))
    beginnings(captures := Captures([tmp_path / "log"]))
    assert "50 of 200 frames: The CSI_DATA line is incomplete" in captures.notes[0]
