"""Who chose each device's area. Every change that we make to the device registry goes through here.

The registry does not say who changed an area. So we record what we last saw or wrote, and take any difference for a
person's doing.
"""

import asyncio
from collections.abc import Callable, Mapping
from enum import StrEnum
from typing import NamedTuple, NotRequired, TypedDict

from homeassistant.core import Context, HomeAssistant, callback
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.util import dt as dt_util

from ..const import EVENT_ASSIGNED
from ..errors import failure
from ..store import Saved


class Owner(StrEnum):
    """Whose decision a device's area is."""

    NOBODY = "nobody"
    PERSON = "person"
    US = "us"
    CLEARED = "cleared"
    """A person removed its area, or undid ours. We only suggest another."""


class Reason(StrEnum):
    """Why we change an area."""

    PLACED = "placed"
    WITHDRAWN = "withdrawn"
    """It no longer seems to be where we put it."""
    CHOSEN = "chosen"
    UNDONE = "undone"


class Change(NamedTuple):
    """An area to write."""

    area_id: str | None
    reason: Reason
    confidence: float | None = None


class _Record(TypedDict):
    area: str | None
    ours: bool
    at: NotRequired[float]
    # The registry reaches the disk some seconds after we do. These two tell, after a crash, that it never did.
    before: NotRequired[tuple[str | None, bool]]
    unmodified_since: NotRequired[str]


_UNTOUCHED = _Record(area=None, ours=True)
_SECTION = "areas"


