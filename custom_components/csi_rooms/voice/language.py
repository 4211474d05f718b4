"""Reads what voice understands and says: one file in `languages/` for each language."""

import re
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum, auto
from functools import cache, reduce
from pathlib import Path
from string import capwords
from typing import Any, NamedTuple

from hassil import Intents, recognize_all
from hassil.intents import WildcardSlotList
from home_assistant_intents import get_intents
from homeassistant.util.yaml import load_yaml_dict

from ..evidence.names import language_code, load_tables

FOLDER = Path(__file__).with_name("languages")
FALLBACK = "en"
"""The language of replies where there is no file for the speaker's. Its sentences are understood in every language."""

_RULE = re.compile(r"<(\w+)>")


class Act(StrEnum):
    """What a sentence does. Of two readings of one sentence, the one that is listed first is taken."""

    UNDO = auto()
    YES = auto()
    NO = auto()
    CANCEL = auto()
    BEHIND = auto()
    PLAIN_OFF = auto()
    HERE_OFF = auto()
    PLAIN_ON = auto()
    CALLING = auto()
    """Can mean nothing else, whatever the name: "call this room the snug"."""
    NAMING = auto()
    """Everyday speech starts like this too, so it counts only with a known room: "this is the kitchen"."""
    AM_IN = auto()
    WAS_IN = auto()
    ROOM_LIGHTS = auto()
    ROOM = auto()


_LIGHT_COMMANDS = (Act.BEHIND, Act.PLAIN_OFF, Act.HERE_OFF, Act.PLAIN_ON)
_WITH_ROOM = (Act.CALLING, Act.NAMING, Act.AM_IN, Act.WAS_IN, Act.ROOM_LIGHTS, Act.ROOM)


class Parse(NamedTuple):
    """One reading of a sentence."""

    act: Act
    room: str
    """The words that stand for a room, if any."""
    agrees: bool | None
    """Whether a sentence with a room starts with yes or with no."""


def _inline(template: str, rules: Mapping[str, str]) -> str:
    return _RULE.sub(lambda found: f"({_inline(rules[found[1]], rules)})", template)


class Language:
    """One language's sentences and replies, with words for lights and for "never mind" from Home Assistant's own."""

    def __init__(self, code: str, data: dict[str, Any]) -> None:
        self.code = code
        self._data = data
        core = get_intents(code) or {}
        core_rules = core.get("expansion_rules", {})
        self._skip_words = [*data["skip_words"], *core.get("skip_words", ())]
        self._rules = dict(data["rules"])
        for rule, names in data["borrowed"].items():
            borrowed = [_inline(core_rules[name], core_rules) for name in names if name in core_rules]
            self._rules[rule] = "|".join([self._rules[rule], *borrowed])
        never_mind = core.get("intents", {}).get("HassNevermind", {}).get("data", ())
        cancel = [
            *self.templates(Act.CANCEL),
            *(_inline(it, core_rules) for own in never_mind for it in own["sentences"]),
        ]

        self._commands = self._compile(
            (act, None, self.templates(act)) for act in (*_LIGHT_COMMANDS, Act.CALLING, Act.NAMING)
        )
        yes, no = _inline("<agree>", self._rules), _inline("<refuse>", self._rules)
        self._answers = self._compile(
            [
                (Act.YES, None, [f"{yes} [{yes} [{yes}]]"]),
                (Act.NO, None, [f"{no} [{no} [{no}]]"]),
                (Act.CANCEL, None, [f"[{no}] ({it})" for it in cancel]),
                (Act.UNDO, None, [f"[{no}] ({it})" for it in self.templates(Act.UNDO)]),
                *(
                    (act, agrees, [f"{start}({it})" for it in self.templates(act)])
                    for act in _WITH_ROOM
                    for agrees, start in ((None, ""), (True, f"{yes} "), (False, f"{no} "))
                ),
            ]
        )

    def templates(self, act: Act) -> list[str]:
        """Returns the hassil templates of an act, with every rule written out."""
        return [_inline(template, self._rules) for template in self._data["sentences"][act]]

    def _compile(self, groups: Iterable[tuple[Act, bool | None, list[str]]]) -> Intents:
        data = [
            {"sentences": templates, "metadata": {"act": act, "agrees": agrees}} for act, agrees, templates in groups
        ]
        intents = Intents.from_dict(
            {"language": self.code, "skip_words": self._skip_words, "intents": {"Any": {"data": data}}}
        )
        intents.slot_lists["room"] = WildcardSlotList("room")
        _parse("warm up", intents)  # Templates are compiled at their first use, which must not be on the event loop.
        return intents

    def parse_command(self, text: str) -> list[Parse]:
        """Returns the readings of a sentence that comes unasked."""
        return _parse(text, self._commands)

    def parse_answer(self, text: str) -> list[Parse]:
        """Returns the readings of a sentence that follows a question."""
        return _parse(text, self._answers)

    def say(self, key: str, **values: str | int) -> str:
        """Returns a reply. One with a `count` takes the plural form that the language has for that number."""
        reply = self._data["replies"][key]
        if "count" in values:
            forms = self._data["plurals"].items()
            reply = reply[next(form for form, numbers in forms if re.fullmatch(numbers, str(values["count"])))]
        return str(reply.format(**values))

    def either(self, names: Sequence[str]) -> str:
        """Joins one or more names with "or"."""
        return reduce(lambda first, second: self.say("either", first=first, second=second), names)

    def capitalize(self, room: str) -> str:
        """Returns the name for a new area. Capitals that speech recognition has set are kept."""
        if not room.islower():
            return room
        return capwords(room) if self._data["title_case"] else room.capitalize()


def _parse(text: str, intents: Intents) -> list[Parse]:
    return [
        Parse(meta["act"], result.entities["room"].text.strip() if "room" in result.entities else "", meta["agrees"])
        for result in recognize_all(text, intents)
        if (meta := result.intent_metadata)
    ]


@cache
def load_languages() -> Mapping[str, Language]:
    """Returns every language by its code. The first call reads the disk, for the tables of usual rooms too."""
    load_tables()
    return {path.stem: Language(path.stem, load_yaml_dict(path)) for path in sorted(FOLDER.glob("*.yaml"))}


def language_for(tag: str | None) -> Language:
    """Returns the language for a tag such as "de-CH", or English."""
    languages = load_languages()
    return languages.get(language_code(tag or ""), languages[FALLBACK])
