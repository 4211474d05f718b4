"""Splits a name into words that compare equal however they were cased, accented and punctuated."""

import re
import unicodedata
from collections.abc import Sequence

MAX_LETTERS = 255
"""No more of a name is read. Home Assistant's longest entity id is as long."""

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
"""Thai, Lao, Japanese, Chinese and Korean join their words, so each of their characters is taken for one."""
_MARKS = "\u0900-\u0963\u0970-\u0dff"
"""The vowel signs of Indian scripts belong to their word, though they are not letters."""
_CODE = r"(?<![a-z0-9])(?:(?=[a-f]*\d)[0-9a-f]{6,}(?![a-z0-9])|[a-z]{1,2}\d{2,})"
"""A serial number or a type, such as "4abed1" or "BR30", stays in one piece: it has no bed and no bedroom in it."""
_WORD = re.compile(rf"{_CODE}|[{_UNSPACED}]|\d+|(?:[^\W\d_{_UNSPACED}]|[{_MARKS}])+|[&+/]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_CAMEL_CASE = re.compile(r"(?<=[a-zß-ÿ])(?=[A-ZÀ-Þ])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_PLAIN_LETTERS = str.maketrans({"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ı": "i"})  # noqa: RUF001
_LETTER_APOSTROPHE = "\N{MODIFIER LETTER APOSTROPHE}"
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_MIN_STEM_LETTERS = 3
"""A shorter word keeps its last "s": "gas" is not the plural of "ga"."""

JOINERS = frozenset("&+/")
"""The signs that stand for "and"."""


def split_words(name: str, *, spell_out: bool = False) -> list[str]:
    """Returns the words of a name in lower case, without accents. `spell_out` turns "ü" into "ue" instead of "u"."""
    text = _CAMEL_CASE.sub(" ", unicodedata.normalize("NFKC", name[:MAX_LETTERS])).casefold()
    words = _WORD.findall(_ACCENTS.sub("", unicodedata.normalize("NFC", text)).replace(_LETTER_APOSTROPHE, "'"))
    return [_simplify(word.translate(_SPELLED_OUT) if spell_out else word) for word in words]


def _simplify(word: str) -> str:
    if word.isdecimal():
        return str(int(word))
    if word.isascii():
        return word
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", word))).translate(_PLAIN_LETTERS)


def stem(word: str) -> str:
    """Removes the "s" of a plural or a possessive."""
    return word[:-1] if len(word) > _MIN_STEM_LETTERS and word[-1] == "s" and word[-2] != "s" else word


def join_words(words: Sequence[str]) -> str:
    """Returns the key of a phrase, which is the same for "back yard" and "backyards"."""
    return stem("".join(words))


def keys_of(phrase: str) -> list[str]:
    """Returns the keys of the ways in which a phrase gets typed, the plainest first."""
    spellings = [split_words(phrase), split_words(phrase, spell_out=True)]
    spellings += [[stem(word) for word in words if word != "s"] for words in spellings]
    return [key for key in dict.fromkeys(map(join_words, spellings)) if key]
