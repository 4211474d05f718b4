"""The actions of the guided walk and the light check."""

import probatio
from homeassistant.const import ATTR_AREA_ID, ATTR_DEVICE_ID
from homeassistant.core import ServiceCall, ServiceResponse, SupportsResponse
from homeassistant.helpers import config_validation as cv

from ..light_check.search import Answer
from ..placement.walked_rooms import ROOM_SECONDS
from ..placement.walker import Person
from ..runtime import Runtime
from .common import AREA, DEVICE, DEVICES, OPTIONAL_AREA, Action, flag, placements

_WALKER = {probatio.Optional("walker"): probatio.All(cv.string, probatio.Length(max=100))}
_TAKE_OVER = _WALKER | flag("take_over")


async def _person(call: ServiceCall) -> Person:
    user = await call.hass.auth.async_get_user(call.context.user_id) if call.context.user_id else None
    return Person(call.context.user_id, user.name if user else None, call.data.get("walker"))


async def _start_walk(runtime: Runtime, call: ServiceCall) -> None:
    runtime.walk.async_start(await _person(call), take_over=call.data["take_over"])


async def _walk_room(runtime: Runtime, call: ServiceCall) -> None:
    data, person = call.data, await _person(call)
    runtime.walk.async_room(data[ATTR_AREA_ID], data["seconds"], person, redo=data["redo"], take_over=data["take_over"])


async def _edit_walk(runtime: Runtime, call: ServiceCall) -> None:
    room = await runtime.walk.async_edit(call.data["room_id"], area_id := call.data.get(ATTR_AREA_ID))
    if area_id != room.area_id:
        await runtime.commands.async_withdraw(room.area_id, room.start, call.context)


async def _finish_walk(runtime: Runtime, call: ServiceCall) -> ServiceResponse:
    await runtime.walk.async_finish(await _person(call), complete=call.data.get("complete"))
    again = runtime.latest.walk_again(call.hass)
    return placements(runtime) | {
        "walk_again": [*dict.fromkeys([*sorted(runtime.walk.interrupted), *again])],
        "rooms": [{"room_id": room.id, "area_id": room.area_id} for room in runtime.store.state.walked],
    }


async def _cancel_walk(runtime: Runtime, call: ServiceCall) -> None:
    await runtime.walk.async_cancel(await _person(call))


async def _flash(runtime: Runtime, call: ServiceCall) -> None:
    await runtime.light_check.async_show(call.data[ATTR_DEVICE_ID], call.context)


async def _check_lights(runtime: Runtime, call: ServiceCall) -> None:
    data, person = call.data, await _person(call)
    await runtime.names.async_refresh()
    runtime.light_check.async_check(
        data[ATTR_AREA_ID], person, call.context, include_placed=data["include_placed"], take_over=data["take_over"]
    )


async def _tap_light(runtime: Runtime, call: ServiceCall) -> None:
    runtime.light_check.async_tap(await _person(call))


async def _answer_lights(runtime: Runtime, call: ServiceCall) -> None:
    answer = Answer(call.data["seen"], call.data["missing"])
    await runtime.light_check.async_answer(await _person(call), answer, call.data.get("question_id"))


async def _point_out_light(runtime: Runtime, call: ServiceCall) -> None:
    await runtime.light_check.async_point_out(await _person(call), call.data.get(ATTR_DEVICE_ID))


async def _stop_light_check(runtime: Runtime, call: ServiceCall) -> None:
    runtime.light_check.async_stop(None if call.data["take_over"] else await _person(call))


async def _exclude_light(runtime: Runtime, call: ServiceCall) -> None:
    await runtime.preferences.async_exclude_from_flashing(call.data[ATTR_DEVICE_ID], call.data["excluded"])


_SECONDS = {probatio.Optional("seconds", default=ROOM_SECONDS): probatio.Coerce(float)}
_ANSWER = {probatio.Required("seen"): cv.positive_int, probatio.Optional("question_id"): cv.positive_int}
ACTIONS = {
    "start_walk": Action(_start_walk, _TAKE_OVER),
    "walk_room": Action(_walk_room, {**AREA, **_SECONDS, **flag("redo"), **_TAKE_OVER}),
    "edit_walk": Action(_edit_walk, {probatio.Required("room_id"): cv.string, **OPTIONAL_AREA}),
    "finish_walk": Action(
        _finish_walk, {probatio.Optional("complete"): cv.boolean, **_WALKER}, SupportsResponse.OPTIONAL
    ),
    "cancel_walk": Action(_cancel_walk, _WALKER),
    "flash": Action(_flash, DEVICE),
    "check_lights": Action(_check_lights, AREA | flag("include_placed") | _TAKE_OVER),
    "tap_light": Action(_tap_light, _WALKER),
    "answer_lights": Action(_answer_lights, _ANSWER | flag("missing") | _WALKER),
    "point_out_light": Action(_point_out_light, {probatio.Optional(ATTR_DEVICE_ID): cv.string, **_WALKER}),
    "stop_light_check": Action(_stop_light_check, _TAKE_OVER),
    "exclude_light": Action(_exclude_light, DEVICES | flag("excluded", default=True)),
}
