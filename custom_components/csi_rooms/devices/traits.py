"""Tells from a device's entities and model what kind of thing it is."""

import re
from collections.abc import Sequence
from enum import StrEnum

from homeassistant.const import Platform
from homeassistant.helpers import entity_registry as er

_DIN_RAIL = re.compile(
    r"\bdin\b|din.?rail|hutschiene|shelly ?(wave )?pro|\bshelly.*\b(sp[a-z]{2}-\d|4pro)", re.IGNORECASE
)
_RELAY = re.compile(r"rela(y|is)|shelly|sonoff|dimmer|a[ck]t(uat)?or\b", re.IGNORECASE)
_NO_RELAY = re.compile(r"plug|socket|outlet|strip|bulb|duo|vintage", re.IGNORECASE)
_SWITCHED_MODES = frozenset({"onoff", "brightness"})
_GROUP_PLATFORMS = frozenset({"group", "lightener", "magic_areas"})


class Relay(StrEnum):
    """Whether a device switches a load that may be in another room than its radio."""

    NO = "no"
    SINGLE = "single"
    """It mostly sits in the room that it serves."""
    REMOTE = "remote"
    """It has several channels, or sits on a DIN rail: where its radio is says nothing of what it serves."""


def in_use(entity: er.RegistryEntry) -> bool:
    """Whether an entity is one of its device's enabled main functions, unlike a setting or a status LED."""
    return not entity.disabled and entity.entity_category is None


def is_room_light(entity: er.RegistryEntry) -> bool:
    """Whether an entity is a lamp of its own, unlike a group of lamps."""
    grouped = entity.platform in _GROUP_PLATFORMS or "group_entities" in (entity.capabilities or {})
    return entity.domain == Platform.LIGHT and in_use(entity) and not grouped


def _color_modes(light: er.RegistryEntry) -> frozenset[str]:
    return frozenset((light.capabilities or {}).get("supported_color_modes") or ())


def is_switched(light: er.RegistryEntry) -> bool:
    """Whether a light is known to have no colours, and so may be a relay's or a dimmer's load."""
    modes = _color_modes(light)
    return bool(modes) and modes <= _SWITCHED_MODES


def relay_kind(product: str, entities: Sequence[er.RegistryEntry], channels: int) -> Relay:
    """`product` is the maker and model, and `channels` counts the loads that have an area of their own."""
    if channels > 1 or _DIN_RAIL.search(product):
        return Relay.REMOTE
    if _NO_RELAY.search(product):
        return Relay.NO
    sold_as_relay = bool(_RELAY.search(product))

    def is_load(entity: er.RegistryEntry) -> bool:
        if is_room_light(entity):
            return _color_modes(entity) == {"onoff"} or (sold_as_relay and is_switched(entity))
        # A switch that is shown as a light is hidden, and must not count twice.
        if not in_use(entity) or entity.hidden or (entity.device_class or entity.original_device_class) == "outlet":
            return False
        return sold_as_relay and entity.domain in (Platform.SWITCH, Platform.COVER)

    return {0: Relay.NO, 1: Relay.SINGLE}.get(sum(map(is_load, entities)), Relay.REMOTE)
