"""The answers to the questions in Repairs."""

from typing import Any

import probatio
from homeassistant.components.repairs import RepairsFlow, RepairsFlowResult
from homeassistant.const import ATTR_AREA_ID
from homeassistant.core import HomeAssistant
from homeassistant.data_entry_flow import AbortFlow
from homeassistant.exceptions import HomeAssistantError, ServiceValidationError
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers.selector import AreaSelector

from ..assignment.questions import guess_area, unnamed_members
from ..assignment.view import Device
from ..devices.flashing import working_light
from ..runtime import Home, async_get_home
from ..text import bullets, plain

AREA_SCHEMA = probatio.Schema({probatio.Required(ATTR_AREA_ID): AreaSelector()})


class _HomeFlow(RepairsFlow):
    @property
    def _home(self) -> Home:
        """Looked up at each step, since the entry may be reloaded while a dialog is open."""
        try:
            return async_get_home(self.hass)
        except ServiceValidationError as error:
            raise AbortFlow("outdated") from error

    def _ask_area(self, likely: str | None, placeholders: dict[str, str], *, failed: bool) -> RepairsFlowResult:
        return self.async_show_form(
            step_id="area",
            data_schema=self.add_suggested_values_to_schema(AREA_SCHEMA, {ATTR_AREA_ID: likely} if likely else {}),
            description_placeholders=placeholders,
            errors={"base": "not_set"} if failed else None,
        )


class GroupFlow(_HomeFlow):
    """Which room are these in?"""

    def __init__(self, group: int) -> None:
        self._group = group
        self._blinked: str | None = None

    def _members(self) -> list[Device]:
        if not (members := unnamed_members(self._home, self._group)):
            raise AbortFlow("outdated")
        return members

    def _light(self) -> Device | None:
        lights = (device for device in self._members() if working_light(self.hass, device))
        return max(lights, key=lambda device: device.placement.confidence if device.placement else 0, default=None)

    def _placeholders(self) -> dict[str, str]:
        light = self._light()
        return {
            "devices": bullets(device.name for device in self._members()),
            "light": plain(light.name if light else ""),
        }

    async def async_step_init(self, user_input: dict[str, Any] | None = None) -> RepairsFlowResult:
        """Offers to blink a light, if the group has one."""
        if self._light() is None:
            return await self.async_step_area()
        return self.async_show_menu(
            step_id="init", menu_options=["area", "blink"], description_placeholders=self._placeholders()
        )

    async def async_step_blink(self, user_input: dict[str, Any] | None = None) -> RepairsFlowResult:
        """Blinks it, and asks again."""
        if light := self._light():
            try:
                await self._home.choices.async_blink(light.id)
            except HomeAssistantError:
                return self.async_abort(reason="cannot_blink")
            self._blinked = light.id
        return await self.async_step_init()

    async def async_step_area(self, user_input: dict[str, Any] | None = None) -> RepairsFlowResult:
        """Names the group."""
        home, members = self._home, self._members()
        if user_input is not None:
            # Someone who lets us assign nothing vouches for every device that this answer places.
            confirmed = [device.id for device in members if device.id == self._blinked or not home.automatic]
            try:
                await home.choices.async_name_group(self._group, user_input[ATTR_AREA_ID], confirmed)
            except HomeAssistantError:
                pass
            else:
                return self.async_create_entry(data={})
        return self._ask_area(guess_area(self.hass, members), self._placeholders(), failed=user_input is not None)


class DeviceFlow(_HomeFlow):
    """Is this device still where you put it?"""

    def __init__(self, device_id: str) -> None:
        self._device_id = device_id

    async def async_step_init(self, user_input: dict[str, Any] | None = None) -> RepairsFlowResult:
        """Goes straight to the question."""
        return await self.async_step_area()

    async def async_step_area(self, user_input: dict[str, Any] | None = None) -> RepairsFlowResult:
        """Takes the answer as the person's choice, whether or not it is the area that the device had."""
        device = self._home.devices.get(self._device_id)
        if device is None or (area := ar.async_get(self.hass).async_get_area(device.area_id or "")) is None:
            return self.async_abort(reason="outdated")
        if user_input is not None:
            try:
                await self._home.choices.async_choose(device.id, user_input[ATTR_AREA_ID])
            except HomeAssistantError:
                pass
            else:
                return self.async_create_entry(data={})
        placeholders = {"device": plain(device.name), "area": plain(area.name)}
        return self._ask_area(device.suggested_area, placeholders, failed=user_input is not None)


class StorageFlow(_HomeFlow):
    """Acknowledges a loss."""

    def __init__(self, loss: str) -> None:
        self._loss = loss

    async def async_step_init(self, user_input: dict[str, Any] | None = None) -> RepairsFlowResult:
        """Goes straight to the confirmation."""
        return await self.async_step_confirm()

    async def async_step_confirm(self, user_input: dict[str, Any] | None = None) -> RepairsFlowResult:
        """Carries on from what is left."""
        if user_input is None:
            return self.async_show_form(step_id="confirm")
        if self._loss == "state_lost":
            self._home.saved.async_trust()
            self._home.async_changed()
            self._home.grouping.async_soon()
        else:
            await self._home.history.async_delete_damaged()
        return self.async_create_entry(data={})


async def async_create_fix_flow(hass: HomeAssistant, issue_id: str, data: dict[str, Any] | None) -> RepairsFlow:
    """The flow for an issue that issues.py has raised."""
    kind, subject = issue_id.split(":")[-2:]
    if kind == "group":
        return GroupFlow(int(subject))
    return DeviceFlow(subject) if kind == "device" else StorageFlow(subject)
