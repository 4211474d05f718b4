"""Whether "turn off the light" works in each area, and what is missing where it does not."""

from collections import Counter, defaultdict
from typing import Literal, NamedTuple

from homeassistant.components.homeassistant.exposed_entities import async_should_expose
from homeassistant.const import Platform
from homeassistant.core import HomeAssistant
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er

from ..devices.inventory import Inventory

ASSIST = "conversation"


class Readiness(NamedTuple):
    """One area, as Assist sees it."""

    satellites: int
    lights: int
    """Those that the command reaches."""
    unexposed: list[str]
    """The entity ids of its other lights."""

    @property
    def missing(self) -> list[Literal["satellite", "light", "exposure"]]:
        """What keeps the command from working. Nothing, if it works."""
        missing: list[Literal["satellite", "light", "exposure"]] = [] if self.satellites else ["satellite"]
        if self.unexposed:
            missing.append("exposure")
        elif not self.lights:
            missing.append("light")
        return missing


def readiness(hass: HomeAssistant, inventory: Inventory) -> dict[str, Readiness]:
    """By area id."""
    satellites: Counter[str | None] = Counter()
    lights: Counter[str | None] = Counter()
    unexposed: defaultdict[str | None, list[str]] = defaultdict(list)
    for device in inventory:
        for entity in device.entities if device.lights or device.satellite else ():
            area_id = er.async_get_effective_area_id(hass, entity)
            if entity.domain == Platform.ASSIST_SATELLITE and not entity.disabled:
                satellites[area_id] += 1
            elif area_id and entity.entity_id in device.lights:
                if async_should_expose(hass, ASSIST, entity.entity_id):
                    lights[area_id] += 1
                else:
                    unexposed[area_id].append(entity.entity_id)
    return {key: Readiness(satellites[key], lights[key], unexposed[key]) for key in ar.async_get(hass).areas}