class Areas:
    """The record of each registry device's area."""

    def __init__(self, hass: HomeAssistant, saved: Saved, on_change: Callable[[], None]) -> None:
        self._hass = hass
        self._saved = saved
        self._on_change = on_change
        self._devices = dr.async_get(hass)
        self._areas = ar.async_get(hass)
        self._records: dict[str, _Record] = saved.section(_SECTION)
        self._replaced: dict[str, _Record] = {}
        """The records that still hold, while their successors are being saved."""
        self._writing = asyncio.Lock()
        self._closed = False

    def _record(self, device_id: str) -> _Record:
        return self._replaced.get(device_id) or self._records.get(device_id, _UNTOUCHED)

    def _main(self, device_id: str) -> dr.DeviceEntry | None:
        return self._devices.async_get(device_id, include_child_devices=False, include_composite_devices=False)

    def exists(self, area_id: str | None) -> bool:
        """Whether there is such an area."""
        return area_id in self._areas.areas

    def owner(self, device_id: str) -> Owner:
        """Whose decision this device's area is. A child without an area of its own follows its parent."""
        device = self._devices.async_get(device_id)
        if device is None:
            return Owner.NOBODY
        if isinstance(device, dr.ChildDeviceEntry):
            return Owner.PERSON if device.area_id else self.owner(device.parent_device_id)
        record = self._current(device)
        if device.area_id is None:
            return Owner.NOBODY if record["ours"] else Owner.CLEARED
        return Owner.US if record["ours"] else Owner.PERSON

    def chosen(self, device_id: str) -> str | None:
        """The area that a person chose for this device."""
        device = self._devices.async_get(device_id)
        if device is None or self.owner(device_id) is not Owner.PERSON or not self._saved.trusted:
            return None
        return dr.async_get_effective_area_id(self._hass, device)

    def ours(self, device_id: str) -> str | None:
        """The area that we gave this device, if it still has it."""
        return self._record(device_id)["area"] if self.owner(device_id) is Owner.US else None

    def written(self) -> list[str]:
        """The registry devices whose area is ours."""
        return [device_id for device_id in self._records if self.ours(device_id)]

    def written_at(self, device_id: str) -> float:
        """When we wrote this device's area, in epoch seconds, or 0."""
        return self._record(device_id).get("at", 0.0)

    def _current(self, device: dr.DeviceEntry) -> _Record:
        record = self._record(device.id)
        if record["area"] == device.area_id:
            return record
        if device.area_id is None and not self.exists(record["area"]):
            return _UNTOUCHED  # Deleting an area says nothing about its devices.
        return _Record(area=device.area_id, ours=False)

    @callback
    def async_recover(self) -> None:
        """Catches up with what happened while we were not running."""
        for device_id, record in list(self._records.items()):
            device = self._main(device_id)
            if device and record.get("unmodified_since") == device.modified_at.isoformat():
                area, ours = record["before"]
                if device.area_id == area != record["area"]:
                    self._records[device_id] = _Record(area=area, ours=ours)
                    self._saved.async_save_soon()
        for device_id in {*self._records, *(device.id for device in self._devices.devices)}:
            self.async_notice(device_id)

    @callback
    def async_notice(self, device_id: str) -> None:
        """Records what a person has done to this device."""
        if device_id in self._replaced or self._closed:
            return
        old = self._record(device_id)
        if device := self._main(device_id):
            new = self._current(device)
        else:
            # The registry gives a device that returns its old id and area, which must not then pass for a person's.
            new = old if old["area"] is None or (old["ours"] and self.exists(old["area"])) else _UNTOUCHED
        if new is not old:
            self._set(device_id, new)
            self._saved.async_save_soon()

    def _set(self, device_id: str, record: _Record) -> None:
        if record is _UNTOUCHED:
            self._records.pop(device_id, None)
        else:
            self._records[device_id] = record

    @callback
    def async_release(self, device_id: str) -> None:
        """Forgets that a person cleared this device's area."""
        if self.owner(device_id) is Owner.CLEARED:
            self._set(device_id, _UNTOUCHED)
            self._saved.async_save_soon()

    async def async_write(self, plan: Callable[[], Mapping[str, Change]], context: Context | None = None) -> list[str]:
        """Makes the changes that `plan` returns for registry devices, and returns the ids of those that it made.

        Our record is on disk before the registry is touched, so no crash can leave an area of ours that looks like a
        person's. A change that a person makes meanwhile wins.
        """
        async with self._writing:
            if self._closed:
                raise failure("not_loaded")
            changes = {device_id: change for device_id, change in plan().items() if self._stage(device_id, change)}
            if not changes:
                return []
            made = []
            try:
                await self._saved.async_commit()
                for device_id, change in changes.items():
                    if self._apply(device_id, change, context):
                        made.append(device_id)
                        if len(made) % 25 == 0:
                            await asyncio.sleep(0)  # Every entity of a device listens for its changes.
            finally:
                abandoned, self._replaced = self._replaced, {}
                for device_id, record in abandoned.items():
                    self._set(device_id, record)
                    self.async_notice(device_id)
                    self._saved.async_save_soon()
                self._on_change()
            return made

    async def async_close(self) -> None:
        """Lets a write that has begun end, and saves."""
        async with self._writing:
            self._closed = True
            await self._saved.async_flush()

    def _stage(self, device_id: str, change: Change) -> bool:
        """Puts the record that this change will lead to among those to be saved, unless it changes nothing."""
        if (device := self._main(device_id)) is None:
            return False
        record, ours = self._current(device), change.reason in (Reason.PLACED, Reason.WITHDRAWN)
        if (record["area"], record["ours"]) == (change.area_id, ours):
            return False
        self._replaced[device_id] = record
        self._records[device_id] = _Record(
            area=change.area_id,
            ours=ours,
            at=dt_util.utcnow().timestamp(),
            before=(record["area"], record["ours"]),
            unmodified_since=device.modified_at.isoformat(),
        )
        return True

    def _apply(self, device_id: str, change: Change, context: Context | None) -> bool:
        device, previous = self._main(device_id), self._replaced[device_id]["area"]
        if device is None or device.area_id != previous or (change.area_id and not self.exists(change.area_id)):
            return False
        del self._replaced[device_id]
        if change.area_id != previous:
            self._devices.async_update_device(device_id, area_id=change.area_id)
            data = {"device_id": device_id, "previous_area_id": previous, **change._asdict()}
            self._hass.bus.async_fire(EVENT_ASSIGNED, data, context=context)
        return True


async def async_remove_state(hass: HomeAssistant) -> None:
    """Deletes the stored state, but for which areas are ours: a later set-up would take those for a person's."""
    saved = Saved(hass)
    await saved.async_open(expected=False)
    areas = Areas(hass, saved, lambda: None)
    records = saved.section(_SECTION)
    await saved.async_keep_only(_SECTION, {device_id: records[device_id] for device_id in areas.written()})
