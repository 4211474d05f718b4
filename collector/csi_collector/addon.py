"""The collector as a Home Assistant add-on: its options come from the Supervisor, which also announces it."""

import argparse
import asyncio
import json
import logging
import os
from typing import Any

import aiohttp

from csi_rooms_measure.errors import InputError

from . import command
from .service import Service

LOGGER = logging.getLogger(__name__)
SERVICE = "csi_rooms"
MAX_RETRY_SECONDS = 30.0
"""Also how long one request may take."""


def supervised() -> bool:
    """Tell whether a Supervisor started this container."""
    return "SUPERVISOR_SOCKET" in os.environ or "SUPERVISOR_TOKEN" in os.environ


def arguments(options: dict[str, Any]) -> list[str]:
    """Return the command line for the options of config.yaml."""
    values = {
        "monitor": options["adapters"],
        "serial": [f"{port}@{options['baud_rate']}" for port in options["serial_ports"]],
        "tcp": options["streams"],
        "nexmon": [options.get("nexmon", "")],
        "models": [options.get("models", "")],
        "ping-rate": [options["ping_rate"]],
        "spool-mb": [options["spool_mb"]],
    }
    return [f"--{name}={value}" for name, given in values.items() for value in given if str(value).strip()]


def run(parser: argparse.ArgumentParser, args: argparse.Namespace) -> None:
    """Serve on the Supervisor's internal network alone: with the host's network, 0.0.0.0 would be the whole LAN."""
    command.start_logging()
    address = asyncio.run(_ask("GET", "/addons/self/info"))["ip_address"]
    path = args.data / "options.json"
    try:
        words = arguments(json.loads(path.read_bytes()))
    except ValueError, LookupError, TypeError, AttributeError:
        raise InputError(f"{path} is damaged. Save the add-on's configuration again, and restart it.") from None

    async def announce(service: Service, token: str, port: int) -> None:
        config = {"host": address, "port": port, "token": token, "id": service.id}
        await _ask("POST", "/discovery", {"service": SERVICE, "config": config})
        LOGGER.info("Home Assistant now offers CSI Rooms under Settings > Devices & services")

    command.run(parser.parse_args([f"--host={address}", *words], args), announce)


async def _ask(method: str, path: str, body: object = None) -> Any:
    """Ask the Supervisor until it answers, since it refuses everything while it starts or updates."""
    delay = 0.5
    while True:
        if socket := os.environ.get("SUPERVISOR_SOCKET"):
            session = aiohttp.ClientSession("http://supervisor", connector=aiohttp.UnixConnector(socket))
        else:
            headers = {"Authorization": f"Bearer {os.environ['SUPERVISOR_TOKEN']}"}
            session = aiohttp.ClientSession(os.environ.get("SUPERVISOR_API", "http://supervisor"), headers=headers)
        try:
            async with session, asyncio.timeout(MAX_RETRY_SECONDS):
                response = await session.request(method, path, json=body, raise_for_status=True)
                return (await response.json())["data"]
        except (aiohttp.ClientError, TimeoutError) as error:
            LOGGER.warning("The Supervisor did not answer %s, and will be asked again: %s", path, error)
        await asyncio.sleep(delay := min(2 * delay, MAX_RETRY_SECONDS))
