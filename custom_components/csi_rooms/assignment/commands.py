"""What a person can ask for about areas. Each request is one step, which they can take back."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from homeassistant.core import Context, HomeAssistant
from homeassistant.util import dt as dt_util

from ..devices.areas import area_exists, require_area
from ..engine import Status
from ..errors import refusal
from ..placement.latest import Latest
from ..store import AreaRecord, HomeStore, State, StepKind
from .assigner import our_changes
from .ledger import UNTOUCHED, Change, Ledger, Outcome, Reason
from .policy import Owner
from .view import Devices, DeviceView

_CLEARED = Change(AreaRecord(ours=False), Reason.UNDONE)
_WITHDRAWN = Change(UNTOUCHED, Reason.WITHDRAWN)


class Commands:
    """Each method that takes a device's id acts on all the registry entries of that physical device."""

    def __init__(self, hass: HomeAssistant, store: HomeStore, ledger: Ledger, devices: Devices, latest: Latest) -> None:
        self._hass = hass
        self._store = store
        self._ledger = ledger
        self._devices = devices
        self._latest = latest

    def _chosen(self, device_id: str, area_id: str, *, seen: bool = False) -> dict[str, Change]:
        """For all its registry entries, but those that a person has put somewhere else than this one."""
        device, chosen = self._devices.require(device_id), self._ledger.chosen
        placement = device.placement
        overrules = placement and (
            placement.status is Status.DISPUTED or placement.moved_at or placement.room not in (None, area_id)
        )
        now = max(dt_util.utcnow().timestamp(), (placement and placement.moved_at) or 0)
        record = AreaRecord(
            area_id=area_id, ours=False, seen=seen, name_checked=True, insisted_at=now if overrules or seen else None
        )
        here = chosen(device_id) or device.area_id
        return {twin: Change(record, Reason.CHOSEN) for twin in device.physical.ids if chosen(twin) in (None, here)}

    async def async_choose(self, areas: Mapping[str, str], context: Context | None = None) -> Outcome:
        """A person says which area each device is in."""
        for device_id, area_id in areas.items():
            self._devices.require(device_id)
            require_area(self._hass, area_id)

        def plan() -> dict[str, Change]:
            return {key: own for item in areas.items() for key, own in self._chosen(*item).items()}

        return await self._ledger.async_write(plan, context, step=StepKind.CHOOSE)

    async def async_witness(
        self, area_id: str, seen: Iterable[str], not_seen: Iterable[str], context: Context | None = None
    ) -> Outcome:
        """A person has watched devices flash in an area. Those that they did not see lose it, if we gave it to them."""
        require_area(self._hass, area_id)

        def plan() -> dict[str, Change]:
            ours = self._ledger.ours()
            absent = {key: _CLEARED for key in self._entries(not_seen) if key in ours and ours[key].area_id == area_id}
            return absent | {key: own for one in seen for key, own in self._chosen(one, area_id, seen=True).items()}

        return await self._ledger.async_write(plan, context, step=StepKind.LIGHT_CHECK)

    async def async_accept(self, device_ids: Iterable[str], context: Context | None = None) -> Outcome:
        """A person agrees with the areas that we suggest or, failing that, with those that the devices have."""
        areas = {}
        for device_id in device_ids:
            device = self._devices.require(device_id)
            if (area_id := device.suggested_area or device.area_id) is None:
                raise refusal("nothing_to_accept", device=device.name)
            areas[device_id] = area_id
        return await self.async_choose(areas, context)

    async def async_name_group(
        self, group: int, area_id: str, confirmed: Collection[str] = (), context: Context | None = None
    ) -> Outcome:
        """A person names a group's room, and vouches for the `confirmed` devices. The others remain our guess."""
        require_area(self._hass, area_id)
        if not self._devices.in_group(group):
            raise refusal("unknown_group")

        def plan() -> dict[str, Change]:
            members, result = self._devices.in_group(group), self._latest.result
            contested = any(
                own.evidence.chosen_area not in (None, area_id) and own.id not in confirmed for own in members
            )
            spreads = (
                result and group in result.askable and not contested and (self._devices.automatic or not confirmed)
            )
            followers = [own for own in members if spreads and own.id not in confirmed and _may_follow(own, area_id)]
            # The name must rest on one device, or the next grouping would not know it.
            anchor = None if confirmed else max(followers, key=_confidence, default=None)
            changes: dict[str, Change] = {}
            for device in followers:
                record = AreaRecord(area_id=area_id, mac=device.mac, anchor=device is anchor)
                change = Change(record, Reason.PLACED, round(_confidence(device), 3))
                changes |= our_changes(self._ledger, device, change)
            for device_id in confirmed:
                changes |= self._chosen(device_id, area_id)
            if not changes:
                raise refusal("unknown_group")
            return changes

        return await self._ledger.async_write(plan, context, step=StepKind.NAME_GROUP)

    def _entries(self, device_ids: Iterable[str] | None) -> list[str]:
        """The registry entries of these devices, or of all."""
        if device_ids is None:
            return list(self._store.state.devices)
        return [key for device_id in device_ids for key in self._devices.require(device_id).physical.ids]

    async def async_undo(
        self, device_ids: Iterable[str] | None = None, context: Context | None = None, *, area_id: str | None = None
    ) -> Outcome:
        """Takes back our areas, for good: from these devices, from those in one area, or from all."""
        if area_id:
            require_area(self._hass, area_id)
        entries = self._entries(device_ids)

        def plan() -> dict[str, Change]:
            ours = self._ledger.ours()
            return {key: _CLEARED for key in entries if key in ours and area_id in (None, ours[key].area_id)}

        return await self._ledger.async_write(plan, context, step=StepKind.UNDO)

    async def async_release(self, device_ids: Iterable[str] | None = None, context: Context | None = None) -> Outcome:
        """Lets these devices, or all, be placed again although a person cleared or undid their areas."""
        entries = self._entries(device_ids)
        return await self._ledger.async_write(
            lambda: {key: _WITHDRAWN for key in entries if self._ledger.owner(key) is Owner.CLEARED},
            context,
            step=StepKind.RELEASE,
        )

    def _followers(self, area_ids: Collection[str | None], since: float) -> dict[str, Change]:
        """Withdraws the areas that we have written since, and that may so rest on what is being taken back."""
        named = self._store.state.name_steps()  # Those rest on a person's word.
        ours = ((key, own) for key, own in self._ledger.ours().items() if key not in named)
        return {key: _WITHDRAWN for key, own in ours if own.area_id in area_ids and own.written_at >= since}

    async def async_withdraw(self, area_id: str, since: float, context: Context | None = None) -> None:
        """Withdraws an area from the devices that we put there since some time. They can be placed again."""
        await self._ledger.async_write(lambda: self._followers([area_id], since), context)

    async def async_take_back(self, step_id: str | None = None, context: Context | None = None) -> Outcome:
        """Reverses a step, or the latest, with the devices that followed it. What a person has done since stands."""
        steps = [step for step in self._store.state.steps if step_id in (None, step.id)]
        if not steps:
            raise refusal("unknown_step")
        step = steps[-1]

        def plan() -> dict[str, Change]:
            changes = self._followers({record.area_id for record in step.after.values()}, step.at)
            for key, after in step.after.items():
                now, before = self._ledger.record(key), step.before[key]
                # After a release, we may have placed it since.
                if (now.area_id, now.ours) == (after.area_id, after.ours) or (now.ours and after.ours):
                    gone = before.area_id and not area_exists(self._hass, before.area_id)
                    changes[key] = Change(UNTOUCHED if gone else before, Reason.UNDONE)
            return changes

        def forget(state: State) -> State:
            return replace(state, steps=tuple(other for other in state.steps if other.id != step.id))

        return await self._ledger.async_write(plan, context, also=forget)

    async def async_mark_moved(self, device_ids: Iterable[str], context: Context | None = None) -> None:
        """A person has moved these devices. Their areas go, and nothing that was measured before counts."""
        entries = self._entries(device_ids)
        fields = {"relocated_at": dt_util.utcnow().timestamp(), "serves_elsewhere": False}
        await self._ledger.async_write(
            lambda: dict.fromkeys(entries, _WITHDRAWN),
            context,
            also=lambda state: state.with_devices(dict.fromkeys(entries, fields)),
        )

    async def async_keep(self, device_ids: Iterable[str]) -> None:
        """A person has been shown that these devices' names point elsewhere, and leaves their areas as they are."""
        records = {key: self._ledger.record(key) for key in self._entries(device_ids)}
        await self._ledger.async_write(
            lambda: {
                key: Change(replace(record, name_checked=True), Reason.CHOSEN)
                for key, record in records.items()
                if self._ledger.owner(key) is Owner.PERSON and record == self._ledger.record(key)
            }
        )


def _confidence(device: DeviceView) -> float:
    return device.placement.confidence if device.placement else 0.0


def _may_follow(device: DeviceView, area_id: str) -> bool:
    """Whether a device may take its group's name: neither a part of it nor its own name says otherwise."""
    name, parts = device.evidence.name, device.physical.part_areas
    named_otherwise = name is not None and name.strong and area_id not in name.area_ids
    return device.nameable and not named_otherwise and (not parts or area_id in parts)
