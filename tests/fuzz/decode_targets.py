"""The capture parsers. An input is a whole file for `pcap`, and one packet, report or line for the others."""

import gzip
import zlib
from base64 import b64encode
from contextlib import suppress

import numpy as np

from csi_collector.decode import REASONS, Decoder
from csi_collector.decode.pcap import PCAP_MAGIC, Pcap, PcapNg
from csi_rooms_measure.errors import InputError
from tests.decode import build
from tests.decode.build import Report, data_frame, either_side, frame, radiotap, spectrum
from tests.fuzz.target import Target

TABLE_HEADER = b"time,mac,label,rssi,channel,local_timestamp,data\n"


def check(frames, decoder):
    """Whatever comes out must be fit to measure."""
    assert decoder.tally.skipped.keys() <= REASONS.keys()
    shapes = {}
    for batch in frames:
        assert 0 < len(batch.times) == len(batch.values) == len(batch.levels)
        assert shapes.setdefault(batch.link, batch.values.shape[1:]) == batch.values.shape[1:]
        assert 0 <= batch.times[0] <= batch.times[-1] < 2**32
        assert batch.values.dtype == np.float32
        assert np.isfinite(batch.values.sum())


def run_files(files):
    for data in files:
        cut, reader = zlib.crc32(data) % (len(data) + 1), Pcap(data[:4]) if data[:4] in PCAP_MAGIC else PcapNg()
        with suppress(InputError):
            for _, packets in reader.feed(data):
                assert not len(packets) or packets.starts[0] <= packets.ends[-1] <= len(data)
            if cut % 16 == 0:  # what lies inside the packets has targets of its own
                check(*build.decode(data, [zlib.adler32(data) % (len(data) + 1)]))


def run_radiotap(packets):
    decoder = Decoder(phases=True)
    check(decoder.feed_radiotap(packets, [0.0] * len(packets)), decoder)


def run_reports(bodies):
    run_radiotap([radiotap(frame(body, sender=f"5c:00:00:00:00:{i // 32:02x}")) for i, body in enumerate(bodies)])


def run_nexmon(packets):
    check(*build.decode(build.pcap(packets, link_type=1)))


def run_esp32(lines):
    decoder = Decoder()
    frames = decoder.feed(b"".join(lines) + b"\n")
    with suppress(InputError):  # mutated counters are out of order
        decoder.close()
    check(frames, decoder)


def run_esp32_table(rows):
    run_esp32([TABLE_HEADER, *rows])


def table_seeds():
    values = ",".join(map(str, spectrum(64, either_side(1, 26)).ravel()))
    times = ["2026-01-14T19:30:05.25+01:00", "14 Jan 2026 7:30:05 PM", "20260114_193005", "1768415405250", "19:30:05"]
    return [f'{time},{build.PLUG},Still,-61,6,5000000,"[{values}]"\n'.encode() for time in times]


def file_seeds():
    packets = [radiotap(data_frame()), radiotap(frame(Report(rows=2, grouping=2).body()))]
    files = [write(packets, order=order) for write in (build.pcap, build.pcapng) for order in "<>"]
    return [*files, build.pcap(packets, nanoseconds=True, snap=40), gzip.compress(files[0], mtime=0)]


def radiotap_seeds():
    frames = [data_frame(), frame(Report(rows=2, grouping=2).body()), frame(control=0xB4)[:16]]
    return [radiotap(wifi, fcs=n == 1, timer=n > 0, antennas=n) for wifi in frames for n in range(3)]


def report_seeds():
    reports = [Report(rows=2, grouping=2), Report(rows=2, multi_user=True), Report("HE", 4, 2, grouping=1)]
    reports.append(Report("HE", units=(1, 2, 15)))
    return [report.body() for report in reports] + reports[0].segments(2) + reports[2].segments(3)


def esp32_seeds():
    pairs = spectrum(64, either_side(1, 26))
    lines = [build.esp32_line(pairs, layout) for layout in ("tool", "csi", "old csi", "radar", "c5")]
    return [
        *lines,
        lines[0].replace(b"]", b"],1700000000.25"),
        b"[2024-05-06 07:08:09.123] " + lines[1],
        lines[3].split(b'"')[0] + b64encode(pairs.astype(np.int8).tobytes()) + b"\n",
        build.esp32_line(pairs, wall="1700000000.5"),
        build.esp32_line(spectrum(53, either_side(1, 26), centred=True), "c5"),
    ]


def nexmon_seeds():
    forms = [(64, "original", 1), (64, "level", 0xDEAD), (64, "plus", 0x6A), (128, "level", 0x65)]
    return [build.udp(build.nexmon_payload(2 * spectrum(bins, either_side(1, 26)), *form)) for bins, *form in forms]


TARGETS = {
    "pcap": Target(file_seeds, run_files),
    "radiotap": Target(radiotap_seeds, run_radiotap, batch=1000),
    "reports": Target(report_seeds, run_reports, batch=1000),
    "esp32": Target(esp32_seeds, run_esp32, batch=500),
    "esp32_table": Target(table_seeds, run_esp32_table, batch=20),
    "nexmon": Target(nexmon_seeds, run_nexmon, batch=1000),
}
