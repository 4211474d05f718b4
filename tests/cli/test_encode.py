import numpy as np
import pytest

from csi_rooms_simulator import encode
from tests.decode.build import BULB, PLUG, ROUTER, START, decode, of_kind

TIMES, LEVELS = START + np.arange(6) * 0.4, np.linspace(-70, -45, 6)


def channel(subcarriers, antennas):
    rng = np.random.default_rng(0)
    return rng.uniform(0.5, 1, (6, subcarriers, antennas)) * np.exp(2j * np.pi * rng.random((6, subcarriers, antennas)))


@pytest.mark.parametrize(("width", "antennas"), [(20, 2), (40, 3), (80, 4), (160, 8)])
def test_a_reports_angles_rebuild_the_steering_vector(width, antennas):
    sent = channel(len(encode.VHT_SUBCARRIERS[width]), antennas)
    data = encode.RADIOTAP_HEADER + encode.interleave([encode.vht_reports(TIMES, PLUG, ROUTER, LEVELS, sent)])
    [batch] = of_kind(decode(data, phases=True)[0], "bfi")
    vector = np.ones((*sent.shape[:2], 1))
    for psi in np.moveaxis(batch.values, -1, 0)[..., None]:
        vector = np.concatenate([vector * np.cos(psi), np.sin(psi)], axis=-1)
    vector = vector * np.exp(1j * np.pad(batch.phases, [(0, 0), (0, 0), (0, 1)]))
    assert (abs((sent * vector).sum(-1)) / np.linalg.norm(sent, axis=-1)).min() > 0.99
    assert batch.link.peer == ROUTER


def test_devices_are_interleaved_in_order_of_time():
    parts = [encode.data_frames(TIMES, PLUG, ROUTER, LEVELS), encode.data_frames(TIMES + 0.1, BULB, ROUTER, LEVELS)]
    data = encode.interleave(parts)
    assert data == b"".join(record for pair in zip(parts[0].data, parts[1].data, strict=True) for record in pair)
    heard = {batch.link.device: batch for batch in decode(encode.RADIOTAP_HEADER + data)[0]}
    np.testing.assert_allclose(heard[BULB].times, TIMES + 0.1, rtol=0, atol=1e-6)
    np.testing.assert_array_equal(heard[PLUG].levels, LEVELS)


def test_esp32_lines_keep_amplitudes_and_times():
    sent = channel(52, 1) * 1e-4
    [batch, _], _ = decode(encode.interleave([encode.esp32_lines(TIMES, PLUG, LEVELS, sent)]))
    expected = abs(sent[:, abs(encode.ESP32_SUBCARRIERS) > 1])
    np.testing.assert_allclose(batch.values, expected / expected.mean(1, keepdims=True), atol=0.04)
    np.testing.assert_allclose(batch.times, TIMES, rtol=0, atol=2e-6)


def test_nexmon_datagrams_keep_amplitudes():
    sent = np.broadcast_to(np.linspace(1, 2, 256)[:, None] + 0j, (6, 256, 1))
    [batch, _], _ = decode(
        encode.NEXMON_HEADER + encode.interleave([encode.nexmon_datagrams(TIMES, PLUG, LEVELS, sent)])
    )
    assert (np.diff(batch.values, axis=1) > 0).all()
    assert "channel 42, 80 MHz" in batch.link.setting
