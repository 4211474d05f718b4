import csv
import io
from base64 import b64encode
from datetime import UTC, datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from csi_collector.decode import Decoder
from tests.decode.build import (
    BULB,
    PLUG,
    START,
    amplitudes,
    by_link,
    decode,
    either_side,
    esp32_line,
    of_kind,
    spectrum,
)

LEGACY, USED = either_side(1, 26), np.array(either_side(2, 26))
PAIRS = spectrum(64, LEGACY)
LINES = [
    esp32_line(spectrum(64, LEGACY, i), device=(PLUG, BULB)[i % 2], counter=250_000 * i, wall=f"{START + i / 4:.6f}")
    for i in range(1, 7)
]
LOG = b"".join(LINES)
HEADER = b"type,role,mac,rssi,real_timestamp,len,CSI_DATA\n"


def times(*lines, **options):
    return [time for batch in of_kind(decode(b"".join(lines), **options)[0], "esp32") for time in batch.times.tolist()]


def counted(*counters, **options):
    return [esp32_line(spectrum(64, LEGACY, i), counter=counter, **options) for i, counter in enumerate(counters)]


@given(
    st.sampled_from(["tool", "csi", "old csi", "radar", "c5"]), st.booleans(), st.integers(0, 99), st.integers(9, 127)
)
def test_every_layout_and_order_gives_amplitudes_without_gain_or_junk(layout, centred, seed, scale):
    pairs = spectrum(64, LEGACY, seed, centred=centred, scale=scale)
    pairs[:2] = [[110, 96], [6, 0]]
    [batch, level], decoder = decode(esp32_line(pairs, layout))
    assert (level.link, level.values.tolist()) == (batch.link._replace(kind="rssi"), [[[-61]]])
    assert (batch.link.device, batch.link.kind, batch.levels.tolist()) == (PLUG, "esp32", [-61])
    np.testing.assert_allclose(batch.values[0, :, 0], amplitudes(pairs, USED + 32 * centred), rtol=1e-5)
    assert not decoder.tally.skipped


@pytest.mark.parametrize("total", [256, 376, 380, 384, 612])
def test_classic_chips_give_their_first_field(total):
    [batch, _], _ = decode(esp32_line(np.r_[PAIRS.ravel(), np.full(total - 128, 99)], "csi"))
    np.testing.assert_allclose(batch.values[0, :, 0], amplitudes(PAIRS, USED), rtol=1e-5)


