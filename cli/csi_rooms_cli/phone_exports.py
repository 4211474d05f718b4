"""Reads a phone's accelerometer from what phyphox and Sensor Logger export, or from a plain table of x, y and z."""

import csv
import io
import json
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path, PurePosixPath

import numpy as np

from csi_people.motion import Motion
from csi_people.spectra import Floats
from csi_rooms_measure.errors import InputError

from .sheets import TITLE_ROWS, decode, table_rows

MAX_BYTES = 64 << 20
"""Over half an hour at 500 readings a second."""
GRAVITY = 9.80665
"""m/s² in one g."""
AXIS = re.compile(r"(?:(?:linear |total |user ?)?acc[a-z]*[ .]?|a)?([xyz])(?: ?[(\[](m ?/ ?s.{1,3}|g)[)\]])?")
TIMES = ("seconds elapsed", "accelerometer seconds elapsed", "time (s)", "t (s)", "time", "t")
"""In order of preference. A spreadsheet rounds Sensor Logger's `time`, in nanoseconds, to a few digits."""
SENSORS = ("accelerometer", "totalacceleration", "linear acceleration", "linear accelerometer", "raw data")
"""The apps' names for the accelerometer's table, in order of preference."""
EMPTY = {"", "nan", "na", "n/a", "null", "#n/a"}


def read_motion(path: Path, rate: float) -> Motion:
    """Read an export. `rate` is the readings a second of a table with no time column."""
    try:
        with path.open("rb") as file:
            return parse_motion(_bounded(file), rate)
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error


def parse_motion(data: bytes, rate: float) -> Motion:
    """Read an export's bytes, or raise ValueError with the cause."""
    if (text := decode(_unzip(data) if data.startswith(b"PK\x03\x04") else data)) is None:
        raise ValueError("this is not a text file: export it as CSV")
    if not text.strip():
        raise ValueError("the file is empty")
    try:
        return _from_json(text) if re.match(r"\s*\[\s*[{\]]", text) else _from_table(text, rate)
    except csv.Error as error:
        raise ValueError("a quotation mark is not closed") from error


def _bounded(file: io.Reader[bytes]) -> bytes:
    data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise ValueError(f"it holds more than {MAX_BYTES >> 20} MB, and two minutes are enough: export fewer")
    return data


def _unzip(data: bytes) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            paths = [PurePosixPath(name) for name in archive.namelist()]
            tables = [path for path in paths if path.suffix.lower() in (".csv", ".json")]
            tables = [path for path in tables if not {"meta", "__MACOSX"} & set(path.parts)]
            named = ([path for path in tables if path.stem.lower() == sensor] for sensor in SENSORS)
            found = next(filter(None, named), [path for path in tables if not any(map(_other_sensor, tables))])
            if len(found) != 1:
                raise ValueError(
                    "this archive does not hold exactly one accelerometer table. Export as CSV rather than Excel, "
                    "or unpack it and name the table"
                )
            with archive.open(str(found[0])) as file:
                return _bounded(file)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, OSError) as error:
        raise ValueError(f"the archive is damaged or locked ({error})") from error


def _other_sensor(table: PurePosixPath) -> bool:
    """Tell another sensor's table by its name, since all of Sensor Logger's have the same columns."""
    return table.stem.lower().startswith(("gyroscope", "magnetometer", "gravity"))


def _from_json(text: str) -> Motion:
    try:
        rows = [
            [float(record[key]) for key in ("seconds_elapsed", "x", "y", "z")]
            for record in json.loads(text)
            if record["sensor"] == "Accelerometer"
        ]
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
        cause = f"a record has no {error}" if isinstance(error, KeyError) else error
        raise ValueError(f"this is not a whole JSON export of Sensor Logger: {cause}") from error
    table = np.array(rows).reshape(-1, 4)
    return _motion(table[table[:, 0] > -1])  # the first row may be a reading cached long before the start


def _from_table(text: str, rate: float) -> Motion:
    for separator in ",;\t|":
        rows = table_rows(text, separator)
        with suppress(csv.Error):  # quoting that makes no sense with this separator
            if header := next((cells for _, cells in islice(rows, TITLE_ROWS) if len(_axes(cells)) == 3), None):
                break
    else:
        raise ValueError("no row names the columns x, y and z of an accelerometer, in m/s^2 or g")
    names, axes = list(map(_name, header)), _axes(header)
    clock = next((names.index(name) for name in TIMES if name in names), None)
    columns = [axes[axis][0] for axis in "xyz"]
    if clock is None:
        if timed := [cell for cell in header if re.search("time|second", cell, re.IGNORECASE)]:
            raise ValueError(f"the unit of the column {timed[0]!r} is not known: give seconds, and name it 'Time (s)'")
        values = _numbers(rows, header, columns)
        table = np.column_stack([np.arange(len(values)) / rate, values])
    else:
        table = _numbers(rows, header, [clock, *columns])
        if names[clock] in ("time", "t") and len(table):
            # An epoch time shows its unit by its size: seconds, or a thousand, a million or a billion times more.
            table[:, 0] /= 1000.0 ** np.searchsorted([1e11, 1e14, 1e17], np.median(table[:, 0]))
    return _motion(table * [1, *(axes[axis][1] for axis in "xyz")])


def _name(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).lower().replace("_", " ").split())


def _axes(header: list[str]) -> dict[str, tuple[int, float]]:
    """Find each axis's first column, and what turns its unit into m/s²."""
    found = ((column, AXIS.fullmatch(_name(cell))) for column, cell in reversed(list(enumerate(header))))
    return {axis[1]: (column, GRAVITY if axis[2] == "g" else 1.0) for column, axis in found if axis}


def _numbers(rows: Iterable[tuple[int, list[str]]], header: list[str], columns: list[int]) -> Floats:
    """Read the columns, without rows that lack a value: phyphox pads its shorter columns."""
    values = []
    for line, cells in rows:
        if any(cells[len(header) :]):
            raise ValueError(f"line {line} has more cells than columns: with decimal commas, separate by semicolons")
        wanted = [cells[column] if column < len(cells) else "" for column in columns]
        try:
            values.append([float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-")) for cell in wanted])
        except ValueError:
            if cells != header and not EMPTY & {cell.lower() for cell in wanted}:
                raise ValueError(f"line {line} has {wanted} where plain numbers belong, such as -9.81") from None
    table = np.array(values).reshape(-1, len(columns))
    return np.asarray(table[np.isfinite(table).all(axis=1)])


def _motion(table: Floats) -> Motion:
    if not len(table):
        raise ValueError("there is no accelerometer reading in it with a number for each of x, y, z and any time")
    if np.abs(table[:, 1:]).max() > 100 * GRAVITY:
        raise ValueError(
            "it has accelerations that no phone measures. A spreadsheet may have taken decimal points for "
            "thousands separators: use the app's own export"
        )
    return Motion(table[:, 0], table[:, 1:])
