"""The panel's commands. Every one is for admins only."""

from collections.abc import Awaitable, Callable
from typing import Any

import probatio
from homeassistant.components.websocket_api import async_register_command
from homeassistant.components.websocket_api.connection import ActiveConnection
from homeassistant.components.websocket_api.decorators import async_response, require_admin, websocket_command
from homeassistant.core import Context, HomeAssistant, callback

from ..const import DOMAIN
from ..runtime import Home, async_get_home
from .feed import Feed
from .views import device_detail

type Message = dict[str, Any]
type Change = Callable[[Home, Message, Context], Awaitable[object]]

DEVICE = {"device_id": str}
AREA = {"area_id": str}
CHANGES: dict[str, tuple[dict[str, Any], Change]] = {
    "choose": (DEVICE | AREA, lambda home, msg, by: home.choices.async_choose(msg["device_id"], msg["area_id"], by)),
    "undo": (DEVICE, lambda home, msg, by: home.choices.async_undo([msg["device_id"]], by)),
    "ignore": (
        DEVICE | {"ignored": bool},
        lambda home, msg, by: home.choices.async_ignore(msg["device_id"], msg["ignored"], by),
    ),
    "link": (
        DEVICE | {"mac": probatio.Any(str, None)},
        lambda home, msg, by: home.choices.async_link(msg["device_id"], msg["mac"], by),
    ),
    "blink": (DEVICE, lambda home, msg, by: home.choices.async_blink(msg["device_id"], by)),
    "name_group": (
        AREA | {"group": int},
        lambda home, msg, by: home.choices.async_name_group(msg["group"], msg["area_id"], context=by),
    ),
    "regroup": ({}, lambda home, *_: home.grouping.async_run()),
    "walk/start": ({}, lambda home, *_: home.walk.async_start()),
    "walk/room": (AREA, lambda home, msg, _: home.walk.async_room(msg["area_id"])),
    "walk/finish": ({}, lambda home, *_: home.walk.async_finish()),
    "walk/cancel": ({}, lambda home, *_: home.walk.async_cancel()),
}
"""Each command's required fields, and what it does. Its effect reaches the panel through the subscription."""


def _schema(name: str, fields: dict[str, Any]) -> dict[Any, Any]:
    return {"type": f"{DOMAIN}/{name}", **{probatio.Required(field): kind for field, kind in fields.items()}}


def _register_change(hass: HomeAssistant, name: str, fields: dict[str, Any], change: Change) -> None:
    @require_admin
    @websocket_command(_schema(name, fields))
    @async_response
    async def handle(hass: HomeAssistant, connection: ActiveConnection, msg: Message) -> None:
        await change(async_get_home(hass), msg, connection.context(msg))
        connection.send_result(msg["id"])

    async_register_command(hass, handle)


@require_admin
@websocket_command(_schema("subscribe", {}))
@callback
def _subscribe(hass: HomeAssistant, connection: ActiveConnection, msg: Message) -> None:
    connection.send_result(msg["id"])
    connection.subscriptions[msg["id"]] = Feed(hass, lambda event: connection.send_event(msg["id"], event)).async_close


@require_admin
@websocket_command(_schema("device", DEVICE))
@callback
def _device(hass: HomeAssistant, connection: ActiveConnection, msg: Message) -> None:
    home = async_get_home(hass)
    connection.send_result(msg["id"], device_detail(home, home.devices.require(msg["device_id"])))


@callback
def async_register_commands(hass: HomeAssistant) -> None:
    """Registers them all."""
    async_register_command(hass, _subscribe)
    async_register_command(hass, _device)
    for name, (fields, change) in CHANGES.items():
        _register_change(hass, name, fields, change)
