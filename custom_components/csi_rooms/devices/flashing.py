"""Shows a person which light is meant."""

import asyncio

from homeassistant.const import ATTR_ENTITY_ID, SERVICE_TURN_OFF, SERVICE_TURN_ON, STATE_OFF, STATE_ON, Platform
from homeassistant.core import Context, HomeAssistant

from ..errors import refusal
from .physical import Thing

BLINKS = 2
PAUSE = 0.7


def working_light(hass: HomeAssistant, thing: Thing) -> str | None:
    """One of its lights that can be switched now."""
    return next(
        (light for light in thing.lights if (state := hass.states.get(light)) and state.state in (STATE_ON, STATE_OFF)),
        None,
    )


async def async_blink(hass: HomeAssistant, thing: Thing, context: Context | None) -> None:
    """Switches its light a few times, and leaves it as it was. Many lights lack the `flash` feature."""
    if (light := working_light(hass, thing)) is None:
        raise refusal("no_light", device=thing.name)
    away, back = SERVICE_TURN_ON, SERVICE_TURN_OFF
    if hass.states.is_state(light, STATE_ON):
        away, back = back, away

    async def switch(service: str) -> None:
        await hass.services.async_call(Platform.LIGHT, service, {ATTR_ENTITY_ID: light}, True, context)

    for _ in range(BLINKS):
        try:
            await switch(away)
            await asyncio.sleep(PAUSE)
        finally:
            await switch(back)
        await asyncio.sleep(PAUSE)
