"""What `scripts/fuzz` can run. Each `*_targets.py` in this folder has a dictionary, TARGETS, of these by name."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path


@dataclass(frozen=True)
class Target:
    seeds: Callable[[], list[bytes]]
    """Valid inputs, to be mutated."""
    run: Callable[[list[bytes]], None]
    """Parses these inputs. It catches the errors that bad input should give; any other is a finding."""
    batch: int = 1
    """How many inputs go into one call, for parsers that take many packets at once."""


def targets() -> dict[str, Target]:
    modules = [import_module(f"tests.fuzz.{path.stem}") for path in sorted(Path(__file__).parent.glob("*_targets.py"))]
    return {name: target for module in modules for name, target in module.TARGETS.items()}
