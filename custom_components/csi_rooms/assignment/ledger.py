"""Who chose each device's area. Every change that we make to an area goes through here.

The registries do not say who changed an area. So we record what we last saw or wrote, and take any difference for a
person's doing.
"""

import asyncio
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from enum import StrEnum
from typing import Any, NamedTuple

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import Context, Event, HomeAssistant, callback
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.util import dt as dt_util
from homeassistant.util.ulid import ulid_now

from ..changes import Changes
from ..devices.areas import AreaHolder, area_exists, async_set_area, effective_area, get_holder, inherits_from
from ..errors import failure
from ..store import AreaRecord, DeviceRecord, HomeStore, State, Step, StepKind
from ..store.schema import PendingWrite
from .announcements import async_announce
from .policy import Owner

UNTOUCHED = AreaRecord()
MAX_STEPS = 20
"""The latest steps can be taken back. So can the name of a group, for as long as it stands."""
WRITES_PER_TURN = 25
"""Every entity of a device listens for its changes, so more at once would hold up the event loop."""


class Reason(StrEnum):
    """Why we change an area, as the event tells it."""

    PLACED = "placed"
    WITHDRAWN = "withdrawn"
    """It no longer seems to be where we put it."""
    CHOSEN = "chosen"
    UNDONE = "undone"


class Change(NamedTuple):
    """What one registry entry's record is to become."""

    record: AreaRecord
    reason: Reason
    confidence: float | None = None


class Outcome(NamedTuple):
    """What a write has done."""

    changed: list[str]
    """Registry ids."""
    step_id: str | None = None


