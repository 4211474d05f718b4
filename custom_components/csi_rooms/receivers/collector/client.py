"""The collector's HTTP API. It imports nothing from Home Assistant.

Every request carries this machine's time, and the collector answers in that clock, whatever its own says.
"""

import asyncio
import hashlib
import ssl
import time
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from http import HTTPStatus
from typing import Any

import aiohttp
from yarl import URL

from ...engine import Windows
from .errors import BadResponseError, CertificateError, CollectorDownError, IncompatibleError, TokenRefusedError
from .models import Health, Info, Page, decode_health, decode_info, decode_json, decode_page, decode_refusal

API_VERSION = 1
DEFAULT_PORT = 8737
MAX_RESPONSE_BYTES = 32 << 20
"""Several times the largest page that a collector makes."""
TIMEOUT_SECONDS = 20.0
"""A fetch waits for a write to the collector's disk, which can take seconds on an SD card."""


@dataclass(frozen=True, slots=True)
class Device:
    """A device for the collector to keep."""

    mac: str
    ip: str | None = None
    """Without it, the collector looks in its own neighbour table."""
    ping: bool = False


async def fetch_fingerprint(host: str, port: int) -> str:
    """The SHA-256 of the certificate at this address, for a person to compare with the collector's log."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    try:
        async with asyncio.timeout(TIMEOUT_SECONDS):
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
        return decode_info(await self.request("GET", "info"))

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
        return decode_health(await self.request("GET", "health"))

    async def request_json(self, method: str, path: str, *, seconds: float = TIMEOUT_SECONDS, **options: Any) -> Any:
        """As `request`, for a route that answers in JSON."""
        return decode_json(await self.request(method, path, seconds=seconds, **options))

    async def request(self, method: str, path: str, *, seconds: float = TIMEOUT_SECONDS, **options: Any) -> bytes:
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
                if response.content_length is None or response.content_length > MAX_RESPONSE_BYTES:
                    raise BadResponseError("the response is too large, or does not state its size")
                body = await response.read()
        except (aiohttp.ServerFingerprintMismatch, aiohttp.ClientConnectorCertificateError) as error:
            raise CertificateError("the collector's certificate is not trusted") from error
        except aiohttp.ClientResponseError as error:
            raise BadResponseError("something other than a collector answers") from error
        except (aiohttp.ClientError, TimeoutError, ValueError) as error:
            raise CollectorDownError(str(error) or "no answer in time") from error
        if response.status != HTTPStatus.OK:
            raise decode_refusal(body)
        return body
