"""The count page's commands, which are for anyone signed in."""

from contextlib import suppress
from typing import Any, Final

import probatio
from homeassistant.components import webhook
from homeassistant.components.websocket_api import async_register_command
from homeassistant.components.websocket_api.connection import ActiveConnection
from homeassistant.components.websocket_api.decorators import async_response, websocket_command
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.network import NoURLAvailableError, get_url

from ..const import DOMAIN
from ..devices.areas import require_area
from .action import async_register_action
from .counting import async_get_counting
from .recording import Recording

AUDIO: Final = b"a"
MOTION: Final = b"m"
FINISH: Final = b"f"
CANCEL: Final = b"c"
"""The first byte of a phone's binary message. Home Assistant can log text messages, but never binary ones."""


@callback
def async_register_counting(hass: HomeAssistant) -> None:
    """Register the page's commands and the action. While counting is off, each refuses."""
    async_register_action(hass)
    for command in (_check, _share, _push_address):
        async_register_command(hass, command)


@websocket_command({"type": f"{DOMAIN}/people/check"})
@async_response
async def _check(hass: HomeAssistant, connection: ActiveConnection, msg: dict[str, Any]) -> None:
    """Succeed if a count could be made now, or else say what to do."""
    await async_get_counting(hass).counter.async_find()
    connection.send_result(msg["id"])


@websocket_command({"type": f"{DOMAIN}/people/share", probatio.Required("area_id"): str})
@async_response
async def _share(hass: HomeAssistant, connection: ActiveConnection, msg: dict[str, Any]) -> None:
    """Subscribe to the area's round. Ending that before the answer, or losing the connection, withdraws the phone."""
    # A connection that closes during the check clears its subscriptions, and this one with them.
    connection.subscriptions[msg["id"]] = lambda: None
    try:
        await async_get_counting(hass).counter.async_find()
    finally:
        wanted = connection.subscriptions.pop(msg["id"], None)
    if wanted:
        _async_join(hass, connection, msg["id"], msg["area_id"])


@callback
def _async_join(hass: HomeAssistant, connection: ActiveConnection, subscription: int, area_id: str) -> None:
    require_area(hass, area_id)
    rounds, phone = async_get_counting(hass).rounds, Recording()

    @callback
    def send(event: dict[str, Any]) -> None:
        connection.send_event(subscription, event)

    @callback
    def take(_hass: HomeAssistant, _connection: ActiveConnection, payload: bytes) -> None:
        if payload == CANCEL:
            send({"phase": "cancelled", "kept": joined.async_cancel(phone)})
        elif payload == FINISH:
            joined.async_finish(phone)
        elif phone in joined.listening and payload.startswith(AUDIO):
            phone.add_audio(payload[1:])
        elif phone in joined.listening and payload.startswith(MOTION):
            phone.add_motion(payload[1:])

    @callback
    def leave() -> None:
        unregister()
        joined.async_leave(phone)

    handler, unregister = connection.async_register_binary_handler(take)
    try:
        joined = rounds.async_join(area_id, phone, send)
    except BaseException:
        unregister()
        raise
    connection.subscriptions[subscription] = leave
    connection.send_result(subscription)
    send({"phase": "joined", "handler": handler})
    joined.async_send_progress()


@websocket_command({"type": f"{DOMAIN}/people/push_address"})
@callback
def _push_address(hass: HomeAssistant, connection: ActiveConnection, msg: dict[str, Any]) -> None:
    """Answer with Sensor Logger's address: a URL on the local network, or a bare path if that is not known."""
    address = webhook.async_generate_path(async_get_counting(hass).webhook_id)
    with suppress(NoURLAvailableError):
        address = get_url(hass, allow_external=False, allow_cloud=False) + address
    connection.send_result(msg["id"], {"address": address})
