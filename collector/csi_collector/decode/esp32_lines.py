"""Finds the CSI_DATA lines in a log and reads their fields.

Fields are counted from the address and the brackets, so it does not matter what separates or quotes them, or what a
terminal puts before a line. Between the address and the list, firmware prints:

    esp-csi, C5 and C6   rssi rate noise fft_gain agc_gain channel counter sig_len rx_format len first_word
    esp-csi, esp-radar   COMMON [agc_gain fft_gain] len first_word
    ESP32-CSI-Tool       COMMON real_time_set real_timestamp len

COMMON is rssi rate sig_mode mcs bandwidth smoothing not_sounding aggregation stbc fec_coding sgi noise ampdu_cnt
channel secondary_channel counter ant sig_len rx_state.
"""

import re
from base64 import b64decode
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from csi_rooms_measure.arrays import Integers, Mask
from csi_rooms_measure.esp32 import pack_settings
from csi_rooms_measure.links import Links

from .numbers import MARGIN, Numbers, scan
from .packets import Block

MOST_VALUES = 2048

_MARKER = int.from_bytes(b"csi\x7fdata", "little")  # with bit 5 of each byte set, as in lower case
_LEN = int.from_bytes(b"len", "little")
_SENTINELS = b"\n" + b"0 " * 32 + b":[]\n"
"""Follows the text, so that a search from any line finds something."""
_BASE64 = re.compile(rb'(?<=[,;\t"])(?:[A-Za-z0-9+/]{4}){16,700}+(?:[A-Za-z0-9+/]{2,3}={1,2})?(?=[,;\t"\r\n])')
_HEX = np.full(256, 16, np.uint8)
_HEX[list(b"0123456789abcdefABCDEF")] = [*range(16), *range(10, 16)]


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
    seconds: Integers
    """Whole epoch seconds, or 0."""
    seconds_at: Integers
    """Where they start in the text."""
    prefixes: Integers
    """(lines, 2): the text before the address, where it may hold a date, and otherwise nothing."""
    firsts: Integers
    """Each list's first number."""
    counts: Integers
    classic: Mask
    """From a chip before the C5 and C6."""
    bytewise: Mask
    """From firmware that may print its values as unsigned bytes."""


def read_lines(*parts: bytes | memoryview, links: Links) -> Lines:
    """The lines of a text that ends at a line's end. The rest is counted."""
    numbers = scan(Block(b"\n" * (MARGIN + 1), *parts, _SENTINELS))
    layout = _Layout(numbers)
    if not layout.bracketed.all():
        text, replaced = _BASE64.subn(_as_list, numbers.block.data[: numbers.block.size])
        if replaced:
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
        self.dated = marks[colons[last - 6]] > self.line_starts  # two colons more than the address has
        text = block.rows(self.addresses, 17).T
        nibbles = _HEX.take(text)
        high, low = nibbles[0::3], nibbles[1::3]
        self.devices = (256 ** np.arange(5, -1, -1)) @ (high << 4 | low).astype(np.int64)
        self.whole = self.bracketed & (characters[opening + 1] == ord("]")) & (self.addresses > starts)
        self.whole &= ((high | low) < 16).all(0) & (text[2::3] == ord(":")).all(0)

        after_address = np.minimum(colons[last] + 1 + (high[5] > 9) + (low[5] > 9), opening)
        self.odd_marks, self.first_mark = opening - after_address, marks[after_address]

    def other_lines(self) -> tuple[Integers, Integers]:
        """The starts and ends of the lines that hold no record, and more than empty cells or a byte order mark."""
        other = np.diff(self.breaks) > 4
        other[self.lines] = other[-1] = False
        return self.breaks[:-1][other] + 1, self.breaks[1:][other]


def _count_other_lines(block: Block, starts: Integers, ends: Integers, links: Links) -> None:
    if not len(starts):
        return
    heads = block.rows(starts, 16)
    tcpdump = int((heads[:, [2, 5, 8, 15]] == list(b"::. ")).all(1).sum())
    # The first three bytes may be a byte order mark.
    garbled = sum(not block.data[a + 3 : b].isascii() for a, b in zip(starts.tolist(), ends.tolist(), strict=True))
    links.skip("tcpdump_text", tcpdump)
    links.skip("garbled", garbled)
    links.skip("other_text", max(len(starts) - tcpdump - garbled, 0))


def _read_fields(numbers: Numbers, layout: _Layout, links: Links) -> Lines:
    field, first, after = numbers.before(np.column_stack([layout.addresses + 17, layout.opens, layout.closes])).T
    field *= layout.whole
    fields, counts, columns = first - field, after - first, numbers.rows(field, 18).T.astype(np.int64)
    last = numbers.values[first - 1]

    tool = (fields >= 22) & (fields <= 24) & (last > 1)
    classic = tool | (fields == 21) | (fields == 23)
    # Only ESP32-CSI-Tool's timestamp has a point, or an exponent.
    plain = (layout.odd_marks == 0) & (fields != 24) | tool & (layout.odd_marks <= 3) & (layout.odd_marks > 0)
    plain &= ~tool | (layout.first_mark > numbers.ends[field + 20])
    channel, mode = np.where(classic, columns[13], columns[5]), np.where(classic, columns[2], columns[8])
    wide, stbc, secondary, antenna = columns[[4, 8, 14, 16]] * classic
    sane = (tool | (last <= 1)) & (channel < 256) & (mode < np.where(classic, 4, 256)) & (columns[0] < 256)
    sane &= (wide < 2) & (stbc < 4) & (secondary < 3) & (antenna < 2)
    stated = np.where(tool, last, numbers.values[first - 2])
    complete = (counts == stated) & (counts % 2 == 0) & (counts >= 16) | classic & (counts == 128)
    good = layout.whole & (classic | (fields == 11)) & plain & sane & complete & (counts <= MOST_VALUES)
    rows = np.flatnonzero(links.sift(np.ones(len(good), bool), ~good, "damaged_line"))

    settings = pack_settings(
        classic=classic, channel=channel, mode=mode, wide=wide, stbc=stbc, secondary=secondary, antenna=antenna
    )
    field, tool, classic, after = field[rows], tool[rows], classic[rows], after[rows]
    levels = numbers.signed(field, 3)[0].astype(np.int8).astype(np.float32)
    levels[levels >= 0] = np.nan
    counters = numbers.signed(field + np.where(classic, 15, 6), 10)[0] & 0xFFFF_FFFF
    seconds, seconds_at = _epoch_seconds(numbers, field + 20, tool)
    # A time that the computer put after the list is likelier to be right than the board's own.
    appended, appended_at = _epoch_seconds(numbers, after, numbers.ends[after] < layout.limits[rows])
    seconds, seconds_at = np.where(appended > 0, [appended, appended_at], [seconds, seconds_at])
    prefixes = np.column_stack([layout.line_starts, layout.addresses])[rows] * layout.dated[rows, None]
    return Lines(
        numbers,
        layout.devices[rows],
        settings[rows],
        levels,
        counters,
        seconds,
        seconds_at,
        prefixes,
        first[rows],
        counts[rows],
        classic,
        tool,
    )


def _epoch_seconds(numbers: Numbers, indices: Integers, present: Mask) -> tuple[Integers, Integers]:
    """These numbers where they can be epoch seconds, or else 0, and where they start."""
    if not present.any():
        return 0 * indices, indices
    seconds, starts = numbers.signed(indices, 10)
    return seconds * (present & (seconds >= 10**9) & (seconds < 2**32)), starts
