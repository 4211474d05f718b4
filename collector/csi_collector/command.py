"""`csi-rooms collect`: runs the collector until it is told to stop."""

import argparse
import asyncio
import fcntl
import logging
import os
import signal
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

from aiohttp import web
from aiohttp.http import HttpProcessingError
from yarl import URL

# Before numpy is loaded: idle threads of its BLAS spin after each small product.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from csi_people import routes as people
from csi_rooms_measure.errors import InputError
from csi_rooms_measure.ping import DEFAULT_MAX_PINGS_PER_SECOND

from .api.credentials import TOKEN_VARIABLE, load_token, tls_context
from .api.server import make_app
from .service import Service
from .sources import options

DEFAULT_PORT = 8737
DEFAULT_SPOOL_MB = 48
"""Several days of a usual home, which outlasts a Home Assistant that is down over a weekend."""

type Announce = Callable[[Service, str, int], Awaitable[None]]
"""Is given the service, the token and the port, once the collector answers."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the collector's options."""
    parser.epilog = f"The token is ${TOKEN_VARIABLE}, or else the file `token` in the data folder, made on first use."
    state = Path(os.environ.get("XDG_STATE_HOME") or "~/.local/state").expanduser()
    add = parser.add_argument
    add("--data", type=Path, default=state / "csi-rooms", metavar="DIR", help="the data folder (default: %(default)s)")
    add("--host", action="append", metavar="ADDRESS", help="where to listen; may be repeated (default: 127.0.0.1)")
    add("--port", type=_within(0, 65535), default=DEFAULT_PORT, help="0 picks a free one (default: %(default)s)")
    add("--tls", action="store_true", help="serve HTTPS, with a self-signed certificate unless one is given")
    add("--certificate", type=Path, metavar="FILE", help="a certificate chain in PEM; implies --tls")
    add("--key", type=Path, metavar="FILE", help="its key, unless that is in the same file")
    add(
        "--spool-mb",
        type=_within(1, 10_000),
        default=DEFAULT_SPOOL_MB,
        metavar="MB",
        help="the most that stored windows may take (default: %(default)s)",
    )
    add(
        "--ping-rate",
        type=_within(0, 1000),
        default=DEFAULT_MAX_PINGS_PER_SECOND,
        metavar="N",
        help="the most pings a second, to all devices together; 0 for none (default: %(default)s)",
    )
    people.add_arguments(parser)
    options.add_arguments(parser)


def start_logging() -> None:
    """Log to standard error, which leaves standard output to the address."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("aiohttp.server").addFilter(_is_our_fault)


def run(args: argparse.Namespace, announce: Announce | None = None) -> None:
    """Serve until SIGTERM or Ctrl-C."""
    start_logging()
    if args.key and not args.certificate:
        raise InputError("--key needs --certificate")
    args.data.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = os.open(args.data, os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise InputError(f"another collector is using {args.data}; give this one its own --data") from None
    asyncio.run(_serve(args, announce))


async def _serve(args: argparse.Namespace, announce: Announce | None) -> None:
    service = Service(args.data, args.spool_mb * 10**6, args.ping_rate)
    service.sources += options.make_sources(args, service.settings)
    token = load_token(args.data)
    tls = tls_context(args.data, args.certificate, args.key) if args.tls or args.certificate else None
    await service.save()
    app = make_app(service, token)
    people.mount(app, args.models or args.data / "models")
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=2, auto_decompress=False)
    await runner.setup()

    running = asyncio.create_task(service.run())
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
        if signal.getsignal(number) is not signal.SIG_IGN:
            # A second signal must not interrupt the giving back of adapters.
            asyncio.get_running_loop().add_signal_handler(number, lambda: running.cancelling() or running.cancel())
    try:
        port = args.port
        for host in args.host or ["127.0.0.1"]:
            await web.TCPSite(runner, host, port, ssl_context=tls).start()
            port = runner.addresses[-1][1]
            print("listening on", URL.build(scheme="https" if tls else "http", host=host, port=port), flush=True)
        announcing = asyncio.ensure_future(announce(service, token, port) if announce else asyncio.sleep(0))
        await asyncio.wait([running])
        announcing.cancel()
    finally:
        running.cancel()
        with suppress(asyncio.CancelledError):
            await running
        await runner.cleanup()


def _is_our_fault(record: logging.LogRecord) -> bool:
    """Filter out malformed requests, with which anyone who can reach the port could fill the log."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError | ConnectionError))


def _within(lowest: int, highest: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not lowest <= int(text) <= highest:
            raise argparse.ArgumentTypeError(f"must be from {lowest} to {highest}")
        return int(text)

    return number
