"""Works out what a sentence does, and which areas it names."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from homeassistant.core import HomeAssistant
from homeassistant.helpers import area_registry as ar

from ..evidence.names import AreaNames, Matcher, usual_rooms
from .language import FALLBACK, Act, Language, Parse, language_for, load_languages

MAX_LETTERS = 200
"""None of our sentences is longer, and each command in the home is read on the event loop."""

_ACT_ORDER = {act: place for place, act in enumerate(Act)}


@dataclass(frozen=True, slots=True)
class Heard:
    """What a sentence was taken to mean."""

    act: Act
    room: str = ""
    """The words that stand for a room, if any."""
    agrees: bool | None = None
    """Whether a sentence with a room starts with yes or with no."""
    area_ids: tuple[str, ...] = ()
    """The areas with that name or alias."""
    is_usual: bool = False
    """Whether the name is that of a usual room, which may have no area yet."""
    similar_ids: tuple[str, ...] = ()
    """Where a usual room has no area: those that it may mean, as "lounge" may mean Living room."""

    @property
    def is_clear(self) -> bool:
        """Whether the sentence names no room, or a known one. Any words at all can be read as an unknown room."""
        return not self.room or bool(self.area_ids) or self.is_usual


@lru_cache(maxsize=8)
def _matcher(areas: tuple[AreaNames, ...], code: str) -> Matcher:
    return Matcher(areas, code)


def _areas(hass: HomeAssistant) -> tuple[AreaNames, ...]:
    return tuple(AreaNames(it.id, it.name, frozenset(it.aliases)) for it in ar.async_get(hass).async_list_areas())


def resolve(hass: HomeAssistant, parse: Parse, language: Language) -> Heard:
    """Looks up the room of one reading, with the same matching as for devices' names."""
    if not 0 < len(parse.room) <= MAX_LETTERS:
        return Heard(parse.act)
    matcher = _matcher(_areas(hass), language.code)
    area_ids, is_usual = tuple(matcher.find(parse.room)), matcher.is_usual_room(parse.room)
    similar = tuple(matcher.find_similar(parse.room)) if is_usual and not area_ids else ()
    return Heard(parse.act, parse.room, parse.agrees, area_ids, is_usual, similar)


def _rank(heard: Heard) -> tuple[int, int, int]:
    """Orders readings. An area's name is best taken whole, and a new name without the words around it."""
    if not heard.room:
        return 0, _ACT_ORDER[heard.act], 0
    if heard.area_ids:
        return 1, _ACT_ORDER[heard.act], -len(heard.room)
    return (2 if heard.is_usual else 3), len(heard.room), _ACT_ORDER[heard.act]


def _understand(
    hass: HomeAssistant, text: str, language: Language | None, parse: Callable[[Language, str], list[Parse]]
) -> Heard | None:
    if len(text) > MAX_LETTERS:
        return None
    languages = dict.fromkeys([language, language_for(FALLBACK)] if language else load_languages().values())
    readings = (resolve(hass, it, own) for own in languages for it in dict.fromkeys(parse(own, text)))
    return min(readings, key=_rank, default=None)


def understand_command(hass: HomeAssistant, text: str, language: Language | None) -> Heard | None:
    """Returns what a sentence means if it is one of our commands. With no language, all are tried."""
    heard = _understand(hass, text, language, Language.parse_command)
    return heard if heard and (heard.is_clear or heard.act is Act.CALLING) else None


def understand_answer(hass: HomeAssistant, text: str, language: Language | None) -> Heard | None:
    """Returns what a sentence means as the answer to a question. With no language, all are tried."""
    return _understand(hass, text, language, Language.parse_answer)


def standing_sentences(hass: HomeAssistant) -> list[str]:
    """Returns templates of the commands that are always understood, in the home's language and with its rooms."""
    language = language_for(hass.config.language)
    names = [*usual_rooms(language.code), *(name for area in _areas(hass) for name in (area.name, *area.aliases))]
    # Only letters and digits are kept, so that a name cannot be read as a template's syntax.
    spellings = {" ".join(re.findall(r"[^\W_]+(?:'[^\W_]+)?", name.lower())) for name in names}
    rooms = f"({'|'.join(sorted(spellings - {''}))})"
    return [*(it.replace("{room}", rooms) for it in language.templates(Act.NAMING)), *language.templates(Act.BEHIND)]
