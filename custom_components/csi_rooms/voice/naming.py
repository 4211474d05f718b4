"""Names a satellite's room, and with it its group, from what a person tells it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from homeassistant.const import Platform
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er

from ..assignment.commands import Commands
from ..assignment.policy import Owner
from ..assignment.view import MEMBER_CONFIDENCE, Devices, DeviceView
from ..const import LOGGER
from ..devices.areas import area_exists
from ..engine import Status
from .language import Act
from .turns import Question, Reply, Speaker, area_names
from .understanding import Heard

MAX_WORDS = 4
"""The most words in a new area's name. More are a sentence that was meant for someone else."""
MAX_LETTERS = 50
"""The same limit for languages that join their words."""


class _Plan(NamedTuple):
    """What a person is asked to agree to."""

    name: str
    area_id: str | None
    """None for an area that does not exist yet."""
    leaves: str | None
    """Another area, which the satellite has now."""


class _Done(NamedTuple):
    """What it takes to reverse a naming."""

    step_id: str | None
    created_area: str | None
    entity_areas: Mapping[str, str | None]
    """The areas of their own that the satellite's entities had."""


def unnamed_group(device: DeviceView) -> int | None:
    """Returns the device's group, if that has no room yet."""
    return device.placement.group if device.placement and device.placement.status is Status.UNNAMED else None


def _names_this_room(heard: Heard) -> bool:
    return bool(heard.room) and heard.act not in (Act.WAS_IN, Act.ROOM_LIGHTS)


def _objects(heard: Heard) -> bool:
    """Whether this is "no", "undo" or "no, the hall". "Stop" is not, as it is more often meant for the music."""
    return heard.act in (Act.NO, Act.UNDO) or (heard.agrees is False and heard.is_clear and _names_this_room(heard))


