"""The collector as a Home Assistant add-on: its options come from the Supervisor, which also announces it."""

import argparse
import asyncio
import json
import logging
import os
from typing import Any

import aiohttp

from . import command
from .service import Service

LOGGER = logging.getLogger(__name__)
SERVICE = "csi_rooms"
SLOWEST_RETRY = 30.0


def supervised() -> bool:
    """Whether a Supervisor started this container."""
    return "SUPERVISOR_SOCKET" in os.environ or "SUPERVISOR_TOKEN" in os.environ


def arguments(options: dict[str, Any]) -> list[str]:
    """The command line for the options of config.yaml."""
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
    """Listens on the Supervisor's internal network alone: with the host's network, 0.0.0.0 would be the whole LAN."""
    command.start_logging()
    address = asyncio.run(_ask("GET", "/addons/self/info"))["ip_address"]
    options = json.loads((args.data / "options.json").read_bytes())

    async def announce(service: Service, token: str, port: int) -> None:
        config = {"host": address, "port": port, "token": token, "id": service.id}
        await _ask("POST", "/discovery", {"service": SERVICE, "config": config})
        LOGGER.info("Home Assistant now offers CSI Rooms under Settings > Devices & services")

    command.run(parser.parse_args([f"--host={address}", *arguments(options)], args), announce)


async def _ask(method: str, path: str, body: object = None) -> Any:
    """The Supervisor's answer. It refuses everything while it starts or updates, so this tries until it answers."""
    delay = 0.5
    while True:
        if socket := os.environ.get("SUPERVISOR_SOCKET"):
            session = aiohttp.ClientSession("http://supervisor", connector=aiohttp.UnixConnector(socket))
        else:
            headers = {"Authorization": f"Bearer {os.environ['SUPERVISOR_TOKEN']}"}
            session = aiohttp.ClientSession(os.environ.get("SUPERVISOR_API", "http://supervisor"), headers=headers)
        try:
            async with session, asyncio.timeout(SLOWEST_RETRY):
                response = await session.request(method, path, json=body, raise_for_status=True)
                return (await response.json())["data"]
        except (aiohttp.ClientError, TimeoutError) as error:
            LOGGER.warning("The Supervisor did not answer %s, and will be asked again: %s", path, error)
        await asyncio.sleep(delay := min(2 * delay, SLOWEST_RETRY))
