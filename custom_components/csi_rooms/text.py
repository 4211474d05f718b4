"""Texts for people: translated, and with what users typed kept as text where Home Assistant renders Markdown."""

import re
from collections.abc import Iterable

from homeassistant.core import HomeAssistant
from homeassistant.helpers.translation import async_get_cached_translations

from .const import DOMAIN

MAX_LISTED = 20


def plain(name: str) -> str:
    """A name on one line, with its punctuation as character references, so that it cannot be markup or a link."""
    return re.sub(r"[!-/:-@\[-`{-~]", lambda mark: f"&#{ord(mark[0])};", " ".join(name.split()))


def bullets(names: Iterable[str]) -> str:
    """A list of names, cut short if it is long."""
    lines = [f"- {plain(name)}" for name in sorted(names, key=str.casefold)]
    return "\n".join(lines if len(lines) <= MAX_LISTED else [*lines[:MAX_LISTED], "- …"])


def translate(hass: HomeAssistant, key: str, **placeholders: str) -> str:
    """One of the translations' `common` texts, in the home's language."""
    texts = async_get_cached_translations(hass, hass.config.language, "common", DOMAIN)
    return texts.get(f"component.{DOMAIN}.common.{key}", key).format(**placeholders)
