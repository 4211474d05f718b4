"""Keeps the state in memory and on disk. Every change saves itself, and tells the listeners."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, override

from homeassistant.core import HomeAssistant, callback
from homeassistant.exceptions import UnsupportedStorageVersionError
from homeassistant.helpers.storage import Store
from homeassistant.util.ulid import ulid_now

from ..changes import Changes
from ..const import DOMAIN
from ..errors import failure
from .migrations import from_version_1
from .schema import State

VERSION = 2
SAVE_DELAY_SECONDS = 2
"""Changes come in bursts, which this gathers into one write."""
_COMMIT = "commit"

type Edit = Callable[[State], State]


class _File(Store[dict[str, Any]]):
    def __init__(self, hass: HomeAssistant) -> None:
        super().__init__(hass, VERSION, f"{DOMAIN}.home", private=True, atomic_writes=True)

    @override
    async def _async_migrate_func(
        self, old_major_version: int, old_minor_version: int, old_data: dict[str, Any]
    ) -> dict[str, Any]:
        """Core's hook for migrations."""
        return from_version_1(old_data) if old_major_version == 1 else old_data


class HomeStore:
    """Read `state`. Change it with `async_update`, or with `async_commit` where a person waits for the outcome."""

    def __init__(self, hass: HomeAssistant, changes: Changes) -> None:
        self._hass = hass
        self._changes = changes
        self._file = _File(hass)
        self._committing = asyncio.Lock()
        self._edit_in_flight: Edit | None = None
        self._commit_id = ""
        self.state = State()
        self.newer = False
        """A later version wrote the file. It is left as it is, and nothing can be saved."""

    async def async_open(self, *, expected: bool) -> None:
        """Loads the file. If it is `expected` but gone or damaged, the state is `lost`."""
        try:
            stored = await self._file.async_load()
        except UnsupportedStorageVersionError:
            self.newer = True
            self._file.make_read_only()
            return
        if stored is None:
            self.state = State(lost=expected)
            await self.async_flush()
        else:
            self.state = State.from_dict(stored)

    @property
    def trusted(self) -> bool:
        """Whether it can tell our areas from a person's."""
        return not (self.newer or self.state.lost)

    @callback
    def async_update(self, **fields: Any) -> None:
        """Changes fields of the state now, and saves them soon."""
        self._async_set(replace(self.state, **fields))

    @callback
    def async_update_devices(self, changes: Mapping[str, Mapping[str, Any]]) -> None:
        """Changes fields of these devices' records now, and saves them soon."""
        if changes:
            self._async_set(self.state.with_devices(changes))

    @callback
    def _async_set(self, state: State) -> None:
        if state != self.state:
            self._async_take(state)
            self._file.async_delay_save(self._serialize, SAVE_DELAY_SECONDS)

    @callback
    def _async_take(self, state: State) -> None:
        before, self.state = self.state, state
        # Which lights are flashing changes every second of a light check, and nothing follows from it.
        if replace(before, flashing=state.flashing) != state:
            self._changes.async_notify()

    async def async_commit(self, edit: Edit) -> None:
        """Makes a change once it is on disk. If it cannot be saved, this raises and nothing has changed.

        `edit` must be pure: it is applied again to whatever the state has become meanwhile.
        """
        if self.newer:
            raise failure("saved_by_newer_version")
        async with self._committing:
            self._edit_in_flight, self._commit_id = edit, ulid_now()
            try:
                await self.async_flush()
                # Core logs a failed write and carries on, so only reading the file back tells of one.
                stored = await _File(self._hass).async_load()
                if not stored or stored.get(_COMMIT) != self._commit_id:
                    raise failure("cannot_save")
            except BaseException:
                self._file.async_delay_save(self._serialize, SAVE_DELAY_SECONDS)
                raise
            finally:
                self._edit_in_flight = None
            self._async_take(edit(self.state))

    def _serialize(self) -> dict[str, Any]:
        state = self._edit_in_flight(self.state) if self._edit_in_flight else self.state
        return state.to_dict() | {_COMMIT: self._commit_id}

    async def async_flush(self) -> None:
        """Saves now, if that is possible."""
        await self._file.async_save(self._serialize())

    async def async_replace(self, state: State) -> None:
        """Replaces the whole state. If the new one is blank, no file is left."""
        self.state = state
        await (self._file.async_remove() if state == State() else self.async_flush())
