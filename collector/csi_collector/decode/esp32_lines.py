"""Finds the CSI_DATA lines in a log and reads their fields.

Fields are counted from the address and the brackets, so it does not matter what separates or quotes them, or what a
terminal puts before a line. Between the address and the list, firmware prints:

    esp-csi, C5 and C6   rssi rate noise fft_gain agc_gain channel counter sig_len rx_format len first_word
    esp-csi, esp-radar   COMMON [agc_gain fft_gain] len first_word
    ESP32-CSI-Tool       COMMON real_time_set real_timestamp len

COMMON is listed in `esp32_table`.
"""

import re
from base64 import b64decode
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from csi_rooms_measure.arrays import Integers, Mask
from csi_rooms_measure.esp32 import pack_settings
from csi_rooms_measure.links import Links

from .esp32_table import C5, COMMON
from .numbers import MARGIN, Numbers, scan
from .packets import Block

MAX_VALUES = 2048
"""Twice the longest list that any chip gives."""
MAX_SURROUNDING_BYTES = 200
"""How far before the marker and after the list a clock is looked for."""

_REAL_TIMESTAMP = len(COMMON) + 1
"""Its place among ESP32-CSI-Tool's numbers after the address."""
_SETTING_COLUMNS = ("bandwidth", "stbc", "secondary_channel", "ant")
_MARKER = int.from_bytes(b"csi\x7fdata", "little")  # with bit 5 of each byte set, as in lower case
_LEN = int.from_bytes(b"len", "little")
_SENTINELS = b"\n" + b"0 " * 32 + b":[]\n"
"""Follows the text, so that a search from any line finds something."""
_BASE64 = re.compile(rb'(?<=[,;\t"])(?:[A-Za-z0-9+/]{4}){16,700}+(?:[A-Za-z0-9+/]{2,3}={1,2})?(?=[,;\t"\r\n])')
_QUOTED_LIST = re.compile(rb'"((?:-?\d++[, ]*+){16,}+)"')
_MORE_NUMBERS = re.compile(rb'(?<=[-\d ,."\[])[\r\n]+[-\d ,."\[\]]{1,16}+(?:(?<=.{16})|[\r\n])')
_HEX = np.full(256, 16, np.uint8)
_HEX[list(b"0123456789abcdefABCDEF")] = [*range(16), *range(10, 16)]


class Surroundings(NamedTuple):
    """The parts of a line in which a terminal, a script or the firmware may have put the time."""

    before_marker: str
    before_address: str
    board_time: str
    """ESP32-CSI-Tool's real_timestamp."""
    after_list: str


@dataclass(frozen=True, slots=True)
class Lines:
    """The whole CSI_DATA lines of a text."""

    numbers: Numbers
    devices: Integers
    settings: Integers
    """From `pack_settings`."""
    levels: NDArray[np.float32]
    counters: Integers
    """The board's microseconds, modulo 2**32."""
    text_offsets: Integers
    """(lines, 4, 2): where each part of `Surroundings` starts and ends."""
    firsts: Integers
    """Each list's first number."""
    counts: Integers
    classic: Mask
    """From a chip before the C5 and C6."""
    bytewise: Mask
    """From firmware that may print its values as unsigned bytes."""

    def around(self, row: int) -> Surroundings:
        """Return the text of a line that may hold a clock."""
        data = self.numbers.block.data
        return Surroundings(*(data[start:end].decode("latin-1") for start, end in self.text_offsets[row].tolist()))


def read_lines(*parts: bytes | memoryview, links: Links) -> Lines:
    """Read the CSI_DATA lines of a text that ends at a line's end, and count all other lines."""
    numbers = scan(Block(b"\n" * (MARGIN + 1), *parts, _SENTINELS))
    layout = _Layout(numbers)
    if not layout.bracketed.all():
        text, replaced = _BASE64.subn(_as_list, numbers.block.data[: numbers.block.size])
        text, bracketed = _QUOTED_LIST.subn(rb"[\1]", text)
        if replaced or bracketed:
            numbers = scan(Block(text))
            layout = _Layout(numbers)
    links.tally.frames += len(layout.opens)
    _count_other_lines(numbers.block, *layout.other_lines(), links)
    return _read_fields(numbers, layout, links)


def _as_list(match: re.Match[bytes]) -> bytes:
    if len(match[0]) % 4:
        return match[0]
    return str(np.frombuffer(b64decode(match[0]), np.int8).tolist()).encode()


