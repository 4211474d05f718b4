"""The answers to the questions in Repairs."""

from collections.abc import Awaitable, Callable
from typing import Any

import probatio
from homeassistant.components.repairs import RepairsFlow, RepairsFlowResult
from homeassistant.const import ATTR_AREA_ID
from homeassistant.core import HomeAssistant
from homeassistant.data_entry_flow import AbortFlow
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers.selector import AreaSelector, TextSelector

from ..assignment.policy import Action, Why
from ..assignment.questions import guess_area, unnamed_groups
from ..assignment.view import DeviceView
from ..devices.areas import area_name
from ..runtime import Runtime, async_find_runtime
from ..text import MAX_LISTED, bullets, plain, translate

NEW_AREA = "new_area"
# In a dialog, the area picker cannot add an area.
AREA_SCHEMA = probatio.Schema(
    {probatio.Optional(ATTR_AREA_ID): AreaSelector(), probatio.Optional(NEW_AREA): TextSelector()}
)


class _HomeFlow(RepairsFlow):
    @property
    def _runtime(self) -> Runtime:
        """Looked up at each step, since the entry may be reloaded while a dialog is open."""
        if (runtime := async_find_runtime(self.hass)) is None:
            raise AbortFlow("outdated")
        return runtime

    async def _async_ask_area(
        self,
        user_input: dict[str, Any] | None,
        likely: str | None,
        placeholders: dict[str, str],
        apply: Callable[[str], Awaitable[object]],
    ) -> RepairsFlowResult:
        """Asks for an area until `apply` has taken one. A name that is typed comes before the picker's."""
        error = None
        if user_input is not None:
            name, area_id = user_input.get(NEW_AREA, "").strip(), user_input.get(ATTR_AREA_ID)
            if name:
                area_id = ar.async_get(self.hass).async_get_or_create(name).id
            try:
                if area_id:
                    await apply(area_id)
                    return self.async_create_entry(data={})
                error = "no_area"
            except HomeAssistantError:
                error = "not_set"
        return self.async_show_form(
            step_id="area",
            data_schema=self.add_suggested_values_to_schema(AREA_SCHEMA, {ATTR_AREA_ID: likely} if likely else {}),
            description_placeholders=placeholders,
            errors={"base": error} if error else None,
        )


class GroupFlow(_HomeFlow):
    """Asks which room a group of devices is in."""

    def __init__(self, group: int) -> None:
        self._group = group
        self._blinked: str | None = None

    def _members(self) -> list[DeviceView]:
        if not (members := unnamed_groups(self._runtime.devices, self._runtime.latest.result).get(self._group)):
            raise AbortFlow("outdated")
        return members

    def _light(self) -> DeviceView | None:
        lights = (device for device in self._members() if self._runtime.flasher.working_lights(device.physical))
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
                await self._runtime.light_check.async_show(light.id)
            except HomeAssistantError:
                return self.async_abort(reason="cannot_blink")
            self._blinked = light.id
        return await self.async_step_init()

    async def async_step_area(self, user_input: dict[str, Any] | None = None) -> RepairsFlowResult:
        """Names the group."""
        runtime, members = self._runtime, self._members()
        # Someone who lets us assign nothing vouches for every device that this answer places.
        confirmed = [device.id for device in members if device.id == self._blinked or not runtime.devices.automatic]
        return await self._async_ask_area(
            user_input,
            guess_area(members),
            self._placeholders(),
            lambda area_id: runtime.commands.async_name_group(self._group, area_id, confirmed),
        )


class DeviceFlow(_HomeFlow):
    """Asks where one device is."""

    def __init__(self, device_id: str) -> None:
        self._device_id = device_id

    async def async_step_init(self, user_input: dict[str, Any] | None = None) -> RepairsFlowResult:
        """Goes straight to the question."""
        return await self.async_step_area()

    async def async_step_area(self, user_input: dict[str, Any] | None = None) -> RepairsFlowResult:
        """Takes the answer as the person's choice, whether or not it is the area that the device had."""
        runtime = self._runtime
        if (device := runtime.devices.get(self._device_id)) is None or not device.decision.options:
            return self.async_abort(reason="outdated")
        names = [plain(area_name(self.hass, area_id)) for area_id in device.decision.options]
        return await self._async_ask_area(
            user_input,
            device.suggested_area,
            {"device": plain(device.name), "area": names[0], "other_area": names[-1]},
            lambda area_id: runtime.commands.async_choose({device.id: area_id}),
        )


class NamesFlow(_HomeFlow):
    """Points out, once, the devices whose names point to other areas than they have."""

    _shown: list[DeviceView]

    async def async_step_init(self, user_input: dict[str, Any] | None = None) -> RepairsFlowResult:
        """Lists them."""
        asked = (device for device in self._runtime.devices if device.decision.action is Action.ASK)
        self._shown = [device for device in asked if device.decision.why is Why.NAME_ELSEWHERE][:MAX_LISTED]
        if not self._shown:
            return self.async_abort(reason="outdated")
        lines = (
            translate(self.hass, "device_is_in", device=device.name, area=area_name(self.hass, device.area_id or ""))
            for device in self._shown
        )
        return self.async_show_menu(
            step_id="init", menu_options=["move", "keep"], description_placeholders={"devices": bullets(lines)}
        )

    def _unchanged(self) -> list[DeviceView]:
        """Those that were listed, and that nobody has dealt with since."""
        devices = self._runtime.devices
        return [old for old in self._shown if (now := devices.get(old.id)) and now.decision == old.decision]

    async def _async_finish(self, change: Awaitable[object]) -> RepairsFlowResult:
        try:
            await change
        except HomeAssistantError:
            return self.async_abort(reason="not_set")
        return self.async_create_entry(data={})

    async def async_step_move(self, user_input: dict[str, Any] | None = None) -> RepairsFlowResult:
        """Moves each to the area in its name."""
        areas = {device.id: device.suggested_area for device in self._unchanged() if device.suggested_area}
        return await self._async_finish(self._runtime.commands.async_choose(areas))

    async def async_step_keep(self, user_input: dict[str, Any] | None = None) -> RepairsFlowResult:
        """Leaves them, and asks no more."""
        return await self._async_finish(self._runtime.commands.async_keep([device.id for device in self._unchanged()]))


class StorageFlow(_HomeFlow):
    """Acknowledges a loss."""

    def __init__(self, loss: str) -> None:
        self._loss = loss

    async def async_step_init(self, user_input: dict[str, Any] | None = None) -> RepairsFlowResult:
        """Goes straight to the confirmation."""
        return await self.async_step_confirm()

    async def async_step_confirm(self, user_input: dict[str, Any] | None = None) -> RepairsFlowResult:
        """Carries on from what is left. The areas as they now stand are taken for a person's choice."""
        if user_input is None:
            return self.async_show_form(step_id="confirm")
        if self._loss == "state_lost":
            self._runtime.store.async_update(lost=False)
            self._runtime.grouping.async_soon()
        else:
            await self._runtime.history.async_delete_damaged()
        return self.async_create_entry(data={})


async def async_create_fix_flow(hass: HomeAssistant, issue_id: str, data: dict[str, Any] | None) -> RepairsFlow:
    """The flow for an issue that issues.py has raised."""
    match issue_id.split(":"):
        case ["question", "group", group]:
            return GroupFlow(int(group))
        case ["question", "device", device_id]:
            return DeviceFlow(device_id)
        case ["names", _]:
            return NamesFlow()
        case parts:
            return StorageFlow(parts[-1])
