"""What the engine is told of the home, and what it last answered."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from homeassistant.core import HomeAssistant

from ..devices.areas import area_exists
from ..devices.physical import PhysicalDevice
from ..engine import Placement, ReceiverSite, Result, Status, Visit


@dataclass(frozen=True, slots=True, kw_only=True)
class Premises:
    """What people have said of the home. An answer that rests on other premises is not one to act on."""

    known: Mapping[str, str] = field(default_factory=dict)
    """By MAC: the area of each known device."""
    relocated: Mapping[str, float] = field(default_factory=dict)
    """By MAC: when a person said that they had moved it, in epoch seconds."""
    walked: tuple[Visit, ...] = ()
    walked_every_room: bool | None = None
    areas: frozenset[str] = frozenset()

    def sites(self, own_macs: Mapping[str, str]) -> dict[str, ReceiverSite]:
        """Where each receiver is, given the addresses of those that are devices of the home."""
        return {receiver: ReceiverSite(mac, self.known.get(mac)) for receiver, mac in own_macs.items()}


@dataclass(slots=True)
class Latest:
    """The engine's last answer. Only `Grouping` writes it."""

    result: Result | None = None
    premises: Premises = field(default_factory=Premises)
    finished_at: datetime | None = None

    def placement(self, device: PhysicalDevice) -> tuple[str, Placement] | tuple[None, None]:
        """The one of a device's addresses that has the most useful answer, and that answer."""
        answers = self.result.placements if self.result else {}
        if not (heard := [mac for mac in device.macs if mac in answers]):
            return None, None
        mac = max(heard, key=lambda mac: (answers[mac].status is not Status.TOO_QUIET, answers[mac].confidence))
        return mac, answers[mac]

    def walk_again(self, hass: HomeAssistant) -> list[str]:
        """The areas in which another walk would settle some device."""
        return [area_id for area_id in (self.result.walk_again if self.result else ()) if area_exists(hass, area_id)]

    def adjoining(self, hass: HomeAssistant) -> list[tuple[str, str]]:
        """The pairs of areas that people pass directly between."""
        pairs = self.result.adjoining if self.result else ()
        return [pair for pair in pairs if all(area_exists(hass, area_id) for area_id in pair)]
