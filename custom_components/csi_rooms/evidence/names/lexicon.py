"""Turns a name into terms, with the words of the home's languages and of its own areas."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from .vocabulary import Kind, Term, language_code, load_tables
from .words import JOINERS, join_words, keys_of, split_words, stem

MIN_DISTINCT_LETTERS = 6
"""A room's name of this length is not there by chance, even in another language or inside an unknown word."""
MIN_PART_LETTERS = 3
"""The shortest part of a compound, as "bad" in "Gästebad"."""
MAX_COMPOUND_LETTERS = 40
"""Longer words are serial numbers, and are not worth the search."""
MIN_TYPO_LETTERS = 7
"""Shorter words are too often one letter away from another word."""

_LINKS = ("", "s", "n", "en", "e")
"""What Germanic languages put between the parts of a compound, as in "Küche-n-licht"."""
_AND = (Term(Kind.CONJUNCTION, "and", "and"),)
_NEVER_PARTS = (Kind.FILLER, Kind.CONJUNCTION, Kind.NUMBER)
_PLACES = (Kind.ROOM, Kind.OWN)

type Terms = tuple[Term, ...]


def _languages(language: str, area_names: Sequence[str]) -> list[str]:
    """Returns the home's language, any other in which an area is named, and English, which makers use."""
    tables = load_tables()
    own = [code for code in (language_code(language),) if code in tables]
    found: list[str] = []
    for key in (key for name in area_names for key in keys_of(name)[:1]):
        if not any(key in tables[code].entries for code in (*own, *found, "en")):
            found += [code for code, table in tables.items() if _is_room(table.entries.get(key, ()))][:1]
    return list(dict.fromkeys([*own, "en", *found]))


def _is_room(terms: Terms) -> bool:
    return any(term.kind is Kind.ROOM for term in terms)


def _typos(key: str) -> Iterator[str]:
    """Yields the key with one letter left out, doubled, or swapped with the next. The first letter stays."""
    for at in range(1, len(key)):
        yield key[:at] + key[at + 1 :]
        yield key[:at] + key[at] + key[at:]
        yield key[:at] + key[at + 1 : at + 2] + key[at] + key[at + 2 :]


