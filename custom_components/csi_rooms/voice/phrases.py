"""The sentences that are understood, as hassil templates, and how a room's name is found in one."""

import re
from collections.abc import Iterable
from functools import cache

from hassil import Intents, recognize_all
from hassil.intents import WildcardSlotList
from hassil.util import remove_punctuation
from homeassistant.core import HomeAssistant
from homeassistant.helpers import area_registry as ar

_SYNTAX = re.compile(r"[][(){}<>|;@\\]")
_OWNER = "[the|my|our]"
_LIGHT = "(light|lights|lighting|lamp|lamps)"
_HERE = "([in] here|in this room)"
_BEHIND = "(behind (me|us)|in the (last|previous) room|in the room [that] (i|we|i've|we've) just left)"

NAMING = [f"(this [room] is|(we|you) are in|(we're|you're) in) {_OWNER} {{room}}"]
"""Everyday speech starts like this too, so these are only ever listened for with actual rooms in place of {room}."""
CALLING = [f"(this room is called|(call|name) this room) {_OWNER} {{room}}"]
"""These can mean nothing else, whatever the name."""
ANSWERING = [f"[it's|it is|that's|i am|i'm] [in] {_OWNER} {{room}} [please]"]
CORRECTING = [f"no {template}" for template in (*NAMING, *ANSWERING)]
YES = ["(yes|yeah|yep|sure|okay|ok|correct|that's right) [please]"]
NO = ["(no|nope|cancel|stop|never mind|nevermind|not now|later|none|neither|i don't know) [thanks|thank you]"]


def _polite(*templates: str) -> list[str]:
    return [f"[please|can you|could you] {template} [please]" for template in templates]


BEHIND = _polite(
    f"(turn|switch) (off|out) [all] [the] {_LIGHT} {_BEHIND}",
    f"[turn|switch] [all] [the] {_LIGHT} ((off|out) {_BEHIND}|{_BEHIND} (off|out))",
)
PLAIN_OFF = _polite(f"(turn|switch) (off|out) [the] {_LIGHT}", f"[(turn|switch) [the]] {_LIGHT} (off|out)")
HERE_OFF = _polite(f"(turn|switch) ((off|out) [the] {_LIGHT}|[the] {_LIGHT} (off|out)) {_HERE}")
ON = _polite(f"(turn|switch) on [the] {_LIGHT} [{_HERE}]", f"[(turn|switch) [the]] {_LIGHT} on [{_HERE}]")

USUAL_ROOMS = (
    *("attic", "basement", "bathroom", "bedroom", "cellar", "conservatory", "corridor", "den", "dining room"),
    *("entrance", "family room", "garage", "guest room", "hall", "hallway", "kitchen", "landing", "laundry room"),
    *("living room", "lounge", "main bedroom", "master bedroom", "nursery", "office", "pantry", "playroom"),
    *("sitting room", "spare room", "study", "toilet", "utility room", "workshop"),
)
"""Rooms that "this is the…" may name before they have an area."""


def with_rooms(templates: Iterable[str], names: Iterable[str]) -> list[str]:
    """The templates with {room} replaced by a choice among the names, in each way that speech gets written down."""
    spellings = {
        " ".join(spelling.lower().split())
        for name in names
        for spelling in (remove_punctuation(name), re.sub(r"[^\w']+", " ", name), re.sub(r"[^\w\s]+", "", name))
    }
    choice = "|".join(spelling for spelling in sorted(spellings) if key(spelling) and not _SYNTAX.search(spelling))
    return [template.replace("{room}", f"({choice})") for template in templates] if choice else []


def key(name: str) -> str:
    """What is left of a name however it is spaced, cased and punctuated."""
    return "".join(filter(str.isalnum, re.sub(r"^\s*(the|my|our)\s", "", name.casefold())))


def area_names(hass: HomeAssistant) -> list[str]:
    """Every area's name and aliases."""
    return [name for area in ar.async_get(hass).async_list_areas() for name in (area.name, *area.aliases)]


def find_areas(hass: HomeAssistant, spoken: str) -> list[ar.AreaEntry]:
    """The areas with this name or, failing that, with this alias."""
    registry = ar.async_get(hass)
    if exact := registry.async_get_area_by_name(spoken):
        return [exact]
    wanted, areas = key(spoken), registry.async_list_areas()
    named = [area for area in areas if key(area.name) == wanted]
    return named or [area for area in areas if wanted in map(key, area.aliases)]


@cache
def _intents(*templates: str) -> Intents:
    intents = Intents.from_dict({"language": "en", "intents": {"Any": {"data": [{"sentences": list(templates)}]}}})
    intents.slot_lists["room"] = WildcardSlotList("room")
    return intents


def matches(text: str, templates: Iterable[str]) -> bool:
    """Whether the text is one of these sentences."""
    return any(recognize_all(text, _intents(*templates)))


def room_in(text: str, templates: Iterable[str]) -> str | None:
    """The fewest words of the text that can stand for {room}."""
    found = (result.entities["room"].text.strip() for result in recognize_all(text, _intents(*templates)))
    return min(filter(key, found), key=len, default=None)