@pytest.mark.parametrize("centred", [True, False])
@pytest.mark.parametrize(
    ("bins", "inner", "outer", "fields", "used"),
    [
        (53, 1, 26, 1, 24),
        (57, 1, 28, 1, 26),
        (57, 1, 28, 2, 26),
        (64, 1, 28, 2, 26),
        (117, 2, 58, 1, 56),
        (117, 2, 58, 2, 56),
        (128, 2, 58, 1, 58),
        (128, 2, 58, 2, 58),
        (245, 2, 122, 1, 120),
        (256, 2, 122, 1, 122),
    ],
)
def test_the_c5_and_c6_fields_are_found_from_their_nulls(bins, inner, outer, fields, used, centred):
    pairs = spectrum(bins, either_side(inner, outer), centred=centred, scale=30_000)
    [batch, _], _ = decode(esp32_line(np.tile(pairs, (fields, 1)), "c5"))
    expected = amplitudes(pairs, np.array(either_side(2, used)) + bins // 2 * centred)
    np.testing.assert_allclose(batch.values[0, :, 0], expected, rtol=1e-5)


@pytest.mark.parametrize(("layout", "bins"), [("c5", 26), ("radar", 52)])
def test_lists_without_nulls(layout, bins):
    pairs = spectrum(bins, range(bins), scale=2047)
    [batch, _], _ = decode(esp32_line(pairs, layout))
    np.testing.assert_allclose(batch.values[0, :, 0], amplitudes(pairs, np.arange(2, bins)), rtol=1e-5)


def test_unsigned_bytes_and_base64_are_the_same_values():
    line = esp32_line(PAIRS, "radar")
    packed = line.split(b'"')[0] + b64encode(PAIRS.astype(np.int8).tobytes()) + b"\n"
    expected = by_link(decode(line)[0])
    assert by_link(decode(packed)[0]) == by_link(decode(esp32_line(PAIRS % 256))[0]) == expected


def test_formats_and_channels_are_kept_apart():
    changes = [{}, {}, {"mode": 1}, {"mode": 1, "stbc": 1}, {"channel": 11}]
    frames, _ = decode(b"".join(esp32_line(PAIRS, counter=i, **change) for i, change in enumerate(changes)))
    assert sorted(len(batch.times) for batch in of_kind(frames, "esp32")) == [1, 1, 1, 2]


def resaved(**dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([*row, "", ""] for row in csv.reader((HEADER + LOG).decode().splitlines()))
    return text.getvalue()


SAVED = {
    "plain": LOG,
    "no last line end": LOG[:-1],
    "CRLF twice": LOG.replace(b"\n", b"\r\r\n"),
    "CR": LOG.replace(b"\n", b"\r"),
    "run together": LOG.replace(b"\n", b""),
    "PowerShell": (HEADER + LOG).decode().encode("utf-16"),
    "byte order mark": LOG.decode().encode("utf-8-sig"),
    "PuTTY": b"=~=~=~= PuTTY log 2024.05.06 07:08:09 =~=~=~=\r\n" + LOG,
    "Arduino": b"".join(b"12:34:56.789 -> " + line for line in LINES),
    "boot noise": b"\xfe\x00\x83ets Jul 29 2019\n\x1b[0;32mI (31) boot: [ok]\x1b[0m\n".join([b"", *LINES]),
    "quoted": resaved(quoting=csv.QUOTE_ALL).encode(),
    "tabs": resaved(delimiter="\t").encode(),
    "decimal commas": resaved(delimiter=";").replace(".", ",").encode(),
    "lower case": LOG.lower(),
}


@given(st.sampled_from(list(SAVED)), st.lists(st.integers(0, len(LOG) - 9), max_size=6))
def test_neither_how_a_log_was_saved_nor_the_pieces_matter(form, cuts):
    frames, decoder = decode(SAVED[form], cuts)
    assert by_link(frames) == by_link(decode(LOG)[0])
    assert decoder.tally.used == {"esp32": 6, "rssi": 6}
    assert decoder.tally.skipped.keys() <= {"other_text", "garbled"}


@pytest.mark.parametrize(
    "damage",
    [
        lambda line: line[:200] + b"\n",
        lambda line: line[:200],
        lambda line: line[:30],
        lambda line: line[:200] + line[230:],
        lambda line: line[:200] + b"I (5120) wifi: bcn_timeout\n" + line[200:],
        lambda line: line.replace(b",11,", b",11"),
        lambda line: line.replace(b",-95,", b",-9\xb5,"),
        lambda line: line.replace(b"5C:00", b"5C:0"),
    ],
)
def test_a_damaged_line_costs_only_itself(damage):
    frames, decoder = decode(b"".join([*LINES[:2], damage(LINES[2]), *LINES[3:]]))
    assert by_link(frames) == by_link(decode(b"".join(LINES[:2] + LINES[3:]))[0])
    assert decoder.tally.skipped["damaged_line"] == 1


def test_repeats_and_silence_are_skipped():
    _, decoder = decode(LINES[0] * 3 + esp32_line(0 * PAIRS), [len(LINES[0])])
    assert (decoder.tally.used, decoder.tally.skipped) == ({"esp32": 1, "rssi": 1}, {"repeated": 2, "no_signal": 1})


def test_an_endless_line_is_not_kept():
    decoder = Decoder()
    for _ in range(20):
        decoder.feed(b"CSI_DATA," + b"1 " * 20_000)
    assert decoder.tally.skipped.total() >= 18
    assert decoder.feed(b"\n" + LOG)


@given(st.lists(st.integers(0, 2000), max_size=4))
def test_the_counter_goes_on_through_its_sign_and_its_wrap(cuts):
    seconds = [2147, 2148, 4294, 4295, 4296]
    lines = counted(*np.array([second * 10**6 for second in seconds]).astype(np.int32))
    assert times(*lines, cuts=cuts) == seconds
    assert not decode(b"".join(lines))[1].wall_clock


def test_a_restart_or_a_lost_digit_makes_no_gap():
    assert times(*counted(900_000_000, 901_000_000, 2_000_000, 3_000_000)) == [900, 901, 903, 904]
    assert times(*counted(900_000_000, 90_000_000, 902_000_000)) == [900, 900, 902]
    assert times(*counted(900_000_000, 1_901_000_000, 902_000_000)) == [900, 902, 902]


@pytest.mark.parametrize(
    "stamp",
    [
        lambda line, time: line.replace(b",0.5,", b",%.6f," % time),
        lambda line, time: line.replace(b",0.5,", b",%.6f," % time).replace(b"]", b"],3,walking"),
        lambda line, time: line.replace(b"]", b"],%.3f" % time),
        lambda line, time: f"[{datetime.fromtimestamp(time, UTC).isoformat(' ')}] ".encode() + line,
    ],
    ids=["board", "board and labels", "appended", "terminal"],
)
def test_a_wall_clock_says_where_the_counter_starts_and_when_it_lost_track(stamp):
    walls = [START + 0.25, START + 1.75, START + 9000.5]
    lines = [stamp(line, wall) for line, wall in zip(counted(5_000_000, 6_000_000, 7_000_000), walls, strict=True)]
    assert times(*lines) == [START + 0.25, START + 1.25, START + 9000.5]
    assert decode(lines[0])[1].wall_clock


def test_a_wall_clock_that_was_rounded_away_is_ignored():
    assert times(*counted(1_000_000, 2_000_000, wall="1.7E+09")) == [1, 2]


def test_live_lines_keep_their_spacing_and_follow_a_restart():
    now = iter([START, START + 1.3, START + 60])
    decoder = Decoder(clock=lambda: next(now))
    lines = counted(50_000_000, 51_000_000, 1_000_000)
    assert [decoder.feed(line)[0].times[0] - START for line in lines] == [0, 1, 60]
