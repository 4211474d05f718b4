"""From a node's bytes to windows, in simulated time."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from csi_collector.decode import Decoder
from csi_rooms_demo.nodes.encode import HEALTHY, frame_packets, status_packet
from csi_rooms_measure.pipeline import Pipeline
from csi_rooms_simulator import encode
from csi_rooms_simulator.home import random_home
from custom_components.csi_rooms.measure.features import Spec
from custom_components.csi_rooms.receivers.esphome import stream
from tests.receivers.bench import EPOCH, LAMP, NODE, PLUG, Bench, rows_of, still

STILL = 5e-4
"""Three times the variance of `still`'s noise. A change from one of its profiles to another gives about 1e-2."""


def test_the_same_frames_give_the_same_windows_through_a_node_and_through_the_collector():
    home = random_home(3, [2, 2], "esp32")
    home.live_in(2, EPOCH, EPOCH + 300)
    signals = list(home.signals(0, EPOCH, EPOCH + 300, encode.ESP32_SUBCARRIERS))
    logs = [encode.esp32_lines(one.times, one.mac, one.levels, one.channel) for one in signals]
    pipeline = Pipeline("collector")
    pipeline.add(Decoder().feed(encode.interleave(logs)), EPOCH + 1000)
    (expected,) = pipeline.take(EPOCH + 1000)

    packets = []
    for signal, (times, lines) in zip(signals, logs, strict=True):
        samples = np.array(
            [json.loads(line[line.index(b"[") :].replace(b" ]", b"]").replace(b" ", b",")) for line in lines]
        )
        levels = [int(line.split(b",")[3]) for line in lines]
        made = frame_packets(signal.mac, np.rint((times - EPOCH) * 1e6), levels, samples.astype(np.int8))
        packets += zip(times - EPOCH, made, strict=True)
    packets.sort()
    bench = Bench([signal.mac for signal in signals])
    bench.connect()
    for bench.now in range(5, 305, 5):
        due = b"".join(packet for at, packet in packets if bench.now - 5 <= at < bench.now)
        bench.send(due + status_packet(counter=bench.counter()))
        bench.run()
    found = bench.windows()

    assert {link[1:] for link in found.links} == {name[1:] for name in expected.links}
    assert len(expected.links) == 2 * len(signals)
    for number, (_, device, kind, *_) in enumerate(expected.links):
        theirs, ours = expected.rows[expected.rows["link"] == number], rows_of(found, device=device, kind=kind)
        assert ours[["start", "seconds", "count"]].tolist() == theirs[["start", "seconds", "count"]].tolist()
        np.testing.assert_allclose(ours["level"], theirs["level"], atol=0.07)
        # A node rounds amplitudes to 8 bits.
        np.testing.assert_allclose(ours["variance"], theirs["variance"], rtol=0.03, atol=1e-5)
        np.testing.assert_allclose(ours["shape"], theirs["shape"], atol=2e-3)


def test_a_change_of_the_channel_without_a_gap_is_movement():
    bench = Bench()
    bench.connect()
    bench.hear(25)
    bench.hear(25, profile=1)
    assert rows_of(bench.windows())["variance"].max() > 5 * STILL


def restart(bench):
    bench.disconnect()
    bench.now += 8
    bench.connect(boot_id=2, counter=0)
    return {"boot_id": 2, "booted": bench.now}


def restart_unnoticed(bench):
    return {"boot_id": 2, "booted": bench.now}


def reconnect(bench):
    bench.disconnect()
    bench.connect()
    return {}


def pause(bench):
    bench.now += 12
    return {}


@pytest.mark.parametrize(
    "event",
    [
        restart,
        restart_unnoticed,
        reconnect,
        pause,
        lambda bench: {"channel": 11},
        lambda bench: {"access_point": "02:00:00:00:ff:99"},
    ],
    ids=["restart", "restart_unnoticed", "reconnect", "pause", "channel", "roam"],
)
def test_a_gap_is_never_movement(event):
    bench = Bench()
    bench.connect()
    bench.hear(25)
    bench.hear(25, profile=1, **event(bench))
    rows = rows_of(bench.windows())
    assert rows["variance"].max() < STILL
    assert 45 <= rows["count"].sum() <= 46
    assert EPOCH <= rows["start"].min() < rows["start"].max() == (EPOCH + bench.now - 1) // 10 * 10


def test_the_counter_may_wrap():
    bench, booted = Bench(), 20 - 2**32 / 1e6
    bench.connect(counter=bench.counter(booted))
    bench.hear(40, booted=booted)
    assert rows_of(bench.windows())["count"].tolist() == [8, 10, 10, 10]


@pytest.mark.parametrize("jump", [86400, -3600, 30])
def test_windows_follow_a_jump_of_the_clock(jump):
    bench = Bench()
    bench.connect()
    bench.hear(25)
    bench.epoch_offset += jump
    bench.hear(25)
    rows = rows_of(bench.windows())
    assert (rows["start"].astype(int) - EPOCH).tolist() == [0, 10, 20, 20 + jump, 30 + jump, 40 + jump]
    assert rows["count"].sum() == 46


