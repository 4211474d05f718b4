"""What a person can set for a device besides its area: its addresses, and whether it is left alone."""

from collections.abc import Iterable, Mapping
from typing import Any

from homeassistant.core import HomeAssistant
from homeassistant.helpers import device_registry as dr

from ..devices.addresses import is_local
from ..devices.areas import get_holder
from ..devices.inventory import Inventory
from ..devices.physical import parse_mac, registered_macs
from ..errors import refusal
from ..placement.grouping import Grouping
from ..store import HomeStore
from .commands import Commands


class Preferences:
    """Each change is on disk when its method returns. One that cannot be saved is not made."""

    def __init__(
        self, hass: HomeAssistant, store: HomeStore, inventory: Inventory, commands: Commands, grouping: Grouping
    ) -> None:
        self._hass = hass
        self._store = store
        self._inventory = inventory
        self._commands = commands
        self._grouping = grouping

    async def _async_commit(self, changes: Mapping[str, Mapping[str, Any]]) -> None:
        await self._store.async_commit(lambda state: state.with_devices(changes))

    async def async_ignore(self, device_ids: Iterable[str], ignored: bool) -> None:
        """Stops listening to devices and leaves their areas alone, or ends that.

        Ending it leaves an undo standing. Said of a device that is not ignored, it lets that be placed again.
        """
        devices = [self._inventory.require(device_id) for device_id in device_ids]
        released = [device.id for device in devices if not (ignored or self._inventory.is_ignored(device))]
        await self._async_commit({key: {"ignored": ignored} for device in devices for key in device.ids})
        await self._commands.async_release(released)
        self._grouping.async_soon()

    async def async_exclude_from_flashing(self, device_ids: Iterable[str], excluded: bool) -> None:
        """Keeps the light check away from these devices, or ends that."""
        devices = [self._inventory.require(device_id) for device_id in device_ids]
        await self._async_commit({device.id: {"never_flash": excluded} for device in devices})

    async def async_link(self, device_id: str, mac: str | None, ip: str | None) -> None:
        """Gives a device the addresses that Home Assistant lacks or has wrong. With neither, takes its links away."""
        device, state = self._inventory.require(device_id), self._store.state
        holder = get_holder(self._hass, device_id if device_id in device.ids else device.id)
        if mac is None and ip is None:
            blank = dict.fromkeys(("linked_mac", "linked_ip", "guessed_mac"))
            records = {key: state.device(key) for key in device.ids}
            # Unlinking a device that has only a guessed address says that the guess is wrong.
            refused = {
                key: own.refused_mac if own.linked_mac else own.guessed_mac or own.refused_mac
                for key, own in records.items()
            }
            changes = {key: blank | {"refused_mac": refused[key]} for key in device.ids}
        elif device.channel_of or not isinstance(holder, dr.DeviceEntry):
            raise refusal("link_channel", device=device.name)
        else:
            if ip is not None and not is_local(ip := ip.strip()):
                raise refusal("invalid_ip", ip=ip)
            fields = {"linked_ip": ip}
            if mac is not None or not device.macs:
                fields["linked_mac"] = self._address(mac, ip)
            changes = dict.fromkeys(self._same_radio(holder, device.ids), fields)
        await self._async_commit(changes)
        self._grouping.async_soon()

    def _address(self, mac: str | None, ip: str | None) -> str:
        if mac is not None:
            if (address := parse_mac(mac)) is None:
                raise refusal("invalid_mac", mac=mac)
        elif (address := self._inventory.mac_at(ip or "")) is None:
            raise refusal("ip_needs_mac", ip=ip or "")
        return address

    def _same_radio(self, device: dr.DeviceEntry, twin_ids: Iterable[str]) -> list[str]:
        """The device, and those that register its address. A twin that only a link joined to it is left out."""
        twins = (get_holder(self._hass, twin_id) for twin_id in twin_ids)
        return [
            twin.id
            for twin in twins
            if isinstance(twin, dr.DeviceEntry) and (twin is device or registered_macs(twin) & registered_macs(device))
        ]
