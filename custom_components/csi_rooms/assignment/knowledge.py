"""What the engine is told of the home. Areas that we assigned are never evidence for other devices."""

from collections import defaultdict
from collections.abc import Iterator
from typing import cast

from homeassistant.core import HomeAssistant
from homeassistant.helpers import area_registry as ar

from ..changes import Changes
from ..devices.inventory import Inventory
from ..engine import Memory, Visit
from ..evidence.use.learning import Learning
from ..placement.latest import Premises
from ..placement.walked_rooms import as_visits
from ..store import HomeStore
from .policy import Evidence, Owner
from .standing import Standings


class Knowledge:
    """Puts people's choices, the walks and everyday use in the engine's terms."""

    def __init__(
        self,
        hass: HomeAssistant,
        store: HomeStore,
        inventory: Inventory,
        standings: Standings,
        learning: Learning,
        changes: Changes,
    ) -> None:
        self._areas = ar.async_get(hass).areas
        self._store = store
        self._inventory = inventory
        self._standings = standings
        self._learning = learning
        self._premises = changes.cached(self._gather, lambda: (standings.all(), store.state))

    def _by_mac(self) -> Iterator[tuple[str, Evidence]]:
        for device in self._inventory:
            if not (standing := self._standings.of(device)).ignored:
                yield from ((mac, standing) for mac in device.macs)

    def premises(self) -> Premises:
        """What people have said."""
        return self._premises()

    def _gather(self) -> Premises:
        state = self._store.state
        labels: defaultdict[str, set[str]] = defaultdict(set)
        for mac, standing in self._by_mac():
            area_id = standing.chosen_area or (standing.area_id if standing.group_named else None)
            if area_id and not (standing.portable or standing.serves_elsewhere):
                labels[mac].add(area_id)
        return Premises(
            known={mac: area_ids.pop() for mac, area_ids in labels.items() if len(area_ids) == 1},
            relocated={
                mac: at
                for device in self._inventory
                if (at := state.device(device.id).relocated_at)
                for mac in device.macs
            },
            walked=as_visits(room for room in state.walked if room.area_id in self._areas),
            walked_every_room=state.walked_every_room,
            areas=frozenset(self._areas),
        )

    def held(self) -> dict[str, str]:
        """By MAC: the areas that we have written, and that still stand."""
        return {mac: own.area_id for mac, own in self._by_mac() if own.owner is Owner.US and own.area_id}

    def visits(self) -> list[Visit]:
        """When someone is known to have moved in which area."""
        return [*self.premises().walked, *(visit for visit in self._learning.visits() if visit.room in self._areas)]

    def macs(self) -> set[str]:
        """The devices to place."""
        return {target.mac for target in self._inventory.targets()}

    def memory(self) -> Memory:
        """The last run's. A relocated device vouches for its area again once a person has confirmed that."""
        memory = cast(Memory, self._store.state.engine_memory)
        moved_at = memory.get("moved_at", {})
        confirmed = {
            mac
            for mac, own in self._by_mac()
            if own.insisted_at is not None and own.insisted_at >= moved_at.get(mac, 0)
        }
        return memory | {"left": {mac: room for mac, room in memory.get("left", {}).items() if mac not in confirmed}}
