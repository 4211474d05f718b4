"""What can be said to Assist: naming a room, and switching the lights of the room that movement points to."""

import time

from homeassistant.core import callback
from homeassistant.util.hass_dict import HassKey

from ..const import CONF_ASK_ALOUD, CONF_FOLLOW_MOVEMENT, DOMAIN
from ..runtime import Runtime
from .dialogue import Dialogue
from .language import load_languages
from .lights import Lights
from .naming import Naming
from .room_prompt import RoomPrompt
from .trail import Trail

DATA_DIALOGUE: HassKey[Dialogue] = HassKey(f"{DOMAIN}_voice")
"""Where the tools for language models find the dialogue."""


async def async_start_voice(runtime: Runtime) -> None:
    """Listens until the entry is unloaded."""
    hass, entry, movement = runtime.hass, runtime.entry, runtime.movement
    await hass.async_add_executor_job(load_languages)
    trail, naming = Trail(), Naming(hass, runtime.devices, runtime.commands)
    hass.data[DATA_DIALOGUE] = Dialogue(
        hass,
        entry,
        naming=naming,
        lights=Lights(hass, trail),
        room_prompt=RoomPrompt(hass, runtime.store, runtime.devices, naming, enabled=runtime.options[CONF_ASK_ALOUD]),
        follows_movement=runtime.options[CONF_FOLLOW_MOVEMENT],
    )

    @callback
    def note_movement() -> None:
        trail.note(time.monotonic(), movement.probabilities)

    @callback
    def forget() -> None:
        del hass.data[DATA_DIALOGUE]

    entry.async_on_unload(movement.polls.async_add_listener(note_movement))
    entry.async_on_unload(forget)
