"""The action, which is for admins and automations, and the phone page's commands, which are for anyone signed in."""

from contextlib import suppress
from typing import Any, Final

import probatio
from homeassistant.components import webhook
from homeassistant.components.websocket_api import async_register_command
from homeassistant.components.websocket_api.connection import ActiveConnection
from homeassistant.components.websocket_api.decorators import websocket_command
from homeassistant.core import HomeAssistant, ServiceCall, ServiceResponse, SupportsResponse, callback
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.network import NoURLAvailableError, get_url
from homeassistant.helpers.selector import MediaSelector, MediaSelectorConfig
from homeassistant.helpers.service import async_register_admin_service

from ..const import DOMAIN
from ..errors import refusal
from ..tasks import async_see_through
from .counting import async_get_counting
from .counts import as_response
from .listen import async_camera_input, async_listen, async_media_input
from .recording import MOST_SECONDS, Recording

AUDIO, MOTION, FINISH = b"a", b"m", b"f"
"""The first byte of a phone's binary message. Home Assistant can log text messages, but never binary ones."""

SCHEMA: Final = probatio.All(
    probatio.Schema(
        {
            probatio.Required("area_id"): cv.string,
            probatio.Exclusive("camera", "source"): cv.entity_domain("camera"),
            probatio.Exclusive("media", "source"): probatio.Any(str, MediaSelector(MediaSelectorConfig(accept=["*"]))),
            probatio.Optional("duration", default=120): probatio.All(
                probatio.Coerce(int), probatio.Range(10, MOST_SECONDS)
            ),
        }
    ),
    cv.has_at_least_one_key("camera", "media"),
)


@callback
def async_register_counting(hass: HomeAssistant) -> None:
    """Registers them all. While counting is off, each refuses."""
    async_register_admin_service(hass, DOMAIN, "count_people", _async_count_people, SCHEMA, SupportsResponse.OPTIONAL)
    async_register_command(hass, _share)
    async_register_command(hass, _push_address)


async def _async_count_people(call: ServiceCall) -> ServiceResponse:
    hass, area_id = call.hass, call.data["area_id"]
    counting = async_get_counting(hass)
    counting.check_area(area_id)
    if source := call.data.get("camera"):
        arguments = await async_camera_input(hass, source)
    else:
        source = media if isinstance(media := call.data["media"], str) else media["media_content_id"]
        arguments = await async_media_input(hass, source)
    response: dict[str, Any] = {}

    async def count() -> None:
        try:
            with counting.counts.microphone(area_id):
                recording = await async_listen(hass, arguments, call.data["duration"], source)
            response.update(as_response(await counting.counts.async_count(area_id, [recording], heard=True)))
        finally:
            counting.actions.remove(area_id)

    if area_id in counting.actions:
        raise refusal("already_counting", area=area_id)
    counting.actions.add(area_id)
    # As a job of the entry's, it stops listening as soon as someone turns counting off.
    await async_see_through(hass, counting.home.entry, count(), "count")
    return response


@websocket_command({"type": f"{DOMAIN}/people/share", probatio.Required("area_id"): str})
@callback
def _share(hass: HomeAssistant, connection: ActiveConnection, msg: dict[str, Any]) -> None:
    """A subscription to the area's round. Ending it, or losing the connection, withdraws all that was shared."""
    counting, phone = async_get_counting(hass), Recording()
    counting.check_area(msg["area_id"])

    @callback
    def take(_hass: HomeAssistant, _connection: ActiveConnection, payload: bytes) -> None:
        if phone not in joined.listening:
            return
        if payload.startswith(AUDIO):
            phone.add_audio(payload[1:])
        elif payload.startswith(MOTION):
            phone.add_motion(payload[1:])
        elif payload == FINISH:
            joined.async_finish(phone)

    @callback
    def leave() -> None:
        unregister()
        joined.async_leave(phone)

    handler, unregister = connection.async_register_binary_handler(take)
    try:
        joined = counting.rounds.async_join(
            msg["area_id"], phone, lambda event: connection.send_event(msg["id"], event)
        )
    except BaseException:
        unregister()
        raise
    connection.subscriptions[msg["id"]] = leave
    connection.send_result(msg["id"])
    connection.send_event(msg["id"], {"phase": "joined", "handler": handler})
    joined.async_tell_progress()


@websocket_command({"type": f"{DOMAIN}/people/push_address"})
@callback
def _push_address(hass: HomeAssistant, connection: ActiveConnection, msg: dict[str, Any]) -> None:
    """Where Sensor Logger should push to: a URL on the local network, or a bare path if that address is not known."""
    address = webhook.async_generate_path(async_get_counting(hass).sensor_logger.webhook_id)
    with suppress(NoURLAvailableError):
        address = get_url(hass, allow_external=False, allow_cloud=False) + address
    connection.send_result(msg["id"], {"address": address})
