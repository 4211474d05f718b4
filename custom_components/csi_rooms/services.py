"""The actions. All of them are for admins only."""

from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any

import probatio
from homeassistant.const import ATTR_AREA_ID, ATTR_DEVICE_ID, CONF_MAC
from homeassistant.core import HomeAssistant, ServiceCall, ServiceResponse, SupportsResponse, callback
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.service import async_register_admin_service
from homeassistant.util.json import JsonObjectType

from .assignment.view import Device
from .const import DOMAIN
from .history.export import async_download_link
from .placement.walk import ROOM_SECONDS
from .runtime import Home, async_get_home

type Action = Callable[[Home, ServiceCall], Coroutine[Any, Any, ServiceResponse]]

DEVICE = {probatio.Required(ATTR_DEVICE_ID): cv.string}
AREA = {probatio.Required(ATTR_AREA_ID): cv.string}


def _placement(device: Device) -> JsonObjectType:
    placement = device.placement
    return {
        "device_id": device.id,
        "name": device.name,
        "mac": device.mac or device.macs[0],
        "area_id": device.area_id,
        "area_set_by": device.owner.value,
        "hearing": device.hearing.value,
        "status": placement.status.value if placement else None,
        "group": placement.group if placement else None,
        "likely_area_id": placement.room if placement else None,
        "confidence": round(placement.confidence, 3) if placement else None,
    }


def _placements(home: Home) -> JsonObjectType:
    return {"placements": [_placement(device) for device in home.devices if device.macs]}


async def _regroup(home: Home, call: ServiceCall) -> ServiceResponse:
    await home.grouping.async_run()
    return _placements(home)


async def _undo(home: Home, call: ServiceCall) -> ServiceResponse:
    return {"device_ids": [*await home.choices.async_undo(call.data.get(ATTR_DEVICE_ID), call.context)]}


async def _set_area(home: Home, call: ServiceCall) -> None:
    if ATTR_AREA_ID in call.data:
        await home.choices.async_choose(call.data[ATTR_DEVICE_ID], call.data[ATTR_AREA_ID], call.context)
    else:
        await home.choices.async_accept(call.data[ATTR_DEVICE_ID], call.context)


async def _ignore(home: Home, call: ServiceCall) -> None:
    await home.choices.async_ignore(call.data[ATTR_DEVICE_ID], call.data["ignored"], call.context)


async def _link(home: Home, call: ServiceCall) -> None:
    await home.choices.async_link(call.data[ATTR_DEVICE_ID], call.data.get(CONF_MAC) or None, call.context)


async def _start_walk(home: Home, call: ServiceCall) -> None:
    await home.walk.async_start()


async def _walk_room(home: Home, call: ServiceCall) -> None:
    await home.walk.async_room(call.data[ATTR_AREA_ID], call.data["seconds"])


async def _finish_walk(home: Home, call: ServiceCall) -> ServiceResponse:
    await home.walk.async_finish()
    return _placements(home) | {"walk_again": [*home.walk.again]}


async def _cancel_walk(home: Home, call: ServiceCall) -> None:
    await home.walk.async_cancel()


async def _export_recording(home: Home, call: ServiceCall) -> ServiceResponse:
    return {"url": async_download_link(home)}


ACTIONS: dict[str, tuple[Action, dict[Any, Any], SupportsResponse]] = {
    "regroup": (_regroup, {}, SupportsResponse.OPTIONAL),
    "undo": (
        _undo,
        {probatio.Optional(ATTR_DEVICE_ID): probatio.All(cv.ensure_list, [cv.string])},
        SupportsResponse.OPTIONAL,
    ),
    "set_area": (_set_area, {**DEVICE, probatio.Optional(ATTR_AREA_ID): cv.string}, SupportsResponse.NONE),
    "ignore": (_ignore, {**DEVICE, probatio.Optional("ignored", default=True): cv.boolean}, SupportsResponse.NONE),
    "link": (_link, {**DEVICE, probatio.Optional(CONF_MAC): cv.string}, SupportsResponse.NONE),
    "start_walk": (_start_walk, {}, SupportsResponse.NONE),
    "walk_room": (
        _walk_room,
        {**AREA, probatio.Optional("seconds", default=ROOM_SECONDS): probatio.Coerce(float)},
        SupportsResponse.NONE,
    ),
    "finish_walk": (_finish_walk, {}, SupportsResponse.OPTIONAL),
    "cancel_walk": (_cancel_walk, {}, SupportsResponse.NONE),
    "export_recording": (_export_recording, {}, SupportsResponse.ONLY),
}


async def _async_perform(action: Action, call: ServiceCall) -> ServiceResponse:
    return await action(async_get_home(call.hass), call)


@callback
def async_setup_services(hass: HomeAssistant) -> None:
    """Registers the actions, whether or not an entry is loaded."""
    for name, (action, fields, response) in ACTIONS.items():
        async_register_admin_service(
            hass, DOMAIN, name, partial(_async_perform, action), probatio.Schema(fields), response
        )