class _Layout:
    """Where each record's parts lie. A record runs from its marker to the next marker or the line's end."""

    def __init__(self, numbers: Numbers) -> None:
        block, marks, characters = numbers.block, numbers.marks, numbers.characters
        self.breaks = marks[(characters == ord("\n")) | (characters == ord("\r"))]
        starts = marks[characters == ord("_")] - 3
        starts = starts[block.read("<i8", starts) | 0x2020_2020_2020_2020 == _MARKER]
        # ESP32-CSI-Tool's header names its last two columns `len` and `CSI_DATA`.
        for gap in (4, 5, 6):
            starts = starts[block.read("<u4", starts - gap) & 0xFFFFFF | 0x202020 != _LEN]
        self.markers = starts
        self.lines = self.breaks.searchsorted(starts) - 1
        self.line_starts = self.breaks[self.lines] + 1
        self.limits = np.minimum(self.breaks[self.lines + 1], np.append(starts[1:], block.size))

        brackets = np.flatnonzero(characters == ord("["))
        opening = brackets[marks[brackets].searchsorted(starts)]
        self.opens, self.closes = marks[opening], marks[opening + 1]
        self.bracketed = self.opens < self.limits

        colons = np.append(np.zeros(7, np.int64), np.flatnonzero(characters == ord(":")))
        last = colons.searchsorted(opening) - 1
        self.addresses = np.maximum(marks[colons[last]] - 14, 0)
        text = block.rows(self.addresses, 17).T
        nibbles = _HEX.take(text)
        high, low = nibbles[0::3], nibbles[1::3]
        self.devices = (256 ** np.arange(5, -1, -1)) @ (high << 4 | low).astype(np.int64)
        self.has_points = self.bracketed & (characters[opening + 1] == ord("."))
        self.whole = self.bracketed & (characters[opening + 1] == ord("]")) & (self.addresses > starts)
        self.whole &= ((high | low) < 16).all(0) & (text[2::3] == ord(":")).all(0)

        after_address = np.minimum(colons[last] + 1 + (high[5] > 9) + (low[5] > 9), opening)
        self.odd_marks, self.first_mark = opening - after_address, marks[after_address]

    def surroundings(self, rows: Integers, board_times: Integers) -> Integers:
        """Return `Lines.text_offsets` for these records."""
        markers, closes = self.markers[rows], self.closes[rows] + 1
        line_starts = np.maximum(self.line_starts[rows], markers - MAX_SURROUNDING_BYTES)
        addresses = np.minimum(self.addresses[rows], markers + MAX_SURROUNDING_BYTES)
        line_ends = np.minimum(self.limits[rows], closes + MAX_SURROUNDING_BYTES)
        return np.column_stack([line_starts, markers, markers, addresses, board_times, closes, line_ends]).reshape(
            -1, 4, 2
        )

    def other_lines(self) -> tuple[Integers, Integers]:
        """Return the starts and ends of the lines with no record, but more than empty cells or a byte order mark."""
        other = np.diff(self.breaks) > 4
        other[self.lines] = other[-1] = False
        return self.breaks[:-1][other] + 1, self.breaks[1:][other]


def _count_other_lines(block: Block, starts: Integers, ends: Integers, links: Links) -> None:
    # The first three bytes may be a byte order mark.
    garbled = sum(not block.data[a + 3 : b].isascii() for a, b in zip(starts.tolist(), ends.tolist(), strict=True))
    links.skip("garbled", garbled)
    links.skip("other_text", len(starts) - garbled)


def _count_bad_lines(block: Block, layout: _Layout, bad: Mask, halved: Mask, links: Links) -> None:
    """Count the records that cannot be read, naming a cause only where the text shows one."""
    bad = links.sift(bad, layout.has_points | halved, "not_pairs")
    unclosed = np.flatnonzero(bad & ~layout.whole)
    wrapped = sum(bool(_MORE_NUMBERS.match(block.data, limit)) for limit in layout.limits[unclosed].tolist())
    links.skip("wrapped_line", wrapped)
    links.skip("damaged_line", int(bad.sum()) - wrapped)


def _read_fields(numbers: Numbers, layout: _Layout, links: Links) -> Lines:
    field, first, after = numbers.before(np.column_stack([layout.addresses + 17, layout.opens, layout.closes])).T
    field *= layout.whole
    fields, counts, columns = first - field, after - first, numbers.rows(field, len(COMMON)).T.astype(np.int64)
    common, c5 = dict(zip(COMMON, columns, strict=True)), dict(zip(C5, columns, strict=False))
    last = numbers.values[first - 1]

    # ESP32-CSI-Tool ends with `len`, the others with a flag. Its timestamp may count as up to three numbers.
    tool = (fields >= 22) & (fields <= 24) & (last > 1)
    classic = tool | (fields == 21) | (fields == 23)
    # Only that timestamp has a point, or an exponent.
    plain = (layout.odd_marks == 0) & (fields != 24) | tool & (layout.odd_marks <= 3) & (layout.odd_marks > 0)
    plain &= ~tool | (layout.first_mark > numbers.ends[field + _REAL_TIMESTAMP])
    channel = np.where(classic, common["channel"], c5["channel"])
    mode = np.where(classic, common["sig_mode"], c5["rx_state"])
    wide, stbc, secondary, antenna = (common[name] * classic for name in _SETTING_COLUMNS)
    sane = (tool | (last <= 1)) & (channel < 256) & (mode < np.where(classic, 4, 256)) & (common["rssi"] < 256)
    sane &= (wide < 2) & (stbc < 4) & (secondary < 3) & (antenna < 2)
    stated = np.where(tool, last, numbers.values[first - 2])
    complete = (counts == stated) & (counts % 2 == 0) & (counts >= 16) | classic & (counts == 128)
    well_formed = layout.whole & (classic | (fields == len(C5) + 2)) & plain & sane
    good = well_formed & complete & (counts <= MAX_VALUES)
    if not good.all():
        _count_bad_lines(numbers.block, layout, ~good, well_formed & (2 * counts == stated), links)
    rows = np.flatnonzero(good)

    settings = pack_settings(
        classic=classic, channel=channel, mode=mode, wide=wide, stbc=stbc, secondary=secondary, antenna=antenna
    )
    field, tool, classic = field[rows], tool[rows], classic[rows]
    levels = numbers.signed(field, 3).astype(np.int8).astype(np.float32)
    levels[levels >= 0] = np.nan
    counter_columns = np.where(classic, COMMON.index("local_timestamp"), C5.index("local_timestamp"))
    counters = numbers.signed(field + counter_columns, 10) & 0xFFFF_FFFF
    board_times = np.column_stack([numbers.ends[field + _REAL_TIMESTAMP - 1], numbers.ends[first[rows] - 2]]) + 1
    offsets = layout.surroundings(rows, board_times * tool[:, None])
    return Lines(
        numbers,
        layout.devices[rows],
        settings[rows],
        levels,
        counters,
        offsets,
        first[rows],
        counts[rows],
        classic,
        tool,
    )
