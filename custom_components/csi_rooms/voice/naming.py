"""Names a satellite's room, and with it its group, from what a person tells it."""

from functools import partial
from string import capwords
from typing import NamedTuple

from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er

from ..assignment.view import MEMBER_CONFIDENCE, DeviceView
from ..const import LOGGER
from ..engine.types.results import Status
from ..runtime import Runtime
from . import phrases
from .turns import Question, Reply, Speaker, either

MOST_WORDS = 4
"""In the name of a new area. More is a sentence that was meant for someone else."""
MOST_LETTERS = 50

_NOT_UNDERSTOOD = Reply("Sorry, I didn't catch a room's name. You can tell me at any time: say, this is the kitchen.")
_UNCHANGED = Reply("Okay, I haven't changed anything.")


class _Plan(NamedTuple):
    name: str
    area_id: str | None
    """None for an area that does not exist yet."""
    replaces: str | None
    """Another area, which a person chose."""


def unnamed_group(device: DeviceView) -> int | None:
    """The device's group, if that has no room yet."""
    return device.placement.group if device.placement and device.placement.status is Status.UNNAMED else None


def which_room(home: Runtime) -> Question:
    """The question for a satellite that has no area."""
    return Question("Which room am I in?", partial(_async_hear_room, home))


async def _async_hear_room(home: Runtime, speaker: Speaker, text: str) -> Reply:
    if phrases.matches(text, phrases.NO):
        return _UNCHANGED
    room = phrases.room_in(text, [*phrases.NAMING, *phrases.CALLING, *phrases.ANSWERING])
    if room is None or phrases.matches(text, phrases.YES):
        return _NOT_UNDERSTOOD
    return await async_name_room(home, speaker, room)


async def _async_hear_consent(home: Runtime, plan: _Plan, speaker: Speaker, text: str) -> Reply:
    if phrases.matches(text, phrases.YES):
        return await async_name_room(home, speaker, plan.name, agreed=plan)
    room = phrases.room_in(text, [*phrases.NAMING, *phrases.ANSWERING, *phrases.CORRECTING])
    if room and (phrases.find_areas(home.hass, room) or room.lower() in phrases.USUAL_ROOMS):
        return await async_name_room(home, speaker, room)
    return _UNCHANGED


async def async_name_room(home: Runtime, speaker: Speaker, room: str, agreed: _Plan | None = None) -> Reply:
    """Puts the speaker's device in this room, asking first if that would create an area or undo a person's choice."""
    hass = home.hass
    # A satellite's speech carries no user: being in the room is its authority.
    if user_id := speaker.context.user_id:
        user = await hass.auth.async_get_user(user_id)
        if user is None or not user.is_admin:
            return Reply("Sorry, only an administrator can change areas.")
    device = home.devices.get(speaker.device_id) if speaker.device_id else None
    if device is None or device.portable:
        return Reply("Say that to a voice satellite that stays in the room.")

    areas = phrases.find_areas(hass, room)
    if len(areas) > 1:
        names = either(hass, (area.id for area in areas))
        return Reply("More than one area has that name.", Question(f"Is this {names}?", which_room(home).answer))
    if not areas and not (
        0 < sum(bool(phrases.key(word)) for word in room.split()) <= MOST_WORDS and len(room) <= MOST_LETTERS
    ):
        return _NOT_UNDERSTOOD

    area_id = areas[0].id if areas else None
    chosen = [entity.area_id for entity in _overridden(home, device)] + list(
        map(home.ledger.chosen, device.physical.ids)
    )
    replaces = next((other for other in chosen if other not in (None, area_id)), None)
    plan = _Plan(areas[0].name if areas else capwords(room) if room.islower() else room, area_id, replaces)
    if plan != agreed and (area_id is None or replaces):
        return _ask_consent(home, plan)
    try:
        return await _async_carry_out(home, speaker, device, plan)
    except HomeAssistantError as error:
        LOGGER.warning("Cannot name a room by voice: %s", error)
        return Reply("Sorry, I couldn't save that. The log says why.")


def _overridden(home: Runtime, device: DeviceView) -> list[er.RegistryEntry]:
    """The device's satellite entities that have an area of their own, which Assist prefers to the device's."""
    registry = er.async_get(home.hass)
    entities = (
        entity for device_id in device.physical.ids for entity in er.async_entries_for_device(registry, device_id)
    )
    return [entity for entity in entities if entity.domain == "assist_satellite" and entity.area_id]


def _ask_consent(home: Runtime, plan: _Plan) -> Reply:
    consent = partial(_async_hear_consent, home, plan)
    missing = f"There is no area called {plan.name}."
    if plan.replaces is None:
        return Reply(missing, Question("Shall I create it?", consent))
    taken = f"Someone put me in {either(home.hass, [plan.replaces])}."
    if plan.area_id is None:
        return Reply(f"{taken} {missing}", Question("Shall I create it and move there?", consent))
    return Reply(taken, Question(f"Shall I move to {plan.name}?", consent))


async def _async_carry_out(home: Runtime, speaker: Speaker, device: DeviceView, plan: _Plan) -> Reply:
    area_id = plan.area_id or ar.async_get(home.hass).async_get_or_create(plan.name).id
    group, result = unnamed_group(device), home.latest.result
    joined = 0
    belongs = device.placement is not None and device.placement.confidence >= MEMBER_CONFIDENCE
    if group is not None and belongs and result and group in result.askable:
        mates = [mate.id for mate in home.devices.in_group(group) if mate.id != device.id and mate.area_id is None]
        await home.commands.async_name_group(group, area_id, [device.id], speaker.context)
        joined = sum(mate is not None and mate.area_id == area_id for mate in map(home.devices.get, mates))
    else:
        await home.commands.async_choose({device.id: area_id}, speaker.context)
    for entity in _overridden(home, device):
        er.async_get(home.hass).async_update_entity(entity.entity_id, area_id=None)
    others = {0: "", 1: " I put one more device there too."}.get(joined, f" I put {joined} more devices there too.")
    return Reply(f"Okay, this room is {plan.name}.{others}")
