"""The collector's routes for counting. Each count runs in a process of its own.

So capture never waits for it, its memory goes back to the system, and no audio outlives it.
"""

import argparse
import asyncio
import json
import logging
import os
import re
import sys
from pathlib import Path

from aiohttp import web

from csi_rooms_measure.errors import InputError

from . import MAX_PHONES, METHODS, RATE
from .models import extra_installed

LOGGER = logging.getLogger(__name__)
MAX_SAMPLES = 300 * RATE
MAX_READINGS = 300 * 500
"""Five minutes from each phone, whose accelerometer may give 500 readings a second."""
MAX_WAITING = 8
"""Counts run one at a time, and a longer queue would outlast TIMEOUT_SECONDS on a Raspberry Pi."""
TIMEOUT_SECONDS = 600
"""Allows for the first count, which downloads the models."""
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the collector's options for counting."""
    parser.add_argument(
        "--models", type=Path, metavar="DIR", help="the folder of the models that count people (default: DATA/models)"
    )


def mount(app: web.Application, models: Path) -> None:
    """Add the routes. `models` is where the models are kept."""
    app.router.add_get("/v1/people", _methods)
    app.router.add_post("/v1/people/count", _Counter(models).count)


async def _methods(_request: web.Request) -> web.Response:
    """List the methods that can count speakers here. `auto` needs the optional extra."""
    return web.json_response({"methods": [method for method in METHODS if method != "auto" or extra_installed()]})


def _sizes(text: str) -> list[tuple[int, int]]:
    if not re.fullmatch(r"[0-9]{1,9}:[0-9]{1,9}(,[0-9]{1,9}:[0-9]{1,9})*", text):
        raise InputError("`phones` must list each phone's sizes, as SAMPLES:READINGS,SAMPLES:READINGS.")
    sizes = [(int(samples), int(readings)) for samples, readings in (pair.split(":") for pair in text.split(","))]
    if len(sizes) > MAX_PHONES or any(a > MAX_SAMPLES or b > MAX_READINGS for a, b in sizes):
        raise InputError(f"One count takes at most {MAX_PHONES} phones, with five minutes from each.", "too_large")
    return sizes


class _Counter:
    def __init__(self, models: Path) -> None:
        self._models = models
        self._turn = asyncio.Lock()
        self._waiting = 0

    async def count(self, request: web.Request) -> web.Response:
        """Count. The body has each phone's int16 samples, then its float32 rows of seconds, x, y, z; little-endian."""
        method = request.query.get("method", "auto")
        if method not in METHODS:
            raise InputError(f"`method` must be one of {', '.join(METHODS)}.")
        sizes = _sizes(request.query.get("phones", ""))
        if self._waiting >= MAX_WAITING:
            raise InputError("Too many counts are waiting. Try again in a minute.", "busy")
        self._waiting += 1
        try:
            async with self._turn, asyncio.timeout(TIMEOUT_SECONDS):
                answer = await self._work(request, method, sizes)
        except TimeoutError:
            raise InputError("The count took too long, and was stopped.", "count_failed") from None
        finally:
            self._waiting -= 1
        return web.json_response(answer)

    async def _work(self, request: web.Request, method: str, sizes: list[tuple[int, int]]) -> object:
        worker = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", f"{__package__}.worker", method, self._models, json.dumps(sizes)),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            env=os.environ | ONE_THREAD,
        )
        assert worker.stdin
        assert worker.stdout
        try:
            left = sum(2 * samples + 16 * readings for samples, readings in sizes)
            async for chunk in request.content.iter_any():
                if (left := left - len(chunk)) < 0:
                    break
                worker.stdin.write(chunk)
                await worker.stdin.drain()
            if left:
                raise InputError("The body's length is not what `phones` says.")
            async for line in worker.stdout:
                match json.loads(line):
                    case {"say": text}:
                        LOGGER.info("%s", text)
                    case {"message": message, "cause": cause}:
                        raise InputError(message, cause)
                    case count:
                        return count
        except ConnectionError:
            LOGGER.debug("A count was cut short")
        finally:
            if worker.returncode is None:
                worker.kill()
            await worker.wait()
        raise InputError(
            "The count stopped early, perhaps for lack of memory. See the collector's log.", "count_failed"
        )
