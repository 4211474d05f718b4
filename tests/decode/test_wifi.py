import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from csi_collector.decode import Decoder
from csi_collector.decode.reasons import likeliest_reason
from csi_rooms_measure.links import IDLE_SECONDS, MAX_DEVICES, MAX_LINKS_PER_DEVICE
from tests.decode.build import BULB, PLUG, ROUTER, START, Report, by_link, data_frame, decode, frame, pcap, radiotap


def hear(*packets, decoder=None, time=1.0):
    decoder = decoder or Decoder()
    return decoder.feed_radiotap(packets, [time] * len(packets)), decoder.tally


def header(present, fields):
    return (
        struct.pack("<HH", 0, 4 + 4 * len(present) + len(fields)) + struct.pack(f"<{len(present)}I", *present) + fields
    )


@given(st.lists(st.tuples(st.integers(-100, -10), st.booleans(), st.booleans(), st.integers(0, 4)), min_size=1))
def test_the_first_level_is_read_whatever_the_header(cases):
    packets = [radiotap(data_frame(), level=level, fcs=fcs, timer=t, antennas=n) for level, fcs, t, n in cases]
    [batch], _ = hear(*packets)
    assert batch.link == (PLUG, "rssi", "5180 MHz, data at low rates", "")
    assert batch.values.tolist() == [[[level]] for level, *_ in cases]


@pytest.mark.parametrize(
    ("head", "level", "setting"),
    [
        (header([0xA000_0002, 0x820], b"\0\xc4\0"), -60, "unknown channel, data"),
        (header([0x1000], b"\x23"), -60, "unknown channel, data"),
        (header([0xC000_0020, 0], b"\xc4\0\0\x11\x22\0\x02\0ab"), -60, "unknown channel, data"),
        (header([0x4_0020], b"\xc4" + bytes(7) + b"\x85\x09\0\0"), -60, "2437 MHz, data"),
        (header([0x24], b"\x02\xc4"), -60, "unknown channel, data at 802.11b rates"),
        (header([0x8_0020], b"\xc4\x07\0\x0b"), -60, "unknown channel, data at middle rates"),
        (header([0x20_0020], b"\xc4" + bytes(5) + b"\x92" + bytes(7)), -60, "unknown channel, data at high rates"),
        (header([0x80_0020], b"\xc4" + bytes(6) + b"\x0b" + bytes(6)), -60, "unknown channel, data at high rates"),
        (header([0x80_0020], b"\xc4"), -60, "unknown channel, data"),
    ],
    ids=["per antenna", "relative", "vendor", "xchannel", "802.11b", "HT", "VHT", "HE", "short of a field"],
)
def test_other_drivers_headers(head, level, setting):
    [batch], _ = hear(head + data_frame())
    assert (batch.levels.tolist(), batch.link.setting) == ([level], setting)


def test_frames_sent_at_another_power_are_another_link():
    packets = [radiotap(data_frame(), rate=rate) for rate in (2, 22, 12, 24, 48, 108)]
    frames, _ = hear(*packets, radiotap(frame(control=0xB4)[:16]))
    assert sorted(len(batch.times) for batch in frames) == [1, 1, 1, 2, 2]


def test_a_control_frames_width_bit_is_no_part_of_its_address():
    [batch], _ = hear(radiotap(frame(control=0x54, sender="5d" + PLUG[2:])))
    assert batch.link.device == PLUG


@pytest.mark.parametrize("control", [0x0080, 0x0208])
def test_an_access_point_is_its_own_peer(control):
    [batch], _ = hear(radiotap(frame(control=control, sender=ROUTER, receiver=PLUG)))
    assert batch.link.peer == ROUTER


