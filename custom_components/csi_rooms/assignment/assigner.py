"""Writes what the policy decides."""

import logging

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError

from ..devices.traits import Relay
from ..engine import Status
from ..store import AreaRecord, HomeStore
from .ledger import Change, Ledger, Reason
from .policy import Action, Decision, Owner, Why
from .view import Devices, DeviceView

_LOGGER = logging.getLogger(__name__)


def our_changes(ledger: Ledger, device: DeviceView, change: Change) -> dict[str, Change]:
    """The change, for those of the device's registry entries that no person has decided about."""
    open_ids = (key for key in device.physical.ids if ledger.owner(key) in (Owner.NOBODY, Owner.US))
    return {key: change for key in open_ids if ledger.record(key).area_id != change.record.area_id}


class Assigner:
    """The only part that writes an area without being asked to."""

    def __init__(
        self, hass: HomeAssistant, entry: ConfigEntry, store: HomeStore, ledger: Ledger, devices: Devices
    ) -> None:
        self._hass = hass
        self._entry = entry
        self._store = store
        self._ledger = ledger
        self._devices = devices
        self._logged: dict[str, Decision] = {}
        self._busy = False
        self._failed = False

    @callback
    def async_check(self) -> None:
        """Writes soon, if the policy now wants that. After a failure, it waits for the next grouping."""
        self._log_decisions()
        wanted = any(device.decision.action is Action.WRITE for device in self._devices)
        if wanted and not (self._busy or self._failed):
            self._entry.async_create_task(self._hass, self._async_assign_unasked(), "assign")

    async def _async_assign_unasked(self) -> None:
        self._busy = True
        try:
            await self.async_assign()
        except HomeAssistantError as error:
            _LOGGER.warning("Areas were not assigned: %s", error)
        finally:
            self._busy = False

    async def async_assign(self) -> None:
        """Writes every area that the policy wants written."""
        self._note_remote_relays()
        self._log_decisions()
        self._failed = True
        await self._ledger.async_write(self._plan)
        self._failed = False

    def _plan(self) -> dict[str, Change]:
        changes: dict[str, Change] = {}
        for device in self._devices:
            if (decision := device.decision).action is not Action.WRITE:
                continue
            if decision.area_id is None:
                change = Change(AreaRecord(), Reason.WITHDRAWN)
            else:
                mac = next(iter(device.physical.macs), None) if decision.why is Why.TWIN else device.mac
                confidence = round(decision.confidence or 0, 3)
                change = Change(AreaRecord(area_id=decision.area_id, mac=mac), Reason.PLACED, confidence)
            changes |= our_changes(self._ledger, device, change)
        return changes

    def _note_remote_relays(self) -> None:
        """Remembers the relays whose radio is not in the room that a person gave them, so that they mislead no more."""
        self._store.async_update_devices(
            {
                device.id: {"serves_elsewhere": True}
                for device in self._devices
                if device.physical.relay is Relay.SINGLE
                and device.owner is Owner.PERSON
                and device.placement
                and device.placement.status is Status.DISPUTED
                and (device.evidence.crowded or device.evidence.insisted_at is not None or _name_agrees(device))
            }
        )

    def _log_decisions(self) -> None:
        if not _LOGGER.isEnabledFor(logging.DEBUG):
            return
        for device in self._devices:
            if (decision := device.decision) != self._logged.get(device.id):
                area = decision.area_id or " or ".join(decision.options) or "no area"
                facts = device.name, decision.action, area, decision.why, device.hearing, device.evidence
                _LOGGER.debug("%s: %s (%s) because of %s. Hearing: %s. %s", *facts)
        self._logged = {device.id: device.decision for device in self._devices}


def _name_agrees(device: DeviceView) -> bool:
    return device.evidence.name is not None and device.area_id in device.evidence.name.area_ids
