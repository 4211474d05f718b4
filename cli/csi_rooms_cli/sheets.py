"""Reads the tables that people make by hand or in a spreadsheet: devices' rooms, and visits."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from io import StringIO
from itertools import islice, pairwise
from pathlib import Path

from charset_normalizer import from_bytes

from csi_collector.decode.timestamps import find_time
from csi_rooms_engine import Visit
from csi_rooms_measure.errors import InputError

MAX_BYTES = 32 << 20
"""Years of motion sensors' visits."""
MAX_ROOMS = 100
"""In one table. The engine's memory grows with the square of the rooms, and no home has this many."""
SERIAL_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001 - a spreadsheet's dates are local
SERIAL_DAYS = 36_526, 73_051
"""The years 2000 to 2099, as a spreadsheet counts days."""
MIN_SERIAL_DECIMALS = 5
"""With fewer, a serial date is coarser than a second."""
WALK_VISIT_SECONDS = 10, 300
MAX_WALK_OVERLAP_SECONDS = 5
MAX_WALK_VISITS_PER_ROOM = 3
MIN_WALK_SHARE = 1 / 3
"""These four tell a guided walk from motion sensors, whose visits overlap, recur and leave long gaps."""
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
    """Read each device's room from the columns mac and room. A device with an empty room is left out."""
    rooms: dict[str, str] = {}

    def add(row: dict[str, str]) -> None:
        if row["room"]:
            mac, room = parse_mac(row["mac"]), names(row["room"])
            if rooms.setdefault(mac, room) != room:
                raise ValueError(f"{mac} is put in {room!r} here and in {rooms[mac]!r} above: keep one of the rows")

    _read(path, ("mac", "room"), add)
    return rooms


def read_visits(path: Path, names: RoomNames) -> list[Visit]:
    """Read visits, in order of time, from the columns start, end, room and, optionally, kind."""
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
    if _is_in_days(visits | unmarked):
        if all(round(time, MIN_SERIAL_DECIMALS - 1) == time for visit in visits | unmarked for time in visit[:2]):
            raise InputError(
                f"{path} has a spreadsheet's serial dates, rounded too far to tell the seconds. "
                "Format those columns as yyyy-mm-dd hh:mm:ss"
            )
        visits, unmarked = set(map(_from_days, visits)), set(map(_from_days, unmarked))
    guided = _is_walk(sorted(unmarked))
    return sorted(visits | {visit._replace(guided=guided) for visit in unmarked})


def _is_walk(visits: list[Visit]) -> bool:
    """Tell whether these look like one person going from room to room, as docs/command-line.md sets out."""
    lengths = [visit.end - visit.start for visit in visits]
    return (
        bool(visits)
        and all(WALK_VISIT_SECONDS[0] <= length <= WALK_VISIT_SECONDS[1] for length in lengths)
        and all(after.start > before.end - MAX_WALK_OVERLAP_SECONDS for before, after in pairwise(visits))
        and max(Counter(visit.room for visit in visits).values()) <= MAX_WALK_VISITS_PER_ROOM
        and sum(lengths) >= (visits[-1].end - visits[0].start) * MIN_WALK_SHARE
    )


def parse_mac(text: str) -> str:
    """Read a MAC address in any usual spelling, and return it in lower case with colons."""
    pairs = re.split("[:-]", text)
    digits = (
        "".join(pair.zfill(2) for pair in pairs) if len(pairs) == 6 and all(pairs) else re.sub(r"[\s.:-]", "", text)
    )
    if not re.fullmatch("[0-9a-f]{12}", digits, re.IGNORECASE) or text.count(".") == 3:  # an IP address
        raise ValueError(f"{text!r} is not a MAC address such as a4:cf:12:9b:07:e1")
    return bytes.fromhex(digits).hex(":")


def parse_time(text: str) -> float:
    """Read epoch seconds, or a date and time that has only one reading. Without a zone it is local time."""
    if re.fullmatch(r"\d{13}", text):
        return int(text) / 1000
    if re.fullmatch(r"\d{1,10}([.,]\d+)?|\d[.,]\d{9,}[Ee]\+?0?9", text):
        return float(text.replace(",", "."))
    written = find_time(text)
    if written and written.alone and (seconds := written.epoch_seconds) is not None:
        return seconds
    if written and written.alone and len(written.dates) > 1:
        flaw = f"can mean {' or '.join(f'{one.day} {one:%B %Y}' for one in sorted(written.dates))}"
    elif written and written.alone and not re.search(r"\d[-/.]\d+[-/.]\d", text):
        flaw = "has no date that can be read"
    else:
        flaw = "cannot be read as a date and time"
    raise ValueError(
        f"{text!r:.80} {flaw}. Write it like 2026-03-01 18:30:05, or as epoch seconds with all their digits; "
        "in a spreadsheet, format the column as text"
    )


def _is_in_days(visits: Collection[Visit]) -> bool:
    """Tell whether these times are a spreadsheet's serial dates: as seconds, no visit would be long enough."""
    return bool(visits) and all(
        SERIAL_DAYS[0] <= visit.start < SERIAL_DAYS[1] and visit.end - visit.start < 1 for visit in visits
    )


def _from_days(visit: Visit) -> Visit:
    start, end = ((SERIAL_EPOCH + timedelta(days=days)).timestamp() for days in (visit.start, visit.end))
    return visit._replace(start=round(start, 1), end=round(end, 1))


def _read(path: Path, columns: tuple[str, ...], add: Callable[[dict[str, str]], None]) -> None:
    """Pass on each row that is not empty, and add its place to any ValueError."""
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} is larger than {MAX_BYTES >> 20} MB, which is too large for a table of rooms")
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
    line, rooms = 0, set[str]()
    try:
        for line, cells in rows:  # noqa: B007
            if any("\n" in cell for column, cell in zip(header, cells, strict=False) if column in columns):
                raise ValueError("a cell runs over several lines: perhaps a quotation mark is not closed")
            if any(cells[len(header) :]):
                raise ValueError(f"there are more cells than columns: put quotes around text that has a {separator!r}")
            if [_column(cell) for cell in cells] != header:
                add(row := dict.fromkeys(columns, "") | dict(zip(header, cells, strict=False)))
                rooms.add("".join(row["room"].casefold().split()))
            if len(rooms) - ("" in rooms) > MAX_ROOMS:
                raise ValueError(
                    f"the table names more than {MAX_ROOMS} rooms, which is the limit. Check its room column"
                )
    except ValueError as error:
        raise InputError(f"{path}, line {line}: {error}") from error
    except csv.Error as error:
        raise InputError(f"{path}, after line {line}: a quotation mark is not closed") from error


def decode(data: bytes) -> str | None:
    """Decode text in the encodings that spreadsheets and Windows save, or return None."""
    best = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    return None if best is None else str(best)


def table_rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Yield line numbers and trimmed cells, without empty rows and comments."""
    reader = csv.reader(StringIO(text.rstrip("\x1a"), newline=None), delimiter=separator, skipinitialspace=True)
    for row in reader:
        cells = [cell.strip().strip("\ufeff\u200b") for cell in row]
        if any(cells) and not re.match("#( |$)", cells[0]):  # "#N/A" is an error, not a comment
            yield reader.line_num, cells


def _column(cell: str) -> str:
    name = " ".join(cell.lower().replace("_", " ").split())
    return SYNONYMS.get(name, name)
