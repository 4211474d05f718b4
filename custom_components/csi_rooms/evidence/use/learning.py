"""Stores what sensors, switches and spoken commands have shown, and draws visits and suggestions from it."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, Protocol, TypedDict

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import Event, HomeAssistant, callback
from homeassistant.exceptions import UnsupportedStorageVersionError
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.storage import Store
from homeassistant.util import dt as dt_util

from ...changes import Changes
from ...const import DOMAIN, LOGGER
from ...devices.areas import area_exists
from ...devices.inventory import Inventory
from ...devices.physical import PhysicalDevice
from ...engine.types.records import Visit
from . import spans
from .commands import Commands
from .signs import Signs
from .spans import Span

if TYPE_CHECKING:
    from ...engine import MovementModel

VERSION = 1
SAVE_DELAY_SECONDS = 6 * 3600
"""Sensors fire all day, and a few hours of them are not worth wearing out an SD card."""
KEPT_SECONDS = 30 * 86400
MAX_COMMANDS = 20
"""Only the latest count, so that a device that was moved is soon suggested for its new room."""
MIN_COMMANDS = 3
COMMAND_SHARE = 0.8
"""People command a device from elsewhere now and then, so a suggestion needs several commands, and most of them."""


class Choices(Protocol):
    """Which areas people have chosen."""

    @property
    def trusted(self) -> bool:
        """Whether that is known at all."""

    def chosen(self, registry_id: str) -> str | None:
        """The area that a person chose for this device or entity."""


@dataclass(frozen=True, slots=True)
class Suggestion:
    """An area for a device that has none, which only a person may accept."""

    area_id: str
    confidence: float
    source: Literal["movement", "voice"]
    count: int
    """How many firings or commands it rests on."""


class _Firings(TypedDict):
    area: str | None
    """The area that a person had chosen for the entity throughout, or None if it had no area."""
    spans: list[Span]


class _Stored(TypedDict):
    firings: dict[str, _Firings]
    """By the entity's registry id, which outlasts a rename."""
    commands: dict[str, list[tuple[int, str | None]]]
    """By device: when it was commanded, and the area that a person had chosen for the satellite."""


def _store(hass: HomeAssistant) -> Store[_Stored]:
    return Store(hass, VERSION, f"{DOMAIN}.learning", private=True, atomic_writes=True)


async def async_remove(hass: HomeAssistant) -> None:
    """Deletes all that was learned."""
    await _store(hass).async_remove()


