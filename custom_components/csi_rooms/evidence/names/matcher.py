"""Chooses among the areas that fit a name."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from .fitting import OCCUPANTS, OUTDOORS, Fit, Grade, Pattern, fit
from .lexicon import Lexicon, Terms
from .vocabulary import ANY_ROOM, Kind, usual_rooms
from .words import keys_of, split_words

MAX_CHOICES = 2
"""A name that fits more areas than this says too little to ask about."""
MIN_ROOM_NUMBER_DIGITS = 3
"""A number such as 101 can be an area's whole name. A shorter one, found alone, more likely counts lamps."""


@dataclass(frozen=True)
class AreaNames:
    """What an area is called."""

    id: str
    name: str
    aliases: Iterable[str] = ()
    floor_names: Iterable[str] = ()
    """The name and the aliases of its floor."""


@dataclass(frozen=True)
class DeviceNames:
    """What a device is called."""

    given: str | None = None
    """By a person."""
    default: str | None = None
    """By its integration."""
    entities: Sequence[str] = ()
    """Its entities' own names and aliases. Their ids do not belong here, as those outlive a move."""
    model: str | None = None
    manufacturer: str | None = None


class Strength(StrEnum):
    """How far a name can be trusted."""

    STRONG = "strong"
    """It names one area in full, and nothing in it speaks against that."""
    WEAK = "weak"


@dataclass(frozen=True)
class NameMatch:
    """The area that a device's name points to."""

    area_ids: tuple[str, ...]
    """One area, or the two that a person must choose between."""
    strength: Strength
    text: str
    """The name that matched."""


class _Reading(NamedTuple):
    """What one name says. It can speak of a place and yet point to no area."""

    area_ids: tuple[str, ...] = ()
    strong: bool = False
    speaks_of_place: bool = True


def _best(fits: list[Fit]) -> list[Fit]:
    """Drops each fit of which another explains more, or explains the same words better."""
    fits = [it for it in fits if not it.pattern.is_vague] or fits
    return [
        it
        for it in fits
        if not any(
            it.explained < other.explained or (it.explained == other.explained and it.grade < other.grade)
            for other in fits
        )
    ]


