import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from csi_collector.decode import Decoder
from tests.decode.build import PLUG, START, amplitudes, by_link, decode, nexmon_payload, of_kind, pcap, spectrum, udp

CENTRES = {64: [0], 128: [-32, 32], 256: [-96, -32, 32, 96]}


def used(centres):
    return [centre + index for centre in centres for index in range(-26, 27) if abs(index) not in (0, 7, 21)]


def filled(bins, centres, seed=0):
    pairs = 2 * spectrum(bins, used(centres), seed, scale=60)
    pairs[0] = 126  # junk
    return pairs


@given(
    st.sampled_from(["original", "level", "plus"]),
    st.sampled_from([0x0001, 0x0065, 0xA6DC, 0x0003, 0xDEAD, 0x006A]),
    st.sampled_from(list(CENTRES)),
    st.sampled_from([1, 101, 113, 276]),
    st.sampled_from([0, 4, 10]),
)
def test_every_header_chip_and_width_from_a_file_and_live(header, chip, bins, link_type, trailing):
    pairs = filled(bins, CENTRES[bins])
    payload = nexmon_payload(pairs, header, chip)
    [batch, *levels], decoder = decode(
        pcap([udp(payload, link_type=link_type, trailing=trailing)], link_type=link_type)
    )
    assert [level.values.item() for level in levels] == ([] if header == "original" else [-61])
    assert (batch.link.device, batch.link.kind, batch.link.peer) == (PLUG, "nexmon", "")
    np.testing.assert_equal(batch.levels, [np.nan if header == "original" else -61])
    np.testing.assert_allclose(batch.values[0, :, 0], amplitudes(pairs, used(CENTRES[bins])), rtol=1e-5)
    assert by_link(Decoder().feed_nexmon([payload], [START])) == by_link([batch, *levels])
    assert not decoder.tally.skipped


def test_the_largest_samples_do_not_overflow():
    [batch, _] = Decoder().feed_nexmon([nexmon_payload(np.full((64, 2), -32768))], [START])
    np.testing.assert_allclose(batch.values, 1, rtol=1e-5)


@pytest.mark.parametrize(("centres", "part"), [([-32], "20-40 of 80 MHz"), ([32, 96], "40-80 of 80 MHz")])
def test_a_narrow_frame_gives_only_the_part_that_it_fills(centres, part):
    pairs = filled(256, centres)
    pairs[pairs == 0] = 2  # noise
    [batch, _] = Decoder().feed_nexmon([nexmon_payload(pairs)], [START])
    assert part in batch.link.setting
    np.testing.assert_allclose(batch.values[0, :, 0], amplitudes(pairs, used(centres)), rtol=1e-5)


def test_cores_streams_and_frame_types_are_kept_apart():
    changes = [{}, {"control": 0x48}, {"core": 1}, {"core": 8}, {"control": 0x94}, {"control": 0x80}]
    frames = Decoder().feed_nexmon([nexmon_payload(filled(64, [0]), **change) for change in changes], [START] * 6)
    frames = of_kind(frames, "nexmon")
    assert sorted((len(batch.times), batch.link.peer) for batch in frames) == [(1, "")] * 3 + [(1, PLUG), (2, "")]


@pytest.mark.parametrize(
    ("payload", "reason"),
    [
        (nexmon_payload(filled(64, [0]), chip=0x1234), "unknown_chip"),
        (nexmon_payload(filled(64, [0]))[:-8], "bad_nexmon"),
        (b"\x11\x11\x11\x11", "bad_nexmon"),
        (nexmon_payload(np.zeros((64, 2), int)), "no_signal"),
        (b"\x01\x00\x11\xc5" + bytes(140), "no_address"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_datagram_is_named_even_among_other_traffic(payload, reason):
    decoder = Decoder()
    assert decoder.feed_nexmon([payload], [START]) == []
    assert decoder.tally.skipped == {reason: 1}
    assert decode(pcap([udp(payload), *[udp(b"other", port=53)] * 9], link_type=1))[1].problem().cause == reason
