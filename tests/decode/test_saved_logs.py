"""ESP32 logs as people really keep them: stamped, sorted, merged, edited and wrapped."""

import csv
import io
import textwrap
from datetime import UTC, datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from csi_collector.decode import Origin
from csi_collector.decode.esp32_table import COMMON
from csi_rooms_measure.errors import InputError
from tests.decode.build import BULB, PLUG, by_link, decode, either_side, esp32_line, of_kind, spectrum

MOMENT = datetime(2026, 1, 14, 20, 30, 5, 250_000)  # noqa: DTZ001 - logs have local times
COLUMNS = ["type", "id", "mac", *COMMON, "len", "first_word", "data"]


def line(seed, seconds, device=PLUG, layout="csi"):
    return esp32_line(spectrum(64, either_side(1, 26), seed), layout, device=device, counter=round(seconds * 1e6))


def log(count=20, start=5.0, devices=(PLUG, BULB), layout="csi"):
    return [line(number, start + number / 2, devices[number % len(devices)], layout) for number in range(count)]


def times(lines):
    return sorted(time for batch in of_kind(decode(b"".join(lines))[0], "esp32") for time in batch.times.tolist())


def stamped(lines, spell, where, start=MOMENT.timestamp()):  # noqa: B008
    stamps = [spell(datetime.fromtimestamp(start + number / 2)).encode() for number in range(len(lines))]  # noqa: DTZ006
    return [
        where.replace(b"T", stamp).replace(b"L", one[:-1]) + b"\n" for one, stamp in zip(lines, stamps, strict=True)
    ]


