"""One running host node."""

import asyncio
import os
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from pathlib import Path
from typing import Any, Self, cast

from custom_components.csi_rooms.receivers.esphome.stream import ResetReason

from ..instance import Instance, until
from .build import compile_node
from .network import require_own_network

FIRST_PORT = 6053
"""ESPHome's usual port. The namespace is ours, so it and those after it are free."""


class HostNode:
    """The real component and ESPHome's real API, in a process. It keeps its flash when it is started again."""

    def __init__(self, folder: Path, number: int = 1, *, channel: int = 6, radio_error: int = 0) -> None:
        """`number` tells nodes apart. With `radio_error`, the radio refuses to start, and gives that code."""
        self.folder = folder
        self.channel = channel
        self.address = f"02:c5:1a:00:01:{number:02x}"
        self.name = f"Receiver 0001{number:02x}"
        """As Home Assistant shows it."""
        self.port = FIRST_PORT + number
        self._radio_error = radio_error
        self._process: asyncio.subprocess.Process | None = None

    async def __aenter__(self) -> Self:
        await self.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.kill()

    async def start(self, reason: ResetReason = ResetReason.POWER_ON) -> None:
        """Start the node, compiling it if need be, and return once it takes connections."""
        require_own_network()
        program = await asyncio.to_thread(compile_node)
        settings = {
            "ESPHOME_PREFDIR": self.folder,
            "CSI_ROOMS_ADDRESS": self.address.replace(":", ""),
            "CSI_ROOMS_PORT": self.port,
            "CSI_ROOMS_CHANNEL": self.channel,
            "CSI_ROOMS_RESET_REASON": reason.value,
            "CSI_ROOMS_RADIO_ERROR": self._radio_error,
        }
        self.folder.mkdir(parents=True, exist_ok=True)
        with (self.folder / "log").open("wb") as log:
            self._process = await asyncio.create_subprocess_exec(
                program,
                stdin=asyncio.subprocess.PIPE,
                stdout=log,
                stderr=log,
                env=os.environ | {name: str(value) for name, value in settings.items()},
                start_new_session=True,
            )
        await until(self._takes_connections, f"{self.name} to start")

    async def kill(self) -> None:
        """End the node as a power cut or a crash would."""
        process, self._process = self._process, None
        if process:
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate(b"")

    def play(self, frames: bytes) -> None:
        """Put frames from `air_frames` on the air, each at its time. A node that is not running misses them."""
        if self._process and self._process.stdin and self._process.returncode is None:
            self._process.stdin.write(frames)

    async def add_to(self, home: Instance) -> str:
        """Add the node through the config flow of Home Assistant's `esphome` integration, and return the entry's id."""
        return await home.add_integration("esphome", host="127.0.0.1", port=self.port)

    async def wait_until_listening(self, home: Instance) -> None:
        """Return once a lease has made the node listen to devices since it last started, and CSI Rooms knows it."""

        async def listening() -> bool:
            return "Measuring the named devices" in self.log() and (await self.view(home)).get("state") == "listening"

        await until(listening, f"{self.name} to be given a lease")

    async def view(self, home: Instance) -> dict[str, Any]:
        """Return what the panel's Receivers view has on the node, which is nothing until it is found."""
        async with aclosing(cast(AsyncGenerator[Any], home.subscribe("csi_rooms/receivers/subscribe"))) as events:
            return next((view for view in (await anext(events))["receivers"] if view["name"] == self.name), {})

    def log(self) -> str:
        """Return what the node has logged since it last started."""
        return (self.folder / "log").read_text()

    async def _takes_connections(self) -> bool:
        if self._process is None or self._process.returncode is not None:
            raise RuntimeError(f"{self.name} ended:\n{self.log()}")
        try:
            _, writer = await asyncio.open_connection("127.0.0.1", self.port)
        except ConnectionRefusedError:
            return False
        writer.close()
        await writer.wait_closed()
        return True
