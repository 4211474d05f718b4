"""The actions about devices and their areas."""

import probatio
from homeassistant.const import ATTR_AREA_ID, ATTR_DEVICE_ID, CONF_MAC
from homeassistant.core import ServiceCall, ServiceResponse, SupportsResponse
from homeassistant.helpers import config_validation as cv

from ..assignment.ledger import Outcome
from ..devices.areas import require_area
from ..panel.export import async_download_link
from ..runtime import Runtime
from .common import AREA, DEVICE, DEVICES, OPTIONAL_AREA, OPTIONAL_DEVICES, Action, flag, placements

MAX_HOLD_SECONDS = 3600


def _outcome(outcome: Outcome) -> ServiceResponse:
    return {"device_ids": [*outcome.changed], "step_id": outcome.step_id}


async def _regroup(runtime: Runtime, call: ServiceCall) -> ServiceResponse:
    await runtime.grouping.async_run()
    return placements(runtime)


async def _set_area(runtime: Runtime, call: ServiceCall) -> ServiceResponse:
    device_ids = call.data[ATTR_DEVICE_ID]
    if ATTR_AREA_ID in call.data:
        areas = dict.fromkeys(device_ids, call.data[ATTR_AREA_ID])
        return _outcome(await runtime.commands.async_choose(areas, call.context))
    await runtime.names.async_refresh()
    return _outcome(await runtime.commands.async_accept(device_ids, call.context))


async def _name_group(runtime: Runtime, call: ServiceCall) -> ServiceResponse:
    group, area_id = call.data["group"], call.data[ATTR_AREA_ID]
    return _outcome(await runtime.commands.async_name_group(group, area_id, context=call.context))


async def _undo(runtime: Runtime, call: ServiceCall) -> ServiceResponse:
    device_ids, area_id = call.data.get(ATTR_DEVICE_ID), call.data.get(ATTR_AREA_ID)
    return _outcome(await runtime.commands.async_undo(device_ids, call.context, area_id=area_id))


async def _release(runtime: Runtime, call: ServiceCall) -> ServiceResponse:
    return _outcome(await runtime.commands.async_release(call.data.get(ATTR_DEVICE_ID), call.context))


async def _take_back(runtime: Runtime, call: ServiceCall) -> ServiceResponse:
    return {"device_ids": [*(await runtime.commands.async_take_back(call.data.get("step_id"), call.context)).changed]}


async def _mark_moved(runtime: Runtime, call: ServiceCall) -> None:
    await runtime.commands.async_mark_moved(call.data[ATTR_DEVICE_ID], call.context)


async def _ignore(runtime: Runtime, call: ServiceCall) -> None:
    await runtime.preferences.async_ignore(call.data[ATTR_DEVICE_ID], call.data["ignored"])


async def _link(runtime: Runtime, call: ServiceCall) -> None:
    data = call.data
    await runtime.preferences.async_link(data[ATTR_DEVICE_ID], data.get(CONF_MAC) or None, data.get("ip") or None)


async def _set_movement(runtime: Runtime, call: ServiceCall) -> None:
    settings = dict(call.data)
    require_area(call.hass, area_id := settings.pop(ATTR_AREA_ID))
    await runtime.movement.async_configure(area_id, **settings)


async def _export_recording(runtime: Runtime, call: ServiceCall) -> ServiceResponse:
    return {"url": async_download_link(runtime)}


def _whole_number(name: str, least: int, most: int) -> dict[object, object]:
    return {probatio.Optional(name): probatio.All(probatio.Coerce(int), probatio.Range(least, most))}


_OPTIONAL = SupportsResponse.OPTIONAL
ACTIONS = {
    "regroup": Action(_regroup, {}, _OPTIONAL),
    "set_area": Action(_set_area, DEVICES | OPTIONAL_AREA, _OPTIONAL),
    "name_group": Action(_name_group, {probatio.Required("group"): probatio.Coerce(int), **AREA}, _OPTIONAL),
    "undo": Action(_undo, OPTIONAL_DEVICES | OPTIONAL_AREA, _OPTIONAL),
    "release": Action(_release, OPTIONAL_DEVICES, _OPTIONAL),
    "take_back": Action(_take_back, {probatio.Optional("step_id"): cv.string}, _OPTIONAL),
    "mark_moved": Action(_mark_moved, DEVICES),
    "ignore": Action(_ignore, DEVICES | flag("ignored", default=True)),
    "link": Action(_link, {**DEVICE, probatio.Optional(CONF_MAC): cv.string, probatio.Optional("ip"): cv.string}),
    "set_movement": Action(
        _set_movement, AREA | _whole_number("hold_seconds", 1, MAX_HOLD_SECONDS) | _whole_number("sensitivity", 0, 100)
    ),
    "export_recording": Action(_export_recording, {}, SupportsResponse.ONLY),
}
