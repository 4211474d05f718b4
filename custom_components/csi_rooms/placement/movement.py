"""Which areas have movement right now."""

from dataclasses import replace
from datetime import datetime

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import CALLBACK_TYPE, HomeAssistant, callback
from homeassistant.helpers.event import async_call_later
from homeassistant.util import dt as dt_util

from ..changes import Changes
from ..const import DOMAIN
from ..devices.areas import area_exists
from ..receivers.hub import Receivers
from ..store import HomeStore, MovementSettings
from .latest import Latest

POLL_AT_SECONDS = 0.15
"""How far into each second to poll. A collector whose clock agrees with ours has the second before at 0.1."""
ODDS_AT_EXTREMES = 9
"""A sensitivity of 100 divides the odds that count as movement by this, and one of 0 multiplies them."""
_DEFAULTS = MovementSettings()


class Movement:
    """Polls the receivers every second, for as long as the engine has areas that it can watch."""

    def __init__(
        self, hass: HomeAssistant, entry: ConfigEntry, store: HomeStore, receivers: Receivers, latest: Latest
    ) -> None:
        self._hass = hass
        self._entry = entry
        self._store = store
        self._receivers = receivers
        self._latest = latest
        self._cancel_poll: CALLBACK_TYPE = lambda: None
        self._closed = False
        self._engine_threshold = 0.5
        self.changes = Changes(hass)
        """Tells when `moving` has changed."""
        self.polls = Changes(hass)
        """Tells of each new reading of `probabilities`."""
        self.moving: dict[str, bool | None] = {}
        """By area id: whether something moves there, or None while its links are silent."""
        self.probabilities: dict[str, float | None] = {}
        """By area id: the probability behind that."""

    def settings(self, area_id: str) -> MovementSettings:
        """How a person wants this area's sensor to behave."""
        return self._store.state.movement.get(area_id, _DEFAULTS)

    def threshold(self, area_id: str) -> float:
        """The probability above which this area has movement."""
        default = self._engine_threshold
        shift = 1 - self.settings(area_id).sensitivity / _DEFAULTS.sensitivity
        odds: float = default / (1 - default) * ODDS_AT_EXTREMES**shift
        return odds / (1 + odds)

    async def async_configure(self, area_id: str, **settings: int) -> None:
        """Changes some of an area's settings."""
        changed = replace(self.settings(area_id), **settings)
        kept = {key: own for key, own in self._store.state.movement.items() if area_exists(self._hass, key)}
        await self._store.async_commit(lambda state: replace(state, movement=kept | {area_id: changed}))

    async def async_refresh(self) -> None:
        """Looks now, and again just after each second has ended."""
        model = self._latest.result.movement if self._latest.result else None
        rooms = [area_id for area_id in (model.rooms if model else ()) if area_exists(self._hass, area_id)]
        if model:
            self._engine_threshold = model.threshold
        try:
            recent = await self._receivers.async_live() if rooms else None
            chances = model.chances(recent) if model and recent is not None else {}
            self.async_set({area_id: chances.get(area_id) for area_id in rooms})
        finally:
            self._cancel_poll()
            if rooms and not (self._closed or self._entry.pref_disable_polling):
                delay = 1 - (dt_util.utcnow().timestamp() - POLL_AT_SECONDS) % 1
                self._cancel_poll = async_call_later(self._hass, delay, self._async_poll)

    @callback
    def async_set(self, probabilities: dict[str, float | None]) -> None:
        """Takes each watched area's present probability of movement."""
        self.probabilities = probabilities
        self.polls.async_notify()
        moving = {
            key: None if chance is None else chance > self.threshold(key) for key, chance in probabilities.items()
        }
        if moving != self.moving:
            self.moving = moving
            self.changes.async_notify()

    @callback
    def _async_poll(self, _now: datetime) -> None:
        self._entry.async_create_background_task(self._hass, self.async_refresh(), f"{DOMAIN} movement")

    @callback
    def async_close(self) -> None:
        """Stops polling."""
        self._closed = True
        self._cancel_poll()
