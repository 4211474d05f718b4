"""The actions. All of them are for admins only."""

from functools import partial

import probatio
from homeassistant.core import HomeAssistant, ServiceCall, ServiceResponse, callback
from homeassistant.helpers.service import async_register_admin_service

from ..const import DOMAIN
from ..runtime import async_get_runtime
from . import areas, walking
from .common import Handler

ACTIONS = areas.ACTIONS | walking.ACTIONS


async def _async_perform(handler: Handler, call: ServiceCall) -> ServiceResponse:
    return await handler(async_get_runtime(call.hass), call)


@callback
def async_setup_services(hass: HomeAssistant) -> None:
    """Registers the actions, whether or not an entry is loaded."""
    for name, action in ACTIONS.items():
        perform, schema = partial(_async_perform, action.handler), probatio.Schema(action.fields)
        async_register_admin_service(hass, DOMAIN, name, perform, schema, action.response)
