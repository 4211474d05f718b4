"""Reads the registries as physical things. One thing may be several registry devices, which share a MAC."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from homeassistant.const import Platform
from homeassistant.core import HomeAssistant
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er

from ..const import DOMAIN

type LinkSource = Literal["registry", "address", "hand"]

_UNICAST = re.compile(r"(?!00:00:00:00:00:00)[0-9a-f][02468ace](:[0-9a-f]{2}){5}")


@dataclass(frozen=True, slots=True, kw_only=True)
class Thing:
    """What the registries say of one physical device."""

    id: str
    """The registry device that people know it by."""
    ids: tuple[str, ...]
    name: str
    macs: tuple[str, ...]
    link: LinkSource | None
    """Where its MAC came from."""
    lights: tuple[str, ...]
    satellite: bool
    battery: bool
    portable: bool
    """A phone, a robot, or something that only a router knows of: it may not stay in one room."""
    part_areas: frozenset[str]
    """The areas that a person gave to its entities and child devices."""


def parse_mac(text: str) -> str | None:
    """A device's address in lower case with colons, from any usual spelling."""
    mac = dr.format_mac(text.strip())
    return mac if _UNICAST.fullmatch(mac) else None


def find_things(hass: HomeAssistant, by_hand: Mapping[str, str], by_address: Mapping[str, str]) -> Iterator[Thing]:
    """Every enabled physical device. The mappings give registry devices a MAC that the registry lacks."""
    devices = {
        device.id: device
        for device in dr.async_get(hass).devices
        if not device.disabled and device.entry_type is None and all(key[0] != DOMAIN for key in device.identifiers)
    }
    macs: dict[str, set[str]] = {}
    holders: dict[str, list[str]] = {}
    for device_id, device in devices.items():
        registered = [value for kind, value in device.connections if kind == dr.CONNECTION_NETWORK_MAC]
        texts = [by_hand[device_id]] if device_id in by_hand else [*registered, by_address.get(device_id, "")]
        macs[device_id] = {mac for mac in map(parse_mac, texts) if mac}
        for mac in macs[device_id]:
            holders.setdefault(mac, []).append(device_id)

    while devices:
        twins = [devices.popitem()[1]]
        for twin in twins:  # It grows as it is read.
            twins += [devices.pop(other) for mac in macs[twin.id] for other in holders[mac] if other in devices]
        addresses = sorted(set().union(*(macs[twin.id] for twin in twins)))
        link: LinkSource | None = "registry" if addresses else None
        if any(twin.id in by_hand for twin in twins):
            link = "hand"
        elif any(twin.id in by_address for twin in twins):
            link = "address"
        yield _describe(hass, twins, tuple(addresses), link)


def _describe(
    hass: HomeAssistant, twins: list[dr.DeviceEntry], macs: tuple[str, ...], link: LinkSource | None
) -> Thing:
    devices, entities = dr.async_get(hass), er.async_get(hass)
    parts: list[er.RegistryEntry] = []
    part_areas: set[str | None] = set()
    domains: dict[str, set[str]] = {}
    for twin in twins:
        children = dr.async_entries_for_parent_device(devices, twin.id)
        own = [
            entity
            for device_id in (twin.id, *(child.id for child in children))
            for entity in er.async_entries_for_device(entities, device_id, include_disabled_entities=True)
        ]
        parts += own
        part_areas.update((child.area_id for child in children), (entity.area_id for entity in own))
        domains[twin.id] = {entity.domain for entity in own}

    def rank(twin: dr.DeviceEntry) -> tuple[bool, bool, int, str]:
        has = domains[twin.id]
        return (
            Platform.DEVICE_TRACKER in has,
            has.isdisjoint({Platform.LIGHT, Platform.ASSIST_SATELLITE}),
            -len(has),
            twin.id,
        )

    twins.sort(key=rank)
    everything = set().union(*domains.values())
    return Thing(
        id=twins[0].id,
        ids=tuple(twin.id for twin in twins),
        name=twins[0].name_by_user or twins[0].name or (macs[0] if macs else twins[0].id),
        macs=macs,
        link=link,
        lights=tuple(part.entity_id for part in parts if part.domain == Platform.LIGHT and not part.disabled),
        satellite=Platform.ASSIST_SATELLITE in everything,
        battery=any((part.device_class or part.original_device_class) == "battery" for part in parts),
        portable=all(Platform.DEVICE_TRACKER in has for has in domains.values())
        or not everything.isdisjoint({Platform.VACUUM, Platform.LAWN_MOWER})
        or any(part.platform == "mobile_app" for part in parts),
        part_areas=frozenset(area for area in part_areas if area),
    )
