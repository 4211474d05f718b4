"""Judges how well one name of one area fits the terms of a device's name."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple, Self

from .lexicon import Terms
from .vocabulary import ANY_ROOM, Kind, Term

OUTDOORS = frozenset({"outside", "garden", "patio", "porch", "driveway", "balcony"})
_CONTAINERS = frozenset({"attic", "basement", "garage", "garden", "outside"})
"""Rooms that hold others: an "Attic bathroom" is a bathroom, and not the attic."""
_ANNEXES = frozenset({"balcony", "bathroom", "closet", "ensuite", "hall", "pantry", "stairs", "toilet"})
"""Rooms that are named after the room beside them: a "Bedroom closet" is a closet."""
OCCUPANTS = frozenset({"master", "guest", "kids"})
_LEVELS = frozenset({"upstairs", "downstairs"})
_ENDS = frozenset({"front", "back"})
_OPPOSITES = (
    OCCUPANTS,
    _LEVELS,
    _ENDS,
    frozenset({"left", "right"}),
    frozenset({"big", "small"}),
    frozenset({"north", "south", "east", "west"}),
)
_MIN_OWN_LETTERS = 2
"""A single letter, as in "Bedroom A", means something only beside its room."""


class Grade(IntEnum):
    """How much of an area's name was found. More is better."""

    PART = 1
    """Some of it: "Bedroom", of "Main bedroom"."""
    SYNONYM = 2
    """All of it, but in other words: "Lounge", of "Living room"."""
    WHOLE = 3


def is_distinctive(term: Term) -> bool:
    """Whether a term points to a place by itself, wherever in a name it stands."""
    if term.kind is Kind.QUALIFIER:
        return term.meaning in OCCUPANTS | _LEVELS
    return term.kind is Kind.ROOM or (term.kind is Kind.OWN and len(term.meaning) >= _MIN_OWN_LETTERS)


@dataclass(frozen=True)
class Pattern:
    """A name or an alias of an area, or one half of a name such as "Kitchen & dining"."""

    area_id: str
    spellings: dict[str, str]
    """Of each meaning in the name, apart from the word "room"."""
    terms: Terms
    rooms: frozenset[str]
    """The usual rooms that the area is."""
    is_someones_room: bool
    """Whether it is like "Guest room" or "Zoë's room", which is probably a bedroom."""
    has_room_word: bool
    floor: frozenset[str]
    """The meanings in the names of the area's floor."""
    is_half: bool

    @classmethod
    def of(cls, area_id: str, name: Terms, floor: frozenset[str], *, is_half: bool = False) -> Self:
        """Returns the pattern for a name's terms."""
        has_room_word = ANY_ROOM in name and len(name) > 1
        terms = tuple(term for term in name if term.kind not in (Kind.ROOM_WORD, Kind.CONJUNCTION)) or name
        rooms = frozenset(term.meaning for term in terms if term.kind is Kind.ROOM)
        rooms = rooms & _ANNEXES or rooms - _CONTAINERS or rooms
        someones = not rooms and any(term.kind is Kind.OWN or term.meaning in OCCUPANTS for term in terms)
        spellings = {term.meaning: term.spelling for term in terms}
        return cls(area_id, spellings, terms, rooms, someones, has_room_word, floor, is_half)

    def may_be(self, rooms: set[str]) -> bool:
        """Whether the area may be one of these usual rooms."""
        return bool(self.rooms & rooms) or ("bedroom" in rooms and self.is_someones_room and self.has_room_word)

    @property
    def is_vague(self) -> bool:
        """Whether the name is one everyday word, such as "Home" or "Front"."""
        return len(self.terms) == 1 and not self.has_room_word and not is_distinctive(self.terms[0])


class Fit(NamedTuple):
    """An area that a name may mean."""

    pattern: Pattern
    grade: Grade
    explained: frozenset[int]
    """The positions of the name's terms that this area accounts for."""
    doubtful: bool
    """Whether the name also says something of the place that the area does not."""


def _neighbours(name: Terms, positions: set[int]) -> Iterator[int]:
    return (at for at in range(len(name)) if at not in positions and (at - 1 in positions or at + 1 in positions))


