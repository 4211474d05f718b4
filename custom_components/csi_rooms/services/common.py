"""What the actions share: their fields, and the placements that some return."""

from collections.abc import Callable, Coroutine
from typing import Any, NamedTuple

import probatio
from homeassistant.const import ATTR_AREA_ID, ATTR_DEVICE_ID
from homeassistant.core import ServiceCall, ServiceResponse, SupportsResponse
from homeassistant.helpers import config_validation as cv
from homeassistant.util.json import JsonObjectType

from ..assignment.view import DeviceView
from ..runtime import Runtime

type Handler = Callable[[Runtime, ServiceCall], Coroutine[Any, Any, ServiceResponse]]

_IDS = probatio.All(cv.ensure_list, [cv.string])
DEVICE = {probatio.Required(ATTR_DEVICE_ID): cv.string}
DEVICES = {probatio.Required(ATTR_DEVICE_ID): _IDS}
OPTIONAL_DEVICES = {probatio.Optional(ATTR_DEVICE_ID): _IDS}
AREA = {probatio.Required(ATTR_AREA_ID): cv.string}
OPTIONAL_AREA = {probatio.Optional(ATTR_AREA_ID): cv.string}


class Action(NamedTuple):
    """One action."""

    handler: Handler
    fields: dict[Any, Any]
    response: SupportsResponse = SupportsResponse.NONE


def flag(name: str, *, default: bool = False) -> dict[Any, Any]:
    """A field that is on or off."""
    return {probatio.Optional(name, default=default): cv.boolean}


def _placement(device: DeviceView) -> JsonObjectType:
    placement = device.placement
    about_likely_area = placement and placement.room == device.likely_area
    confidence = placement.confidence if placement and about_likely_area else device.decision.confidence
    return {
        "device_id": device.id,
        "name": device.name,
        "mac": device.mac or next(iter(device.physical.macs), None),
        "area_id": device.area_id,
        "area_set_by": device.owner.value,
        "hearing": device.hearing.value,
        "status": placement.status.value if placement else None,
        "group": placement.group if placement else None,
        "likely_area_id": device.likely_area,
        "confidence": None if confidence is None else round(confidence, 3),
        "action": device.decision.action.value,
        "reason": device.decision.why.value,
    }


def placements(runtime: Runtime) -> JsonObjectType:
    """Every device that could have an area."""
    return {"placements": [_placement(device) for device in runtime.devices]}