class Naming:
    """Moves a satellite at once only if it has no other area and nothing speaks against the move. Otherwise it asks."""

    def __init__(self, hass: HomeAssistant, devices: Devices, commands: Commands) -> None:
        self._hass = hass
        self._devices = devices
        self._commands = commands

    def which_room(self, speaker: Speaker) -> Question:
        """Returns the question of a satellite that has no area."""
        return Question(speaker.language.say("ask_which_room"), self._async_hear_room)

    async def async_name(self, speaker: Speaker, heard: Heard, agreed: _Plan | None = None) -> Reply:
        """Puts the speaker's device in the room that was heard, or asks first."""
        language = speaker.language
        # A satellite's speech carries no user: being in the room is its authority.
        if user_id := speaker.context.user_id:
            user = await self._hass.auth.async_get_user(user_id)
            if user is None or not user.is_admin:
                return Reply(language.say("admins_only"))
        device = self._devices.get(speaker.device_id) if speaker.device_id else None
        if device is None or device.physical.portable:
            return Reply(language.say("satellites_only"))

        names = area_names(self._hass, heard.area_ids)
        if len(names) > 1:
            question = Question(language.say("ask_is_this", areas=language.either(names)), self._async_hear_room)
            return Reply(language.say("several_areas"), question)
        if heard.act is not Act.CALLING and (similar := area_names(self._hass, heard.similar_ids)):
            answer = partial(self._async_hear_similar, heard)
            question = Question(language.say("ask_do_you_mean", areas=language.either(similar)), answer)
            return Reply(language.say("no_such_area", area=language.capitalize(heard.room)), question)
        words = [word for word in heard.room.split() if any(map(str.isalnum, word))]
        if not names and not (0 < len(words) <= MAX_WORDS and len(heard.room) <= MAX_LETTERS):
            return Reply(language.say("no_room_heard"))

        area_id = heard.area_ids[0] if names else None
        present = [*(entity.area_id for entity in self._own_areas(device)), speaker.area_id(self._hass), device.area_id]
        leaves = next((other for other in present if other not in (None, area_id)), None)
        plan = _Plan(names[0] if names else language.capitalize(heard.room), area_id, leaves)
        if plan != agreed and (reply := self._ask_consent(speaker, device, heard, plan)):
            return reply
        try:
            return await self._async_carry_out(speaker, device, plan)
        except HomeAssistantError as error:
            LOGGER.warning("Cannot name a room by voice: %s", error)
            return Reply(language.say("save_failed"))

    def _own_areas(self, device: DeviceView) -> list[er.RegistryEntry]:
        """Returns the device's satellite entities that have an area of their own, which Assist prefers."""
        registry = er.async_get(self._hass)
        entities = (entity for own in device.physical.ids for entity in er.async_entries_for_device(registry, own))
        return [entity for entity in entities if entity.domain == Platform.ASSIST_SATELLITE and entity.area_id]

    def _ask_consent(self, speaker: Speaker, device: DeviceView, heard: Heard, plan: _Plan) -> Reply | None:
        """Returns what speaks against the plan and a question, or None if nothing does."""
        say, doubts = speaker.language.say, []
        elsewhere = plan.leaves or device.area_id or device.likely_area
        if elsewhere and elsewhere != plan.area_id:
            ours = device.owner is Owner.US and device.area_id == elsewhere
            doubt = "placed_elsewhere" if ours else "chosen_elsewhere" if plan.leaves else "seems_elsewhere"
            doubts += [say(doubt, area=name) for name in area_names(self._hass, [elsewhere])]
        if plan.area_id is None:
            text = say("ask_create_and_move" if doubts else "ask_create")
            doubts.append(say("no_such_area", area=plan.name))
        else:
            text = say("ask_move", area=plan.name)
        return (
            Reply(" ".join(doubts), Question(text, partial(self._async_hear_consent, heard, plan))) if doubts else None
        )

    async def _async_hear_room(self, speaker: Speaker, heard: Heard) -> Reply:
        if _names_this_room(heard):
            return await self.async_name(speaker, heard)
        declined = heard.act in (Act.NO, Act.CANCEL, Act.UNDO)
        return Reply(speaker.language.say("unchanged" if declined else "no_room_heard"))

    async def _async_hear_similar(self, asked: Heard, speaker: Speaker, heard: Heard) -> Reply:
        if heard.act is Act.YES:
            return await self.async_name(speaker, replace(asked, area_ids=asked.similar_ids, similar_ids=()))
        if heard.act is Act.NO:
            return await self.async_name(speaker, replace(asked, similar_ids=()))
        return await self._async_hear_other_room(speaker, heard)

    async def _async_hear_consent(self, asked: Heard, plan: _Plan, speaker: Speaker, heard: Heard) -> Reply:
        if heard.act is Act.YES or (heard.agrees and heard.area_ids == (plan.area_id,)):
            return await self.async_name(speaker, asked, agreed=plan)
        return await self._async_hear_other_room(speaker, heard)

    async def _async_hear_other_room(self, speaker: Speaker, heard: Heard) -> Reply:
        if _names_this_room(heard) and (heard.is_clear or heard.act is Act.CALLING):
            return await self.async_name(speaker, heard)
        return Reply(speaker.language.say("unchanged"))

    async def _async_carry_out(self, speaker: Speaker, device: DeviceView, plan: _Plan) -> Reply:
        areas = ar.async_get(self._hass)
        existing = plan.area_id or ((area := areas.async_get_area_by_name(plan.name)) and area.id)
        area_id = existing or areas.async_create(plan.name).id
        before = self._in_area(area_id) | {device.id}
        group = unnamed_group(device)
        try:
            if group is not None and device.placement and device.placement.confidence >= MEMBER_CONFIDENCE:
                outcome = await self._commands.async_name_group(group, area_id, [device.id], speaker.context)
            else:
                outcome = await self._commands.async_choose({device.id: area_id}, speaker.context)
        except HomeAssistantError:
            self._delete_if_empty(None if existing else area_id)
            raise
        entity_areas = {entity.entity_id: entity.area_id for entity in self._own_areas(device)}
        self._set_entity_areas((entity_id, None) for entity_id in entity_areas)

        text = speaker.language.say("named", area=plan.name)
        if followers := len(self._in_area(area_id) - before):
            text += f" {speaker.language.say('followers', count=followers)}"
        done = _Done(outcome.step_id, None if existing else area_id, entity_areas)
        return Reply(text, Question("", partial(self._async_take_back, done), _objects))

    def _in_area(self, area_id: str) -> set[str]:
        return {device.id for device in self._devices if device.area_id == area_id}

    def _set_entity_areas(self, areas: Iterable[tuple[str, str | None]]) -> None:
        """Sets the areas of those entities that still exist, and to which nobody has given another since."""
        registry = er.async_get(self._hass)
        for entity_id, area_id in areas:
            entity = registry.async_get(entity_id)
            if entity and (area_id is None or (entity.area_id is None and area_exists(self._hass, area_id))):
                registry.async_update_entity(entity_id, area_id=area_id)

    def _delete_if_empty(self, area_id: str | None) -> None:
        hass = self._hass
        if (
            area_id
            and area_exists(hass, area_id)
            and not dr.async_entries_for_area(dr.async_get(hass), area_id)
            and not er.async_entries_for_area(er.async_get(hass), area_id)
        ):
            ar.async_get(hass).async_delete(area_id)

    async def _async_take_back(self, done: _Done, speaker: Speaker, heard: Heard) -> Reply:
        say = speaker.language.say
        if not _objects(heard):
            return Reply(say("unchanged"))
        try:
            if done.step_id:
                await self._commands.async_take_back(done.step_id, speaker.context)
        except HomeAssistantError as error:
            LOGGER.warning("Cannot take back a room's name by voice: %s", error)
            return Reply(say("cannot_take_back"))
        self._set_entity_areas(done.entity_areas.items())
        self._delete_if_empty(done.created_area)
        if not heard.room:
            return Reply(say("taken_back"))
        reply = await self.async_name(speaker, heard)
        return replace(reply, text=f"{say('taken_back')} {reply.text}")
