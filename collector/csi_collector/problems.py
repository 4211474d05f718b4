"""What is wrong with the collector as a whole, for the log and for Home Assistant's Repairs."""

import logging
import math
import time
from pathlib import Path
from typing import NamedTuple

LOGGER = logging.getLogger(__name__)


class Problem(NamedTuple):
    """A cause as a word for programs, the source that it concerns if any, and the cause and cure in English."""

    cause: str
    source: str
    message: str


class Problems:
    """The latest problem of each cause. Each is forgotten when it has not recurred for a while."""

    def __init__(self) -> None:
        self._latest: dict[str, tuple[float, str]] = {}

    def report(self, cause: str, message: str, seconds: float) -> None:
        """Logs a problem unless it is known already, and lists it for this long."""
        if all(problem.cause != cause for problem in self.current()):
            LOGGER.warning("%s", message)
        self._latest[cause] = time.monotonic() + seconds, message

    def clear(self, cause: str) -> None:
        """The problem is over."""
        self._latest.pop(cause, None)

    def current(self) -> list[Problem]:
        """Those that still hold."""
        now = time.monotonic()
        return [Problem(cause, "", message) for cause, (until, message) in self._latest.copy().items() if until > now]

    def newer_file(self, path: Path) -> None:
        """A file that only a later version can read."""
        message = f"{path.name} is from a newer version of the collector, and is kept unread. Update the collector."
        self.report("newer_file", message, math.inf)

    def damaged_file(self, path: Path) -> None:
        """A file that is cut short or garbled."""
        message = (
            f"{path.name} is cut short or damaged, as after a power cut. It is kept, and what can be read is used. "
            "If this happens again and again, check the disk."
        )
        self.report("damaged_file", message, 3600)

    def cannot_write(self, path: Path, error: OSError) -> None:
        """A full or failing disk."""
        message = f"Cannot write to {path.parent}: {error.strerror}. Free some space; until then, data waits in memory."
        self.report("disk_full", message, 180)
