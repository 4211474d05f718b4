"""The real collector, as a process on loopback."""

import asyncio
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from custom_components.csi_rooms.client import Client


class Collector:
    """`with Collector(tmp_path, "--replay", capture, "--speed", "max") as collector:`

    It keeps its port and data when started again, and pings nobody unless the arguments say so. `prefix` is a command
    to run it under, and `module` is what Python runs in place of `csi-rooms collect`.
    """

    token = "a-token-for-the-tests"
    host = "127.0.0.1"

    def __init__(self, folder, *arguments, prefix=(), env=None, module=None):
        self.data = Path(folder) / "collector-data"
        self.data.mkdir(parents=True, exist_ok=True)
        self.arguments = list(arguments)
        self.port = 0
        self.process = None
        self._log = Path(folder) / "collector.log"
        program = [sys.executable, *module] if module else [Path(sys.executable).with_name("csi-rooms"), "collect"]
        self._command = [*prefix, *program]
        self._env = {"CSI_ROOMS_TOKEN": self.token, "OPENBLAS_NUM_THREADS": "1"} | (env or {})

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        assert "Traceback" not in self.log, self.log

    @property
    def log(self):
        return self._log.read_text()

    @property
    def stdin(self):
        """Unbuffered, for a collector with --stdin."""
        return self.process.stdin

    def client(self, session, **options):
        return Client(session, self.host, self.port, self.token, **options)

    def start(self):
        """Returns once it answers."""
        command = [*self._command, "--data", self.data, "--port", self.port, "--ping-rate", 0, *self.arguments]
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                list(map(str, command)),
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env=os.environ | self._env,
            )
        line = self.process.stdout.readline()
        if not line.startswith(b"listening on"):
            self.kill()
            raise RuntimeError(f"the collector did not start:\n{self.log}")
        self.port = int(line.rpartition(b":")[2])

    def stop(self, how=signal.SIGTERM):
        """Returns its exit code."""
        with self.process:
            self.process.send_signal(how)
            try:
                return self.process.wait(60)
            finally:
                self.process.kill()

    def kill(self):
        self.stop(signal.SIGKILL)


async def until(ask, seconds=60):
    """The first true answer of an async function."""
    deadline = time.monotonic() + seconds
    while not (answer := await ask()):
        assert time.monotonic() < deadline, "it never happened"
        await asyncio.sleep(0.05)
    return answer


async def replayed(client):
    """The collector's health, once every replay has finished."""

    async def finished():
        health = await client.health()
        return all(source.state == "finished" for source in health.sources if source.kind == "replay") and health

    return await until(finished, 200)
