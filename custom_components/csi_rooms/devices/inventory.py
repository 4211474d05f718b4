"""The home's physical devices and their addresses, kept in step with the registries and the network."""

from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import Event, HomeAssistant, callback
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers import floor_registry as fr
from homeassistant.helpers.debounce import Debouncer
from homeassistant.helpers.event import async_track_time_interval

from ..changes import Changes
from ..const import CONF_PING, DOMAIN, LOGGER, PING_ALL, PING_MAINS
from ..errors import refusal
from ..receivers.protocol import MAX_TARGETS, Target
from ..store import HomeStore
from .addresses import async_find_addresses
from .physical import PhysicalDevice, find_physical_devices

ADDRESS_POLL_INTERVAL = timedelta(minutes=1)
REGISTRY_SETTLE_SECONDS = 0.5
"""Changes to the registries come by the thousand while integrations start, so listeners hear of them in one go."""


class _Catalogue(NamedTuple):
    devices: tuple[PhysicalDevice, ...]
    by_id: dict[str, PhysicalDevice]
    by_mac: dict[str, PhysicalDevice]


class Inventory:
    """A view of the registries, rebuilt when it is next read after they have changed."""

    def __init__(
        self, hass: HomeAssistant, entry: ConfigEntry, options: Mapping[str, Any], store: HomeStore, changes: Changes
    ) -> None:
        self._hass = hass
        self._entry = entry
        self._options = options
        self._store = store
        self._changes = changes
        self._ips: dict[str, str] = {}
        self._built: _Catalogue | None = None
        self._built_from_links: object = None
        self.registries_stamp = object()
        """Becomes another object with each change to a registry."""
        self._catalogue = changes.cached(self._build)
        self._settled = Debouncer(
            hass, LOGGER, cooldown=REGISTRY_SETTLE_SECONDS, immediate=False, function=changes.async_notify
        )

    @callback
    def async_follow_registries(self) -> None:
        """Follows the registries until the entry is unloaded."""

        @callback
        def changed(event: Event[Any]) -> None:
            self.registries_stamp = object()
            device = dr.async_get(self._hass).async_get(event.data.get("device_id", ""))
            # The commonest change, of a device's own area, leaves the physical devices as they are.
            if not (isinstance(device, dr.DeviceEntry) and event.data.get("changes", {}).keys() == {"area_id"}):
                self._built = None
            self._changes.async_invalidate()
            self._settled.async_schedule_call()

        @callback
        def is_foreign(data: er.EventEntityRegistryUpdatedData) -> bool:
            entity = er.async_get(self._hass).async_get(data["entity_id"])
            return entity is None or entity.platform != DOMAIN

        listen, on_unload = self._hass.bus.async_listen, self._entry.async_on_unload
        on_unload(listen(dr.EVENT_DEVICE_REGISTRY_UPDATED, changed))
        on_unload(listen(er.EVENT_ENTITY_REGISTRY_UPDATED, changed, is_foreign))
        on_unload(listen(ar.EVENT_AREA_REGISTRY_UPDATED, changed))
        on_unload(listen(fr.EVENT_FLOOR_REGISTRY_UPDATED, changed))
        on_unload(self._settled.async_shutdown)

    async def async_follow_network(self) -> None:
        """Looks up the devices' addresses now, and then regularly until the entry is unloaded."""

        @callback
        def poll(_now: datetime) -> None:
            self._entry.async_create_background_task(self._hass, self.async_update_addresses(), f"{DOMAIN} addresses")

        await self.async_update_addresses()
        self._entry.async_on_unload(
            async_track_time_interval(self._hass, poll, ADDRESS_POLL_INTERVAL, cancel_on_shutdown=True)
        )

    async def async_update_addresses(self) -> None:
        """Looks up the devices' IP addresses, and the MACs that follow from them."""
        before = {key: record.guessed_mac for key, record in self._store.state.devices.items() if record.guessed_mac}
        found = await async_find_addresses(self._hass, before)
        state = self._store.state
        guesses = {key: mac for key, mac in found.macs.items() if mac != state.device(key).refused_mac}
        self._store.async_update_devices(
            {
                key: {"guessed_mac": guesses.get(key)}
                for key in {*before, *guesses}
                if guesses.get(key) != before.get(key)
            }
        )
        if found.ips != self._ips:
            self._ips = found.ips
            self._changes.async_notify()

    def _build(self) -> _Catalogue:
        state = self._store.state
        links = {
            key: (it.linked_mac, it.guessed_mac) for key, it in state.devices.items() if it.linked_mac or it.guessed_mac
        }
        if self._built is None or links != self._built_from_links:
            devices = sorted(find_physical_devices(self._hass, state), key=lambda it: (it.name.casefold(), it.id))
            # Where two devices claim an address, it stands for the one that stays in a room.
            claims = sorted(devices, key=lambda device: (not device.portable, device.mac_source != "address"))
            self._built_from_links = links
            self._built = _Catalogue(
                tuple(devices),
                {registry_id: device for device in devices for registry_id in device.ids},
                {mac: device for device in claims for mac in device.macs},
            )
        return self._built

    @property
    def devices(self) -> tuple[PhysicalDevice, ...]:
        """In the order of their names. It is the same object for as long as the registries are unchanged."""
        return self._catalogue().devices

    def __iter__(self) -> Iterator[PhysicalDevice]:
        return iter(self.devices)

    def get(self, registry_id: str) -> PhysicalDevice | None:
        """The physical device that a registry entry is, or that a child device is a part of."""
        by_id = self._catalogue().by_id
        if registry_id in by_id:
            return by_id[registry_id]
        child = dr.async_get(self._hass).async_get(registry_id)
        return by_id.get(child.parent_device_id) if isinstance(child, dr.ChildDeviceEntry) else None

    def require(self, registry_id: str) -> PhysicalDevice:
        """As `get`, for an id from a request."""
        if (device := self.get(registry_id)) is None:
            raise refusal("unknown_device", device=registry_id)
        return device

    def by_mac(self, mac: str) -> PhysicalDevice | None:
        """The device with this address."""
        return self._catalogue().by_mac.get(mac)

    def is_ignored(self, device: PhysicalDevice) -> bool:
        """Whether a person has told us to leave the device alone."""
        return any(self._store.state.device(registry_id).ignored for registry_id in device.ids)

    def may_ping(self, device: PhysicalDevice) -> bool:
        """Whether the options allow pinging the device."""
        on_mains = not (device.battery or device.portable)
        return self._options[CONF_PING] == PING_ALL or (self._options[CONF_PING] == PING_MAINS and on_mains)

    def ip_of(self, device: PhysicalDevice, mac: str) -> str | None:
        """The IP address that a person linked, or else the one that Home Assistant knows."""
        linked = (self._store.state.device(registry_id).linked_ip for registry_id in device.ids)
        return next(filter(None, linked), None) or self._ips.get(mac)

    def mac_at(self, ip: str) -> str | None:
        """The MAC that Home Assistant knows to have this IP address, if there is just one."""
        macs = [mac for mac, other in self._ips.items() if other == ip]
        return macs[0] if len(macs) == 1 else None

    def targets(self) -> list[Target]:
        """What the receivers are to listen for, and to ping."""
        ignored = {mac for device in self if self.is_ignored(device) for mac in device.macs}
        targets = [
            Target(mac, self.ip_of(device, mac), self.may_ping(device))
            for device in self
            for mac in device.macs
            if mac not in ignored and self.by_mac(mac) is device
        ]
        return targets[:MAX_TARGETS]
