import json
from collections import Counter

import numpy as np
import pytest

from csi_collector.decode import Decoder, read_file
from tests.decode.build import by_link, decode, esp32_line, of_kind


def test_each_device_has_the_expected_frames_however_the_file_is_read(shared):
    for name, expected in json.loads((shared / "captures/expected.json").read_text()).items():
        frames, counts = list(read_file(shared / "captures" / name)), Counter()
        for batch in of_kind(frames, expected["kind"]):
            counts[batch.link.device] += len(batch.times)
        assert counts.keys() == expected["frames"].keys(), name
        assert all(low <= counts[device] <= high for device, (low, high) in expected["frames"].items()), name
        assert by_link(read_file(shared / "captures" / name, chunk_bytes=30_011)) == by_link(frames), name


@pytest.mark.parametrize(
    "name", ["wibfi_11ac_SU_3x1_40.pcapng", "bfftool_sample_ac.pcap", "devourer_vht_mu_2x1_20_wrapped.pcap"]
)
def test_every_angle_equals_wiresharks(shared, name):
    path = shared / "captures/bfi" / name
    ours = []
    for batch in of_kind(read_file(path, Decoder(phases=True)), "bfi"):
        words = batch.link.setting.split()
        rows, columns = map(int, next(word for word in words if "x" in word).split("x"))
        phi_bits = {("SU", "0"): 4, ("SU", "1"): 6, ("MU", "1"): 9}["MU" if "MU" in words else "SU", words[-1]]
        edges = np.cumsum([rows - 1 - column for column in range(min(columns, rows - 1))])[:-1]
        phi = np.split(batch.phases * 2**phi_bits / (2 * np.pi) - 0.5, edges, axis=-1)
        psi = np.split(batch.values * 2 ** (phi_bits - 2) / (np.pi / 2) - 0.5, edges, axis=-1)
        codes = np.concatenate([part for pair in zip(phi, psi, strict=True) for part in pair], axis=-1)
        ours += zip(batch.times, codes, strict=True)
    with np.load(path.with_suffix(".angles.npz")) as file:
        theirs = [file[key] for key in sorted(file, key=lambda key: int(key.removeprefix("frame")))]
    for (_, codes), expected in zip(sorted(ours, key=lambda pair: pair[0]), theirs, strict=True):
        np.testing.assert_allclose(codes, expected, atol=1e-3)


@pytest.mark.parametrize("chip", ["esp32", "s3", "c3", "c5", "c6"])
def test_each_chips_recordings_make_one_link_that_shows_movement(shared, chip):
    spreads = {}
    for state in ("baseline", "movement"):
        [path] = (shared / "captures/motion").glob(f"{state}_{chip}_*")
        recording = np.load(path)["csi_data"]
        frames, _ = decode(b"".join(esp32_line(row, "c5", counter=i) for i, row in enumerate(recording)))
        largest = max(frames, key=lambda batch: len(batch.times))
        assert len(largest.times) >= 0.99 * len(recording)
        spreads[state] = largest.values.std(0).mean()
    assert spreads["movement"] > spreads["baseline"]
