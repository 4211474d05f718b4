"""Reads the tables of usual rooms, appliances and other words: one file in `tables/` for each language."""

import json
import re
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from .words import keys_of

FOLDER = Path(__file__).with_name("tables")


class Kind(Enum):
    """What part a word plays in a name."""

    ROOM = auto()
    """A usual room: "kitchen"."""
    ROOM_WORD = auto()
    """The word "room" itself."""
    QUALIFIER = auto()
    """Tells rooms of one kind apart: "guest", "upstairs"."""
    NUMBER = auto()
    APPLIANCE = auto()
    """Implies a usual room: "oven"."""
    THING = auto()
    """Is common in devices' names, and says nothing of the room: "lamp"."""
    REMOTE = auto()
    CONTROLLED = auto()
    """Is often worked from another room: "blind"."""
    CIRCUIT = auto()
    PORTABLE = auto()
    NOT_ROOM = auto()
    """Only looks as if it named a room: "Steam Deck"."""
    FILLER = auto()
    CONJUNCTION = auto()
    OWN = auto()
    """Is in no table, but in the name of one of this home's areas: "Zoë"."""
    UNKNOWN = auto()


class Term(NamedTuple):
    """A word or a phrase, and what it means."""

    kind: Kind
    meaning: str
    """Is the same for synonyms and translations."""
    spelling: str
    """Tells synonyms apart. It is the same for "bath" and "bathroom"."""


type Entries = Mapping[str, tuple[Term, ...]]
"""The terms that each key stands for."""


class Table(NamedTuple):
    """One language's words."""

    entries: Entries
    rooms: tuple[str, ...]
    """The names of the usual rooms, as they are written."""
    numbers: Mapping[str, list[str]]
    """The words for each number."""


_LISTS = {
    "things": Kind.THING,
    "controlled": Kind.CONTROLLED,
    "remotes": Kind.REMOTE,
    "circuits": Kind.CIRCUIT,
    "portables": Kind.PORTABLE,
    "not_rooms": Kind.NOT_ROOM,
    "fillers": Kind.FILLER,
    "conjunctions": Kind.CONJUNCTION,
}
ANY_ROOM = Term(Kind.ROOM_WORD, "room", "room")


def _phrases(data: dict[str, Any]) -> Iterator[tuple[str, tuple[Term, ...]]]:
    """Yields each phrase of a file with its terms. Of two with one key, the later one counts."""
    for section, kind in _LISTS.items():
        for phrase in data[section]:
            yield phrase, (Term(kind, key := keys_of(phrase)[0], key),)
    for phrase in data["room_words"]:
        yield phrase, (ANY_ROOM,)
    for section, kind in (("numbers", Kind.NUMBER), ("qualifiers", Kind.QUALIFIER), ("appliances", Kind.APPLIANCE)):
        for meaning, phrases in data[section].items():
            for phrase in phrases:
                key = meaning if kind is Kind.NUMBER else keys_of(phrase)[0]
                yield phrase, (Term(kind, f"{meaning}:{key}" if kind is Kind.APPLIANCE else meaning, key),)
    room_word, *other_room_words = (keys_of(word)[0] for word in data["room_words"])
    for meanings, phrases in (*data["abbreviations"].items(), *data["rooms"].items()):
        *qualifiers, room = meanings.split()
        for phrase in phrases:
            spelling = (key := keys_of(phrase)[0]).removesuffix(room_word)
            last = ANY_ROOM if room == ANY_ROOM.meaning else Term(Kind.ROOM, room, spelling)
            terms = (*(Term(Kind.QUALIFIER, qualifier, spelling) for qualifier in qualifiers), last)
            if spelling != key:  # "Family room" is also "family rm".
                yield from ((spelling + word, terms) for word in other_room_words)
            yield phrase, terms


@cache
def load_tables() -> Mapping[str, Table]:
    """Returns every language's table. The first call reads the disk."""
    tables = {}
    for path in sorted(FOLDER.glob("*.json")):
        data = json.loads(path.read_bytes())
        entries = {key: terms for phrase, terms in _phrases(data) for key in keys_of(phrase)}
        rooms = tuple(name for names in data["rooms"].values() for name in names)
        tables[path.stem] = Table(entries, rooms, data["numbers"])
    return tables


def language_code(tag: str) -> str:
    """Returns the language of a tag without its region: "de" for "de-CH"."""
    return re.split("[-_]", tag.lower())[0]


def usual_rooms(tag: str) -> tuple[str, ...]:
    """Returns the names of the usual rooms in a language, or none if it has no table."""
    table = load_tables().get(language_code(tag))
    return table.rooms if table else ()
