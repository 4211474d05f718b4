"""Asks the system's own tools about the network."""

import asyncio
import json
import subprocess
from typing import Any

from csi_rooms_measure.errors import InputError

PATIENCE = 15


class ToolError(InputError):
    """A tool is missing, or refused."""


async def run(*command: str) -> str:
    """A command's output."""
    try:
        done = await asyncio.to_thread(
            subprocess.run, command, stdin=subprocess.DEVNULL, capture_output=True, timeout=PATIENCE
        )
    except FileNotFoundError:
        raise ToolError(f"The program {command[0]} is not installed.", "missing_program") from None
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ToolError(f"{command[0]} failed: {error}") from None
    if done.returncode:
        complaint = done.stderr.decode(errors="replace").strip()
        cause = "no_permission" if "not permitted" in complaint else "bad_input"
        raise ToolError(f"`{' '.join(command)}` failed: {complaint:.200}", cause)
    return done.stdout.decode(errors="replace")


async def ip(*arguments: str) -> list[dict[str, Any]]:
    """What `ip` lists."""
    listed: list[dict[str, Any]] = json.loads(await run("ip", "-json", *arguments))
    return listed
