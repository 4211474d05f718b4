"""Reads the registries as physical devices: the things that can each be given an area.

One physical device may be several registry devices, which share a MAC. One registry device may also be several
physical ones: each channel of a relay serves a room of its own.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from homeassistant.const import Platform
from homeassistant.core import HomeAssistant
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er

from ..const import DOMAIN
from ..store import State
from .traits import Relay, in_use, is_room_light, is_switched, relay_kind

type MacSource = Literal["registry", "address", "hand"]

_GROUP_MODELS = frozenset({"deCONZ group", "Group"})
"""What deCONZ and Zigbee2MQTT call the devices that stand for groups of lights."""
_UNICAST = re.compile(r"(?!00:00:00:00:00:00)[0-9a-f][02468ace](:[0-9a-f]{2}){5}")


@dataclass(frozen=True, slots=True, kw_only=True)
class PhysicalDevice:
    """What the registries say of one thing that can have an area."""

    id: str
    """The registry entry that people know it by."""
    ids: tuple[str, ...]
    """Every registry entry that is this thing: devices, or one light's entity."""
    name: str
    given_name: str | None = None
    default_name: str | None = None
    manufacturer: str | None = None
    model: str | None = None
    entities: tuple[er.RegistryEntry, ...] = ()
    macs: tuple[str, ...] = ()
    mac_source: MacSource | None = None
    channel_of: str | None = None
    """The id of the box whose radio it shares."""
    relay: Relay = Relay.NO
    lights: tuple[str, ...] = ()
    speaker: str | None = None
    """The entity that can play a chime: a voice satellite if it has one."""
    satellite: bool = False
    bulb: bool = False
    """Its lights have colours, so they are where its radio is."""
    battery: bool = False
    portable: bool = False
    """A phone, a robot, or something that only a router knows of: it may not stay in one room."""
    part_areas: frozenset[str] = frozenset()
    """The areas that a person gave to its entities and child devices."""


def parse_mac(text: str) -> str | None:
    """A device's address in lower case with colons, from any usual spelling."""
    mac = dr.format_mac(text.strip())
    return mac if _UNICAST.fullmatch(mac) else None


def registered_macs(device: dr.DeviceEntry) -> set[str]:
    """The addresses that a device's own integration gives it."""
    texts = (value for kind, value in device.connections if kind == dr.CONNECTION_NETWORK_MAC)
    return {mac for mac in map(parse_mac, texts) if mac}


def find_physical_devices(hass: HomeAssistant, state: State) -> Iterator[PhysicalDevice]:
    """Every enabled thing that can have an area. Services, and our own device, are in no room."""
    registry = dr.async_get(hass)
    devices = {
        device.id: device
        for device in registry.devices
        if not (device.disabled or device.entry_type or device.model in _GROUP_MODELS)
        and all(key[0] != DOMAIN for key in device.identifiers)
    }
    channels: defaultdict[str, list[dr.DeviceEntry]] = defaultdict(list)
    for device in list(devices.values()):
        if (box := devices.get(device.via_device_id or "")) and _is_channel(device, box):
            channels[box.id].append(devices.pop(device.id))

    # An address that a person linked replaces the registered ones. A guessed one joins no devices: it may be wrong.
    certain: dict[str, set[str]] = {}
    for twins in _sharing(devices.values(), registered_macs):
        linked = {mac for twin in twins if (mac := state.device(twin.id).linked_mac)}
        certain |= {twin.id: linked or set().union(*map(registered_macs, twins)) for twin in twins}
    for twins in _sharing(devices.values(), lambda device: certain[device.id]):
        records = [state.device(twin.id) for twin in twins]
        macs = set().union(*(certain[twin.id] for twin in twins))
        source: MacSource | None = "registry" if macs else None
        if any(record.linked_mac for record in records):
            source = "hand"
        elif guessed := {record.guessed_mac for record in records if record.guessed_mac}:
            macs, source = macs | guessed, "address"
        own_channels = [channel for twin in twins for channel in channels[twin.id]]
        yield from _describe_box(hass, twins, own_channels, tuple(sorted(macs)), source)

    for entity in er.async_get(hass).entities.values():
        if entity.device_id is None and is_room_light(entity):
            yield _describe_light(entity, None)


def _is_channel(device: dr.DeviceEntry, box: dr.DeviceEntry) -> bool:
    """Whether a device is a part of the one that it is reached through, as Shelly registers a relay's channels.

    A bulb is reached through its hub too, but is another model, and its identifier does not extend the hub's.
    """
    alike = device.config_entry_id == box.config_entry_id and device.model == box.model and not device.connections
    prefixes = tuple(f"{key[1]}{mark}" for key in box.identifiers if len(key) > 1 for mark in "-_:")
    return alike and any(str(key[-1]).startswith(prefixes) for key in device.identifiers)


def _sharing(
    devices: Iterable[dr.DeviceEntry], macs_of: Callable[[dr.DeviceEntry], set[str]]
) -> Iterator[list[dr.DeviceEntry]]:
    """The devices in sets that are joined by their addresses."""
    left = {device.id: device for device in devices}
    macs = {device.id: macs_of(device) for device in left.values()}
    holders: defaultdict[str, list[str]] = defaultdict(list)
    for device_id, own in macs.items():
        for mac in own:
            holders[mac].append(device_id)
    while left:
        twins = [left.popitem()[1]]
        for twin in twins:  # It grows as it is read.
            twins += [left.pop(other) for mac in macs[twin.id] for other in holders[mac] if other in left]
        yield twins


