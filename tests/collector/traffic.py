"""Frames to feed a collector, and ways to compare what comes out."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from csi_collector.decode import read_file
from csi_rooms_measure.windows import Meter, merge
from csi_rooms_simulator import encode
from custom_components.csi_rooms.receivers.collector.client import Device
from custom_components.csi_rooms.receivers.collector.models import Page

ACCESS_POINT = "02:aa:00:00:00:01"
THOROUGH = bool(os.environ.get("CSI_ROOMS_THOROUGH"))
"""Kills the collector 50 times instead of 3."""

type Table = dict[tuple[str, str, int], Any]
"""Windows by device, kind and start."""


def macs(count: int, first: int = 0) -> list[str]:
    return [f"02:00:{number.to_bytes(4).hex(':')}" for number in range(first, first + count)]


def named(addresses: Iterable[str]) -> list[Device]:
    return [Device(mac) for mac in addresses]


def records(kind: str, addresses: Sequence[str], times: NDArray[np.float64]) -> list[encode.Records]:
    """Each device sends one frame at each of these times, over a channel that changes at random."""
    random, made = np.random.default_rng(7), []
    shape = {"bfi": (108, 3), "esp32": (52, 1), "nexmon": (64, 1), "rssi": (1, 1)}[kind]
    for mac in addresses:
        levels = random.normal(-60, 2, len(times))
        noise = random.standard_normal((len(times), *shape, 2), np.float32).view(np.complex64)[..., 0]
        channel = 4 + random.normal(size=shape) + noise
        match kind:
            case "bfi":
                made.append(encode.vht_reports(times, mac, ACCESS_POINT, levels, channel))
            case "rssi":
                made.append(encode.data_frames(times, mac, ACCESS_POINT, levels))
            case "esp32":
                made.append(encode.esp32_lines(times, mac, levels, channel))
            case _:
                made.append(encode.nexmon_datagrams(times, mac, levels, channel, 36))
    return made


def packets(kind: str, addresses: Sequence[str], count: int) -> list[bytes]:
    """This many from each device in turn, as they travel: radiotap frames, or Nexmon's UDP payloads."""
    skip = encode.PCAP_RECORD_BYTES + (42 if kind == "nexmon" else 0)
    each = [made.data for made in records(kind, addresses, np.zeros(count))]
    return [record[skip:] for turn in zip(*each, strict=True) for record in turn]


def capture(path: Path, addresses: Sequence[str], seconds: float, kind: str = "bfi", gap: float = 1.0) -> Path:
    """Writes a pcap from long ago."""
    times = 1_600_000_000.25 + np.arange(0, seconds, gap)
    path.write_bytes(encode.RADIOTAP_HEADER + encode.interleave(records(kind, addresses, times)))
    return path


def table(fetched: Iterable[Page], shift: float = 0) -> Table:
    """Fails if a window comes twice."""
    windows: Table = {}
    for page in fetched:
        for row in page.windows.rows:
            link = page.windows.links[row["link"]]
            key = link.device, link.kind, round(int(row["start"]) - shift)
            assert key not in windows, key
            windows[key] = row
    return windows


def offline(path: Path) -> Table:
    """The windows of a capture, measured without a collector."""
    meters: dict[Any, tuple[Meter, list[Any]]] = {}
    for frames in read_file(path):
        meter, pieces = meters.setdefault(frames.link, (Meter(), []))
        pieces.append(meter.measure(frames, 10))
    return {
        (link.device, link.kind, int(row["start"])): row
        for link, (_, pieces) in meters.items()
        for row in merge(np.concatenate(pieces), 10)
    }


def assert_same(windows: Table, expected: Table) -> None:
    """But for the rounding of half-precision columns."""
    assert expected
    assert windows.keys() == expected.keys()
    ours, theirs = (np.array([one[key] for key in expected]) for one in (windows, expected))
    np.testing.assert_array_equal(ours["count"], theirs["count"])
    for column in set(ours.dtype.names or ()) - {"link", "start"}:
        np.testing.assert_allclose(ours[column], theirs[column], rtol=2e-3, atol=1e-3 * (ours[column].itemsize == 2))
