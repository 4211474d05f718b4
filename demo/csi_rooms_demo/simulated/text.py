"""A box to type into, in place of speaking to a simulated satellite."""

from homeassistant.components import persistent_notification
from homeassistant.components.text import TextEntity

from .entity import ENTITIES, SimulatedEntity, platform


class Say(SimulatedEntity, TextEntity):
    """The answer comes as a notification."""

    _attr_name = "Say"
    _attr_native_value = ""

    async def async_set_value(self, value: str) -> None:
        answer = await self.hass.data[ENTITIES][self.device_name].async_hear(value)
        persistent_notification.async_create(self.hass, answer, self.device_name, "simulated_answer")


async_setup_entry = platform("satellite", Say)