def _locate(pattern: Pattern, name: Terms) -> set[int]:
    """Returns where the pattern's terms are. Numbers and everyday words count only beside the rest of it."""
    present = {at for at, term in enumerate(name) if term.meaning in pattern.spellings}
    found = {at for at in present if is_distinctive(name[at])}
    if not any(map(is_distinctive, pattern.terms)):
        size = len(pattern.terms)
        starts = (
            at for at in sorted(present) if {term.meaning for term in name[at : at + size]} == {*pattern.spellings}
        )
        found = set(range(start, start + size)) if (start := next(starts, None)) is not None else set()
    elif found:
        found |= {at for at in present if name[at].meaning in _ENDS}
    takes_bedroom = pattern.is_someones_room
    takes_room_word = pattern.has_room_word or bool(pattern.rooms) or takes_bedroom
    while more := {
        at
        for at in _neighbours(name, found)
        if at in present
        or (takes_room_word and name[at] == ANY_ROOM)
        or (takes_bedroom and name[at].meaning == "bedroom")
    }:
        found |= more
    return found


def _contradicts(term: Term, meanings: Sequence[str] | frozenset[str]) -> bool:
    """Whether the term rules out a place with these meanings, as "upstairs" does "downstairs"."""
    if term.meaning in meanings:
        return False
    if term.kind is Kind.NUMBER:
        return any(meaning.isdecimal() for meaning in meanings)
    return any(term.meaning in group and not group.isdisjoint(meanings) for group in _OPPOSITES)


def _is_telling_part(pattern: Pattern, seen: set[str], beside: list[Term]) -> bool:
    """Whether these meanings are enough of an area's name to suggest it."""
    missing = [term for term in pattern.terms if term.meaning not in seen]
    if any(_contradicts(term, [term.meaning for term in missing]) for term in beside):
        return False
    if seen & pattern.rooms:
        # "Max's bedroom" is not "Zoë's bedroom".
        someone_else = any(term.kind in (Kind.OWN, Kind.UNKNOWN) or term.meaning in OCCUPANTS for term in beside)
        return not (someone_else and any(term.kind is Kind.OWN and is_distinctive(term) for term in missing))
    whose = any(term.kind is Kind.OWN or term.meaning in OCCUPANTS for term in pattern.terms if term not in missing)
    return whose and all(term.kind is Kind.ROOM or term.meaning == "kids" for term in missing)


def fit(pattern: Pattern, name: Terms) -> Fit | None:
    """Returns how the pattern fits a device's name, or None if it does not."""
    if not (found := _locate(pattern, name)):
        return None
    seen = {name[at].meaning for at in found}
    says_room = bool(seen & {ANY_ROOM.meaning, "bedroom"})
    if says_room and pattern.rooms == {"bedroom"}:
        seen.add("bedroom")
    if pattern.has_room_word and not says_room and not any(map(is_distinctive, pattern.terms)):
        return None  # "Front door" is not in the "Front room".

    context = pattern.floor | ({"outside"} if pattern.rooms & OUTDOORS else set())
    explained = found | {at for at, term in enumerate(name) if term.meaning in context and is_distinctive(term)}
    others = [term for at, term in enumerate(name) if at not in explained]
    beside = [name[at] for at in _neighbours(name, found) if at not in explained]
    other_room = any(term.kind is Kind.ROOM for term in others)
    if any(term.meaning in _LEVELS and _contradicts(term, pattern.floor | {*pattern.spellings}) for term in others):
        return None
    if not (seen & pattern.rooms or says_room):
        if any(term.kind is Kind.PORTABLE for term in others) and not seen & _LEVELS:
            return None  # "Zoë's phone" is wherever Zoë is.
        if other_room and (pattern.has_room_word or pattern.rooms):
            return None  # "Guest bathroom" is not the "Guest room".

    if seen >= pattern.spellings.keys():
        same = {(name[at].meaning, name[at].spelling) for at in found} >= pattern.spellings.items()
        grade = Grade.PART if pattern.is_half else Grade.WHOLE if same else Grade.SYNONYM
    elif _is_telling_part(pattern, seen, beside):
        grade = Grade.PART
    else:
        return None
    someone = any(term.meaning in OCCUPANTS - {"master"} for term in beside)
    only_whose = pattern.has_room_word and not (says_room or pattern.rooms)
    return Fit(pattern, grade, frozenset(explained), other_room or someone or only_whose or pattern.is_vague)
