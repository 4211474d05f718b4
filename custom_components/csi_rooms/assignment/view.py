"""The home's physical devices, each with all that we know of it."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING

from homeassistant.core import callback
from homeassistant.helpers import device_registry as dr

from ..const import CONF_PING, PING_ALL, PING_NONE
from ..devices.addresses import async_find_addresses
from ..devices.physical import Thing, find_things
from ..engine.types.results import Placement, Status
from ..errors import refusal
from ..receivers.collector import client
from .ledger import Owner

if TYPE_CHECKING:
    from ..runtime import Home

ENOUGH_RATE = 0.03
"""Frames a second, below which a link tells next to nothing."""
SURE_MEMBER = 0.85
_THING_FIELDS = tuple(field.name for field in fields(Thing))


class Hearing(StrEnum):
    """Whether a device is heard, or why not."""

    HEARD = "heard"
    QUIET = "quiet"
    LISTENING = "listening"
    """Not heard yet, but it is too soon to tell."""
    UNHEARD = "unheard"
    NO_ADDRESS = "no_address"
    IGNORED = "ignored"
    NO_COLLECTOR = "no_collector"


class Ping(StrEnum):
    """Whether a device is pinged, or why not."""

    YES = "yes"
    BATTERY = "battery"
    NO_IP = "no_ip"
    OFF = "off"


@dataclass(frozen=True, slots=True, kw_only=True)
class Device(Thing):
    """A physical device, with its area and what the collectors and the engine say of it."""

    mac: str | None
    """The one of its addresses that is heard best."""
    area_id: str | None
    owner: Owner
    known_area: str | None
    """The area that a person chose, unless it is portable or its registry devices disagree."""
    doubted: bool
    """The engine disputes `known_area`, and the person has not insisted on it since."""
    ignored: bool
    hearing: Hearing
    rate: float
    last_heard: float | None
    ping: Ping
    placement: Placement | None
    suggested_area: str | None

    @property
    def nameable(self) -> bool:
        """Whether it is surely in a group that has no name, and free to take the one that a person gives."""
        placement = self.placement
        sure = placement is not None and placement.status is Status.UNNAMED and placement.confidence >= SURE_MEMBER
        return sure and self.owner in (Owner.NOBODY, Owner.US) and not self.portable


class Devices:
    """A view of the registries, rebuilt when it is next read after a change."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._ips: dict[str, str] = {}
        self.by_hand: dict[str, str] = home.saved.section("macs_by_hand")
        self.ignored: dict[str, bool] = home.saved.section("ignored")
        self.insisted: dict[str, list[str | float | None]] = home.saved.section("insisted")
        """By device id: the area that a person chose in spite of the engine, and when it had last been moved."""
        # Stored, since after a restart it takes a while to learn the network's addresses again.
        self._by_address: dict[str, str] = home.saved.section("macs_by_address")

    @callback
    def async_invalidate(self, *, registries: bool = False) -> None:
        """Something has changed: with `registries`, which devices there are or what they consist of."""
        for name in ("_views", "_index", *(["_things"] if registries else [])):
            self.__dict__.pop(name, None)

    async def async_update_addresses(self) -> None:
        """Looks up the devices' IP addresses, and the MACs that follow from them."""
        found = await async_find_addresses(self._home.hass)
        if found.ips != self._ips:
            self._ips = dict(found.ips)
            self._home.async_changed()
        if not found.macs.items() <= self._by_address.items():
            self._by_address.update(found.macs)
            self._home.saved.async_save_soon()
            self._home.async_changed(registries=True)

    @callback
    def async_forget_removed(self) -> None:
        """Drops what is stored about devices that are gone."""
        registry = dr.async_get(self._home.hass)
        for section in (self.by_hand, self._by_address, self.ignored, self.insisted):
            for device_id in [device_id for device_id in section if registry.async_get(device_id) is None]:
                del section[device_id]
                self._home.saved.async_save_soon()

    @cached_property
    def _things(self) -> list[Thing]:
        things = find_things(self._home.hass, self.by_hand, self._by_address)
        return sorted(things, key=lambda thing: (thing.name.casefold(), thing.id))

    @cached_property
    def _views(self) -> list[Device]:
        return [self._view(thing) for thing in self._things]

    @cached_property
    def _index(self) -> dict[str, Device]:
        return {key: device for device in self._views for key in (*device.ids, *device.macs)}

    def __iter__(self) -> Iterator[Device]:
        return iter(self._views)

    def get(self, device_id: str) -> Device | None:
        """The physical device that a registry device, or a child of one, belongs to."""
        entry = dr.async_get(self._home.hass).async_get(device_id)
        if entry is None:
            return None
        return self._index.get(entry.parent_device_id if isinstance(entry, dr.ChildDeviceEntry) else device_id)

    def require(self, device_id: str) -> Device:
        """As `get`, for an id from a request."""
        if (device := self.get(device_id)) is None:
            raise refusal("unknown_device", device=device_id)
        return device

    def by_mac(self, mac: str) -> Device | None:
        """The device with this address."""
        return self._index.get(mac)

    def in_group(self, group: int) -> list[Device]:
        """The devices that the engine puts in this group."""
        return [device for device in self if device.placement and device.placement.group == group]

    def known(self) -> dict[str, str]:
        """The area of each known device, by MAC."""
        return {mac: d.known_area for d in self if d.known_area and not d.ignored for mac in d.macs}

    def confirmed(self, mac: str, area_id: str, moved_at: float | None) -> bool:
        """Whether a person has chosen this area for the device since that move."""
        return (device := self.by_mac(mac)) is not None and self.insisted.get(device.id) == [area_id, moved_at]

    def watch_list(self) -> list[client.Device]:
        """What the collectors are to keep and to ping."""
        watched = [
            client.Device(mac, self._ips.get(mac), device.ping in (Ping.YES, Ping.NO_IP))
            for device in self
            if not device.ignored
            for mac in device.macs
        ]
        return watched[: client.MOST_DEVICES]

    def _view(self, thing: Thing) -> Device:
        home = self._home
        registry = dr.async_get(home.hass)
        ignored = not self.ignored.keys().isdisjoint(thing.ids)
        owners = {home.areas.owner(device_id) for device_id in thing.ids}
        owner = next(owner for owner in (Owner.PERSON, Owner.CLEARED, Owner.US, Owner.NOBODY) if owner in owners)
        chosen = [area for device_id in thing.ids if (area := home.areas.chosen(device_id))]
        main = registry.async_get(thing.id)
        area_id = chosen[0] if chosen else main.area_id if main else None

        answers = home.grouping.result.placements if home.grouping.result and not ignored else {}
        healths = [collector.health for collector in home.collectors.values() if collector.health]
        reports = {mac: [h.devices[mac] for h in healths if mac in h.devices] for mac in thing.macs}
        heard = [mac for mac in thing.macs if mac in answers or any(report.last_heard for report in reports[mac])]
        mac = max(heard, key=lambda mac: _usefulness(answers.get(mac)), default=None)
        placement = answers.get(mac or "")
        every_report = [report for some in reports.values() for report in some]
        rate = max((report.frames_per_second for report in every_report), default=0.0)
        last_heard = max((report.last_heard for report in every_report if report.last_heard), default=None)

        if ignored:
            hearing = Hearing.IGNORED
        elif not thing.macs:
            hearing = Hearing.NO_ADDRESS
        elif not healths:
            hearing = Hearing.NO_COLLECTOR
        elif rate >= ENOUGH_RATE or (placement and placement.status is not Status.TOO_QUIET and rate):
            hearing = Hearing.HEARD
        elif any(collector.is_new(thing.macs) for collector in home.collectors.values()):
            hearing = Hearing.LISTENING
        else:
            hearing = Hearing.QUIET if mac else Hearing.UNHEARD

        if ignored or home.options[CONF_PING] == PING_NONE:
            ping = Ping.OFF
        elif (thing.battery or thing.portable) and home.options[CONF_PING] != PING_ALL:
            ping = Ping.BATTERY
        else:
            ping = Ping.NO_IP if {report.ping for report in every_report} == {"no_address"} else Ping.YES

        known_area = chosen[0] if len(set(chosen)) == 1 and not thing.portable else None
        doubted = bool(
            placement
            and placement.status is Status.DISPUTED
            and known_area == home.grouping.was_known(mac)
            and self.insisted.get(thing.id) != [known_area, placement.moved_at]
        )
        return Device(
            **{name: getattr(thing, name) for name in _THING_FIELDS},
            mac=mac,
            area_id=area_id,
            owner=owner,
            known_area=known_area,
            doubted=doubted,
            ignored=ignored,
            hearing=hearing,
            rate=rate,
            last_heard=last_heard,
            ping=ping,
            placement=placement,
            suggested_area=None if ignored else self._suggestion(thing, placement, area_id, doubted),
        )

    def _suggestion(self, thing: Thing, placement: Placement | None, area_id: str | None, doubted: bool) -> str | None:
        room = None
        sure = placement and placement.assign and not self._home.areas.chosen(thing.id)
        torn = placement and placement.status is Status.BETWEEN_ROOMS and area_id is None
        if placement and (doubted or sure or torn):
            room = placement.room
        elif learned := next(filter(None, map(self._home.learning.suggestions.get, thing.ids)), None):
            room = learned.area_id
        return room if room != area_id and self._home.areas.exists(room) else None


def _usefulness(placement: Placement | None) -> tuple[bool, float]:
    return (False, -1.0) if placement is None else (placement.status is not Status.TOO_QUIET, placement.confidence)
