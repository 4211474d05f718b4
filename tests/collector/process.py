"""The real collector, as a process on loopback."""

import asyncio
import os
import signal
import subprocess
import sys
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from pathlib import Path
from typing import IO, Any, Self

from aiohttp import ClientSession

from custom_components.csi_rooms.receivers.collector.client import Client
from custom_components.csi_rooms.receivers.collector.models import Health, Page


class Collector:
    """`with Collector(tmp_path, "--replay", capture, "--speed", "max") as collector:`

    It keeps its port and data when started again, and pings nobody unless the arguments say so. `prefix` is a command
    to run it under, and `module` is what Python runs in place of `csi-rooms collect`.
    """

    token = "a-token-for-the-tests"
    host = "127.0.0.1"

    def __init__(
        self,
        folder: Path | str,
        *arguments: object,
        prefix: Sequence[object] = (),
        env: Mapping[str, str] | None = None,
        module: Sequence[str] = (),
    ) -> None:
        self.data = Path(folder) / "collector-data"
        self.data.mkdir(parents=True, exist_ok=True)
        self.arguments = list(arguments)
        self.port = 0
        self.process: subprocess.Popen[bytes]
        self._log = Path(folder) / "collector.log"
        program = [sys.executable, *module] if module else [Path(sys.executable).with_name("csi-rooms"), "collect"]
        self.command: list[object] = [*prefix, *program]
        self._env = {"CSI_ROOMS_TOKEN": self.token, "OPENBLAS_NUM_THREADS": "1"} | dict(env or {})

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        assert "Traceback" not in self.log, self.log

    @property
    def log(self) -> str:
        return self._log.read_text()

    @property
    def stdin(self) -> IO[bytes]:
        """Unbuffered, for a collector with --stdin."""
        assert self.process.stdin
        return self.process.stdin

    def memory(self, field: str = "VmRSS") -> int:
        """Bytes in use; VmHWM gives the peak."""
        return int(Path(f"/proc/{self.process.pid}/status").read_text().split(f"{field}:")[1].split()[0]) * 1024

    def client(self, session: ClientSession, **options: Any) -> Client:
        return Client(session, self.host, self.port, self.token, **options)

    def start(self) -> None:
        """Returns once it answers."""
        command = [*self.command, "--data", self.data, "--port", self.port, "--ping-rate", 0, *self.arguments]
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                list(map(str, command)),
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env=os.environ | self._env,
            )
        assert self.process.stdout
        line = self.process.stdout.readline()
        if not line.startswith(b"listening on"):
            self.kill()
            raise RuntimeError(f"the collector did not start:\n{self.log}")
        self.port = int(line.rpartition(b":")[2])

    def stop(self, how: int = signal.SIGTERM) -> int:
        """Returns its exit code."""
        with self.process:
            self.process.send_signal(how)
            try:
                return self.process.wait(60)
            finally:
                self.process.kill()

    def kill(self) -> None:
        self.stop(signal.SIGKILL)


async def until[T](ask: Callable[[], Awaitable[T | None]], seconds: float = 60) -> T:
    """The first true answer of an async function."""
    deadline = time.monotonic() + seconds
    while not (answer := await ask()):
        assert time.monotonic() < deadline, "it never happened"
        await asyncio.sleep(0.05)
    return answer


async def replayed(client: Client) -> Health:
    """The collector's health, once every replay has finished."""

    return await health_when(
        client, lambda health: all(source.state == "finished" for source in health.sources if source.kind == "replay")
    )


async def health_when(client: Client, holds: Callable[[Health], object]) -> Health:
    """The collector's health, once something holds of it."""

    async def ask() -> Health | None:
        health = await client.health()
        return health if holds(health) else None

    return await until(ask, 120)


async def pages(client: Client, cursor: str | None = None) -> list[Page]:
    """All that there is after a cursor."""
    fetched = [await client.windows(cursor)]
    while fetched[-1].more:
        fetched.append(await client.windows(fetched[-1].cursor))
    return fetched


def patched(code: str) -> list[str]:
    """A `module` that runs some code before the collector, such as to shorten a wait."""
    return ["-c", f"{code}\nimport csi_collector.__main__"]
