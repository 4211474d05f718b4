"""A node's stream: whatever arrives, the parser raises nothing, accounts for it, and finds its way back."""

import sys
from functools import cache
from importlib import import_module

from tests.fuzz.target import Target


@cache
def load():
    """Imports the parser, and so Home Assistant, only for this target. Only the parser guides the fuzzer."""
    stream = import_module("custom_components.csi_rooms.receivers.esphome.stream")
    if atheris := sys.modules.get("atheris"):
        atheris.instrument_func(stream.Parser.feed)
        atheris.instrument_func(stream.Parser._packets)
    return stream


def seeds():
    stream = load()
    frames = [stream.encode_packet(stream.Kind.FRAME, b"\x09" * (stream.FRAME.itemsize + n)) for n in (0, 53, 64, 256)]
    statuses = [stream.encode_packet(stream.Kind.STATUS, b"\x01" * stream.STATUS.size, version) for version in (1, 2)]
    return [*frames, *statuses, b"".join(frames + statuses)]


def summary(parser, pieces):
    results = [parser.feed(piece) for piece in pieces]
    frames = [
        (device, setting, own, amplitudes.tobytes())
        for result in results
        for batch in result.frames
        for device, setting, own, amplitudes in zip(
            batch.devices, batch.settings, batch.own_link, batch.amplitudes, strict=True
        )
    ]
    return sorted(frames), [status for result in results for status in result.statuses], parser.damaged


def run(inputs):
    stream = load()
    last = stream.encode_packet(stream.Kind.STATUS, b"\x02" * stream.STATUS.size)
    for data in inputs:
        # The same bytes once more with a valid checksum, so that damage reaches the payload's readers too.
        version, kind = data[2:4].ljust(2, b"\1")
        sealed = stream.encode_packet(kind, data[stream.HEADER.size : -stream.CHECKSUM.size][:600], version)
        whole = data + sealed + bytes(stream.MAX_PAYLOAD_BYTES + 10) + last
        cut = sum(data[:8]) % len(whole)
        found = summary(stream.Parser(), [whole])
        assert found == summary(stream.Parser(), [whole[:cut], whole[cut:]])
        assert found[1][-1].seen == 0x02020202
        assert all(len(amplitudes) <= stream.MAX_BINS for *_, amplitudes in found[0])


TARGETS = {"node": Target(seeds, run)}
