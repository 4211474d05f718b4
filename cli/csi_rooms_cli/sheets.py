"""Reads the tables that people make by hand or in a spreadsheet: devices' rooms, and visits."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from io import StringIO
from itertools import islice, pairwise
from pathlib import Path

from charset_normalizer import from_bytes

from csi_rooms_engine.types.records import Visit
from csi_rooms_measure.errors import InputError

MOST_BYTES = 32 << 20
TITLE_ROWS = 20
"""How far down the row of column names may be."""
SYNONYMS = {"mac address": "mac", "area": "room", "start time": "start", "end time": "end"}
KINDS = {"walk": True, "sensor": False}


class RoomNames:
    """Gives one spelling, the first that it saw, to names that differ only in case or spaces."""

    def __init__(self) -> None:
        self._spellings: dict[str, str] = {}

    def __call__(self, name: str) -> str:
        name = re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", unicodedata.normalize("NFC", name)).strip()
        return self._spellings.setdefault(name.casefold().replace(" ", ""), name)


def read_rooms(path: Path, names: RoomNames) -> dict[str, str]:
    """Each device's room, from the columns mac and room. A device with an empty room is left out."""
    rooms: dict[str, str] = {}

    def add(row: dict[str, str]) -> None:
        if row["room"]:
            mac, room = parse_mac(row["mac"]), names(row["room"])
            if rooms.setdefault(mac, room) != room:
                raise ValueError(f"{mac} is put in {room!r} here and in {rooms[mac]!r} above: keep one of the rows")

    _read(path, ("mac", "room"), add)
    return rooms


def read_visits(path: Path, names: RoomNames) -> list[Visit]:
    """Visits in order of time, from the columns start, end, room and, optionally, kind."""
    visits: set[Visit] = set()
    unmarked: set[Visit] = set()

    def add(row: dict[str, str]) -> None:
        start, end, kind = parse_time(row["start"]), parse_time(row["end"]), row.get("kind", "").lower()
        if end <= start:
            raise ValueError(f"the end, {row['end']}, is not after the start, {row['start']}: are seconds missing?")
        if not row["room"]:
            raise ValueError("the room is empty")
        if kind and kind not in KINDS:
            raise ValueError(f"the kind is {kind!r}, but must be {' or '.join(KINDS)}")
        (visits if kind else unmarked).add(Visit(start, end, names(row["room"]), KINDS.get(kind, False)))

    _read(path, ("start", "end", "room"), add)
    guided = _is_walk(sorted(unmarked))
    return sorted(visits | {visit._replace(guided=guided) for visit in unmarked})


def _is_walk(visits: list[Visit]) -> bool:
    """Whether these look like one person going from room to room, as docs/command-line.md sets out."""
    lengths = [visit.end - visit.start for visit in visits]
    return (
        bool(visits)
        and all(10 <= length <= 300 for length in lengths)
        and all(after.start > before.end - 5 for before, after in pairwise(visits))
        and max(Counter(visit.room for visit in visits).values()) <= 3
        and sum(lengths) >= (visits[-1].end - visits[0].start) / 3
    )


def parse_mac(text: str) -> str:
    """Lower case with colons, from any usual spelling."""
    pairs = re.split("[:-]", text)
    digits = (
        "".join(pair.zfill(2) for pair in pairs) if len(pairs) == 6 and all(pairs) else re.sub(r"[\s.:-]", "", text)
    )
    if not re.fullmatch("[0-9a-f]{12}", digits, re.IGNORECASE) or text.count(".") == 3:  # an IP address
        raise ValueError(f"{text!r} is not a MAC address such as a4:cf:12:9b:07:e1")
    return bytes.fromhex(digits).hex(":")


def parse_time(text: str) -> float:
    """Epoch seconds, from those or from a date that can be read in only one way. Without a zone, it is local time."""
    if re.fullmatch(r"\d{13}", text):
        return int(text) / 1000
    if re.fullmatch(r"\d{1,10}([.,]\d+)?|\d[.,]\d{9,}[Ee]\+?0?9", text):
        return float(text.replace(",", "."))
    if found := re.fullmatch(r"(\d+)([-/.])(\d\d?)\2(\d+)[T ]+(\d\d?)(:.+?)( ?UTC)?", text, re.IGNORECASE):
        year, mark, month, day, hour, rest, utc = found.groups()
        if len(day) == 4 and (mark == "." or int(year) > 12 or int(year) == int(month)):  # the day comes first
            year, day = day, year
        elif len(day) == 4 and int(month) > 12:  # the month comes first
            year, month, day = day, year, month
        with suppress(ValueError, OverflowError):
            spelt = f"{year}-{month:0>2}-{day:0>2}T{hour:0>2}{rest.upper()}{'Z' if utc else ''}"
            return datetime.fromisoformat(spelt).timestamp()
    raise ValueError(
        f"{text!r} is not a time that can be read in only one way. Write it like 2026-03-01 18:30:05, or as epoch "
        "seconds with all their digits; in a spreadsheet, format the column as text"
    )


def _read(path: Path, columns: tuple[str, ...], add: Callable[[dict[str, str]], None]) -> None:
    """Passes on each row that is not empty, and adds its place to any ValueError."""
    with path.open("rb") as file:
        data = file.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise InputError(f"{path} is larger than {MOST_BYTES >> 20} MB, which is too large for a table of rooms")
    text = decode(data)
    if text is None or data.startswith(b"PK\x03\x04"):
        raise InputError(f"{path} is not a text file: save it as CSV (UTF-8)")
    for separator in ",;\t|":
        rows = table_rows(text, separator)
        with suppress(csv.Error):  # quoting that makes no sense with this separator
            headers = ([_column(cell) for cell in cells] for _, cells in islice(rows, TITLE_ROWS))
            if header := next((header for header in headers if set(columns) <= set(header)), None):
                break
    else:
        raise InputError(f"{path} needs a first row that names its columns: {','.join(columns)}")
    if twice := [column for column in columns if header.count(column) > 1]:
        raise InputError(f"{path} has more than one column for {twice[0]}: keep one")
    line = 0
    try:
        for line, cells in rows:  # noqa: B007
            if any("\n" in cell for column, cell in zip(header, cells, strict=False) if column in columns):
                raise ValueError("a cell runs over several lines: perhaps a quotation mark is not closed")
            if any(cells[len(header) :]):
                raise ValueError(f"there are more cells than columns: put quotes around text that has a {separator!r}")
            if [_column(cell) for cell in cells] != header:
                add(dict.fromkeys(columns, "") | dict(zip(header, cells, strict=False)))
    except ValueError as error:
        raise InputError(f"{path}, line {line}: {error}") from error
    except csv.Error as error:
        raise InputError(f"{path}, after line {line}: a quotation mark is not closed") from error


def decode(data: bytes) -> str | None:
    """Text in the encodings that spreadsheets and Windows save, or None."""
    best = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    return None if best is None else str(best)


def table_rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Line numbers and trimmed cells, without empty rows and comments."""
    reader = csv.reader(StringIO(text.rstrip("\x1a"), newline=None), delimiter=separator, skipinitialspace=True)
    for row in reader:
        cells = [cell.strip().strip("\ufeff\u200b") for cell in row]
        if any(cells) and not re.match("#( |$)", cells[0]):  # "#N/A" is an error, not a comment
            yield reader.line_num, cells


def _column(cell: str) -> str:
    name = " ".join(cell.lower().replace("_", " ").split())
    return SYNONYMS.get(name, name)
