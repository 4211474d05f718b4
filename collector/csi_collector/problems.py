"""What is wrong with the collector, for the log and for Home Assistant's Repairs."""

import logging
import math
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, Self

from csi_rooms_measure.errors import InputError

from .causes import CollectorError

LOGGER = logging.getLogger(__name__)
DAMAGE_SECONDS = 3600
"""How long a damaged file is listed. It needs no action, so the repair should go away by itself."""
RECURRING_SECONDS = 180
"""How long a failed write or an internal error is listed. The next attempt comes sooner, and renews it."""


class Problem(NamedTuple):
    """One entry of `problems` in /v1/health."""

    cause: str
    """A word for programs."""
    source: str
    """The receiver's name, or empty for the collector as a whole."""
    message: str
    """The cause and its cure in English."""
    key: str
    """The message's key in `causes.TEXTS`."""
    placeholders: Mapping[str, str]

    @classmethod
    def from_error(cls, error: InputError, source: str = "") -> Self:
        """Describe an error. Those of the decoder have no key of their own, so their cause serves as one."""
        if isinstance(error, CollectorError):
            return cls(error.cause, source, str(error), error.key, error.placeholders)
        return cls(error.cause, source, str(error), error.cause, {})


class Problems:
    """The latest problem of each cause. Each is forgotten when it has not recurred for a while."""

    def __init__(self, source: str = "") -> None:
        self._source = source
        self._latest: dict[str, tuple[float, Problem]] = {}

    def report(self, error: InputError, seconds: float, *, traceback: bool = False) -> None:
        """List a problem for this long, and log it unless it is listed already."""
        if all(problem.cause != error.cause for problem in self.current()):
            LOGGER.warning("%s%s", f"{self._source}: " if self._source else "", error, exc_info=traceback)
        self._latest[error.cause] = time.monotonic() + seconds, Problem.from_error(error, self._source)

    def clear(self, cause: str) -> None:
        """Stop listing a problem that is over."""
        self._latest.pop(cause, None)

    def current(self) -> list[Problem]:
        """Return the problems that still hold."""
        now = time.monotonic()
        return [problem for until, problem in self._latest.copy().values() if until > now]

    @contextmanager
    def contained(self) -> Iterator[None]:
        """Turn an unexpected exception into a problem, so that the rest of the collector carries on."""
        try:
            yield
        except Exception as error:
            self.report(CollectorError("internal_error", error=f"{error!r:.200}"), RECURRING_SECONDS, traceback=True)

    def newer_file(self, path: Path) -> None:
        """Report a file that only a later version can read."""
        self.report(CollectorError("newer_file", file=path.name), math.inf)

    def damaged_file(self, path: Path) -> None:
        """Report a file that is cut short or garbled."""
        self.report(CollectorError("damaged_file", file=path.name), DAMAGE_SECONDS)

    def unreadable_file(self, path: Path, error: OSError) -> None:
        """Report a file that the system refuses to read."""
        self.report(CollectorError("unreadable_file", file=path.name, error=error.strerror), math.inf)

    def cannot_write(self, path: Path, error: OSError) -> None:
        """Report a full or failing disk."""
        self.report(CollectorError("disk_full", folder=path.parent, error=error.strerror), RECURRING_SECONDS)
