"""Small versioned JSON files that survive a kill, a full disk and a downgrade."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from csi_rooms_measure.errors import InputError

from ..problems import Problems

VERSION = 1


def replace(path: Path, content: bytes) -> None:
    """Leaves either the old content or the new, for the owner's eyes only."""
    draft = path.with_suffix(".draft")
    with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


class Document:
    """One file. The collector carries on from memory when it cannot be read or written."""

    def __init__(self, path: Path, problems: Problems) -> None:
        self._path, self._problems = path, problems
        self._newer = False
        self._stored: dict[str, Any] | None = None

    def load[T](self, parse: Callable[[Any], T], default: T) -> T:
        """What `parse` makes of the file. A damaged file is set aside, and a newer one is left alone."""
        try:
            data = json.loads(self._path.read_bytes())
            if data.pop("version") > VERSION:
                self._newer = True
                self._problems.newer_file(self._path)
                return default
            self._stored = data
            return parse(data)
        except FileNotFoundError:
            return default
        except ValueError, LookupError, TypeError, AttributeError, InputError:
            self._problems.damaged_file(self._path.replace(self._path.with_suffix(".damaged")))
            self._stored = None
            return default

    def save(self, data: dict[str, Any]) -> None:
        """Writes only if something changed, so it may be called again and again until it succeeds."""
        if self._newer or data == self._stored:
            return
        try:
            replace(self._path, json.dumps({"version": VERSION} | data).encode())
            self._stored = data
        except OSError as error:
            self._problems.cannot_write(self._path, error)