class Ledger:
    """The record of each registry entry's area."""

    def __init__(self, hass: HomeAssistant, store: HomeStore, changes: Changes) -> None:
        self._changes = changes
        self._hass = hass
        self._store = store
        self._replaced: dict[str, DeviceRecord] = {}
        """The records that still hold, while their successors are being saved."""
        self._writing = asyncio.Lock()
        self._closed = False
        self.stamp = object()
        """Becomes another object at the end of each write."""

    @property
    def trusted(self) -> bool:
        """Whether it can tell our areas from a person's."""
        return self._store.trusted

    def _stored(self, registry_id: str) -> AreaRecord:
        return (self._replaced.get(registry_id) or self._store.state.device(registry_id)).area

    def record(self, registry_id: str) -> AreaRecord:
        """An entry's own area, and how it came by it."""
        holder = get_holder(self._hass, registry_id)
        return self._current(holder) if holder else UNTOUCHED

    def _current(self, holder: AreaHolder) -> AreaRecord:
        record = self._stored(holder.id)
        if record.area_id == holder.area_id:
            return record
        if holder.area_id is None and not area_exists(self._hass, record.area_id):
            return UNTOUCHED  # Deleting an area says nothing about its devices.
        corrected = record.ours and record.area_id and holder.area_id
        return AreaRecord(area_id=holder.area_id, ours=False, insisted_at=_now() if corrected else None)

    def owner(self, registry_id: str) -> Owner:
        """Whose decision an entry's area is. One without an area of its own follows the device that it is part of."""
        if (holder := get_holder(self._hass, registry_id)) is None:
            return Owner.NOBODY
        if holder.area_id is None and (parent_id := inherits_from(holder)):
            return self.owner(parent_id)
        record = self._current(holder)
        if holder.area_id is None:
            return Owner.NOBODY if record.ours else Owner.CLEARED
        return Owner.US if record.ours else Owner.PERSON

    def chosen(self, registry_id: str) -> str | None:
        """The area that a person chose for this entry."""
        holder = get_holder(self._hass, registry_id)
        if holder is None or self.owner(registry_id) is not Owner.PERSON or not self.trusted:
            return None
        return effective_area(self._hass, holder)

    def ours(self) -> dict[str, AreaRecord]:
        """The entries whose area is ours."""
        records = {registry_id: self.record(registry_id) for registry_id in self._store.state.devices}
        return {registry_id: record for registry_id, record in records.items() if record.ours and record.area_id}

    @callback
    def async_follow_registries(self, entry: ConfigEntry) -> None:
        """Catches up with what happened while we were not running, and follows until the entry is unloaded."""
        lost = {}
        for registry_id, record in self._store.state.devices.items():
            holder = get_holder(self._hass, registry_id)
            if not (holder and (pending := record.pending)) or pending.modified_at != holder.modified_at.isoformat():
                continue
            if holder.area_id == pending.before.area_id != record.area.area_id:
                lost[registry_id] = {"area": pending.before, "pending": None}
        self._store.async_update_devices(lost)
        self._async_notice({*self._store.state.devices, *(device.id for device in dr.async_get(self._hass).devices)})

        @callback
        def device_changed(event: Event[dr.EventDeviceRegistryUpdatedData]) -> None:
            # An area that is being deleted is taken from its devices first, and only then ceases to exist.
            self._hass.loop.call_soon(self._async_notice, [event.data["device_id"]])

        @callback
        def entity_changed(event: Event[er.EventEntityRegistryUpdatedData]) -> None:
            entity = er.async_get(self._hass).async_get(event.data["entity_id"])
            if entity and entity.id in self._store.state.devices:
                self._hass.loop.call_soon(self._async_notice, [entity.id])

        entry.async_on_unload(self._hass.bus.async_listen(dr.EVENT_DEVICE_REGISTRY_UPDATED, device_changed))
        entry.async_on_unload(self._hass.bus.async_listen(er.EVENT_ENTITY_REGISTRY_UPDATED, entity_changed))

    @callback
    def _async_notice(self, registry_ids: Iterable[str]) -> None:
        """Records what a person has done to these entries."""
        changes = {}
        for registry_id in () if self._closed else set(registry_ids) - self._replaced.keys():
            old = self._stored(registry_id)
            if holder := get_holder(self._hass, registry_id):
                new = self._current(holder)
            else:
                # The registry gives a device that returns its old id and area, which must not then pass for a person's.
                new = old if old.area_id is None or (old.ours and area_exists(self._hass, old.area_id)) else UNTOUCHED
            if new != old:
                changes[registry_id] = {"area": new, "pending": None}
        self._store.async_update_devices(changes)

    async def async_write(
        self,
        plan: Callable[[], Mapping[str, Change]],
        context: Context | None = None,
        *,
        step: StepKind | None = None,
        also: Callable[[State], State] | None = None,
    ) -> Outcome:
        """Makes the changes that `plan` returns, as a `step` that can be taken back. `also` is saved with them.

        Our record is on disk before a registry is touched, so no crash can leave an area of ours that looks like a
        person's. A change that a person makes meanwhile wins.
        """
        async with self._writing:
            if self._closed:
                raise failure("not_loaded")
            changes = plan()
            fields = {key: staged for key, change in changes.items() if (staged := self._stage(key, change))}
            if not (fields or also):
                return Outcome([])
            made_step = _make_step(step, fields) if step and fields else None

            def edit(state: State) -> State:
                state = (also(state) if also else state).with_devices(fields)
                return _with_step(state, made_step) if made_step else state

            made = []
            try:
                await self._store.async_commit(edit)
                for registry_id in fields:
                    if self._apply(registry_id, changes[registry_id], context):
                        made.append(registry_id)
                        if len(made) % WRITES_PER_TURN == 0:
                            await asyncio.sleep(0)
            finally:
                abandoned, self._replaced = self._replaced, {}
                self._store.async_update_devices(
                    {key: {"area": record.area, "pending": record.pending} for key, record in abandoned.items()}
                )
                self._async_notice(abandoned)
                self.stamp = object()
                self._changes.async_notify()
            return Outcome(made, made_step.id if made_step else None)

    async def async_close(self) -> None:
        """Lets a write that has begun end, and saves."""
        async with self._writing:
            self._closed = True
            await self._store.async_flush()

    def _stage(self, registry_id: str, change: Change) -> dict[str, Any] | None:
        """The fields that this change leads to, unless it changes nothing."""
        if (holder := get_holder(self._hass, registry_id)) is None:
            return None
        before = self._current(holder)
        if replace(change.record, written_at=before.written_at) == before:
            return None
        self._replaced[registry_id] = replace(self._store.state.device(registry_id), area=before)
        return {
            "area": replace(change.record, written_at=change.record.written_at or _now()),
            "pending": PendingWrite(before=before, modified_at=holder.modified_at.isoformat()),
        }

    def _apply(self, registry_id: str, change: Change, context: Context | None) -> bool:
        holder, area_id = get_holder(self._hass, registry_id), change.record.area_id
        previous = self._replaced[registry_id].area.area_id
        if holder is None or holder.area_id != previous or (area_id and not area_exists(self._hass, area_id)):
            return False
        del self._replaced[registry_id]
        if area_id != previous:
            async_set_area(self._hass, holder, area_id)
            async_announce(self._hass, holder, area_id, change.reason, change.confidence, context)
        return True


def _now() -> float:
    return dt_util.utcnow().timestamp()


def _make_step(kind: StepKind, fields: Mapping[str, Mapping[str, Any]]) -> Step:
    after = {registry_id: own["area"] for registry_id, own in fields.items()}
    before = {registry_id: own["pending"].before for registry_id, own in fields.items()}
    return Step(id=ulid_now(), kind=kind, at=_now(), before=before, after=after)


def _with_step(state: State, step: Step) -> State:
    standing = set(state.name_steps().values())
    names = [old for old in state.steps[:-MAX_STEPS] if old.id in standing]
    return replace(state, steps=(*names, *state.steps[-MAX_STEPS:], step))
