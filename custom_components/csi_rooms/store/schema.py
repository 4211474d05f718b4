"""What `csi_rooms.home` holds. Every record is immutable, and every time is in epoch seconds."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, Self

from mashumaro import DataClassDictMixin
from mashumaro.config import BaseConfig


class _Record(DataClassDictMixin):
    class Config(BaseConfig):
        omit_default = True


@dataclass(frozen=True, kw_only=True)
class AreaRecord(_Record):
    """The area that we last saw on a registry entry or wrote to it, and whose decision that was."""

    area_id: str | None = None
    ours: bool = True
    """False with no area means that a person cleared it."""
    written_at: float = 0.0
    mac: str | None = None
    """The address whose measurements our area rests on."""
    anchor: bool = False
    """It stands for a group that a person named, so the engine is told its room. Nobody chose this very device."""
    seen: bool = False
    """A person saw it flash in the area, which says what it serves, and not where its radio is."""
    insisted_at: float | None = None
    """When a person chose it in spite of the engine. Only a later relocation raises the question again."""
    name_checked: bool = False
    """A person has kept it, although the device's name may point elsewhere."""


@dataclass(frozen=True, kw_only=True)
class PendingWrite(_Record):
    """Tells, after a crash, that the registry never saved our change. It reaches the disk some seconds after we do."""

    before: AreaRecord
    modified_at: str
    """The registry entry's own stamp, before the change."""


@dataclass(frozen=True, kw_only=True)
class DeviceRecord(_Record):
    """All that is stored about one registry device, or about a light that has an area of its own."""

    area: AreaRecord = AreaRecord()
    pending: PendingWrite | None = None
    ignored: bool = False
    never_flash: bool = False
    linked_mac: str | None = None
    linked_ip: str | None = None
    guessed_mac: str | None = None
    """Worked out from the network. It is stored since it takes a while to learn the network after a restart."""
    refused_mac: str | None = None
    """A guess that a person has unlinked."""
    relocated_at: float | None = None
    """When a person said that they had moved it."""
    serves_elsewhere: bool = False
    """A relay whose radio has been found in another room than the one that a person gave it."""
    asked_aloud_at: float | None = None
    """When this satellite last asked which room it is in."""


@dataclass(frozen=True, kw_only=True)
class WalkedRoom(_Record):
    """One room of a guided walk."""

    id: str
    area_id: str
    start: float
    end: float


class StepKind(StrEnum):
    """What a person did in a step."""

    CHOOSE = "choose"
    NAME_GROUP = "name_group"
    LIGHT_CHECK = "light_check"
    UNDO = "undo"
    RELEASE = "release"


@dataclass(frozen=True, kw_only=True)
class Step(_Record):
    """One thing that a person did to any number of areas, which they can take back as a whole."""

    id: str
    kind: StepKind
    at: float
    before: dict[str, AreaRecord]
    after: dict[str, AreaRecord]


@dataclass(frozen=True, kw_only=True)
class MovementSettings(_Record):
    """How one area's movement sensor behaves."""

    hold_seconds: int = 30
    """How long movement still counts. Half a minute bridges a pause at a worktop, and spares the recorder."""
    sensitivity: int = 50
    """From 0 to 100. At 50 the engine's own threshold applies."""


@dataclass(frozen=True, kw_only=True)
class LightState(_Record):
    """How a light was before we flashed it."""

    on: bool
    brightness: int | None = None


_BLANK = DeviceRecord()


@dataclass(frozen=True, kw_only=True)
class State(_Record):
    """The whole file."""

    lost: bool = False
    """The record of who chose which area was lost, and nobody has checked the areas since."""
    devices: dict[str, DeviceRecord] = field(default_factory=dict)
    """By registry id."""
    walked: tuple[WalkedRoom, ...] = ()
    """Oldest first."""
    walked_every_room: bool | None = None
    """What the person answered, if they did."""
    steps: tuple[Step, ...] = ()
    """Oldest first."""
    movement: dict[str, MovementSettings] = field(default_factory=dict)
    """By area id."""
    flashing: dict[str, LightState] = field(default_factory=dict)
    """By entity id: the lights that may have to be put back."""
    engine_memory: dict[str, Any] = field(default_factory=dict)
    disabled_nodes: tuple[str, ...] = ()
    """The MACs of the ESPHome nodes that a person has switched off as receivers."""
    webhook_id: str | None = None
    """Where Sensor Logger sends its readings."""

    def device(self, registry_id: str) -> DeviceRecord:
        """The record of a device, which is blank if nothing is stored about it."""
        return self.devices.get(registry_id, _BLANK)

    def name_steps(self) -> dict[str, str]:
        """By registry id: the step in which a person named its group, if it still has the area from that."""
        return {
            registry_id: step.id
            for step in self.steps
            if step.kind is StepKind.NAME_GROUP
            for registry_id, record in step.after.items()
            if self.device(registry_id).area == record
        }

    def with_devices(self, changes: Mapping[str, Mapping[str, Any]]) -> Self:
        """A copy in which these devices have these fields changed. Blank records are left out."""
        devices = dict(self.devices)
        for registry_id, fields in changes.items():
            devices[registry_id] = replace(self.device(registry_id), **fields)
            if devices[registry_id] == _BLANK:
                del devices[registry_id]
        return replace(self, devices=devices)
