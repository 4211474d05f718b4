"""Takes one source's bytes or packets, tells their format, and gives frames."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from io import BufferedReader

import numpy as np

from csi_rooms_measure.clock import Anchor
from csi_rooms_measure.errors import InputError
from csi_rooms_measure.frames import Frames
from csi_rooms_measure.links import Links
from csi_rooms_measure.tally import Tally

from . import nexmon, radiotap, wifi
from .esp32 import Log
from .esp32_clock import Origin
from .fcs import Checksums
from .packets import Packets
from .pcap import PCAP_MAGIC, PCAPNG_MAGIC, Container, Pcap, PcapNg, TypedPackets
from .reasons import NOT_A_CAPTURE, REASONS, likeliest_reason
from .reports import Reports

BATCH_BYTES = 8 << 20
"""Decoded at a time: enough to make numpy's overhead vanish, and little enough for a Raspberry Pi's memory."""
MAX_BYTES_WITHOUT_FRAMES = 16 << 20
"""A file that has had no packet and no CSI_DATA line in this many bytes, once expanded, is something else."""
MAX_EXPANSION = 200
"""Real captures expand by 20 times at most, while a gzip of zeros expands by 1,000."""
MIN_BOMB_BYTES = 32 << 20
"""Less than this is read in a moment, however far it has expanded."""
_BARE_80211, _RADIOTAP = 105, 127
_GZIP_MAGIC = b"\x1f\x8b\x08"
_HEAD_BYTES = 12
"""Enough to tell every format."""
_NOT_READ = {
    b"PK\x03\x04": "a zip archive or a spreadsheet: unpack it, or save it as CSV",
    b"\xfd7zXZ": "compressed with xz: unpack it, or use gzip",
    b"\x28\xb5\x2f\xfd": "compressed with zstd: unpack it, or use gzip",
    b"BZh91AY": "compressed with bzip2: unpack it, or use gzip",
    _GZIP_MAGIC: "compressed twice: unpack it once",
}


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
        first_angles: bool = False,
    ) -> None:
        self.tally = tally or Tally()
        self._links = Links(self.tally)
        self._links.watch(watched)
        self._reports = Reports(self._links, phases=phases, keep_first=first_angles)
        self.first_angles = self._reports.first_angles
        """If asked for: each link's first report as it was sent, with a list of whole numbers per subcarrier."""
        self._anchor, self._checksums = Anchor(clock), Checksums()
        self.heard_80211 = False
        """Whether there were 802.11 frames, which is the only input that can hold beamforming reports."""
        self._bytes_read = 0  # after any decompression
        self._compressed_bytes = 0
        self._head = b""
        self._gzip: zlib._Decompress | None = None
        self._reader: Container | Log | None = None

    @property
    def phases(self) -> bool:
        """Whether reports come with phi."""
        return self._reports.phases

    @phases.setter
    def phases(self, wanted: bool) -> None:
        self._reports.phases = wanted

    @property
    def origin(self) -> Origin:
        """What the frames' times count from. Only a saved ESP32 log can lack a wall clock."""
        return self._reader.clock.origin if isinstance(self._reader, Log) and not self._anchor.live else Origin.EPOCH

    @property
    def wall_clock(self) -> bool:
        """Whether the frames' times are epoch seconds."""
        return self.origin == Origin.EPOCH

    @property
    def boot_time(self) -> float:
        """When the ESP32 of a saved log started, counted from `origin`."""
        return self._reader.clock.boot_time if isinstance(self._reader, Log) else 0.0

    def watch(self, devices: Iterable[str] | None) -> None:
        """Keep only these devices from now on. None keeps all."""
        self._links.watch(devices)

    def problem(self) -> InputError | None:
        """Say why nothing has been usable so far, or return None if something has."""
        if self.tally.used:
            return None
        if (reason := likeliest_reason(self.tally.skipped)) in NOT_A_CAPTURE:
            reason = "empty" if isinstance(self._reader, Log) and self._reader.table else "unsupported_format"
        return InputError(REASONS[reason], reason)

    def feed(self, data: bytes) -> list[Frames]:
        """Return the frames that these bytes complete. Raises InputError once the stream is too damaged to go on."""
        return list(self.stream(data))

    def stream(self, data: bytes) -> Iterator[Frames]:
        """Do what `feed` does, but hold one batch at a time, however far the bytes expand."""
        if self._reader is None and self._gzip is None:
            data, self._head = self._head + data, b""
            if data.startswith(_GZIP_MAGIC):
                self._gzip = zlib.decompressobj(31)
        for piece in self._expand(data):
            yield from self._read(piece)
            if self._bytes_read >= MAX_BYTES_WITHOUT_FRAMES and not self.tally.frames and not self._anchor.live:
                raise InputError(REASONS["unsupported_format"], "unsupported_format")

    def read_from(self, file: BufferedReader, count: int) -> tuple[int, Iterable[Frames]]:
        """Feed on the next bytes of a file. Returns how many there were, which is 0 at its end, and their frames."""
        if self._reader is None and self._gzip is None and not self._head:
            self._reader = _container(file.peek(_HEAD_BYTES))
        if isinstance(self._reader, Container) and self._gzip is None:
            count, batches = self._reader.read_from(file, count)
            return count, self._decode_all(batches)
        data = file.read(count)
        return len(data), self.stream(data)

    def close(self) -> list[Frames]:
        """Return the frames that were waiting for more bytes. Raises InputError if the end shows the input unusable."""
        self._reports.close()
        if self._reader is None:
            self._links.skip("cut_short", int(bool(self._gzip) or self._head[:4] in PCAP_MAGIC))
            self._links.skip("other_text", int(bool(self._head)))
        elif isinstance(self._reader, Log):
            return self._reader.close()
        elif self._reader.damage:
            raise self._reader.damage
        else:
            self._links.skip("cut_short", int(bool(self._reader.pending)))
        return []

    def feed_radiotap(self, packets: Sequence[bytes], times: Sequence[float]) -> list[Frames]:
        """Return the frames in whole packets from a monitor-mode interface."""
        return self._decode(_RADIOTAP, Packets.join(packets, times))

    def feed_nexmon(self, payloads: Sequence[bytes], times: Sequence[float]) -> list[Frames]:
        """Return the frames in the payloads of Nexmon's UDP datagrams."""
        return nexmon.decode(self._timed(Packets.join(payloads, times)), self._links)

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
            rest = self._gzip.unused_data if self._gzip.eof else self._gzip.unconsumed_tail
            self._compressed_bytes, data = self._compressed_bytes + len(data) - len(rest), rest
            if self._bytes_read > max(MIN_BOMB_BYTES, MAX_EXPANSION * self._compressed_bytes):
                raise InputError(f"This gzip expands by over {MAX_EXPANSION} times, which no capture does", "damaged")
            yield piece
            if not data and len(piece) < BATCH_BYTES:
                return

    def _read(self, data: bytes) -> list[Frames]:
        self._bytes_read += len(data)
        if self._reader is None:
            data, self._head = self._head + data, b""
            if len(data) < _HEAD_BYTES:
                self._head = data
                return []
            self._reader = self._choose_reader(data)
        if isinstance(self._reader, Log):
            return self._reader.feed(data)
        return self._decode_all(self._reader.feed(data))

    def _decode_all(self, batches: list[TypedPackets]) -> list[Frames]:
        frames = []
        for link_type, packets in batches:
            frames += self._decode(link_type, replace(packets, times=self._anchor.shift(packets.times)))
        return frames

    def _choose_reader(self, head: bytes) -> Container | Log:
        if container := _container(head):
            return container
        for magic, what in _NOT_READ.items():
            if head.startswith(magic):
                raise InputError(f"This is {what}", "unsupported_format")
        return Log(self._links, self._anchor)  # a serial port can be opened anywhere in a line, or in noise

    def _timed(self, packets: Packets) -> Packets:
        self.tally.frames += len(packets)
        timed = (packets.times >= 0) & (packets.times < 2**32)
        return packets.where(self._links.sift(np.ones(len(packets), bool), ~timed, "no_time"))

    def _decode(self, link_type: int, packets: Packets) -> list[Frames]:
        if not len(packets := self._timed(packets)):
            return []
        if link_type in (_RADIOTAP, _BARE_80211):
            self.heard_80211 = True
            radio = radiotap.read(packets) if link_type == _RADIOTAP else radiotap.Radio.unknown(len(packets))
            return wifi.decode(packets, radio, self._links, self._reports, self._checksums)
        if link_type in nexmon.IP_OFFSETS:
            return nexmon.decode(nexmon.datagrams(link_type, packets, self._links), self._links)
        self._links.skip("unsupported_link_type", len(packets))
        return []


def _container(head: bytes) -> Container | None:
    """Make the reader for a stream that starts with these bytes, if it is pcap or pcapng."""
    if head[:4] in PCAP_MAGIC:
        return Pcap(head[:4])
    return PcapNg() if head[:4] + head[8:12] in PCAPNG_MAGIC else None
