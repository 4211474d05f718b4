import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from csi_collector.decode import Decoder
from csi_collector.decode.reports import MAX_UNFINISHED
from tests.decode.build import BULB, PLUG, ROUTER, Report, by_link, decode, frame, of_kind, pcap, pcapng, radiotap


@st.composite
def reports(draw):
    standard, rows = draw(st.sampled_from(["VHT", "HE"])), draw(st.integers(2, 8))
    columns, width = draw(st.integers(1, min(rows, 4))), draw(st.sampled_from([20, 40, 80, 160]))
    grouping = draw(st.integers(0, 2 if standard == "VHT" else 1))
    return Report(standard, rows, columns, width, grouping, draw(st.integers(0, 1)), draw(st.booleans()))


def capture(*bodies, **options):
    return pcap([radiotap(frame(body, **options)) for body in bodies], step=0.001)


@given(reports(), st.booleans(), st.sampled_from([0x00E0, 0x00D0, 0x80E0]), st.integers(1, 3))
def test_every_format_gives_the_angles_that_were_sent(report, fcs, control, segments):
    packets = [radiotap(frame(body, control=control), fcs=fcs) for body in report.segments(segments)]
    if max(map(len, packets)) > 11_454:
        packets = [radiotap(frame(body, control=control), fcs=fcs) for body in report.segments(8)]
    frames, decoder = decode(pcap(packets, step=0.001), phases=True, first_angles=True)
    [batch] = of_kind(frames, "bfi")
    assert (batch.link.device, batch.link.peer, batch.levels.tolist()) == (PLUG, ROUTER, [-50])
    np.testing.assert_allclose(batch.values, [report.radians("psi")], rtol=1e-6)
    np.testing.assert_allclose(batch.phases, [report.radians("phi")], rtol=1e-6)
    assert decoder.first_angles == {batch.link: report.codes}
    assert not decoder.tally.skipped


def test_angles_are_taken_from_the_low_end():
    report = Report()
    body = report.head() + b"\0" + bytes.fromhex("0e32e82873").ljust(130, b"\0")
    [angles] = decode(capture(body), first_angles=True)[1].first_angles.values()
    assert angles[:2] == [[14, 8, 3, 8], [14, 10, 3, 7]]


@pytest.mark.parametrize(
    ("width", "grouping", "units"),
    [(20, 0, (0, 0, 8)), (20, 0, (4, 4, 10)), (20, 1, (0, 0, 4)), (40, 0, (9, 17, 61)), (160, 0, (37, 73, 250))],
)
def test_a_report_of_part_of_the_band(width, grouping, units):
    report = Report("HE", width=width, grouping=grouping, units=units)
    [batch] = of_kind(decode(capture(report.body()))[0], "bfi")
    np.testing.assert_allclose(batch.values, [report.radians("psi")], rtol=1e-6)
    assert f"units {units[0]}-{units[1]}" in batch.link.setting


def test_phi_is_left_out_unless_asked_for():
    assert of_kind(decode(capture(Report().body()))[0], "bfi")[0].phases is None


def test_whatever_changes_the_angles_starts_a_link():
    body = Report().body()
    packets = [
        *(radiotap(frame(Report(seed=seed).head(token=seed) + Report(seed=seed).payload())) for seed in range(3)),
        radiotap(frame(body), rate=108),
        radiotap(frame(body), frequency=5200),
        radiotap(frame(body, receiver=BULB, network=BULB)),
        *(radiotap(frame(Report(**change).body())) for change in ({"rows": 4}, {"width": 40}, {"codebook": 0})),
    ]
    counts = [len(rows) for link, rows in by_link(decode(pcap(packets))[0]).items() if link.kind == "bfi"]
    assert sorted(counts) == [1, 1, 1, 1, 1, 4]


def test_an_access_points_reports_are_marked_and_name_no_client():
    packets = [radiotap(frame(Report().body(), sender=ROUTER, receiver=client)) for client in (PLUG, BULB)]
    links = {batch.link for batch in of_kind(decode(pcap(packets))[0], "bfi")}
    assert [(link.device, link.peer) for link in links] == [(ROUTER, ROUTER)] * 2
    assert "5c:00" not in repr(links)


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (Report().body()[:-1], "bad_report"),
        (Report().body() + bytes(40), "bad_report"),
        (Report().body()[:4], "bad_report"),
        (Report(rows=1).head() + bytes(50), "bad_report"),
        (b"\x15\0\x10\x83\0" + bytes(50), "bad_report"),  # the reserved grouping
        (Report("HE", units=(5, 9, 1)).body(), "bad_report"),
        (Report().head(first=0, remaining=7), "no_angles"),
        (b"\x1e\0\x18\x88\0\x04\0" + bytes(9), "no_angles"),
        (b"\x24\0" + bytes(200), "eht_report"),
        (Report().segments(2)[0], "missing_segment"),
        (Report().segments(2)[1], "missing_segment"),
    ],
)
def test_an_unusable_report_is_named_and_still_gives_its_level(body, reason):
    frames, decoder = decode(capture(body))
    assert [batch.link.kind for batch in frames] == ["rssi"]
    assert decoder.tally.skipped == {reason: 1}


def test_an_encrypted_action_frame_is_no_report():
    assert not of_kind(decode(capture(Report().body(), control=0x40D0))[0], "bfi")


def test_segments_of_two_devices_can_alternate_and_a_gap_loses_only_its_report():
    mine, theirs = Report(seed=1), Report(seed=2)
    packets = [radiotap(frame(body)) for body in mine.segments(3)[::2]]
    for ours, other in zip(mine.segments(3), theirs.segments(3), strict=True):
        packets += [radiotap(frame(ours)), radiotap(frame(other, sender=BULB))]
    frames, decoder = decode(pcap(packets, step=0.001))
    values = {batch.link.device: batch.values for batch in of_kind(frames, "bfi")}
    np.testing.assert_allclose(values[PLUG], [mine.radians("psi")], rtol=1e-6)
    np.testing.assert_allclose(values[BULB], [theirs.radians("psi")], rtol=1e-6)
    assert decoder.tally.skipped == {"missing_segment": 1}


def test_a_flood_of_first_segments_is_not_kept():
    decoder, first = Decoder(), Report().segments(2)[0]
    packets = [radiotap(frame(first, receiver=f"02:00:00:00:{i >> 8:02x}:{i & 255:02x}")) for i in range(1000)]
    decoder.feed_radiotap(packets, [1.0] * 1000)
    assert decoder.tally.skipped == {"missing_segment": 1000 - MAX_UNFINISHED}


def test_a_snapped_report_is_used_only_if_its_angles_are_whole():
    packet = radiotap(frame(Report().body()))
    assert of_kind(decode(pcap([packet], snap=len(packet) - 3))[0], "bfi")
    assert decode(pcap([packet], snap=len(packet) - 5))[1].tally.skipped == {"snapped": 1}


@pytest.mark.parametrize("fcs", [b"", b"FCS!"])
def test_reports_without_radiotap(fcs):
    frames, decoder = decode(pcapng([frame(Report().body()) + fcs], link_type=105))
    assert [(batch.link.kind, np.isnan(batch.levels).all()) for batch in frames] == [("bfi", True)]
    assert not decoder.tally.skipped
