"""What a collector answers, and how that is read from bytes."""

import io
import json
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from ...engine.types.records import Features, Link, Windows
from .errors import BadResponseError, RequestRefusedError

COUNTING_COLUMNS = ("link", "start", "seconds", "count")


@dataclass(frozen=True, slots=True)
class Info:
    """Who the collector is."""

    id: str
    """Stays the same for as long as the collector keeps its data folder."""
    version: str
    clock_error: float
    """Seconds by which the collector's system clock is ahead of ours. Times are corrected for it already."""


@dataclass(frozen=True, slots=True)
class Page:
    """Stored windows. Storing `cursor` together with the data gives each window exactly once."""

    windows: Windows
    features: tuple[Features, ...]
    cursor: str
    more: bool
    """Another page is ready."""
    gap: bool
    """Windows after the given cursor are gone: the spool overflowed, was damaged or is a new one."""


@dataclass(frozen=True, slots=True)
class SourceHealth:
    """One radio, stream or replayed file."""

    name: str
    kind: str
    state: str
    """waiting, running, down or finished."""
    frames_per_second: float
    """Of named devices."""
    last_heard: float | None
    dropped: Mapping[str, int]
    details: Mapping[str, Any]
    """Such as a monitor's `channel`, or the `shift` in seconds that a replay adds to its capture's times."""


@dataclass(frozen=True, slots=True)
class DeviceHealth:
    """One named device, over all sources."""

    frames_per_second: float
    last_heard: float | None
    kinds: list[str]
    sources: list[str]
    dropped: Mapping[str, int]
    ping: str
    """off, no_address, not_on_subnet, address_taken, unanswered or answered."""


@dataclass(frozen=True, slots=True)
class Problem:
    """A likely reason why little or nothing arrives."""

    cause: str
    source: str
    """Empty if the problem is the collector's as a whole."""
    message: str
    """The cause and its cure, in English."""


@dataclass(frozen=True, slots=True)
class Health:
    """What arrives, and why not."""

    sources: tuple[SourceHealth, ...]
    devices: Mapping[str, DeviceHealth]
    problems: tuple[Problem, ...]
    walk_seconds_left: float
    spool_bytes: int


@contextmanager
def _understanding() -> Iterator[None]:
    """Turns a response of the wrong shape into BadResponseError."""
    try:
        yield
    except Exception as error:  # zipfile and numpy raise a dozen types for damaged bytes
        raise BadResponseError(f"the response is not a collector's: {error!r}") from error


def _build[T: (Info, SourceHealth, DeviceHealth, Problem)](record: type[T], data: Mapping[str, Any]) -> T:
    """Ignores fields that a later collector adds."""
    return record(**{field.name: data[field.name] for field in fields(record)})


def decode_page(body: bytes) -> Page:
    """Reads the wire format: an uncompressed .npz of named arrays, one of which holds JSON."""
    with _understanding(), zipfile.ZipFile(io.BytesIO(body)) as archive:
        members = archive.infolist()
        if any(member.compress_type for member in members) or sum(m.file_size for m in members) > len(body):
            raise ValueError("it would unpack to more than its size")
        arrays = {member.filename.removesuffix(".npy"): np.load(io.BytesIO(archive.read(member))) for member in members}
        meta, rows = json.loads(arrays["meta"].tobytes()), arrays["rows"]
        links = tuple(Link(f"{meta['id']}/{source}", *map(str, rest)) for source, *rest in meta["links"])
        if rows.ndim != 1 or any(rows.dtype[name].kind != "u" for name in COUNTING_COLUMNS):
            raise ValueError("the windows are not a table")
        if any(rows.dtype[name].base.kind not in "uif" for name in rows.dtype.names):
            raise ValueError("a column does not hold numbers")
        if len(rows) and (rows["link"].max() >= len(links) or not rows["seconds"].all()):
            raise ValueError("a window has no link or no length")
        features = tuple(
            Features(links[link], arrays[f"starts{index}"], arrays[f"values{index}"])
            for index, link in enumerate(meta["features"])
        )
        for piece in features:
            kinds = piece.starts.dtype.kind + piece.values.dtype.kind
            if kinds != "uf" or piece.values.ndim != 2 or piece.starts.shape != piece.values.shape[:1]:
                raise ValueError("a record is not a table of numbers with a time for each row")
        return Page(Windows(links, rows), features, str(meta["cursor"]), bool(meta["more"]), bool(meta["gap"]))


def decode_json(body: bytes) -> Any:
    with _understanding():
        return json.loads(body)


def decode_info(body: bytes) -> Info:
    with _understanding():
        return _build(Info, json.loads(body))


def decode_health(body: bytes) -> Health:
    with _understanding():
        data = json.loads(body)
        return Health(
            tuple(_build(SourceHealth, source) for source in data["sources"]),
            {mac: _build(DeviceHealth, device) for mac, device in data["devices"].items()},
            tuple(_build(Problem, problem) for problem in data["problems"]),
            data["walk_seconds_left"],
            data["spool_bytes"],
        )


def decode_refusal(body: bytes) -> RequestRefusedError:
    with _understanding():
        data = json.loads(body)
        return RequestRefusedError(data["message"], data["cause"])