class Learning:
    """What sensors, switches and spoken commands have shown."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        inventory: Inventory,
        choices: Choices,
        in_doubt: Callable[[PhysicalDevice], bool],
        changes: Changes,
    ) -> None:
        """`in_doubt` tells whether a device seems, for now, not to be where a person put it."""
        self._hass = hass
        self._entry = entry
        self._inventory = inventory
        self._choices = choices
        self._in_doubt = in_doubt
        self._changes = changes
        self._store = _store(hass)
        self._data = _Stored(firings={}, commands={})
        self._unsaved = False
        self._located: dict[str, Suggestion] = {}
        self.suggestions: dict[str, Suggestion] = {}
        """By registry device."""

    async def async_start(self) -> None:
        """Loads what is stored, and learns until the entry is unloaded."""
        try:
            self._data = await self._store.async_load() or self._data
        except UnsupportedStorageVersionError:
            LOGGER.warning("A newer version saved %s. It is kept, and nothing is saved over it", self._store.key)
            self._store.make_read_only()
        signs, commands = Signs(self._hass, self._async_fired), Commands(self._hass, self._async_commanded)

        @callback
        def entity_changed(event: Event[er.EventEntityRegistryUpdatedData]) -> None:
            if event.data["action"] == "remove":
                signs.async_forget(event.data["entity_id"])

        for stop in (
            self._async_flush,
            signs.async_stop,
            commands.async_stop,
            self._hass.bus.async_listen(er.EVENT_ENTITY_REGISTRY_UPDATED, entity_changed),
            self._hass.bus.async_listen(ar.EVENT_AREA_REGISTRY_UPDATED, self._async_tidy),
            self._hass.bus.async_listen(dr.EVENT_DEVICE_REGISTRY_UPDATED, self._async_withdraw),
        ):
            self._entry.async_on_unload(stop)
        self._async_suggest()

    def visits(self) -> list[Visit]:
        """When someone was in which area."""
        if not self._choices.trusted:
            return []
        self._async_tidy()
        return [
            Visit(start, end, firings["area"])
            for key, firings in self._data["firings"].items()
            if firings["area"] and not self._is_in_doubt(key)
            for start, end in spans.trusted(firings["spans"])
        ]

    async def async_locate(self, movement: MovementModel | None) -> None:
        """Finds where the movement was whenever a sensor or switch with no area fired."""
        self._async_tidy()
        times: dict[str, list[int]] = defaultdict(list)
        for key, firings in self._data["firings"].items():
            entity = er.async_get(self._hass).async_get(key)
            if entity and entity.device_id and firings["area"] is None and not self._is_in_doubt(key):
                times[entity.device_id] += [start for start, _ in spans.trusted(firings["spans"])]

        def locate(movement: MovementModel) -> dict[str, Suggestion]:
            found = {device_id: movement.locate(own) for device_id, own in times.items() if own}
            return {key: Suggestion(*room, "movement", len(times[key])) for key, room in found.items() if room}

        self._located = await self._hass.async_add_executor_job(locate, movement) if movement and times else {}
        self._async_suggest()

    @callback
    def _async_suggest(self) -> None:
        spoken = {device_id: found for device_id in self._data["commands"] if (found := self._by_voice(device_id))}
        suggestions = {
            device_id: found
            for device_id, found in (spoken | self._located).items()
            if area_exists(self._hass, found.area_id) and self._lacks_area(device_id)
        }
        if suggestions != self.suggestions:
            self.suggestions = suggestions
            self._changes.async_notify()

    @callback
    def _async_withdraw(self, event: Event[dr.EventDeviceRegistryUpdatedData]) -> None:
        if event.data["device_id"] in self.suggestions:
            self._async_suggest()

    def _by_voice(self, device_id: str) -> Suggestion | None:
        commands = self._data["commands"].get(device_id, [])
        for area_id, count in Counter(area_id for _, area_id in commands).most_common(1):
            if area_id and count >= max(MIN_COMMANDS, COMMAND_SHARE * len(commands)):
                return Suggestion(area_id, count / (len(commands) + 2), "voice", count)
        return None

    def _lacks_area(self, device_id: str) -> bool:
        device = dr.async_get(self._hass).async_get(device_id)
        return device is not None and dr.async_get_effective_area_id(self._hass, device) is None

    def _chosen(self, entity: er.RegistryEntry) -> str | None:
        """The area that a person chose. An entity's own comes before its device's."""
        return self._choices.chosen(entity.id)

    def _device(self, entity: er.RegistryEntry | None) -> PhysicalDevice | None:
        return self._inventory.get(entity.device_id) if entity and entity.device_id else None

    def _is_in_doubt(self, entity_key: str) -> bool:
        """Whether an entity's firings are set aside for now. They are kept, since the doubt may pass."""
        device = self._device(er.async_get(self._hass).async_get(entity_key))
        return device is not None and self._in_doubt(device)

    def _counts(self, entity: er.RegistryEntry | None, area_id: str | None) -> bool:
        """Whether the entity's firings, from when it had this area or none, are of use."""
        device = self._device(entity)
        if entity is None or device is None or self._inventory.is_ignored(device) or device.portable:
            return False
        return area_id == self._chosen(entity) == er.async_get_effective_area_id(self._hass, entity)

    @callback
    def _async_fired(self, entity: er.RegistryEntry, start: float, end: float) -> None:
        area_id, firings = self._chosen(entity), self._data["firings"].get(entity.id)
        if firings is None or firings["area"] != area_id:
            if end > start:  # Its area changed while it was on, so it may have been carried.
                return
            firings = _Firings(area=area_id, spans=[])
        if self._counts(entity, area_id):
            spans.add(firings["spans"], round(start), round(end))
            self._data["firings"][entity.id] = firings
            self._async_save_later()

    @callback
    def _async_commanded(self, entity: er.RegistryEntry, satellite: er.RegistryEntry) -> None:
        if entity.device_id is None or er.async_get_effective_area_id(self._hass, entity):
            return
        commands = self._data["commands"].setdefault(entity.device_id, [])
        now, area_id = round(dt_util.utcnow().timestamp()), self._chosen(satellite)
        if not commands or abs(now - commands[-1][0]) >= spans.PAUSE_SECONDS or commands[-1][1] != area_id:
            commands.append((now, area_id))
            del commands[:-MAX_COMMANDS]
            self._async_save_later()
            self._async_suggest()

    @callback
    def _async_tidy(self, _: object = None) -> None:
        """Forgets what is old, and what was learned of a device or an area that has since changed or gone."""
        if not self._choices.trusted:  # No area counts as a person's for now, which is no reason to forget.
            return
        now, registry, data = dt_util.utcnow().timestamp(), er.async_get(self._hass), self._data
        for key, firings in list(data["firings"].items()):
            firings["spans"] = [span for span in firings["spans"] if now - span[0] < KEPT_SECONDS]
            if not firings["spans"] or not self._counts(registry.async_get(key), firings["area"]):
                del data["firings"][key]
                self._async_save_later()
        for device_id, commands in list(data["commands"].items()):
            commands[:] = [
                (at, area_id)
                for at, area_id in commands
                if now - at < KEPT_SECONDS and (area_id is None or area_exists(self._hass, area_id))
            ]
            if not commands or not self._lacks_area(device_id):
                del data["commands"][device_id]
                self._async_save_later()
        self._async_suggest()

    @callback
    def _async_save_later(self) -> None:
        if not self._unsaved:  # Asking again would put the saving off, for ever in a busy home.
            self._unsaved = True
            self._store.async_delay_save(self._snapshot, SAVE_DELAY_SECONDS)

    @callback
    def _snapshot(self) -> _Stored:
        self._unsaved = False
        return self._data

    async def _async_flush(self) -> None:
        if self._unsaved:
            await self._store.async_save(self._snapshot())