@pytest.mark.parametrize(
    ("packet", "reason"),
    [
        (b"", "bad_radiotap"),
        (radiotap(data_frame())[:12], "bad_radiotap"),
        (b"\0\0\xc8\0" + b"\xff" * 250, "bad_radiotap"),
        (radiotap(frame(control=0xD4)[:10]), "no_transmitter"),
        (header([1 << 26], b"\0"), "no_transmitter"),
        (radiotap(data_frame(), flags=0x40), "bad_fcs"),
        (radiotap(data_frame()).replace(b"payload", b"pAyload"), "bad_fcs"),
        (radiotap(frame(control=0x40, sender="da:00:00:00:00:01")), "random_address"),
        (radiotap(data_frame(), level=0), "no_signal_level"),
    ],
)
def test_an_unusable_packet_is_named(packet, reason):
    frames, tally = hear(packet)
    assert (frames, tally.skipped, likeliest_reason(tally.skipped)) == ([], {reason: 1}, reason)


def test_padding_after_the_header_does_not_fail_the_check():
    packet = radiotap(frame(b"QSpayload", control=0x0188), flags=0x20).replace(b"QS", b"QS\0\0")
    assert hear(packet)[0]


@given(st.sets(st.integers(0, 199)))
def test_damage_is_found_among_frames_that_are_checked_together(damaged):
    packet = radiotap(data_frame())
    packets = [packet.replace(b"payload", b"pAyload") if index in damaged else packet for index in range(200)]
    frames = Decoder().feed_radiotap(packets, range(200))
    assert {time for batch in frames for time in batch.times} == set(range(200)) - damaged


def test_only_watched_devices_are_kept_or_remembered():
    decoder = Decoder([PLUG])
    bad = [radiotap(data_frame(device), flags=0x40) for device in (PLUG, BULB)]
    frames, tally = hear(radiotap(data_frame()), radiotap(data_frame(BULB)), *bad, decoder=decoder)
    assert [batch.link.device for batch in frames] == [PLUG]
    assert (tally.skipped, tally.by_device) == ({"not_watched": 2, "bad_fcs": 1}, {PLUG: {"bad_fcs": 1}})

    decoder.watch([])
    assert hear(radiotap(data_frame()), decoder=decoder)[0] == []
    assert not tally.by_device


def test_a_flood_of_addresses_does_not_push_out_a_known_device():
    decoder = Decoder()
    hear(radiotap(data_frame()), decoder=decoder)
    flood = [radiotap(data_frame(f"04:00:00:00:{i >> 8:02x}:{i & 255:02x}")) for i in range(MAX_DEVICES + 99)]
    frames, tally = hear(*flood, radiotap(data_frame()), decoder=decoder)
    assert len(frames) == MAX_DEVICES
    assert PLUG in {batch.link.device for batch in frames}
    assert tally.skipped == {"too_many_links": 100}


def test_a_flood_of_settings_is_refused_and_later_gives_way():
    decoder = Decoder([PLUG])
    frames, _ = hear(*(radiotap(data_frame(), frequency=5000 + i) for i in range(500)), decoder=decoder)
    assert len(frames) == MAX_LINKS_PER_DEVICE
    assert hear(radiotap(data_frame(), frequency=2412), decoder=decoder, time=2.0)[0] == []
    assert hear(radiotap(data_frame(), frequency=2412), decoder=decoder, time=IDLE_SECONDS + 2)[0]


def test_a_step_back_in_time_starts_a_batch():
    frames = Decoder().feed_radiotap([radiotap(data_frame())] * 4, [10, 11, 5, 6])
    assert [batch.times.tolist() for batch in frames] == [[10, 11], [5, 6]]


def test_live_packets_give_what_their_file_gives():
    packets = [radiotap(frame(Report(seed=i).body(), sender=(PLUG, BULB)[i % 2]), level=-40 - i) for i in range(9)]
    decoder, times = Decoder(), START + np.arange(9) / 4
    live = decoder.feed_radiotap([], []) + decoder.feed_radiotap(packets[:4], times[:4])
    live += decoder.feed_radiotap(packets[4:], times[4:])
    assert by_link(live) == by_link(decode(pcap(packets))[0])
    assert len(by_link(live)) == 4
