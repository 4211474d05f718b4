"""The parser of a node's stream, and the encoder of requests."""

from itertools import pairwise

import numpy as np
import pytest

from csi_rooms_demo.nodes import encode
from custom_components.csi_rooms.receivers.esphome import stream

LAMP = "02:00:00:00:00:0a"


def packets(count, bins=64, **fields):
    samples = np.random.default_rng(count).integers(-40, 40, (count, 2 * bins), np.int8)
    return encode.frame_packets(LAMP, np.arange(count), -60, samples, **fields)


def counters(parser, pieces):
    return sorted(int(n) for piece in pieces for batch in parser.feed(piece).frames for n in batch.headers["counter"])


def test_a_frame_keeps_its_fields_and_its_amplitudes_within_half_a_step():
    samples = np.random.default_rng(0).integers(-40, 40, (1, 128), np.int8)
    samples[0, :4] = 110, 96, 6, 0
    flags = stream.FLAG_CLASSIC | stream.FLAG_WIDE | 2 << stream.SECONDARY_SHIFT | stream.FLAG_OWN_LINK
    [packet] = encode.frame_packets(LAMP, [2**32 + 5], [-71], samples, channel=11, mode=1, flags=flags)

    [batch] = stream.Parser().feed(packet).frames

    assert len(packet) == 88
    assert (batch.devices[0], batch.headers["counter"][0], batch.headers["level"][0]) == (0x02000000000A, 5, -71)
    assert int(batch.settings[0]).to_bytes(7, "little") == bytes([11, 1, 1, 0, 2, 0, 1])
    assert batch.own_link.all()
    exact = np.hypot(*samples.reshape(64, 2).T.astype(float))[2:]
    assert batch.amplitudes[0, 2:] == pytest.approx(exact * 255 / exact.max(), abs=0.501)


def test_frames_are_batched_by_their_bins():
    parsed = stream.Parser().feed(b"".join([*packets(2), *packets(1, 0), *packets(3, 256), *packets(2)]))
    assert [batch.amplitudes.shape for batch in parsed.frames] == [(4, 64), (1, 0), (3, 256)]


def test_a_status_comes_back_whole_and_unknown_codes_do_no_harm():
    first, second = stream.Parser().feed(encode.status_packet(seen=7) + encode.status_packet(chip=99)).statuses
    assert first == encode.HEALTHY._replace(seen=7)
    assert second.chip is stream.Chip.UNKNOWN


@pytest.mark.parametrize("seed", range(20))
def test_damage_loses_only_the_packets_that_it_touches_however_the_stream_is_cut(seed):
    random = np.random.default_rng(seed)
    sent = [bytearray(packet) for packet in packets(60)]
    harmed = random.choice(np.arange(1, 50, 2), 5, replace=False).tolist()
    for index in harmed:
        at = random.integers(1, len(sent[index]))
        if random.random() < 0.5:
            sent[index][at] ^= 1 << random.integers(8)
        else:
            del sent[index][at:]
    data = b"".join(sent)
    cuts = [0, *sorted(random.integers(len(data), size=random.integers(400))), len(data)]

    parser = stream.Parser()

    assert counters(parser, [data[a:b] for a, b in pairwise(cuts)]) == sorted(set(range(60)) - set(harmed))
    assert (parser.damaged, parser.skipped_bytes) == (5, sum(len(sent[index]) for index in harmed))


def test_a_reader_can_start_anywhere_and_that_is_no_damage():
    data = b"".join(packets(10))
    for start in range(1, 88):
        parser = stream.Parser()
        assert counters(parser, [data[start:]]) == list(range(1, 10))
        assert parser.damaged == 0


def test_a_newer_format_is_told_from_damage():
    parser = stream.Parser()
    assert parser.feed(b"".join(packets(3, version=2)) + stream.encode_packet(9, b"new", 2)) == ([], [])
    assert (parser.newer_version, parser.damaged) == (2, 0)
    parser.feed(stream.encode_packet(stream.Kind.STATUS, b"short"))
    assert (parser.newer_version, parser.damaged) == (None, 1)


def test_a_request_comes_back_whole():
    data = stream.encode_request(60, {LAMP: 0.5}, own_link_interval=2, frames_per_second=40, retry=True)
    requests = list(encode.read_requests(data + stream.encode_request(0, {})))
    assert requests == [(60, {LAMP: 0.5}, 2, 40, True), (0, {}, None, stream.MAX_FRAMES_PER_SECOND, False)]


@pytest.mark.parametrize(
    ("lease", "intervals", "rate", "message"),
    [
        (301, {}, 10, "lease"),
        (60, {}, 0, "frames a second"),
        (60, {LAMP: 0}, 10, "interval"),
        (60, {"02:00": 1}, 10, "not a MAC address"),
        (60, {f"{n:012x}": 1 for n in range(129)}, 10, "128 addresses"),
    ],
)
def test_a_request_past_a_limit_is_refused(lease, intervals, rate, message):
    with pytest.raises(ValueError, match=message):
        stream.encode_request(lease, intervals, frames_per_second=rate)
