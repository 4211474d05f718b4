"""The home's small stored state: who chose which area, links made by hand, walks, and the engine's memory."""

from typing import Any, override

from homeassistant.core import HomeAssistant, callback
from homeassistant.exceptions import UnsupportedStorageVersionError
from homeassistant.helpers.storage import Store

from .const import DOMAIN
from .errors import failure

VERSION = 1
DELAY = 2


class Saved(Store[dict[str, dict[str, Any]]]):
    """Named sections of plain JSON, in one versioned file."""

    def __init__(self, hass: HomeAssistant) -> None:
        super().__init__(hass, VERSION, f"{DOMAIN}.home", private=True, atomic_writes=True)
        self._sections: dict[str, dict[str, Any]] = {}
        self._written = False
        self.newer = False
        """A later version wrote the file. It is left as it is, and nothing can be saved."""

    async def async_open(self, *, expected: bool) -> None:
        """Loads the file. If it is `expected` but gone or damaged, the state is `lost`."""
        try:
            stored = await self.async_load()
        except UnsupportedStorageVersionError:
            self.newer = True
            self.make_read_only()
            return
        if stored is None:
            self.section("home")["lost"] = expected
            await self.async_flush()
        else:
            self._sections = stored

    @property
    def lost(self) -> bool:
        """Whether the record of who chose which area was lost, and nobody has checked the areas since."""
        return bool(self.section("home").get("lost"))

    @property
    def trusted(self) -> bool:
        """Whether it can tell our areas from a person's."""
        return not (self.newer or self.lost)

    @callback
    def async_trust(self) -> None:
        """Takes the areas as they now stand for a person's choice."""
        self.section("home")["lost"] = False
        self.async_save_soon()

    def section(self, name: str) -> dict[str, Any]:
        """A part of the state. Change it in place, then save."""
        return self._sections.setdefault(name, {})

    @callback
    def async_save_soon(self) -> None:
        """Saves once changes have stopped coming."""
        self.async_delay_save(lambda: self._sections, DELAY)

    async def async_flush(self) -> None:
        """Saves now, if that is possible."""
        await self.async_save(self._sections)

    async def async_commit(self) -> None:
        """Returns once the state is on disk, or raises."""
        self._written = False
        await self.async_flush()
        if not self._written:
            raise failure("saved_by_newer_version" if self.newer else "cannot_save")

    async def async_keep_only(self, name: str, section: dict[str, Any]) -> None:
        """Replaces all of the state with one section. If that is empty, no file is left."""
        self._sections = {name: section}
        await (self.async_flush() if section else self.async_remove())

    @override
    async def _async_write_data(self, data: dict[str, Any]) -> None:
        # Store logs a failed write and carries on, so this is the only way to learn of one.
        self._written = False
        await super()._async_write_data(data)
        self._written = True
