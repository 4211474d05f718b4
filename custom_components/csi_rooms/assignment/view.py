"""The read model: each physical device, with all the evidence about it and what the policy makes of that."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from homeassistant.core import HomeAssistant
from homeassistant.helpers import area_registry as ar

from ..changes import Changes
from ..const import CONF_AUTOMATIC, CONF_PING, PING_NONE
from ..devices.inventory import Inventory
from ..devices.physical import PhysicalDevice
from ..devices.traits import Relay
from ..engine import Placement, Status
from ..evidence.names import Strength
from ..evidence.naming import NameEvidence
from ..evidence.use.learning import Learning
from ..placement.latest import Latest
from ..receivers.hub import Receivers
from ..receivers.protocol import MIN_FRAMES_PER_SECOND, Reception
from .knowledge import Knowledge
from .policy import Action, Decision, Evidence, Hint, Owner, Why, decide, in_crowds
from .standing import Standings

MEMBER_CONFIDENCE = 0.85
"""A device that belongs in its group with this probability takes the name that a person gives the group."""


class Hearing(StrEnum):
    """Whether a device is heard, or why not."""

    HEARD = "heard"
    QUIET = "quiet"
    LISTENING = "listening"
    """Not heard yet, but it is too soon to tell."""
    UNHEARD = "unheard"
    NO_ADDRESS = "no_address"
    IGNORED = "ignored"
    NO_RECEIVER = "no_collector"


class Ping(StrEnum):
    """Whether a device is pinged, or why not."""

    YES = "yes"
    BATTERY = "battery"
    NO_IP = "no_ip"
    OFF = "off"


@dataclass(frozen=True, slots=True, kw_only=True)
class DeviceView:
    """A physical device, with its area and what the receivers, the engine and the policy say of it."""

    physical: PhysicalDevice
    mac: str | None
    """The one of its addresses that is heard best."""
    hearing: Hearing
    frames_per_second: float
    ping: Ping
    evidence: Evidence
    decision: Decision

    @property
    def id(self) -> str:
        """The registry entry that people know it by."""
        return self.physical.id

    @property
    def name(self) -> str:
        """What people call it."""
        return self.physical.name

    @property
    def area_id(self) -> str | None:
        """The area that it has."""
        return self.evidence.area_id

    @property
    def owner(self) -> Owner:
        """Whose decision that is."""
        return self.evidence.owner

    @property
    def placement(self) -> Placement | None:
        """The engine's answer."""
        return self.evidence.placement

    @property
    def ignored(self) -> bool:
        """Whether a person has told us to leave it alone."""
        return self.evidence.ignored

    @property
    def portable(self) -> bool:
        """Whether it is carried about, going by its kind or by its radio."""
        return self.evidence.mobile

    @property
    def suggested_area(self) -> str | None:
        """Another area than it has, which a person may accept."""
        offered = self.decision.action in (Action.SUGGEST, Action.ASK) and self.decision.area_id != self.area_id
        return self.decision.area_id if offered else None

    @property
    def likely_area(self) -> str | None:
        """The best guess at the area that it serves, however unsure."""
        unrelated = self.portable or self.evidence.serves_elsewhere or self.evidence.crowded
        radio = self.placement.room if self.placement and not unrelated else None
        named = self.evidence.name.area_ids if self.evidence.name and not self.portable else ()
        return self.decision.area_id or radio or (named[0] if len(named) == 1 else None)

    @property
    def nameable(self) -> bool:
        """Whether it is surely in a group that has no name, and free to take the one that a person gives."""
        placement, evidence = self.placement, self.evidence
        sure = placement and placement.status is Status.UNNAMED and placement.confidence >= MEMBER_CONFIDENCE
        free = self.owner in (Owner.NOBODY, Owner.US) and not (self.portable or evidence.group_named)
        return bool(sure) and free and not (evidence.serves_elsewhere or evidence.crowded)


