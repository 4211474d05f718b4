"""What a source of windows hands to the history."""

from dataclasses import dataclass

from ..engine import Features, Windows


@dataclass(frozen=True, slots=True)
class Page:
    """Some finished windows, in the order of time."""

    windows: Windows
    features: tuple[Features, ...] = ()
    """The records for the papers' methods, if the source makes them."""
    cursor: str | None = None
    """Where the source goes on after this page, if it can serve pages again. It is stored with the windows, so that
    each of them is kept exactly once."""