class Lexicon:
    """The words that one home's names are read with."""

    def __init__(self, area_names: Sequence[str], language: str) -> None:
        tables = load_tables()
        self._entries: dict[str, Terms] = {
            key: terms
            for table in tables.values()
            for key, terms in table.entries.items()
            if len(key) >= MIN_DISTINCT_LETTERS and terms[0].kind in (Kind.ROOM, Kind.APPLIANCE)
        }
        for code in reversed(_languages(language, area_names)):
            self._entries |= tables[code].entries
        self._entries |= dict.fromkeys(JOINERS, _AND)
        self._prefixes = {key[:end] for key in self._entries for end in range(1, len(key) + 1)}
        self._words: dict[str, Terms] = {}
        self._typos: dict[str, Terms] = {}
        self._inflected: dict[str, Terms] = {}
        """The areas' own words less their last letter, which Slavic languages change: "kuchnia", "w kuchni"."""
        # Short names first, so that "Zoë" is known by the time that "Zoë's reading nook" is read.
        for name in sorted(area_names, key=lambda name: (len(name), name)):
            self._learn(name)
        for key in (key for name in area_names for key in keys_of(name) if len(key) >= MIN_TYPO_LETTERS):
            self._typos |= dict.fromkeys(_typos(key), self._entries[key])
        self._inflected = {
            key[:-1]: terms
            for key, terms in self._entries.items()
            if terms and terms[0].kind is Kind.OWN and len(key) >= MIN_DISTINCT_LETTERS - (not key.isascii())
        }
        self._words.clear()

    def _add(self, key: str, terms: Terms) -> None:
        self._entries[key] = terms
        self._prefixes.update(key[:end] for end in range(1, len(key) + 1))

    def _learn(self, area_name: str) -> None:
        """Adds an area's name, and each run of its words that no table has."""
        self._words.clear()
        terms: list[Term] = []
        for unknown, run in groupby(self.read(area_name), lambda term: term.kind is Kind.UNKNOWN):
            if unknown:
                key = join_words([term.spelling for term in run])
                self._add(key, (own := Term(Kind.OWN, key, key),))
                terms.append(own)
            else:
                terms += run
        keys = keys_of(area_name)
        if keys and all(term.kind in (Kind.CONJUNCTION, Kind.NOT_ROOM) for term in terms):
            terms = [Term(Kind.OWN, keys[0], keys[0])]
        for key in keys:
            self._add(key, tuple(terms))
        for plain, spelled in zip(split_words(area_name), split_words(area_name, spell_out=True), strict=True):
            if plain != spelled and (known := self._entries.get(stem(plain))):
                self._add(stem(spelled), known)

    def read(self, name: str) -> Terms:
        """Returns the terms of a name, without fillers such as "the". The longest known phrase wins."""
        words = split_words(name)
        if not name.isascii():
            spelled = zip(words, split_words(name, spell_out=True), strict=True)
            words = [long if stem(long) in self._entries else plain for plain, long in spelled]
        terms: list[Term] = []
        start = 0
        while start < len(words):
            end, found = self._phrase_at(words, start)
            if not (start and words[start:end] == ["s"]):  # What is left of a possessive.
                terms += found
            start = end
        return tuple(term for term in terms if term.kind is not Kind.FILLER)

    def _phrase_at(self, words: Sequence[str], start: int) -> tuple[int, Terms]:
        """Returns the end and the terms of the longest known phrase that starts here, or else of the one word."""
        longest, joined = None, ""
        for end in range(start, len(words)):
            if end > start and words[end].isdecimal() and words[end - 1].isdecimal():
                break  # "Bedroom 1 2" is not bedroom 12.
            joined += words[end]
            if terms := self._entries.get(joined) or self._entries.get(stem(joined)):
                longest = end + 1, terms
            if joined not in self._prefixes:
                break
        if longest:
            return longest
        if (word := words[start]) not in self._words:
            self._words[word] = self._read_unlisted(word)
        return start + 1, self._words[word]

    def _read_unlisted(self, word: str) -> Terms:
        if word.isdecimal():
            return (Term(Kind.NUMBER, word, word),)
        known = self._typos.get(word) or self._inflected.get(word[:-1]) or self._inflected.get(word)
        known = known or (self._split_compound(word) if len(word) <= MAX_COMPOUND_LETTERS else ())
        return known or (Term(Kind.UNKNOWN, stem(word), stem(word)),)

    def _part(self, text: str) -> Terms:
        terms = self._entries.get(stem(text), ()) if len(text) >= MIN_PART_LETTERS else ()
        return () if terms and terms[0].kind in _NEVER_PARTS else terms

    def _split_known(self, word: str) -> Terms:
        """Returns the terms of a compound whose every part is known. Long first parts are preferred."""
        rests: dict[int, Terms] = {}
        for start in range(len(word) - MIN_PART_LETTERS, -1, -1):
            splits = (
                first + rests[cut + len(link)]
                for cut in reversed(range(start + MIN_PART_LETTERS, len(word) if rests else 0))
                if (first := self._part(word[start:cut]))
                for link in _LINKS
                if word.startswith(link, cut) and cut + len(link) in rests
            )
            if terms := self._part(word[start:]) or next(splits, ()):
                rests[start] = terms
        return rests.get(0, ())

    def _split_compound(self, word: str) -> Terms:
        """Returns the terms of a compound of known parts, or of one that starts or ends with a long room's name."""
        if terms := self._split_known(word):
            return terms
        for size in range(len(word) - MIN_PART_LETTERS, MIN_DISTINCT_LETTERS - 2, -1):
            head, tail = self._part(word[:size]), self._part(word[-size:])
            linked = size >= MIN_DISTINCT_LETTERS or word[size] in "ns"
            if head and linked and head[-1].kind in _PLACES:
                return (*head, Term(Kind.UNKNOWN, stem(word[size:]), stem(word[size:])))
            if tail and size >= MIN_DISTINCT_LETTERS and tail[-1].kind in (*_PLACES, Kind.ROOM_WORD):
                return (Term(Kind.UNKNOWN, stem(word[:-size]), stem(word[:-size])), *tail)
        return ()
