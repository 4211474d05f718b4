"""The collector's HTTP API. It imports nothing from Home Assistant.

Every request carries this machine's time, and the collector answers in that clock, whatever its own says.
"""

import asyncio
import hashlib
import io
import json
import ssl
import time
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, fields
from http import HTTPStatus
from typing import Any

import aiohttp
import numpy as np
from yarl import URL

from .engine.records import Features, Link, Windows

API_VERSION = 1
DEFAULT_PORT = 8737
MOST_DEVICES = 2000
LARGEST_RESPONSE = 32 << 20
TIMEOUT = 20.0
COUNTING_COLUMNS = ("link", "start", "seconds", "count")


class CollectorError(Exception):
    """Anything that keeps a request from its answer."""


class CollectorDownError(CollectorError):
    """Nothing answers, or not in time."""


class TokenRefusedError(CollectorError):
    """The collector has another token."""


class CertificateError(CollectorError):
    """The collector's certificate is neither trusted nor the pinned one."""


class IncompatibleError(CollectorError):
    """The collector speaks another version of the API."""


class BadResponseError(CollectorError):
    """Something answers, but not as a collector does."""


class RequestRefusedError(CollectorError):
    """The collector will not do this. The message says why, and `cause` is a word for programs."""

    def __init__(self, message: str, cause: str) -> None:
        super().__init__(message)
        self.cause = cause


@dataclass(frozen=True, slots=True)
class Info:
    """Who the collector is."""

    id: str
    """Stays the same for as long as the collector keeps its data folder."""
    version: str
    clock_error: float
    """Seconds by which the collector's system clock is ahead of ours. Times are corrected for it already."""


@dataclass(frozen=True, slots=True)
class Device:
    """A device for the collector to keep."""

    mac: str
    ip: str | None = None
    """Without it, the collector looks in its own neighbour table."""
    ping: bool = False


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


async def fetch_fingerprint(host: str, port: int) -> str:
    """The SHA-256 of the certificate at this address, for a person to compare with the collector's log."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    try:
        async with asyncio.timeout(TIMEOUT):
            _, writer = await asyncio.open_connection(host, port, ssl=context)
    except (OSError, ValueError) as error:
        raise CollectorDownError(f"no TLS server answers at {host}:{port}") from error
    certificate = writer.get_extra_info("ssl_object").getpeercert(binary_form=True)
    writer.transport.abort()
    return hashlib.sha256(certificate).hexdigest()


class Client:
    """One collector. Every method may raise any CollectorError."""

    def __init__(
        self,
        session: aiohttp.ClientSession,
        host: str,
        port: int,
        token: str,
        *,
        tls: bool = False,
        fingerprint: str | None = None,
    ) -> None:
        """With `fingerprint` (SHA-256, hexadecimal), TLS trusts that certificate and no other."""
        self._session, self._host, self._port, self._token = session, host, port, token
        self._scheme = "https" if tls or fingerprint else "http"
        self._ssl = aiohttp.Fingerprint(bytes.fromhex(fingerprint)) if fingerprint else True

    async def info(self) -> Info:
        """Also checks the address, the token and the version."""
        with _understanding_json(await self.request("GET", "info")) as data:
            return _build(Info, data)

    async def watch(self, devices: Iterable[Device], *, papers: Mapping[str, Any] | None = None) -> None:
        """Replaces the devices to keep. `papers` asks for the papers' records too: {} for their default settings.

        The collector remembers both across restarts. Repeating them costs nothing.
        """
        await self.request("PUT", "watch", json={"devices": [asdict(device) for device in devices], "papers": papers})

    async def walk(self, seconds: float) -> None:
        """Short windows and fast pings for this long from now. Call again to go on, or with 0 to stop."""
        await self.request("PUT", "walk", json={"seconds": seconds})

    async def windows(self, cursor: str | None) -> Page:
        """The windows after a cursor, or from the oldest. Each call that finds new ones costs a write to disk."""
        body = await self.request("GET", "windows", params={"cursor": cursor or ""})
        return await asyncio.get_running_loop().run_in_executor(None, decode_page, body)

    async def live(self, seconds: int = 4) -> Windows:
        """The last few finished seconds, up to 10, as windows of one second."""
        return decode_page(await self.request("GET", "live", params={"seconds": seconds})).windows

    async def health(self) -> Health:
        """Rates, drops and diagnosed problems."""
        with _understanding_json(await self.request("GET", "health")) as data:
            return Health(
                tuple(_build(SourceHealth, source) for source in data["sources"]),
                {mac: _build(DeviceHealth, device) for mac, device in data["devices"].items()},
                tuple(_build(Problem, problem) for problem in data["problems"]),
                data["walk_seconds_left"],
                data["spool_bytes"],
            )

    async def request_json(self, method: str, path: str, *, seconds: float = TIMEOUT, **options: Any) -> Any:
        """As `request`, for a route that answers in JSON."""
        with _understanding_json(await self.request(method, path, seconds=seconds, **options)) as data:
            return data

    async def request(self, method: str, path: str, *, seconds: float = TIMEOUT, **options: Any) -> bytes:
        """The body of one route's answer, within `seconds`. `options` are aiohttp's: params, json or data."""
        try:
            async with self._session.request(
                method,
                URL.build(scheme=self._scheme, host=self._host, port=self._port, path=f"/v{API_VERSION}/{path}"),
                headers={"Authorization": f"Bearer {self._token}", "CSI-Clock": f"{time.time():.3f}"},
                ssl=self._ssl,
                timeout=aiohttp.ClientTimeout(seconds),
                allow_redirects=False,
                auto_decompress=False,
                **options,
            ) as response:
                versions = response.headers.get("CSI-API")
                if versions is None:
                    raise BadResponseError(f"something other than a collector answers, with HTTP {response.status}")
                if str(API_VERSION) not in versions.split(","):
                    raise IncompatibleError(f"the collector speaks API {versions}, and we speak {API_VERSION}")
                if response.status == HTTPStatus.UNAUTHORIZED:
                    raise TokenRefusedError("the collector refused the token")
                if response.content_length is None or response.content_length > LARGEST_RESPONSE:
                    raise BadResponseError("the response is too large, or does not state its size")
                body = await response.read()
        except (aiohttp.ServerFingerprintMismatch, aiohttp.ClientConnectorCertificateError) as error:
            raise CertificateError("the collector's certificate is not trusted") from error
        except aiohttp.ClientResponseError as error:
            raise BadResponseError("something other than a collector answers") from error
        except (aiohttp.ClientError, TimeoutError, ValueError) as error:
            raise CollectorDownError(str(error) or "no answer in time") from error
        if response.status == HTTPStatus.OK:
            return body
        with _understanding_json(body) as data:
            refusal = RequestRefusedError(data["message"], data["cause"])
        raise refusal


@contextmanager
def _understanding_json(body: bytes) -> Iterator[Any]:
    with _understanding():
        yield json.loads(body)
