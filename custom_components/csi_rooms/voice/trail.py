"""Follows live movement, to tell which room a speaker has just left or is in."""

import asyncio
import time
from contextlib import suppress
from typing import NamedTuple

from homeassistant.core import callback

from ..home import Home

RECENT = 45.0
"""For how many seconds a room counts as just left."""
HANDOVER = 20.0
"""At most this many seconds lie between movement ending in a room left and beginning in the next."""
PATIENCE = 5.0
"""Movement outlasts whoever made it by some seconds, so a quick speaker waits up to this long for it to end."""


class Left(NamedTuple):
    """A room in which movement has just ended."""

    area_id: str
    sure: bool
    """Movement went on from there to the speaker. Otherwise someone may only have sat down."""


class Trail:
    """When movement last began and ended in each area."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._now: dict[str, bool | None] = {}
        self._began: dict[str, float] = {}
        self._ended: dict[str, float] = {}
        self._changed = asyncio.Event()
        home.entry.async_on_unload(home.movement.async_add_listener(self._async_update))
        self._async_update()

    @callback
    def _async_update(self) -> None:
        movement = self._home.movement
        before, self._now = self._now, dict(movement.data or {}) if movement.last_update_success else {}
        for area_id in before | self._now:
            match before.get(area_id), self._now.get(area_id):
                case False, True:
                    self._began[area_id] = time.monotonic()
                    self._ended.pop(area_id, None)
                case True, False:
                    self._ended[area_id] = time.monotonic()
                case _, None:  # Links that fall silent are not a room that empties.
                    self._began.pop(area_id, None)
                    self._ended.pop(area_id, None)
        self._changed.set()

    @property
    def moving(self) -> list[str]:
        """The areas with movement now."""
        return [area_id for area_id, moving in self._now.items() if moving]

    @property
    def complete(self) -> bool:
        """Whether every room that is watched can be heard now."""
        return None not in self._now.values()

    async def async_left(self, here: str | None) -> list[Left]:
        """The rooms just left by someone who is now `here`, the latest first."""
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE):
                while self._is_crossing(here):
                    self._changed.clear()
                    await self._changed.wait()
        since = time.monotonic() - RECENT
        ended = sorted(self._ended.items(), key=lambda item: -item[1])
        settled = not self._is_crossing(here)
        return [
            Left(area_id, settled and self._leads_to(area_id, at, here))
            for area_id, at in ended
            if at > since and area_id != here
        ]

    def _is_crossing(self, here: str | None) -> bool:
        """Whether the speaker may be so fresh from another room that it still shows their movement."""
        since = time.monotonic() - 2 * PATIENCE
        fresh = any(at > since for room, at in self._began.items() if here in (None, room))
        others = [area_id for area_id in self.moving if area_id != here]
        return fresh and len(others) > (0 if here else 1)

    def _leads_to(self, area_id: str, ended: float, here: str | None) -> bool:
        result = self._home.grouping.result
        doors = [pair for pair in (result.adjoining if result else ()) if here in pair]
        if doors and not any(area_id in pair for pair in doors):
            return False
        arrivals = (at for room, at in self._began.items() if room != area_id and here in (None, room))
        return any(abs(at - ended) <= HANDOVER for at in arrivals)
