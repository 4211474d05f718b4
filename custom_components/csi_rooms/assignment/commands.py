"""Decides which areas to write: what follows from a grouping, and what a person asks for."""

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from homeassistant.core import Context

from ..devices.flashing import async_blink
from ..devices.physical import parse_mac
from ..engine.types.results import Status
from ..errors import refusal
from .ledger import Change, Owner, Reason
from .view import Device

if TYPE_CHECKING:
    from ..runtime import Home


class Choices:
    """Each method that takes a device's id acts on all the registry devices of that physical device."""

    def __init__(self, home: Home) -> None:
        self._home = home

    def require_area(self, area_id: str) -> None:
        """Refuses an area that does not exist."""
        if not self._home.areas.exists(area_id):
            raise refusal("unknown_area", area=area_id)

    async def async_follow_engine(self) -> None:
        """Writes the areas that follow from the latest grouping, where they are ours to write."""

        def plan() -> dict[str, Change]:
            home = self._home
            if not home.automatic or home.grouping.stale:
                return {}
            return dict(pair for device in home.devices for pair in self._ours(device, self._verdict(device)))

        await self._home.areas.async_write(plan)

    def _verdict(self, device: Device) -> Change | None:
        placement = device.placement
        if device.owner is Owner.PERSON:
            # Its other registry devices go where the person put this one.
            if device.known_area and placement and placement.status is not Status.MOBILE:
                return Change(device.known_area, Reason.PLACED, 1.0)
            return None
        if device.owner is Owner.CLEARED:
            # Its other registry devices keep our area only while the engine is sure of it.
            sure = placement and placement.assign and placement.room in map(self._home.areas.ours, device.ids)
            return None if sure else Change(None, Reason.WITHDRAWN)
        if placement is None:
            return None
        if placement.assign and self._may_go(device, placement.room):
            return Change(placement.room, Reason.PLACED, round(placement.confidence, 3))
        moved = (placement.moved_at or 0) > max(map(self._home.areas.written_at, device.ids))
        elsewhere = placement.room != device.area_id and (moved or placement.assign)
        if device.owner is Owner.US and (placement.status is Status.MOBILE or elsewhere):
            return Change(None, Reason.WITHDRAWN)
        return None

    def _may_go(self, device: Device, area_id: str | None) -> bool:
        contradicts = device.part_areas and area_id not in device.part_areas
        return self._home.areas.exists(area_id) and not device.portable and not contradicts

    def _ours(self, device: Device, change: Change | None) -> Iterator[tuple[str, Change]]:
        """The change, for those of the device's registry devices about which no person has decided."""
        if change and not device.ignored:
            for device_id in device.ids:
                if self._home.areas.owner(device_id) in (Owner.NOBODY, Owner.US):
                    yield device_id, change

    def _chosen(self, device_id: str, area_id: str) -> dict[str, Change]:
        """For all its registry devices, but those that a person has put somewhere else than this one."""
        device, chosen = self._home.devices.require(device_id), self._home.areas.chosen
        here = chosen(device_id) or device.area_id
        return {twin: Change(area_id, Reason.CHOSEN) for twin in device.ids if chosen(twin) in (None, here)}

    async def async_choose(self, device_id: str, area_id: str, context: Context | None = None) -> None:
        """A person says where a device is. That makes it a known device."""
        device = self._home.devices.require(device_id)
        self.require_area(area_id)
        if device.placement and (device.placement.status is Status.DISPUTED or device.placement.moved_at):
            self._home.devices.insisted[device.id] = [area_id, device.placement.moved_at]
            self._home.saved.async_save_soon()
            self._home.async_changed()
            self._home.grouping.async_soon()
        await self._home.areas.async_write(lambda: self._chosen(device_id, area_id), context)

    async def async_accept(self, device_id: str, context: Context | None = None) -> None:
        """A person agrees with the area that we suggest or, failing that, with the one that it has."""
        device = self._home.devices.require(device_id)
        if (area_id := device.suggested_area or device.area_id) is None:
            raise refusal("nothing_to_accept", device=device.name)
        await self.async_choose(device_id, area_id, context)

    async def async_name_group(
        self, group: int, area_id: str, confirmed: Collection[str] = (), context: Context | None = None
    ) -> None:
        """A person names a group's room, and vouches for the `confirmed` devices. The others remain our guess."""
        home = self._home
        self.require_area(area_id)
        if not (members := home.devices.in_group(group)):
            raise refusal("unknown_group")
        unnamed = {
            d.id: d.placement.confidence for d in members if d.placement and d.nameable and self._may_go(d, area_id)
        }
        # The name must rest on a known device, or the next grouping would not know it.
        vouched = confirmed or sorted(unnamed, key=unnamed.__getitem__)[-1:]
        result = home.grouping.result
        contested = any(d.known_area not in (None, area_id) and d.id not in confirmed for d in members)
        spreads = result and group in result.askable and not contested and (home.automatic or not confirmed)

        def plan() -> dict[str, Change]:
            changes: dict[str, Change] = {}
            for device in home.devices.in_group(group) if spreads else ():
                if device.id in unnamed and device.nameable:
                    changes.update(self._ours(device, Change(area_id, Reason.PLACED, round(unnamed[device.id], 3))))
            for device_id in vouched:
                changes |= self._chosen(device_id, area_id)
            return changes

        await home.areas.async_write(plan, context)

    async def async_undo(self, device_ids: Collection[str] | None = None, context: Context | None = None) -> list[str]:
        """Takes back our areas from these devices, or from all, for good. Returns the registry ids that had one."""
        home = self._home
        devices = [home.devices.require(device_id) for device_id in device_ids or ()]

        def plan() -> dict[str, Change]:
            ids = home.areas.written() if device_ids is None else [i for device in devices for i in device.ids]
            return {i: Change(None, Reason.UNDONE) for i in ids if home.areas.owner(i) is Owner.US}

        return await home.areas.async_write(plan, context)

    async def async_ignore(self, device_id: str, ignored: bool, context: Context | None = None) -> None:
        """Stops listening to a device and leaves its area alone, or lets us place it again even if it was cleared."""
        home = self._home
        for twin in home.devices.require(device_id).ids:
            if ignored:
                home.devices.ignored[twin] = True
            else:
                home.devices.ignored.pop(twin, None)
                home.areas.async_release(twin)
        home.async_changed()
        home.grouping.async_soon()
        await home.saved.async_commit()

    async def async_link(self, device_id: str, mac: str | None, context: Context | None = None) -> None:
        """Gives a device the Wi-Fi address that the registry lacks or has wrong. None takes it away again."""
        home = self._home
        device = home.devices.require(device_id)
        if mac is None:
            for twin in device.ids:
                home.devices.by_hand.pop(twin, None)
        elif address := parse_mac(mac):
            home.devices.by_hand.update(dict.fromkeys(device.ids, address))
        else:
            raise refusal("invalid_mac", mac=mac)
        home.async_changed(registries=True)
        home.grouping.async_soon()
        await home.saved.async_commit()

    async def async_blink(self, device_id: str, context: Context | None = None) -> None:
        """Blinks a device's light, and leaves it as it was."""
        await async_blink(self._home.hass, self._home.devices.require(device_id), context)