PLACES = [b"T,L", b"[T] L", b"T -> L", b"COM3;T;L", b"L,T", b'L,"T",walking', b"L\tT"]
SPELLINGS = {
    "seconds": lambda at: f"{at.timestamp():.6f}",
    "milliseconds": lambda at: f"{at.timestamp() * 1e3:.0f}",
    "nanoseconds": lambda at: f"{at.timestamp() * 1e3:.0f}000000",
    "ISO": lambda at: at.isoformat(),
    "UTC": lambda at: f"{at.astimezone(UTC):%Y-%m-%dT%H:%M:%S.%fZ}",
    "an offset": lambda at: f"{at.astimezone():%Y-%m-%d %H:%M:%S.%f%z}",
    "logging": lambda at: f"{at:%Y-%m-%d %H:%M:%S,%f}"[:-3],
    "two columns": lambda at: f"{at:%Y/%m/%d,%H:%M:%S.%f}",
    "points": lambda at: f"{at:%d.%m.%Y %H:%M:%S.%f}",
    "American": lambda at: f"{at:%m/%d/%Y %I:%M:%S.%f %p}",
    "a month's name": lambda at: f"{at:%a %b %d %H:%M:%S.%f %Y}",
    "a file's name": lambda at: f"{at:%Y%m%d_%H%M%S.%f}",
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_the_computers_clock_is_found_before_or_after_the_line(spelling):
    for where in PLACES:
        lines = stamped(log(4), SPELLINGS[spelling], where.replace(b"COM3", b"com3"))
        assert times(lines) == pytest.approx(MOMENT.timestamp() + np.arange(4) / 2, abs=1e-3), where
        assert decode(lines[0])[1].wall_clock


@pytest.mark.parametrize("form", ["%H:%M:%S.%f", "%b %d %H:%M:%S.%f", "01/02/2026 %H:%M:%S.%f"])
def test_a_time_of_day_without_a_certain_date_counts_on_through_midnight(form):
    lines = stamped(
        log(), lambda at: f"{at:{form}}", b"T -> L", MOMENT.replace(hour=23, minute=59, second=55).timestamp()
    )
    assert times(lines) == pytest.approx(86_395.25 + np.arange(20) / 2, abs=1e-3)
    assert decode(b"".join(lines))[1].origin == Origin.MIDNIGHT


@pytest.mark.parametrize("extra", [b"00:00:03.125", b"02:00:00:00:00:01", b"4000000000", b"17"])
def test_what_only_looks_like_a_clock_is_ignored(extra):
    assert times([extra + b" " + one[:-1] + b"," + extra + b"\n" for one in log(4)]) == [5, 5.5, 6, 6.5]


def test_lines_above_the_first_stamp_get_its_clock():
    lines = log(4)
    lines[1:] = stamped(lines[1:], SPELLINGS["ISO"], b"T L")
    assert times(lines)[0] == MOMENT.timestamp() - 0.5


def by_address(lines):
    return sorted(lines, key=lambda one: BULB.encode() in one)


def in_bursts(first, second, size):
    return [one for at in range(0, len(first), size) for one in first[at : at + size] + second[at : at + size]]


DISORDERED = {
    "sorted by address": by_address(log()),
    "sorted by address, late in a run": by_address(log(start=900)),
    "newest first": log()[::-1],
    "shuffled": [log(start=900)[at] for at in np.random.default_rng(0).permutation(20)],
    "two boards": in_bursts(log(), log(start=905), 1),
    "two boards that started together": in_bursts(log(start=20), log(start=19.7), 1),
    "two boards in long bursts": in_bursts(log(330), log(330, start=905), 110),
    "two boards with a clock": stamped(in_bursts(log(), log(start=905), 2), SPELLINGS["ISO"], b"T L"),
}


@given(st.sampled_from(list(DISORDERED)), st.lists(st.integers(0, 9000), max_size=3))
def test_lines_out_of_order_are_refused(form, cuts):
    with pytest.raises(InputError, match="sorted by address" if "address" in form else "more than one board"):
        decode(b"".join(DISORDERED[form]), cuts)


@pytest.mark.parametrize(
    "lines",
    [
        log(6, 0.5) * 5,
        log(start=900) + log(start=30) + log(start=3000) + log(start=700),
        log(10, devices=[PLUG]) + log(10, 10, devices=[BULB]),
        [line(number, 100 + number // 2 - number % 2 / 1000) for number in range(20)],
    ],
    ids=["a board that keeps restarting", "several sessions", "one device after another", "jitter"],
)
def test_a_counter_may_fall_for_honest_reasons(lines):
    assert len(times(lines)) == len(lines)


def test_a_clock_on_each_line_mends_a_sorting_by_address():
    lines = stamped(log(), SPELLINGS["seconds"], b"L,T")
    assert times(by_address(lines)) == pytest.approx(times(lines), abs=1e-3)


def edited(columns, delimiter=",", data=lambda text: text, counter=str):
    rows = [dict(zip(COLUMNS, cells, strict=True)) for cells in csv.reader(b"".join(log(4)).decode().splitlines())]
    writer = csv.DictWriter(text := io.StringIO(), columns, "7", extrasaction="ignore", delimiter=delimiter)
    writer.writeheader()
    writer.writerows(
        row | {"local_timestamp": counter(int(row["local_timestamp"])), "label": "Still [2]", "data": data(row["data"])}
        for row in rows
    )
    return text.getvalue().encode()


EDITED = {
    "a label": edited([*COLUMNS[:-2], "label", *COLUMNS[-2:]]),
    "a number": edited([*COLUMNS[:4], "person", *COLUMNS[4:]], ";"),
    "two numbers": edited([*COLUMNS[:4], "x", "y", *COLUMNS[4:]], "\t"),
    "no brackets": edited(COLUMNS, data=lambda text: text[1:-1]),
    "a label and no brackets": edited([*COLUMNS[:-2], "label", *COLUMNS[-2:]], data=lambda text: text[1:-1]),
    "thousands": edited(COLUMNS, counter="{:,}".format),
    "thousands with points": edited(COLUMNS, ";", counter=lambda number: f"{number:,}".replace(",", ".")),
    "decimals": edited(COLUMNS, counter=float),
    "in another order": edited(sorted(COLUMNS)),
    "only the needed ones": edited(["mac", "rssi", "channel", "local_timestamp", "data"]),
}


@given(st.sampled_from(list(EDITED)), st.lists(st.integers(0, 1500), max_size=3))
def test_columns_are_found_by_their_names(form, cuts):
    assert by_link(decode(EDITED[form], cuts)[0]) == by_link(decode(b"".join(log(4)))[0])


def test_a_table_without_any_time_is_refused():
    with pytest.raises(InputError, match="local_timestamp"):
        decode(edited(["mac", "rssi", "data"]))


def relisted(one, values):
    return one[: one.index(b"[") + 1] + ",".join(values).encode() + b']"\n'


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda one: "\r\n".join(textwrap.wrap(one.decode(), 80)).encode() + b"\n", "wrapped_line"),
        (lambda one: "\n".join(textwrap.wrap(one.decode(), 200)).encode() + b"\n", "wrapped_line"),
        (lambda one: relisted(one, ["21.0238"] * 64), "not_pairs"),
        (lambda one: relisted(one, ["-1.5"] * 128), "not_pairs"),
        (lambda one: relisted(one, ["21"] * 64), "not_pairs"),
        (lambda one: one[:200] + b"\n", "damaged_line"),
        (lambda one: one.replace(PLUG.encode(), b"00:00:00:00:00:00"), "no_transmitter"),
        (lambda one: one.replace(PLUG.encode(), b"ff:ff:ff:ff:ff:ff"), "no_transmitter"),
    ],
)
def test_useless_lines_are_blamed_on_what_the_text_shows(change, cause):
    problem = decode(b"".join(map(change, log(3, devices=[PLUG]))))[1].problem()
    assert problem.cause == cause
    assert "baud" not in str(problem)


@given(st.lists(st.integers(0, 9000), max_size=30))
def test_a_chip_that_repeats_one_csi_gives_only_levels_until_it_recovers(cuts):
    frozen = [line(number % 2, 5 + number / 2, (PLUG, BULB)[number % 2], "c5") for number in range(60)]
    _, decoder = decode(b"".join(frozen + log(30, start=40, layout="c5")[2:]), cuts)
    assert decoder.tally.used["rssi"] == 88
    assert decoder.tally.used["esp32"] + decoder.tally.skipped["frozen_csi"] == 88
    assert 28 <= decoder.tally.used["esp32"] <= 28 + 14 * bool(cuts)
