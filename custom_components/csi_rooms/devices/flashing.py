"""Flashes lights to show a person which are meant. Every light ends as it began, even after a crash."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace

from homeassistant.config_entries import ConfigEntry
from homeassistant.const import (
    ATTR_ENTITY_ID,
    SERVICE_TURN_OFF,
    SERVICE_TURN_ON,
    STATE_OFF,
    STATE_ON,
    Platform,
)
from homeassistant.core import Context, HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import entity_registry as er
from homeassistant.loader import IntegrationNotLoaded, async_get_loaded_integration

from ..const import DOMAIN, LOGGER
from ..errors import failure
from ..store import HomeStore, LightState
from .physical import PhysicalDevice

BLINKS = 2
HOLD_SECONDS = 0.7
"""How long a light stays switched, and then rests: it never flashes more than once a second."""
COMMAND_GAP_SECONDS = 0.25
"""Between two commands to one hub. Zigbee and Z-Wave networks drop commands at more than a few a second."""
REPORT_TIMEOUT_SECONDS = 4.0
"""How long a light may take to obey. Cloud bulbs take two or three seconds."""
LATE_REPORT_SECONDS = 20.0
"""How long a light that has not reported in time is watched, since it may yet obey."""
CLOUD_LAG_SECONDS = 1.5
"""A cloud integration may report a new state this long before the bulb shows it."""
RESTORE_SECONDS = 600
"""How long a light that has dropped out is waited for. Any later, someone may have set it as they want it."""
POLL_SECONDS = 0.05
RETRY_SECONDS = 2.0
BRIGHTNESS_TOLERANCE = 3
"""Of 255. Lights round to a scale of their own."""
_BRIGHTNESS = "brightness"
_GROUP_ATTRIBUTES = (ATTR_ENTITY_ID, "is_hue_group", "is_deconz_group")


class Flasher:
    """The only part that switches lights. It needs no `flash` feature, which many lights lack."""

    def __init__(self, hass: HomeAssistant, entry: ConfigEntry, store: HomeStore) -> None:
        self._hass = hass
        self._entry = entry
        self._store = store
        self._flashes: dict[str, asyncio.Task[None]] = {}
        self._switched: set[str] = set()
        """The lights that have not yet been switched back."""
        self._unrestored: set[str] = set()
        """The lights whose flash has not come to its end, be it under way or cut off."""
        self._blinking: set[str] = set()
        self._next_command: defaultdict[str | None, float] = defaultdict(float)
        self._ending = False

    def _read(self, light: str) -> LightState | None:
        state = self._hass.states.get(light)
        if state is None or state.state not in (STATE_ON, STATE_OFF):
            return None
        return LightState(on=state.state == STATE_ON, brightness=state.attributes.get(_BRIGHTNESS))

    def working_lights(self, device: PhysicalDevice) -> list[str]:
        """Those of its lights that can be switched now. A group would flash its members in other rooms."""
        states = (state for light in device.lights if self._read(light) and (state := self._hass.states.get(light)))
        return [own.entity_id for own in states if not any(map(own.attributes.get, _GROUP_ATTRIBUTES))]

    def lag_seconds(self, device: PhysicalDevice) -> float:
        """How long after its reported change a light may still change."""
        for platform in {entity.platform for entity in device.entities}:
            with suppress(IntegrationNotLoaded):
                if (async_get_loaded_integration(self._hass, platform).iot_class or "").startswith("cloud"):
                    return CLOUD_LAG_SECONDS
        return 0.0

    async def async_prepare(self, lights: Iterable[str]) -> None:
        """Saves how these lights are, before any is switched. Doing that for many at once spares the disk."""
        states = {light: state for light in lights if light not in self._flashes and (state := self._read(light))}
        if not states.items() <= self._store.state.flashing.items():
            await self._store.async_commit(lambda state: replace(state, flashing=state.flashing | states))

    @callback
    def async_release(self, lights: Iterable[str]) -> None:
        """Forgets how these lights were, unless they have yet to be put back."""
        done = set(lights) - self._unrestored
        self._store.async_update(
            flashing={key: own for key, own in self._store.state.flashing.items() if key not in done}
        )

    async def async_flash(self, lights: Collection[str], hold_seconds: float = HOLD_SECONDS) -> None:
        """Switches lights over, and returns once they have reported that. They are put back whatever happens then.

        A light that is still in an earlier flash first finishes that.
        """
        while busy := [self._flashes[light] for light in lights if light in self._flashes]:
            await asyncio.wait(busy, timeout=REPORT_TIMEOUT_SECONDS * 2)
            lights = [light for light in lights if self._flashes.get(light) not in busy]
        await self.async_prepare(lights)
        switched = []
        for light in lights:
            if light not in self._flashes and not self._ending and (before := self._read(light)):
                switched.append(done := self._hass.loop.create_future())
                self._switched.add(light)
                self._start(light, before, done, hold_seconds)
        await asyncio.gather(*map(asyncio.shield, switched))

    async def async_wait_still(self) -> None:
        """Returns once no light is about to change, so that an earlier flash cannot be taken for the next."""
        while self._switched:  # noqa: ASYNC110
            await asyncio.sleep(POLL_SECONDS)

    async def async_blink(self, lights: Collection[str]) -> None:
        """Flashes lights twice, and returns once they are as they were. Asking again meanwhile adds nothing."""
        if not self._blinking.isdisjoint(lights):
            return
        self._blinking.update(lights)
        try:
            for _ in range(BLINKS):
                await self.async_flash(lights)
        finally:
            self._blinking.difference_update(lights)
            if flashes := [self._flashes[light] for light in lights if light in self._flashes]:
                await asyncio.wait(flashes, timeout=REPORT_TIMEOUT_SECONDS * 2)

    def _start(
        self, light: str, before: LightState, switched: asyncio.Future[None] | None, hold_seconds: float
    ) -> None:
        self._unrestored.add(light)
        job = self._async_flash_one(light, before, switched, hold_seconds)
        self._flashes[light] = self._entry.async_create_background_task(self._hass, job, f"{DOMAIN} flash", False)

    async def _async_flash_one(
        self, light: str, before: LightState, switched: asyncio.Future[None] | None, hold_seconds: float
    ) -> None:
        """With no `switched`, it only puts back a light that an earlier run left."""
        try:
            if switched:
                await self._async_switch_and_back(light, before, switched, hold_seconds)
            await self._async_restore(light, before)
            await asyncio.sleep(HOLD_SECONDS)
        finally:
            del self._flashes[light]
            self._switched.discard(light)
            if switched and not switched.done():
                switched.cancel()
        self._unrestored.discard(light)
        self.async_release([light])

    async def _async_switch_and_back(
        self, light: str, before: LightState, switched: asyncio.Future[None], hold_seconds: float
    ) -> None:
        timed_out = False
        try:
            if timed_out := not await self._async_switch(light, on=not before.on):
                raise failure("flash_failed", light=light)
        except HomeAssistantError as error:
            switched.set_exception(error)
        else:
            switched.set_result(None)
            await asyncio.sleep(hold_seconds)
        # The command may be obeyed although its effect was never reported, so this is always sent.
        with suppress(HomeAssistantError):
            await self._async_switch(light, on=before.on)
        self._switched.discard(light)
        if timed_out:  # A late report must not be taken for how the light was.
            await asyncio.sleep(LATE_REPORT_SECONDS)

    async def _async_restore(self, light: str, before: LightState) -> None:
        """Returns once the light is as it was, or has long been out of reach."""
        deadline = self._hass.loop.time() + RESTORE_SECONDS
        while (now := self._read(light)) is None or now.on != before.on:
            if self._hass.loop.time() > deadline:
                LOGGER.warning("%s could not be put back as it was after a flash", light)
                return
            with suppress(HomeAssistantError):
                if now and await self._async_switch(light, on=before.on):
                    continue
            await asyncio.sleep(RETRY_SECONDS)
        if before.brightness and now.brightness and abs(before.brightness - now.brightness) > BRIGHTNESS_TOLERANCE:
            with suppress(HomeAssistantError):
                await self._async_switch(light, on=True, brightness=before.brightness)

    async def _async_switch(self, light: str, *, on: bool, **data: int) -> bool:
        """Returns whether the light has reported the new state in time."""
        entity, now = er.async_get(self._hass).async_get(light), self._hass.loop.time()
        hub = entity.config_entry_id if entity else None
        turn = max(now, self._next_command[hub])
        self._next_command[hub] = turn + COMMAND_GAP_SECONDS
        await asyncio.sleep(turn - now)
        # With a parent, the context tells whatever learns from use that no hand or voice did this.
        context, service = Context(parent_id=self._entry.entry_id), SERVICE_TURN_ON if on else SERVICE_TURN_OFF
        try:
            async with asyncio.timeout(REPORT_TIMEOUT_SECONDS):
                await self._hass.services.async_call(
                    Platform.LIGHT, service, {ATTR_ENTITY_ID: light, **data}, True, context
                )
                while (state := self._read(light)) is None or state.on != on:  # noqa: ASYNC110
                    await asyncio.sleep(POLL_SECONDS)
        except TimeoutError:
            return False
        except Exception as error:  # It is another integration's code, which may raise anything.
            raise failure("flash_failed", light=light) from error
        return True

    @callback
    def async_recover(self) -> None:
        """Puts back the lights that were being flashed when Home Assistant stopped."""
        for light, before in self._store.state.flashing.items():
            if light not in self._flashes:
                self._start(light, before, None, 0)

    async def async_close(self) -> None:
        """Lets the flashes that are under way end. A light that does not is put back after the next start."""
        self._ending = True
        if self._flashes:
            await asyncio.wait(self._flashes.values(), timeout=REPORT_TIMEOUT_SECONDS)
