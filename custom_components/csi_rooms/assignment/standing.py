"""Where each physical device stands: what the registries and the ledger say of it, before any other evidence."""

from dataclasses import replace

from homeassistant.core import HomeAssistant

from ..changes import Changes
from ..devices.areas import effective_area, get_holder
from ..devices.inventory import Inventory
from ..devices.physical import PhysicalDevice
from ..devices.traits import Relay
from ..engine import Status
from ..placement.latest import Latest
from ..store import HomeStore
from .ledger import Ledger
from .policy import Evidence, Owner, is_disputed

_PRECEDENCE = (Owner.PERSON, Owner.CLEARED, Owner.US, Owner.NOBODY)


class Standings:
    """Sums up the records of each device's registry entries, again after each change."""

    def __init__(
        self,
        hass: HomeAssistant,
        store: HomeStore,
        inventory: Inventory,
        ledger: Ledger,
        latest: Latest,
        changes: Changes,
    ) -> None:
        self._hass = hass
        self._store = store
        self._inventory = inventory
        self._ledger = ledger
        self._latest = latest
        self.all = changes.cached(
            lambda: {device.id: self._sum_up(device) for device in inventory},
            lambda: (inventory.devices, inventory.registries_stamp, store.state.devices, ledger.stamp, ledger.trusted),
        )
        """By device id. It is the same object for as long as nothing in it can have changed."""

    @property
    def trusted(self) -> bool:
        """Whether our areas can be told from a person's."""
        return self._ledger.trusted

    def of(self, device: PhysicalDevice) -> Evidence:
        """The evidence that needs neither the engine, nor names, nor use."""
        return self.all()[device.id]

    def in_doubt(self, device: PhysicalDevice) -> bool:
        """Whether the engine finds that a device is not, or not always, where a person put it."""
        _, placement = self._latest.placement(device)
        mobile = placement is not None and placement.status is Status.MOBILE
        return mobile or is_disputed(replace(self.of(device), placement=placement))

    def _sum_up(self, device: PhysicalDevice) -> Evidence:
        ledger = self._ledger
        owners = {registry_id: ledger.owner(registry_id) for registry_id in device.ids}
        records = {registry_id: ledger.record(registry_id) for registry_id in device.ids}
        chosen = [area_id for registry_id in device.ids if (area_id := ledger.chosen(registry_id))]
        persons = [record for record in records.values() if not record.ours]
        ours = [record for record in records.values() if record.ours and record.area_id]
        main = get_holder(self._hass, device.id)
        found_elsewhere = any(self._store.state.device(registry_id).serves_elsewhere for registry_id in device.ids)
        only_seen = not device.bulb and any(record.seen for record in persons)
        return Evidence(
            owner=next(owner for owner in _PRECEDENCE if owner in owners.values()),
            area_id=chosen[0] if chosen else effective_area(self._hass, main) if main else None,
            inherited=main is not None and main.area_id is None and effective_area(self._hass, main) is not None,
            open_areas=frozenset(
                records[key].area_id for key, owner in owners.items() if owner in (Owner.NOBODY, Owner.US)
            ),
            written_at=max((record.written_at for record in ours), default=0.0),
            chosen_area=chosen[0] if len(set(chosen)) == 1 else None,
            insisted_at=max((own.insisted_at for own in persons if own.insisted_at is not None), default=None),
            name_checked=any(record.name_checked for record in records.values()),
            group_named=any(record.anchor for record in ours),
            address_changed=any(record.mac and record.mac not in device.macs for record in ours),
            part_areas=device.part_areas,
            ignored=self._inventory.is_ignored(device),
            portable=device.portable,
            serves_elsewhere=device.relay is Relay.REMOTE or found_elsewhere or only_seen,
        )
