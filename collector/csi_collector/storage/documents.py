"""Small versioned JSON files that survive a kill, a full disk and a downgrade."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..problems import Problems

VERSION = 1


def replace(path: Path, content: bytes) -> None:
    """Write a file that only its owner can read. A kill leaves either the old content or the new."""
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
        self._leave_alone = False
        self._stored: dict[str, Any] | None = None

    def load[T](self, parse: Callable[[Any], T], default: T) -> T:
        """Return what `parse` makes of the file, or else the default.

        A damaged file is set aside. One that is newer, or that the system refuses to read, is never overwritten.
        """
        try:
            content = self._path.read_bytes()
        except FileNotFoundError:
            return default
        except OSError as error:
            self._leave_alone = True
            self._problems.unreadable_file(self._path, error)
            return default
        try:
            data = json.loads(content)
            if data.pop("version") > VERSION:
                self._leave_alone = True
                self._problems.newer_file(self._path)
                return default
            parsed, self._stored = parse(data), data
        except Exception:  # whatever the bytes are, and however `parse` trips over them
            self._set_aside()
            return default
        return parsed

    def save(self, data: dict[str, Any]) -> None:
        """Write the file if something has changed. This may be called again and again until it succeeds."""
        if self._leave_alone or data == self._stored:
            return
        try:
            replace(self._path, json.dumps({"version": VERSION} | data).encode())
            self._stored = data
        except OSError as error:
            self._problems.cannot_write(self._path, error)

    def _set_aside(self) -> None:
        try:
            self._problems.damaged_file(self._path.replace(self._path.with_suffix(".damaged")))
        except OSError:
            self._leave_alone = True
            self._problems.damaged_file(self._path)
