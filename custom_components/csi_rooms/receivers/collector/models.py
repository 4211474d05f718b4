"""What a collector answers, and how that is read from bytes."""

import io
import json
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from mashumaro import DataClassDictMixin

from ...engine import Features, Link, Windows
from ...measure.windows import with_walk_column
from .errors import BadResponseError, RequestRefusedError

COUNTING_COLUMNS = ("link", "start", "seconds", "count")


@dataclass(frozen=True, slots=True)
class Info(DataClassDictMixin):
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
    can_ping: bool | None = None
    """Whether the collector would ping it if asked to. None until it has looked, and from version 0.1.0."""


@dataclass(frozen=True, slots=True)
class Diagnosis:
    """A likely reason why little or nothing arrives."""

    cause: str
    source: str
    """Empty if the problem is the collector's as a whole."""
    message: str
    """The cause and its cure, in English."""
    key: str = ""
    """Names the message, for translations. Version 0.1.0 gives none."""
    placeholders: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Health(DataClassDictMixin):
    """What arrives, and why not."""

    sources: tuple[SourceHealth, ...]
    devices: Mapping[str, DeviceHealth]
    problems: tuple[Diagnosis, ...]
    walk_seconds_left: float
    spool_bytes: int


@contextmanager
def _understanding() -> Iterator[None]:
    """Turns a response of the wrong shape into BadResponseError."""
    try:
        yield
    except Exception as error:  # zipfile and numpy raise a dozen types for damaged bytes
        raise BadResponseError(f"the response is not a collector's: {error!r}") from error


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
        rows = with_walk_column(rows)  # Version 0.1.0 sends none.
        return Page(Windows(links, rows), features, str(meta["cursor"]), bool(meta["more"]), bool(meta["gap"]))


def decode_json(body: bytes) -> Any:
    """Read an answer of any shape."""
    with _understanding():
        return json.loads(body)


def decode_info(body: bytes) -> Info:
    """Read /v1/info. Here and in `decode_health`, fields that a later collector adds are ignored."""
    with _understanding():
        return Info.from_dict(json.loads(body))


def decode_health(body: bytes) -> Health:
    """Read /v1/health."""
    with _understanding():
        return Health.from_dict(json.loads(body))


def decode_refusal(body: bytes) -> RequestRefusedError:
    """Read the answer to a request that the collector has refused."""
    with _understanding():
        data = json.loads(body)
        return RequestRefusedError(data["message"], data["cause"])