def _entities(hass: HomeAssistant, device_id: str) -> list[er.RegistryEntry]:
    return er.async_entries_for_device(er.async_get(hass), device_id, include_disabled_entities=True)


def _describe_box(
    hass: HomeAssistant,
    twins: list[dr.DeviceEntry],
    registered_channels: Sequence[dr.DeviceEntry],
    macs: tuple[str, ...],
    source: MacSource | None,
) -> Iterator[PhysicalDevice]:
    """One box, and then each of its channels."""
    children = [child for twin in twins for child in dr.async_entries_for_parent_device(dr.async_get(hass), twin.id)]
    entities = {part.id: _entities(hass, part.id) for part in (*twins, *children, *registered_channels)}
    domains = {twin.id: {entity.domain for entity in entities[twin.id]} for twin in twins}
    twins.sort(key=lambda twin: (*_rank(domains[twin.id]), twin.id))
    main = twins[0]

    lit = [child for child in children if any(map(is_room_light, entities[child.id]))]
    channel_devices = [*registered_channels, *(lit if len(lit) > 1 else ())]
    loads = [entity for entity in entities[main.id] if is_room_light(entity) and is_switched(entity)]
    # A light with no name of its own cannot have an area of its own, so the box stands for that one.
    channel_lights = [load for load in loads if len(loads) > 1 and er.async_get_unprefixed_name(hass, load)]
    parts = [child for child in children if child not in channel_devices]
    own = [entity for part in (*twins, *parts) for entity in entities[part.id] if entity not in channel_lights]

    everything = {entity.domain for entity in own}
    product = " ".join(filter(None, (main.manufacturer, main.model, main.model_id)))
    yield PhysicalDevice(
        id=main.id,
        ids=tuple(twin.id for twin in twins),
        name=main.name_by_user or main.name or (macs[0] if macs else main.id),
        given_name=main.name_by_user,
        default_name=main.name,
        manufacturer=main.manufacturer,
        model=main.model,
        entities=tuple(own),
        macs=macs,
        mac_source=source,
        relay=relay_kind(product, entities[main.id], len(channel_devices) + len(channel_lights)),
        lights=_lights(own),
        speaker=_speaker(own),
        satellite=Platform.ASSIST_SATELLITE in everything,
        bulb=not any(is_room_light(entity) and is_switched(entity) for entity in own),
        battery=any((entity.device_class or entity.original_device_class) == "battery" for entity in own),
        portable=all(Platform.DEVICE_TRACKER in has for has in domains.values())
        or not everything.isdisjoint({Platform.VACUUM, Platform.LAWN_MOWER})
        or any(entity.platform == "mobile_app" for entity in own),
        part_areas=_areas([*parts, *own]),
    )
    for channel in channel_devices:
        yield PhysicalDevice(
            id=channel.id,
            ids=(channel.id,),
            name=channel.name_by_user or channel.name or channel.id,
            given_name=channel.name_by_user,
            default_name=channel.name,
            manufacturer=main.manufacturer,
            model=main.model,
            entities=tuple(entities[channel.id]),
            channel_of=main.id,
            relay=Relay.REMOTE,
            lights=_lights(entities[channel.id]),
            part_areas=_areas(entities[channel.id]),
        )
    for light in channel_lights:
        yield _describe_light(light, main)


def _describe_light(light: er.RegistryEntry, box: dr.DeviceEntry | None) -> PhysicalDevice:
    """A light that takes an area itself: it has no device, or shares one with other lights."""
    own_name = light.name or light.original_name or light.entity_id
    box_name = box and light.has_entity_name and not light.name and (box.name_by_user or box.name)
    return PhysicalDevice(
        id=light.id,
        ids=(light.id,),
        name=f"{box_name} {own_name}" if box_name else own_name,
        given_name=light.name,
        default_name=light.original_name,
        entities=(light,),
        channel_of=box.id if box else None,
        relay=Relay.REMOTE if box else Relay.NO,
        lights=(light.entity_id,),
    )


def _rank(domains: set[str]) -> tuple[bool, bool, int]:
    """Sorts first the registry device that people know best."""
    return (
        Platform.DEVICE_TRACKER in domains,
        domains.isdisjoint({Platform.LIGHT, Platform.ASSIST_SATELLITE}),
        -len(domains),
    )


def _lights(entities: Iterable[er.RegistryEntry]) -> tuple[str, ...]:
    return tuple(entity.entity_id for entity in entities if is_room_light(entity))


def _speaker(entities: Sequence[er.RegistryEntry]) -> str | None:
    satellites = (entity for entity in entities if entity.domain == Platform.ASSIST_SATELLITE and not entity.disabled)
    players = (
        entity
        for entity in entities
        if entity.domain == Platform.MEDIA_PLAYER
        and in_use(entity)
        and (entity.device_class or entity.original_device_class) not in ("tv", "receiver")
    )
    return next((entity.entity_id for entity in (*satellites, *players)), None)


def _areas(parts: Iterable[dr.ChildDeviceEntry | er.RegistryEntry]) -> frozenset[str]:
    return frozenset(part.area_id for part in parts if part.area_id)
