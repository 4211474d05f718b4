import gzip
import struct
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from csi_collector.decode import Decoder, read_file
from csi_rooms_measure.errors import InputError
from tests.decode import build
from tests.decode.build import BULB, START, Report, by_link, data_frame, decode, frame, pcap, pcapng, radiotap

PACKET = radiotap(data_frame())
PACKETS = [
    *[PACKET] * 20,
    *(radiotap(frame(Report(seed=seed).body(), sender=BULB)) for seed in range(3)),
    *(radiotap(frame(body)) for body in Report().segments(3)),
    radiotap(data_frame(), flags=0x40),
]
PLAIN = pcap(PACKETS)
FORMS = {
    "pcap": PLAIN,
    "big-endian": pcap(PACKETS, order=">"),
    "nanoseconds": pcap(PACKETS, nanoseconds=True),
    "pcapng": pcapng(PACKETS),
    "big-endian pcapng": pcapng(PACKETS, order=">"),
    "gzip": gzip.compress(PLAIN),
    "gzip in members": gzip.compress(PLAIN[:500]) + gzip.compress(PLAIN[500:]) + bytes(9),
}


@given(st.sampled_from(list(FORMS)), st.lists(st.integers(0, 40) | st.integers(0, 2500), max_size=8))
def test_neither_the_container_nor_the_pieces_matter(form, cuts):
    frames, decoder = decode(FORMS[form], [min(cut, len(FORMS[form])) for cut in cuts])
    assert by_link(frames) == by_link(decode(PLAIN)[0])
    assert (decoder.tally.used, decoder.tally.skipped) == ({"rssi": 26, "bfi": 4}, {"bad_fcs": 1})


def test_each_interface_has_its_own_clock_link_type_and_links():
    data = build.section() + build.interface(127, 3) + build.interface(127, 0x80 | 10, START) + build.interface(1)
    data += build.packet_block(PACKET, START * 1000 + 500) + build.packet_block(PACKET, 256, 1)
    data += build.packet_block(bytes(60), 1, 2) + build.packet_block(PACKET, 1, 7) + build.block(3, bytes(4) + PACKET)
    data += build.section(">") + build.interface(order=">") + build.packet_block(PACKET, (START + 9) * 10**6, 0, ">")
    frames, decoder = decode(data)
    assert {link.setting: [row[0] - START for row in rows] for link, rows in by_link(frames).items()} == {
        "5180 MHz, data at low rates": [0.5, 9],
        "5180 MHz, interface 1, data at low rates": [0.25],
    }
    assert decoder.tally.skipped == {"not_monitor_mode": 1, "no_time": 2}


@pytest.mark.parametrize("write", [pcap, pcapng])
def test_a_capture_that_was_cut_off_keeps_its_whole_packets(write):
    _, decoder = decode(write([PACKET] * 3)[:-5])
    assert (decoder.tally.used, decoder.tally.skipped) == ({"rssi": 2}, {"cut_short": 1})


@pytest.mark.parametrize("write", [pcap, pcapng])
def test_damage_is_reported_with_its_place_after_the_packets_before_it(write):
    good, decoder = write([PACKET] * 3), Decoder()
    assert len(decoder.feed(good + b"\xee" * 100)[0].times) == 3
    with pytest.raises(InputError, match=f"damaged at byte {len(good)}"):
        decoder.feed(b"more")


@pytest.mark.parametrize(
    ("data", "cause", "words"),
    [
        (b"", "empty", "no packets"),
        (pcap([]), "empty", "no packets"),
        (PLAIN[:9], "cut_short", "ends in the middle"),
        (pcap([build.udp(b"an ordinary datagram", port=53)], link_type=1), "not_monitor_mode", "monitor mode"),
        (pcap([bytes(80)], link_type=192), "unsupported_link_type", "radiotap"),
        (b"12:00:01.123456 5180 MHz 11a -50dBm signal Beacon (home)\n" * 3, "unsupported_format", "tcpdump -w"),
        (b"mac,room\n5c:00:00:00:00:01,Kitchen\n", "unsupported_format", "CSI_DATA"),
        (np.random.default_rng(0).bytes(9000), "unsupported_format", "pcap and pcapng"),
        (b"listening on mon0\n" + PLAIN, "unsupported_format", "pcap and pcapng"),
        (b"hello", "unsupported_format", "pcap and pcapng"),
        (b"type,id,mac,rssi,len,data\n", "empty", "no CSI_DATA lines"),
        (pcap([PACKET[:-4] + bytes(4)] * 5), "false_checksums", "driver"),
        (b"PK\x03\x04" + bytes(99), "unsupported_format", "zip"),
        (gzip.compress(PLAIN)[:10] + b"\xff" * 99, "damaged", "gzip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_useless_file_names_itself_and_the_cause(tmp_path, data, cause, words):
    (tmp_path / "capture.pcap").write_bytes(data)
    with pytest.raises(InputError, match=f"capture.pcap: .*{words}") as error:
        list(read_file(tmp_path / "capture.pcap"))
    assert error.value.cause == cause


def test_progress_reaches_the_files_size(tmp_path):
    (tmp_path / "capture").write_bytes(PLAIN)
    calls = []
    list(read_file(tmp_path / "capture", progress=lambda *call: calls.append(call), chunk_bytes=1000))
    assert calls == [(min(done, len(PLAIN)), len(PLAIN)) for done in range(1000, len(PLAIN) + 1000, 1000)]


def test_memory_does_not_grow_with_what_a_small_gzip_expands_to(tmp_path):
    record = struct.pack("<IIII", START, 0, 60_000, 60_000) + bytes(60_000)
    record = record[:200] + np.random.default_rng(0).bytes(1000) + record[1200:]
    (tmp_path / "capture").write_bytes(gzip.compress(pcap([PACKET])) + gzip.compress(record * 100, 1) * 25)
    decoder = Decoder()
    tracemalloc.start()
    list(read_file(tmp_path / "capture", decoder))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert decoder.tally.frames == 2501
    assert peak < 50e6


@pytest.mark.parametrize(
    ("start", "filling"),
    [
        (b"", b"\0"),
        (PLAIN, b"\0"),
        (pcapng(PACKETS), b"\0"),
        (build.esp32_line(build.spectrum(64, build.either_side(1, 26))), b"\0"),
        (pcap([]), struct.pack("<IIII", START, 0, 2032, 2032) + bytes(2032)),
    ],
    ids=["zeros", "pcap", "pcapng", "log", "empty packets"],
)
def test_a_gzip_that_expands_to_gigabytes_is_refused_early(tmp_path, start, filling):
    member = gzip.compress(filling * ((8 << 20) // len(filling)))
    (tmp_path / "capture").write_bytes(gzip.compress(start) + member * 500)
    read = []
    with pytest.raises(InputError):
        list(read_file(tmp_path / "capture", progress=lambda done, _: read.append(done), chunk_bytes=len(member)))
    assert len(read) < 8


def test_one_right_checksum_clears_the_driver():
    _, decoder = decode(pcap([PACKET, *[PACKET[:-4] + bytes(4)] * 5]))
    assert decoder.tally.skipped == {"bad_fcs": 5}


def test_a_live_stream_keeps_a_right_clock_and_loses_a_wrong_one():
    data = pcap([PACKET] * 5)
    assert decode(data, clock=lambda: START + 3)[0][0].times[-1] == START + 1
    assert decode(data, clock=lambda: START + 9000)[0][0].times.tolist() == [START + 8999 + i / 4 for i in range(5)]
