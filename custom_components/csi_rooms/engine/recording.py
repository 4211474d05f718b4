"""A home's windows, visits and true rooms in one file that can be shared: nothing in it names the home.

The file is a zip archive. `recording.json` holds the format's version, the visits, the true rooms, what else
the engine was told of the home, and the number of chunks. Chunk N is `N.json` (its links) and `N.npy` (its rows).
Version 1 had no `walk` column in its rows, and told nothing else of the home.
"""

import json
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import IO, Self

import numpy as np
from numpy.lib.recfunctions import require_fields

from .types.records import Link, ReceiverSite, Visit, Windows

FORMAT = "csi-rooms recording"
VERSION = 2
MANIFEST = "recording.json"
COLUMNS = {"link", "start", "seconds", "count", "level", "variance", "shape"}
CHUNK_ROWS = 250_000
MAX_MEMBER_BYTES = 64 << 20
"""Ten times what a chunk takes. A larger member is refused before it is unpacked."""
VERSION_1_WINDOW_SECONDS = 10
"""In version 1, every window that was shorter than this came from a guided walk."""
DAY_SECONDS = 86_400
FIRST_DAY = 978_307_200 // DAY_SECONDS
"""1 January 2001. Times are moved there by whole days, which hides the date and keeps the time of day."""


class RecordingError(Exception):
    """A recording that cannot be read. The message says why."""


@dataclass(frozen=True, slots=True)
class Key:
    """What each real address and room became. It is for the owner, and is not in the file."""

    devices: dict[str, str]
    rooms: dict[str, str]


def write(
    target: Path | IO[bytes],
    windows: Iterable[Windows],
    *,
    visits: Sequence[Visit],
    true_rooms: Mapping[str, str],
    areas: int = 0,
    complete: bool | None = None,
    relocated: Mapping[str, float] | None = None,
    receivers: Mapping[str, ReceiverSite] | None = None,
) -> Key:
    """Write a recording, a chunk at a time, with addresses, receivers, rooms and dates replaced.

    `areas`, `complete`, `relocated` and `receivers` are what `place` was given, so that it can be run again alike.
    """
    key = Key({}, {})
    address = _renamer(key.devices, lambda number: (2 << 40 | number).to_bytes(6).hex(":"))
    room = _renamer(key.rooms, "Room {}".format)
    receiver = _renamer(listeners := dict[str, str](), "receiver {}".format)
    chunks, shift = 0, 0
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for chunk in windows:
            links = [
                Link(receiver(link.receiver), address(link.device), link.kind, link.setting, address(link.peer))
                for link in chunk.links
            ]
            for first in range(0, len(chunk.rows), CHUNK_ROWS):
                rows = chunk.rows[first : first + CHUNK_ROWS].copy()
                if not chunks:
                    shift = (int(rows["start"].min()) // DAY_SECONDS - FIRST_DAY) * DAY_SECONDS
                rows["start"] = rows["start"].astype(np.int64) - shift
                with archive.open(f"{chunks}.npy", "w") as member:
                    np.save(member, rows, allow_pickle=False)
                with archive.open(f"{chunks}.json", "w") as member:
                    member.write(json.dumps(links).encode())
                chunks += 1
        heard = {alias: room(true_rooms[device]) for device, alias in key.devices.items() if device in true_rooms}
        moved = [Visit(visit.start - shift, visit.end - shift, room(visit.room), visit.guided) for visit in visits]
        manifest = {"format": FORMAT, "version": VERSION, "chunks": chunks, "true_rooms": heard, "visits": moved}
        times = {alias: relocated[mac] - shift for mac, alias in key.devices.items() if relocated and mac in relocated}
        sites = {
            listeners[name]: (key.devices.get(site.device or ""), site.room and room(site.room))
            for name, site in (receivers or {}).items()
            if name in listeners
        }
        manifest |= {"areas": areas, "complete": complete, "relocated": times, "receivers": sites}
        with archive.open(MANIFEST, "w") as member:  # unlike writestr, this stores no date
            member.write(json.dumps(manifest).encode())
    return key


def _renamer(aliases: dict[str, str], spell: Callable[[int], str]) -> Callable[[str], str]:
    """Number names in order of appearance, so that nothing of a name is left in its alias. No name stays no name."""
    return lambda name: name and aliases.setdefault(name, spell(len(aliases) + 1))


@dataclass(frozen=True, slots=True)
class Recording:
    """A recording on disk."""

    path: Path
    visits: tuple[Visit, ...]
    true_rooms: dict[str, str]
    chunks: int
    areas: int
    complete: bool | None
    relocated: dict[str, float]
    receivers: dict[str, ReceiverSite]

    @classmethod
    def open(cls, path: Path) -> Self | None:
        """Read all but the windows. None if the file is not a zip archive, and so may be a capture."""
        if not path.is_file():  # a pipe can be read only once
            return None
        with path.open("rb") as file:
            if file.read(4) != b"PK\x03\x04":
                return None
        with _members(path) as read:
            manifest = json.loads(read(MANIFEST))
            if manifest["format"] != FORMAT:
                raise ValueError(manifest["format"])
            if manifest["version"] > VERSION:
                raise RecordingError(f"{path} was made by a newer version of CSI Rooms: update csi-rooms to read it")
            visits = tuple(Visit(float(a), float(b), str(room), bool(walk)) for a, b, room, walk in manifest["visits"])
            rooms = {device: str(room) for device, room in manifest["true_rooms"].items()}
            areas, complete = int(manifest.get("areas", 0)), manifest.get("complete")
            relocated = {device: float(moment) for device, moment in manifest.get("relocated", {}).items()}
            sites = {
                name: ReceiverSite(*(None if part is None else str(part) for part in site))
                for name, site in manifest.get("receivers", {}).items()
            }
            complete = None if complete is None else bool(complete)
            return cls(path, visits, rooms, int(manifest["chunks"]), areas, complete, relocated, sites)

    def windows(self) -> Iterator[Windows]:
        """Yield the windows, a chunk at a time, with today's columns."""
        with _members(self.path) as read:
            for chunk in range(self.chunks):
                links = tuple(Link(*map(str, link)) for link in json.loads(read(f"{chunk}.json")))
                rows = np.load(BytesIO(read(f"{chunk}.npy")), allow_pickle=False)
                if COLUMNS - set(rows.dtype.names) or rows["link"].max() >= len(links):
                    raise ValueError(f"chunk {chunk} does not hold windows of its links")
                if "walk" not in rows.dtype.names:
                    rows = require_fields(rows, [*rows.dtype.descr, ("walk", "u1")])
                    rows["walk"] = rows["seconds"] < VERSION_1_WINDOW_SECONDS
                yield Windows(links, rows)


@contextmanager
def _members(path: Path) -> Iterator[Callable[[str], bytes]]:
    """Give a reader of the archive's members, within which any sign of damage becomes a RecordingError."""
    try:
        with zipfile.ZipFile(path) as archive:

            def read(name: str) -> bytes:
                if archive.getinfo(name).file_size > MAX_MEMBER_BYTES:
                    raise ValueError(f"{name} is too large")
                return archive.read(name)

            yield read
    except (
        zipfile.BadZipFile,
        zlib.error,
        AttributeError,
        EOFError,
        KeyError,
        MemoryError,
        OSError,
        RuntimeError,
        TypeError,
        ValueError,
    ) as error:
        raise RecordingError(
            f"{path} is a zip archive, but not a whole recording ({error}). Export it again or, if it holds "
            "captures, unpack it"
        ) from error
