"""Puts a log whose columns were added, removed, moved or formatted back into the firmware's form, by its header."""

import csv
import re
from contextlib import suppress
from typing import Self

COMMON = (
    *("rssi", "rate", "sig_mode", "mcs", "bandwidth", "smoothing", "not_sounding", "aggregation", "stbc", "fec_coding"),
    *(
        "sgi",
        "noise_floor",
        "ampdu_cnt",
        "channel",
        "secondary_channel",
        "local_timestamp",
        "ant",
        "sig_len",
        "rx_state",
    ),
)
"""The columns after the address on the chips before the C5."""
C5 = ("rssi", "rate", "noise_floor", "fft_gain", "agc_gain", "channel", "local_timestamp", "sig_len", "rx_state")
_TOOL_END = ("real_time_set", "real_timestamp", "len")
_LAYOUTS = (
    (*C5, "len", "first_word"),
    (*COMMON, "len", "first_word"),
    (*COMMON, "agc_gain", "fft_gain", "len", "first_word"),
    (*COMMON, *_TOOL_END),
)
"""What each firmware prints between the address and the list."""
_FIRMWARE_COLUMNS = {"type", "id", "seq", "role", "mac", "data"}.union(*_LAYOUTS)
_SYNONYMS = {"csi_data": "data", "csi": "data", "rx_format": "rx_state", "cwb": "bandwidth", "mac_address": "mac"}

_HEADER = re.compile(rb"^[^\r\n]{0,300}?\bmac(?:[_ ]address)?[\"' ]*([,;\t|])[^\r\n]*", re.IGNORECASE | re.MULTILINE)
_LIST = re.compile(r'"?\[[^\[\]]{32,}\]"?')
_MAC = re.compile(r"(?:[0-9a-f]{2}:){5}[0-9a-f]{2}", re.IGNORECASE)
_REFORMATTED = re.compile(
    rb':[0-9a-fA-F]{2}[^\[\r\n]{0,200}?(?:\d\.0"?[,;\t]|\d(?:[,. ]\d{3}){2}["; \t]|\d(?:\.\d{3}){2},)'
)
_FORMATTING = re.compile(r"[.,]0$|[,. ](?=\d{3}(?!\d))")
"""What pandas and spreadsheets add to whole numbers: a decimal zero, and marks between the thousands."""


class Table:
    """A log's header."""

    def __init__(self, names: list[str], separator: str) -> None:
        self._names, self._separator = names, separator
        self._fields = C5 if "fft_gain" in names and "sig_mode" not in names else COMMON
        self.needs_rewriting = not self._as_printed()

    @classmethod
    def find(cls, text: bytes) -> Self | None:
        """Look for a line that names the columns, with the address and the list among them."""
        for line in _HEADER.finditer(text):
            separator = line[1].decode()
            cells = line[0].decode("ascii", "ignore").lower().split(separator)
            names = [cell.strip("\"' ").replace(" ", "_") for cell in cells]
            if {"mac", "data"} <= set(names := [_SYNONYMS.get(name, name) for name in names]):
                return cls(names, separator)
        return None

    def check_numbers(self, text: bytes) -> None:
        """Look at some of the first lines for whole numbers that a program has formatted."""
        self.needs_rewriting |= bool(_REFORMATTED.search(text))

    def _as_printed(self) -> bool:
        """Tell whether the columns stand where a firmware prints them. Versions differ in some of their names."""
        start, end = self._names.index("mac"), self._names.index("data")
        between = self._names[start + 1 : end]
        return start > 1 and any(
            len(between) == len(layout)
            and all(name == usual or name not in _FIRMWARE_COLUMNS for name, usual in zip(between, layout, strict=True))
            for layout in _LAYOUTS
        )

    def rewrite(self, text: bytes) -> bytes:
        """Return whole lines in the firmware's form. Those that do not fit the header are left as they are."""
        lines = re.split(r"[\r\n]+", text.decode("latin-1"))
        return "\n".join(self._rewrite_line(line) or line for line in lines).encode("latin-1")

    def _rewrite_line(self, line: str) -> str | None:
        listed = _LIST.search(line)  # it may hold the separator without being quoted
        cells: list[str] = []
        with suppress(csv.Error):
            shortened = line[: listed.start()] + "[]" + line[listed.end() :] if listed else line
            cells = [cell.strip() for cell in next(csv.reader([shortened], delimiter=self._separator), [])]
        row = dict(zip(self._names, cells, strict=False))
        if any(cells[len(self._names) :]) or "data" not in row or not _MAC.fullmatch(row.get("mac", "")):
            return None
        if listed and row["data"] != "[]":
            return None
        values = listed[0].strip('"[]') if listed else row["data"]
        numbers = [_FORMATTING.sub("", row.get(name) or "0") for name in self._fields]
        length = _FORMATTING.sub("", row.get("len", "")) or str(len(re.findall(r"\d+", values)))
        ending = ["0", row.get("real_timestamp", "0.0"), length] if "real_timestamp" in row else [length, "0"]
        others = " ".join(cell for name, cell in row.items() if name not in _FIRMWARE_COLUMNS)
        return ",".join(["CSI_DATA,0", row["mac"], *numbers, *ending, f"[{values}] {others}"])
