"""What the panel reads. Every command is for admins only, and changes nothing: the panel calls the actions for that."""

from datetime import datetime, timedelta
from typing import Any

import probatio
from homeassistant.components.websocket_api import async_register_command
from homeassistant.components.websocket_api.connection import ActiveConnection
from homeassistant.components.websocket_api.decorators import require_admin, websocket_command
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.event import async_track_time_interval

from ..const import DOMAIN
from ..runtime import async_find_runtime, async_get_runtime
from .device_views import device_detail
from .feed import Feed
from .receivers import async_register_receiver_commands

type Message = dict[str, Any]

TRACE_INTERVAL = timedelta(seconds=1)


@require_admin
@websocket_command({"type": f"{DOMAIN}/subscribe"})
@callback
def _subscribe(hass: HomeAssistant, connection: ActiveConnection, msg: Message) -> None:
    connection.send_result(msg["id"])
    connection.subscriptions[msg["id"]] = Feed(hass, lambda event: connection.send_event(msg["id"], event)).async_close


@require_admin
@websocket_command({"type": f"{DOMAIN}/device", probatio.Required("device_id"): str})
@callback
def _device(hass: HomeAssistant, connection: ActiveConnection, msg: Message) -> None:
    runtime = async_get_runtime(hass)
    connection.send_result(msg["id"], device_detail(runtime, runtime.devices.require(msg["device_id"])))


@require_admin
@websocket_command({"type": f"{DOMAIN}/movement/subscribe"})
@callback
def _subscribe_movement(hass: HomeAssistant, connection: ActiveConnection, msg: Message) -> None:
    @callback
    def send(_now: datetime | None = None) -> None:
        if runtime := async_find_runtime(hass):
            movement = runtime.movement
            trace = {
                area_id: {
                    "probability": chance and round(chance, 3),
                    "threshold": round(movement.threshold(area_id), 3),
                }
                for area_id, chance in movement.probabilities.items()
            }
            connection.send_event(msg["id"], trace)

    connection.send_result(msg["id"])
    connection.subscriptions[msg["id"]] = async_track_time_interval(hass, send, TRACE_INTERVAL, cancel_on_shutdown=True)
    send()


@callback
def async_register_commands(hass: HomeAssistant) -> None:
    """Registers them all."""
    for command in (_subscribe, _device, _subscribe_movement):
        async_register_command(hass, command)
    async_register_receiver_commands(hass)
