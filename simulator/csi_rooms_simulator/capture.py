"""A simulated home as the bytes that its receiver would give."""

from collections.abc import Iterator

import numpy as np

from . import encode
from .home import Home, Signal, mac_address

ACCESS_POINT = mac_address(0)
PIECE = 900
"""Seconds that are rendered at a time."""


def header(home: Home) -> bytes:
    """What a capture starts with."""
    return b"" if home.radio == "esp32" else encode.RADIOTAP_HEADER


def capture(home: Home, start: float, end: float, receiver: int = 0) -> Iterator[bytes]:
    """The frames of a span of time, in order: pcap records, or an ESP32's lines."""
    subcarriers = encode.VHT_SUBCARRIERS[20] if home.radio == "bfi" else encode.ESP32_SUBCARRIERS
    for at in np.arange(start, end, PIECE).tolist():
        signals = home.signals(receiver, at, min(at + PIECE, end), subcarriers)
        yield encode.interleave(_records(signal) for signal in signals)


def _records(signal: Signal) -> encode.Records:
    if signal.radio == "bfi":
        return encode.vht_reports(signal.times, signal.mac, ACCESS_POINT, signal.levels, signal.channel)
    if signal.radio == "esp32":
        return encode.esp32_lines(signal.times, signal.mac, signal.levels, signal.channel)
    return encode.data_frames(signal.times, signal.mac, ACCESS_POINT, signal.levels)
