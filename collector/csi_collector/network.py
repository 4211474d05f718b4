"""Asks the system's own tools about the network."""

import json
import subprocess
from typing import Any

from .causes import CollectorError
from .threads import run_to_completion

TIMEOUT_SECONDS = 15
"""A USB adapter's driver can take several seconds to load its firmware."""


class ToolError(CollectorError):
    """A tool is missing, or refused."""


async def run(*command: str) -> str:
    """Run a command and return its output, or raise ToolError."""
    try:
        done = await run_to_completion(
            lambda: subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=TIMEOUT_SECONDS)
        )
    except FileNotFoundError:
        raise ToolError("missing_program", program=command[0]) from None
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ToolError("command_failed", command=command[0], error=error) from None
    if done.returncode:
        complaint = done.stderr.decode(errors="replace").strip()
        if "not permitted" in complaint:
            raise ToolError("needs_net_admin")
        raise ToolError("command_failed", command=" ".join(command), error=f"{complaint:.200}")
    return done.stdout.decode(errors="replace")


async def ip(*arguments: str) -> list[dict[str, Any]]:
    """Return what `ip` lists."""
    listed: list[dict[str, Any]] = json.loads(await run("ip", "-json", *arguments))
    return listed
