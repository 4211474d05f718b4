"""Decides when a satellite may ask, unbidden, which room it is in."""

from homeassistant.core import HomeAssistant, callback
from homeassistant.util import dt as dt_util

from ..assignment.policy import Owner
from ..assignment.view import Devices, DeviceView
from ..store import HomeStore
from .naming import Naming, unnamed_group
from .turns import Question, Speaker

QUIET_SECONDS = 86400
"""After one of a group's satellites has asked, all of them keep quiet for a day, so that nobody is pestered."""


class RoomPrompt:
    """Lets a satellite ask if it has no area and is in a group that has no name."""

    def __init__(
        self, hass: HomeAssistant, store: HomeStore, devices: Devices, naming: Naming, *, enabled: bool
    ) -> None:
        self._hass = hass
        self._store = store
        self._devices = devices
        self._naming = naming
        self._enabled = enabled

    def wants_to_ask(self, speaker: Speaker) -> bool:
        """Whether this speaker's satellite should ask now."""
        device = self._devices.get(speaker.device_id) if speaker.device_id and self._enabled else None
        if device is None or (group := unnamed_group(device)) is None:
            return False
        if device.ignored or device.portable or device.owner is not Owner.NOBODY or speaker.area_id(self._hass):
            return False
        return not any(map(self._has_asked_lately, self._devices.in_group(group)))

    @callback
    def async_ask(self, speaker: Speaker) -> Question | None:
        """Returns the question if it should be asked now, and records that it was."""
        if not (speaker.device_id and self.wants_to_ask(speaker)):
            return None
        device = self._devices.require(speaker.device_id)
        self._store.async_update_devices({device.id: {"asked_aloud_at": dt_util.utcnow().timestamp()}})
        return self._naming.which_room(speaker)

    def _has_asked_lately(self, device: DeviceView) -> bool:
        asked_at = self._store.state.device(device.id).asked_aloud_at
        # The difference is negative after the clock has been set back.
        return asked_at is not None and abs(dt_util.utcnow().timestamp() - asked_at) < QUIET_SECONDS
