"""The HTTP API."""

import asyncio
import hmac
import json
import math
import time
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler

from csi_rooms_measure.errors import InputError

from .. import __version__
from ..service import Service
from ..storage import pages
from ..watch import Watch
from . import health

API_VERSIONS = "1"
"""Sent with every answer, so that a client can tell another version of the collector from another program."""
OPEN_PATH = "/health"
MAX_CLOCK_SECONDS = 2**32 - 10**6
"""Windows count their time in 32 bits, and some room is left for the run to go on."""
SERVICE = web.AppKey("service", Service)
TOKEN = web.AppKey("token", bytes)

routes = web.RouteTableDef()


def make_app(service: Service, token: str) -> web.Application:
    """Make the API. Every route needs the token, whoever adds it, except for the bare health check."""
    app = web.Application(middlewares=[_guard])
    app[SERVICE], app[TOKEN] = service, f"Bearer {token}".encode()
    app.add_routes(routes)
    app.on_response_prepare.append(_name_versions)
    return app


async def _name_versions(_: web.Request, response: web.StreamResponse) -> None:
    response.headers["CSI-API"] = API_VERSIONS


def _refusal(status: int, cause: str, message: str) -> web.Response:
    return web.json_response({"cause": cause, "message": message}, status=status)


@web.middleware
async def _guard(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Check the token, take the caller's time, and word each refusal as JSON."""
    if request.path == OPEN_PATH:
        return await handler(request)
    offered = request.headers.get("Authorization", "").encode(errors="replace")
    if not hmac.compare_digest(offered, request.app[TOKEN]):
        return _refusal(401, "bad_token", "the token is missing or wrong")
    settings = request.app[SERVICE].settings
    settings.last_request = settings.clock.steady()
    try:
        if (theirs := request.headers.get("CSI-Clock")) is not None:
            if not 0 < (seconds := _number(theirs)) < MAX_CLOCK_SECONDS:
                raise InputError("CSI-Clock must be the time in epoch seconds")
            await request.app[SERVICE].hear_time(seconds)
        return await handler(request)
    except InputError as error:
        return _refusal(400, error.cause, str(error))
    except web.HTTPClientError as error:
        return _refusal(error.status, "too_large" if error.status == 413 else "bad_request", error.text or error.reason)


def _number(text: str) -> float:
    """Read a number. Anything else gives NaN, which fails every check of its range."""
    try:
        return float(text)
    except ValueError:
        return math.nan


async def _body(request: web.Request) -> dict[str, Any]:
    try:
        body = json.loads(await request.read())
    except ValueError, RecursionError:
        body = None
    if not isinstance(body, dict):
        raise InputError("the body must be a JSON object")
    return body


@routes.get(OPEN_PATH)
async def _alive(_: web.Request) -> web.Response:
    return web.Response(text="ok")


@routes.get("/v1/info")
async def _info(request: web.Request) -> web.Response:
    service = request.app[SERVICE]
    error = round(time.time() - service.clock.now(), 1)
    return web.json_response({"id": service.id, "version": __version__, "clock_error": error})


@routes.put("/v1/watch")
async def _watch(request: web.Request) -> web.Response:
    await request.app[SERVICE].watch(Watch.from_json(await _body(request)))
    return web.json_response({})


@routes.put("/v1/walk")
async def _walk(request: web.Request) -> web.Response:
    request.app[SERVICE].walk((await _body(request)).get("seconds"))
    return web.json_response({})


@routes.get("/v1/windows")
async def _windows(request: web.Request) -> web.Response:
    service = request.app[SERVICE]
    batch, cursor, more, gap = await service.page(request.query.get("cursor", ""))
    return web.Response(
        body=await asyncio.to_thread(pages.encode, batch, id=service.id, cursor=cursor, more=more, gap=gap)
    )


@routes.get("/v1/live")
async def _live(request: web.Request) -> web.Response:
    service = request.app[SERVICE]
    batch = service.live(_number(request.query.get("seconds", "4")))
    return web.Response(body=pages.encode(batch, id=service.id, cursor="", more=False, gap=False))


@routes.get("/v1/health")
async def _health(request: web.Request) -> web.Response:
    return web.json_response(health.report(request.app[SERVICE]))