class Devices:
    """Every device's view, rebuilt when it is next read after a change."""

    def __init__(
        self,
        hass: HomeAssistant,
        *,
        options: Mapping[str, Any],
        inventory: Inventory,
        standings: Standings,
        knowledge: Knowledge,
        receivers: Receivers,
        latest: Latest,
        names: NameEvidence,
        learning: Learning,
        changes: Changes,
    ) -> None:
        self._areas = ar.async_get(hass).areas
        self._options = options
        self._inventory = inventory
        self._standings = standings
        self._knowledge = knowledge
        self._receivers = receivers
        self._latest = latest
        self._names = names
        self._learning = learning
        self._decided = changes.cached(
            self._decide,
            lambda: (
                standings.all(),
                knowledge.premises(),
                latest.result,
                latest.premises,
                names.matches,
                names.current,
                learning.suggestions,
            ),
        )
        self._views = changes.cached(lambda: {own[0].id: self._view(*own) for own in self._decided()})

    @property
    def automatic(self) -> bool:
        """Whether areas are assigned, and not only suggested."""
        return bool(self._options[CONF_AUTOMATIC]) and self._standings.trusted

    def __iter__(self) -> Iterator[DeviceView]:
        return iter(self._views().values())

    def get(self, registry_id: str) -> DeviceView | None:
        """The physical device that a registry entry is, or is a part of."""
        device = self._inventory.get(registry_id)
        return self._views()[device.id] if device else None

    def require(self, registry_id: str) -> DeviceView:
        """As `get`, for an id from a request."""
        return self._views()[self._inventory.require(registry_id).id]

    def by_mac(self, mac: str) -> DeviceView | None:
        """The device with this address."""
        device = self._inventory.by_mac(mac)
        return self._views()[device.id] if device else None

    def in_group(self, group: int) -> list[DeviceView]:
        """The devices that the engine puts in this group."""
        return [device for device in self if device.placement and device.placement.group == group]

    def _decide(self) -> list[tuple[PhysicalDevice, Evidence, Decision]]:
        current = self._latest.premises == self._knowledge.premises()
        may_write = self.automatic and self._names.current
        relays = {device.id: self._placement(device) for device in self._inventory if device.relay is not Relay.NO}
        crowded = in_crowds({key: placed for key, placed in relays.items() if placed})
        decided = []
        for device in self._inventory:
            evidence = replace(
                self._standings.of(device),
                placement=self._placement(device),
                placement_current=current,
                crowded=device.id in crowded,
                name=self._name_hint(device),
                use=self._use_hint(device),
                may_write=may_write,
            )
            decided.append((device, evidence, decide(evidence)))
        return decided

    def _placement(self, device: PhysicalDevice) -> Placement | None:
        """The engine's answer, less what has been overtaken since it was given."""
        mac, placement = self._latest.placement(device)
        standing = self._standings.of(device)
        if mac is None or placement is None or standing.ignored:
            return None
        if self._latest.premises.relocated.get(mac) != self._knowledge.premises().relocated.get(mac):
            return None
        if placement.status in (Status.KNOWN, Status.DISPUTED):
            told = self._latest.premises.known.get(mac)
            if standing.group_named and placement.status is Status.KNOWN:
                # Nobody chose this very device, although the engine was told its room.
                return replace(placement, status=Status.PLACED, confidence=MEMBER_CONFIDENCE)
            if placement.status is Status.DISPUTED and told != standing.area_id:
                return replace(placement, status=Status.KNOWN, room=standing.area_id)
        if any(room not in self._areas for room in (placement.room, *placement.candidates) if room):
            candidates = tuple(room for room in placement.candidates if room in self._areas)
            if placement.room in self._areas:
                return replace(placement, candidates=candidates)
            return Placement(Status.UNNAMED, placement.group, mates=placement.mates, moved_at=placement.moved_at)
        return placement

    def _name_hint(self, device: PhysicalDevice) -> Hint | None:
        match = self._names.matches.get(device.id)
        if match is None or any(area_id not in self._areas for area_id in match.area_ids):
            return None
        return Hint(Why.NAME, tuple(match.area_ids), strong=match.strength is Strength.STRONG)

    def _use_hint(self, device: PhysicalDevice) -> Hint | None:
        learned = next(filter(None, map(self._learning.suggestions.get, device.ids)), None)
        if learned is None or learned.area_id not in self._areas:
            return None
        why = Why.USE_VOICE if learned.source == "voice" else Why.USE_MOVEMENT
        return Hint(why, (learned.area_id,), confidence=learned.confidence)

    def _view(self, device: PhysicalDevice, evidence: Evidence, decision: Decision) -> DeviceView:
        receptions = {mac: reception for mac in device.macs if (reception := self._receivers.reception(mac))}
        best = max(receptions.values(), key=lambda reception: reception.frames_per_second, default=None)
        heard_at = (mac for mac, reception in receptions.items() if reception.last_heard)
        mac = self._latest.placement(device)[0] or next(heard_at, None)

        if evidence.ignored or self._options[CONF_PING] == PING_NONE:
            ping = Ping.OFF
        elif not self._inventory.may_ping(device):
            ping = Ping.BATTERY
        else:
            ping = Ping.NO_IP if receptions and all(own.lacks_ip for own in receptions.values()) else Ping.YES
        return DeviceView(
            physical=device,
            mac=mac,
            hearing=_hearing(device, evidence, best, ever_heard=mac is not None),
            frames_per_second=best.frames_per_second if best else 0.0,
            ping=ping,
            evidence=evidence,
            decision=decision,
        )


def _hearing(device: PhysicalDevice, evidence: Evidence, reception: Reception | None, *, ever_heard: bool) -> Hearing:
    if evidence.ignored:
        return Hearing.IGNORED
    if not device.macs:
        return Hearing.NO_ADDRESS
    if reception is None:
        return Hearing.NO_RECEIVER
    usable = evidence.placement is not None and evidence.placement.status is not Status.TOO_QUIET
    if reception.frames_per_second >= MIN_FRAMES_PER_SECOND or (usable and reception.frames_per_second):
        return Hearing.HEARD
    if reception.too_soon:
        return Hearing.LISTENING
    return Hearing.QUIET if ever_heard else Hearing.UNHEARD
