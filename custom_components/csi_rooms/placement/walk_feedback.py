"""What a person is shown during a walk: which devices are heard, which respond, and whether a receiver has stopped."""

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.importlib import async_import_module

from ..const import PACKAGE
from ..engine import Windows
from ..history.segments import join

SILENT_SECONDS = 3.0
"""Pinged devices answer twice a second, so a receiver with no window for this long has stopped."""
MAX_ROWS = 500_000
"""The windows that the display looks back on. It bounds the memory of a walk that goes on for hours."""


class WalkFeedback:
    """The live view of one walk."""

    def __init__(self, hass: HomeAssistant, began: float) -> None:
        self._hass = hass
        self._began = began
        self._fetched: list[Windows] = []
        self._last_window: dict[str, float] = {}
        self._last_news: dict[str, float] = {}
        self.heard: set[str] = set()
        """The MACs that were heard in the last few seconds."""
        self.silent: set[str] = set()
        """The links' receivers that delivered earlier in this walk, and have stopped."""

    @property
    def deaf(self) -> bool:
        """Whether every receiver has stopped."""
        return bool(self.silent) and self.silent == self._last_news.keys()

    @callback
    def async_note(self, windows: Windows) -> None:
        """Takes note of windows that have entered the history."""
        if len(rows := windows.rows[windows.rows["start"] >= self._began]):
            self._fetched.append(Windows(windows.links, rows))

    @callback
    def async_note_live(self, recent: Windows | None) -> None:
        """Takes note of the last few seconds."""
        now = self._hass.loop.time()
        newest: dict[str, float] = {}
        self.heard = set()
        for index, start in recent.rows[["link", "start"]].tolist() if recent else ():
            assert recent
            link = recent.links[index]
            self.heard.add(link.device)
            newest[link.receiver] = max(start, newest.get(link.receiver, 0))
        self._last_news |= {key: now for key, start in newest.items() if start != self._last_window.get(key)}
        self._last_window |= newest
        self.silent = {key for key, at in self._last_news.items() if now - at >= SILENT_SECONDS}

    async def async_responses(self, since: float) -> dict[str, float]:
        """By MAC: the probability of being in the room walked since then, for the devices that very likely are."""
        if not (parts := self._fetched[:]):
            return {}
        engine = await async_import_module(self._hass, f"{PACKAGE}.engine.rooms.walk")

        def measure() -> tuple[Windows, dict[str, float]]:
            whole = join([part for part in parts if part.rows.dtype == parts[-1].rows.dtype])
            whole = Windows(whole.links, whole.rows[-MAX_ROWS:])
            return whole, engine.responses([whole], since)

        whole, responses = await self._hass.async_add_executor_job(measure)
        self._fetched[: len(parts)] = [whole]
        return responses
