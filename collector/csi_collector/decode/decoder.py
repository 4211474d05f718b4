"""Takes one source's bytes or packets, tells their format, and gives frames."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..errors import InputError
from ..frames import Frames
from . import radiotap, wifi
from .clock import Anchor
from .links import Links
from .packets import Packets
from .pcap import PCAP_MAGIC, PCAPNG_MAGIC, Container, Pcap, PcapNg
from .reports import Reports
from .tally import Tally

BATCH_BYTES = 8 << 20
_BARE_80211, _RADIOTAP = 105, 127
_GZIP_MAGIC = b"\x1f\x8b\x08"


class Decoder:
    """Decodes one source. The frames do not depend on how its bytes are cut into pieces.

    `watched` names the devices to keep, or None for all. `phases` adds phi to reports. `clock` is for live byte
    streams, whose sender keeps its own time or none: their times are anchored to it. Passing an earlier decoder's
    `tally` continues its counts.
    """

    def __init__(
        self,
        watched: Iterable[str] | None = None,
        *,
        phases: bool = False,
        clock: Callable[[], float] | None = None,
        tally: Tally | None = None,
    ) -> None:
        self.tally = tally or Tally()
        self._links = Links(self.tally)
        self._links.watch(watched)
        self._reports = Reports(self._links, phases=phases)
        self._anchor = Anchor(clock)
        self._head = b""
        self._gzip: zlib._Decompress | None = None
        self._reader: Container | None = None

    @property
    def phases(self) -> bool:
        """Whether reports come with phi."""
        return self._reports.phases

    @phases.setter
    def phases(self, wanted: bool) -> None:
        self._reports.phases = wanted

    @property
    def wall_clock(self) -> bool:
        """False if times are only seconds since an ESP32 started."""
        return True

    def watch(self, devices: Iterable[str] | None) -> None:
        """Keeps only these devices from now on; None keeps all."""
        self._links.watch(devices)

    def problem(self) -> InputError | None:
        """Why nothing has been usable so far, or None if something has."""
        return self.tally.problem()

    def feed(self, data: bytes) -> list[Frames]:
        """The frames that these bytes complete. Raises InputError once the stream is too damaged to go on."""
        return list(self.stream(data))

    def stream(self, data: bytes) -> Iterator[Frames]:
        """Like `feed`, but holds one batch at a time, however far the bytes expand."""
        if self._reader is None and self._gzip is None:
            data, self._head = self._head + data, b""
            if data.startswith(_GZIP_MAGIC):
                self._gzip = zlib.decompressobj(31)
        for piece in self._expand(data):
            yield from self._read(piece)

    def close(self) -> list[Frames]:
        """The frames that were waiting for more bytes."""
        frames: list[Frames] = []
        self._reports.close()
        if self._reader:
            if self._reader.damage:
                raise self._reader.damage
            self._links.skip("cut_short", int(bool(self._reader.pending)))
            self._reader.pending = b""
        return frames

    def feed_radiotap(self, packets: Sequence[bytes], times: Sequence[float]) -> list[Frames]:
        """The frames in whole packets from a monitor-mode interface."""
        return self._decode(_RADIOTAP, Packets.join(packets, times))

    def _expand(self, data: bytes) -> Iterator[bytes]:
        if self._gzip is None:
            yield from (data[start : start + BATCH_BYTES] for start in range(0, len(data), BATCH_BYTES))
            return
        while True:
            if self._gzip.eof:  # members can follow each other, and zeros can follow the last
                if not (data := data.lstrip(b"\0")):
                    return
                self._gzip = zlib.decompressobj(31)
            try:
                piece = self._gzip.decompress(data, BATCH_BYTES)
            except zlib.error as error:
                raise InputError(f"The gzip compression is damaged ({error})", "damaged") from error
            data = self._gzip.unused_data if self._gzip.eof else self._gzip.unconsumed_tail
            yield piece
            if not data and len(piece) < BATCH_BYTES:
                return

    def _read(self, data: bytes) -> list[Frames]:
        if self._reader is None:
            data, self._head = self._head + data, b""
            if len(data) < 4:
                self._head = data
                return []
            magic = data[:4]
            if magic not in (*PCAP_MAGIC, PCAPNG_MAGIC):
                raise InputError("Not a capture")
            self._reader = PcapNg() if magic == PCAPNG_MAGIC else Pcap(magic)
        frames = []
        for link_type, packets in self._reader.feed(data):
            frames += self._decode(link_type, replace(packets, times=self._anchor.shift(packets.times)))
        return frames

    def _decode(self, link_type: int, packets: Packets) -> list[Frames]:
        self.tally.frames += len(packets)
        timed = (packets.times >= 0) & (packets.times < 2**32)
        packets = packets.where(self._links.sift(np.ones(len(packets), bool), ~timed, "no_time"))
        if not len(packets):
            return []
        if link_type in (_RADIOTAP, _BARE_80211):
            radio = radiotap.read(packets) if link_type == _RADIOTAP else radiotap.Radio.unknown(len(packets))
            return wifi.decode(packets, radio, self._links, self._reports)
        self._links.skip("not_monitor_mode" if link_type == 1 else "unsupported_link_type", len(packets))
        return []