class Matcher:
    """Matches names against one home's areas. The first one that is made reads the tables from disk."""

    def __init__(self, areas: Iterable[AreaNames], language: str) -> None:
        self._names = [(area, [area.name, *sorted(area.aliases)]) for area in areas]
        self._language = language
        self._lexicon = Lexicon([name for _, names in self._names for name in names], language)
        self._patterns = [pattern for area, names in self._names for pattern in self._patterns_of(area, names)]
        self._by_meaning: defaultdict[str, list[int]] = defaultdict(list)
        for index, pattern in enumerate(self._patterns):
            for meaning in pattern.spellings:
                self._by_meaning[meaning].append(index)
        self._readings: dict[Terms, _Reading] = {}

    def _patterns_of(self, area: AreaNames, names: list[str]) -> Iterable[Pattern]:
        floor = frozenset(term.meaning for name in area.floor_names for term in self._lexicon.read(name))
        for terms in filter(None, map(self._lexicon.read, names)):
            yield Pattern.of(area.id, terms, floor)
            runs = itertools.groupby(terms, lambda term: term.kind is Kind.CONJUNCTION)
            halves = [tuple(run) for joins, run in runs if not joins]
            if len(halves) > 1:
                yield from (Pattern.of(area.id, half, floor, is_half=True) for half in halves)

    def suggest(self, device: DeviceNames) -> NameMatch | None:
        """Returns the area that the device's names point to, if any.

        The first name that speaks of a place decides: the given one, then the default one, then the entities'.
        """
        product = {term for text in (device.model, device.manufacturer) for term in self._lexicon.read(text or "")}
        is_remote = any(term.kind is Kind.REMOTE for term in product)

        def without_product(name: str) -> Terms:
            """Leaves out the maker's own words, as in "Hue outdoor sensor", but for an appliance's."""
            terms = self._lexicon.read(name)
            return tuple(term for term in terms if term not in product or term.kind not in (Kind.ROOM, Kind.OWN))

        given = self._lexicon.read(device.given or "")
        if (reading := self._read(given)).speaks_of_place:
            return _match(reading, device.given, trusted=not is_remote)
        if (reading := self._read(without_product(device.default or ""))).speaks_of_place:
            # A person who renames a device and leaves out the room may have moved it.
            return _match(reading, device.default, trusted=not is_remote and not given)
        if any(term.kind is Kind.PORTABLE for term in (*given, *product, *self._lexicon.read(device.default or ""))):
            return None
        # A heat pump that stands indoors has an "Outside temperature".
        entities = {name: without_product(name) for name in device.entities}
        indoors = {name: terms for name, terms in entities.items() if all(it.meaning != "outside" for it in terms)}
        placed = {name: reading for name, terms in indoors.items() if (reading := self._read(terms)).speaks_of_place}
        if len({reading.area_ids for reading in placed.values()}) == 1 and any(it.strong for it in placed.values()):
            return _match(placed[min(placed)], min(placed), trusted=False)
        if not placed and (area_ids := self._implied(tuple(term for term in product if term.kind is Kind.APPLIANCE))):
            return _match(_Reading(area_ids), device.model or device.manufacturer, trusted=False)
        return None

    def _read(self, name: Terms) -> _Reading:
        if name not in self._readings:
            self._readings[name] = self._judge(name)
        return self._readings[name]

    def _fits(self, name: Terms) -> list[Fit]:
        indices = {
            index
            for term in name
            for index in self._by_meaning.get(term.meaning, ())
            if term.kind is not Kind.NUMBER
            or self._patterns[index].has_room_word
            or len(term.meaning) >= MIN_ROOM_NUMBER_DIGITS
        }
        return _best([found for index in sorted(indices) if (found := fit(self._patterns[index], name))])

    def _judge(self, name: Terms) -> _Reading:
        kinds = {term.kind for term in name}
        fits = self._fits(name)
        if Kind.CIRCUIT in kinds or kinds >= {Kind.REMOTE, Kind.CONTROLLED}:
            return _Reading()  # It is named for what it controls, and may be anywhere.
        if not fits:
            area_ids = self._implied(name)
            return _Reading(area_ids, speaks_of_place=bool(area_ids) or Kind.ROOM in kinds)
        if Kind.CONJUNCTION not in kinds:
            # "Basement lounge" is more likely in the Basement than in the Living room.
            fits = [it for it in fits if it.grade is Grade.WHOLE] or fits
        area_ids = tuple(dict.fromkeys(it.pattern.area_id for it in fits))
        clear = any(it.grade > Grade.PART and not it.doubtful for it in fits)
        strong = clear and len(area_ids) == 1 and Kind.REMOTE not in kinds
        return _Reading(area_ids if len(area_ids) <= MAX_CHOICES else (), strong)

    def _implied(self, name: Terms) -> tuple[str, ...]:
        """Returns the home's only area of the kind that a name implies without naming it."""
        patterns: Iterable[Pattern] = ()
        if rooms := {term.meaning for term in name if term.kind is Kind.ROOM}:
            if rooms <= OUTDOORS:
                patterns = (it for it in self._patterns if it.spellings.keys() == {"outside"})
            elif rooms == {"bedroom"}:  # Italians call it just "the room".
                patterns = (it for it in self._patterns if it.terms == (ANY_ROOM,))
        elif not any(term.kind is Kind.PORTABLE for term in name) and (
            rooms := {term.meaning.partition(":")[0] for term in name if term.kind is Kind.APPLIANCE}
        ):
            patterns = (it for it in self._patterns if it.may_be(rooms))
        area_ids = {pattern.area_id for pattern in patterns}
        return tuple(area_ids) if len(area_ids) == 1 else ()

    def _forms(self, name: str) -> list[set[str]]:
        """Returns what a spoken name is compared by, the strictest first."""
        terms = " ".join(term.spelling for term in self._lexicon.read(name) if term.kind is not Kind.CONJUNCTION)
        return [{name.casefold().strip()} - {""}, set(keys_of(name)), {terms} - {""}]

    @cached_property
    def _spoken(self) -> list[tuple[str, bool, list[set[str]]]]:
        """Each name's area, whether it is an alias, and its forms."""
        return [(area.id, at > 0, self._forms(name)) for area, names in self._names for at, name in enumerate(names)]

    def find(self, spoken: str) -> list[str]:
        """Returns the areas with this name or, failing that, with this alias, however it was written down."""
        for (level, wanted), aliases in itertools.product(enumerate(self._forms(spoken)), (False, True)):
            found = [area_id for area_id, alias, forms in self._spoken if alias == aliases and wanted & forms[level]]
            if found:
                return list(dict.fromkeys(found))
        return []

    def is_usual_room(self, spoken: str) -> bool:
        """Whether a name is that of a usual room, such as "kitchen" or "guest room", even if no area has it."""
        terms = self._lexicon.read(spoken)
        kinds = [term.kind for term in terms]
        if kinds.count(Kind.ROOM) == 1 and set(kinds) <= {Kind.ROOM, Kind.QUALIFIER, Kind.NUMBER}:
            # Nobody says an abbreviation, and "we're in bed" names no room.
            said = "".join(split_words(spoken))
            return any(keys_of(room)[0] in said for room in usual_rooms(self._language))
        return len(terms) == 2 and ANY_ROOM in terms and any(term.meaning in OCCUPANTS for term in terms)

    def find_similar(self, spoken: str) -> list[str]:
        """Returns the areas that a spoken name may mean: by a synonym, by a part, or among other words."""
        return list(dict.fromkeys(it.pattern.area_id for it in self._fits(self._lexicon.read(spoken))))


def _match(reading: _Reading, text: str | None, *, trusted: bool) -> NameMatch | None:
    strength = Strength.STRONG if reading.strong and trusted else Strength.WEAK
    return NameMatch(reading.area_ids, strength, text or "") if reading.area_ids else None
