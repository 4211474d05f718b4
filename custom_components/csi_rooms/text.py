"""Keeps what users typed as text where Home Assistant renders Markdown."""

import re
from collections.abc import Iterable

MOST_LISTED = 20


def plain(name: str) -> str:
    """A name on one line, with its punctuation as character references, so that it cannot be markup or a link."""
    return re.sub(r"[!-/:-@\[-`{-~]", lambda mark: f"&#{ord(mark[0])};", " ".join(name.split()))


def bullets(names: Iterable[str]) -> str:
    """A list of names, cut short if it is long."""
    lines = [f"- {plain(name)}" for name in sorted(names, key=str.casefold)]
    return "\n".join(lines if len(lines) <= MOST_LISTED else [*lines[:MOST_LISTED], "- …"])