def test_a_late_first_report_is_corrected_by_later_ones():
    bench = Bench()
    bench.now = 100
    bench.connect(counter=96_000_000)
    bench.hear(20)
    assert rows_of(bench.windows())[["start", "count"]].tolist() == [(EPOCH + 100, 8), (EPOCH + 110, 10)]


@settings(max_examples=15)
@given(st.randoms(use_true_random=False))
def test_a_damaged_stream_loses_frames_and_invents_nothing(random):
    hits = []

    def damage(data):
        if random.random() < 0.7:
            return data
        at = random.randrange(2, len(data) - 4)
        hits.append(at)
        return random.choice([data[:at], data[at:], data[:at] + bytes([data[at] ^ 0x10]) + data[at + 1 :]])

    bench = Bench()
    bench.connect()
    bench.hear(40, damage=damage)
    bench.hear(10)
    assert bench.reports[NODE].damaged_packets == len(hits)
    windows = bench.windows()
    assert {link.device for link in windows.links} == {LAMP}
    assert rows_of(windows)["variance"].max() < STILL
    assert 0 < rows_of(windows)["count"].sum() <= 48 - len(hits)


@pytest.mark.parametrize("bins", [0, 1, 2, 3, 47, 48, 53, 100, 256])
def test_frames_of_any_size_give_at_least_their_level(bins):
    bench = Bench()
    bench.connect()
    bench.now = 10
    samples = np.random.default_rng(0).integers(1, 50, (10, 2 * bins)).astype(np.int8)
    bench.send(b"".join(frame_packets(LAMP, np.arange(10) * 10**6, [-60] * 10, samples, flags=0)))
    bench.run()
    windows = bench.windows()
    assert rows_of(windows, kind="rssi")["level"].max() == -60
    assert np.isfinite(windows.rows["variance"]).all()


def test_headers_that_make_no_sense_stop_nothing():
    bench, rng = Bench(), np.random.default_rng(0)
    bench.connect()
    for flags in range(256):
        counters, mode = rng.integers(2**32, size=2) * [0, 1], int(rng.choice([0, 3, 4, 255]))
        bench.send(b"".join(frame_packets(LAMP, counters, [-60, 5], still(2), flags=flags, mode=mode, channel=flags)))
    bench.run()
    bench.hear(20, {NODE: {PLUG: -50}})
    windows = bench.windows()
    assert rows_of(windows, device=PLUG)["count"].sum() == 18
    assert windows.rows["start"].min() >= EPOCH


def test_a_newer_format_is_reported_and_not_read():
    bench = Bench()
    bench.connect(version=stream.VERSION + 1)
    bench.send(b"".join(frame_packets(LAMP, np.arange(9) * 10**5, [-60] * 9, still(9), version=stream.VERSION + 1)))
    bench.disconnect()
    assert (bench.reports[NODE].newer_version, bench.pages) == (stream.VERSION + 1, [])


def test_a_nodes_own_link_is_the_nodes_and_not_its_access_points():
    bench = Bench([NODE, HEALTHY.access_point])
    bench.connect()
    bench.hear(10, {NODE: {HEALTHY.access_point: -40}}, flags=stream.FLAG_CLASSIC | stream.FLAG_OWN_LINK)
    assert {(link.device, link.peer) for link in bench.windows().links} == {(NODE, HEALTHY.access_point)}


def test_nothing_is_kept_of_a_device_that_is_not_watched():
    bench = Bench([PLUG])
    bench.connect()
    bench.hear(10, {NODE: {LAMP: -40, PLUG: -50}}, flags=stream.FLAG_CLASSIC)
    assert list(bench.reports[NODE].hears) == [PLUG]
    assert {link.device for link in bench.windows().links} == {PLUG}


def test_a_chip_that_repeats_one_measurement_is_noticed():
    bench = Bench()
    bench.connect()
    bench.now = 30
    bench.send(b"".join(frame_packets(LAMP, np.arange(300) * 10**5, [-60] * 300, still(1).repeat(300, 0))))
    bench.run()
    assert bench.reports[NODE].frozen
    assert {link.kind for link in bench.windows().links} == {"rssi"}


def test_a_walk_gives_short_marked_windows_and_a_live_view():
    bench = Bench()
    bench.connect()
    bench.hear(10)
    bench.walk = True
    bench.hear(10)
    live = rows_of(bench.run(live_seconds=4).live)
    assert live[["start", "seconds"]].tolist() == [(EPOCH + second, 1) for second in range(16, 20)]
    assert rows_of(bench.windows())[["seconds", "walk"]].tolist() == [(10, 0)] + [(2, 1)] * 5


def test_the_papers_records_are_made_when_asked_for():
    bench = Bench(papers=Spec())
    bench.connect()
    bench.hear(125)
    starts = [
        start for page in bench.pages for piece in page.features if piece.link.kind == "esp32" for start in piece.starts
    ]
    assert starts == [EPOCH - 30, EPOCH, EPOCH + 30, EPOCH + 60]
