"""Runs Home Assistant on loopback, with no discovery and no way to look up another host.

This is a script for any Python that has Home Assistant, so it imports nothing of ours. It prints each user's
credentials as one line of JSON once Home Assistant has started, and stops when its standard input closes.
"""

import asyncio
import json
import os
import secrets
import signal
import socket
import sys
import threading
from datetime import timedelta
from typing import Any
from unittest.mock import patch

from homeassistant import bootstrap, runner  # isort: skip  (first, as it makes voluptuous an alias of probatio)
from aiohttp import ThreadedResolver, web
from aiohttp.abc import ResolveResult
from homeassistant.auth.const import GROUP_ID_ADMIN, GROUP_ID_USER
from homeassistant.auth.models import TOKEN_TYPE_LONG_LIVED_ACCESS_TOKEN, User
from homeassistant.components.http import server
from homeassistant.core import HomeAssistant
from homeassistant.helpers import area_registry, device_registry, entity_registry
from homeassistant.helpers.start import async_at_started

LOOPBACK = "127.0.0.1"
USERS = {"Admin": GROUP_ID_ADMIN, "Guest": GROUP_ID_USER}


class LoopbackResolver(ThreadedResolver):
    """Stands in for the resolver that would open multicast sockets and let brand icons be fetched."""

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        if host != "localhost":
            raise OSError(f"this Home Assistant does not look up {host}")
        return await super().resolve(LOOPBACK, port, socket.AF_INET)

    real_close = ThreadedResolver.close


def add_sign_in_link(hass: HomeAssistant, user: User) -> str:
    """Serves a page, at a path nobody can guess, that signs a browser in and goes on to the path after its `#`."""

    async def sign_in(request: web.Request) -> web.Response:
        origin = str(request.url.origin())
        token = await hass.auth.async_create_refresh_token(user, f"{origin}/")
        stored = {"hassUrl": origin, "clientId": token.client_id, "refresh_token": token.token, "expires": 0}
        script = (
            f"localStorage.hassTokens = JSON.stringify({json.dumps(stored)});"
            "location.replace(location.origin + '/' + location.hash.slice(1));"
        )
        return web.Response(text=f"<script>{script}</script>", content_type="text/html")

    path = f"/api/sign-in/{secrets.token_hex(8)}"
    hass.http.app.router.add_get(path, sign_in)
    return path


async def announce(hass: HomeAssistant) -> None:
    """Makes the users, saves what a kill must not lose, and says that Home Assistant is ready."""
    existing = {user.name: user for user in await hass.auth.async_get_users()}
    credentials = {}
    for name, group in USERS.items():
        user = existing.get(name) or await hass.auth.async_create_user(name, group_ids=[group])
        token = await hass.auth.async_create_refresh_token(
            user,
            client_name=secrets.token_hex(8),
            token_type=TOKEN_TYPE_LONG_LIVED_ACCESS_TOKEN,
            access_token_expiration=timedelta(days=7),
        )
        credentials[name] = {"token": hass.auth.async_create_access_token(token), "link": add_sign_in_link(hass, user)}
    # Registries changed during start-up are otherwise saved only minutes later.
    owners: list[Any] = [module.async_get(hass) for module in (area_registry, device_registry, entity_registry)]
    for owner in (*owners, hass.config_entries, hass.auth._store):
        await owner._store._async_handle_write_data()
    print(json.dumps(credentials), flush=True)


async def run(folder: str) -> int:
    """Runs until stopped, and returns the exit code."""
    hass = await bootstrap.async_setup_hass(runner.RuntimeConfig(folder, skip_pip=True, log_no_color=True))
    if hass is None or hass.config.recovery_mode:
        return 1
    async_at_started(hass, announce)
    return await hass.async_run()


def stop_with_parent() -> None:
    """Standard input closes when the parent ends, however it ends."""
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    threading.Thread(target=stop_with_parent, daemon=True).start()
    bootstrap.DEFAULT_INTEGRATIONS.intersection_update({"brands", "frontend", "labs", "logger", "network", "person"})
    server.DEFAULT_BIND[:] = [LOOPBACK]
    with (
        patch("homeassistant.helpers.aiohttp_client._async_make_resolver", lambda _: LoopbackResolver()),
        patch("homeassistant.components.network.util.async_get_source_ip", lambda _: LOOPBACK),
    ):
        sys.exit(asyncio.run(run(sys.argv[1]), loop_factory=runner.create_event_loop))
