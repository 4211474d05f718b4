"""The webhook to which the Sensor Logger app pushes a phone's accelerometer."""

import asyncio
import struct
from http import HTTPStatus
from typing import TYPE_CHECKING, Final

from aiohttp import web
from homeassistant.components import webhook
from homeassistant.core import HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.util.json import json_loads

from ..const import DOMAIN, LOGGER
from ..devices.areas import area_exists
from .counts import Counts
from .recording import MOST_PHONES, Recording

if TYPE_CHECKING:
    from ..runtime import Runtime

MOST_BYTES: Final = 2 << 20
LONGEST_ID: Final = 200
MOST_ACCELERATION: Final = 1000
SECONDS: Final = 60
"""Readings are gathered for this long, counted and dropped."""
SPAN: Final = 1 << 12
"""Times are kept modulo this many seconds, so that they fit a float32 and need no shared origin."""


def parse_push(body: bytes) -> tuple[str, bytes]:
    """The phone's id, and its accelerometer's readings as a Recording holds them. Raises ValueError, with the cause."""
    match json_loads(body):
        case {"deviceId": str(phone), "payload": list(entries)} if len(phone) <= LONGEST_ID:
            pass
        case _:
            raise ValueError("a push is a JSON object with a deviceId and a payload")
    rows = bytearray()
    for entry in entries:
        match entry:
            case {"name": "accelerometer", "time": int() | float() as time, "values": {"x": x, "y": y, "z": z}}:
                if all(isinstance(value, int | float) and abs(value) < MOST_ACCELERATION for value in (x, y, z)):
                    rows += struct.pack("<4f", time / 1e9 % SPAN, x, y, z)
    return phone, bytes(rows)


class SensorLogger:
    """Gathers each area's pushes, and has them counted once a minute for as long as they come."""

    def __init__(self, home: Runtime, counts: Counts) -> None:
        self._home = home
        self._counts = counts
        self._phones: dict[str, dict[str, Recording]] = {}
        self._failing = False
        self.webhook_id = home.store.state.webhook_id or webhook.async_generate_id()
        home.store.async_update(webhook_id=self.webhook_id)

    @callback
    def async_start(self) -> None:
        """Opens the webhook to the local network, until the entry is unloaded."""
        hass, name = self._home.hass, "CSI Rooms: Sensor Logger"
        webhook.async_register(
            hass, DOMAIN, name, self.webhook_id, self._take, local_only=True, allowed_methods=["POST"]
        )
        self._home.entry.async_on_unload(lambda: webhook.async_unregister(hass, self.webhook_id))

    async def _take(self, hass: HomeAssistant, _webhook_id: str, request: web.Request) -> web.Response:
        area_id = request.query.get("area", "")
        if not area_exists(self._home.hass, area_id):
            return web.Response(status=HTTPStatus.NOT_FOUND, text="End the address with ?area= and an area's id.")
        body = bytearray()
        while chunk := await request.content.read(1 << 16):
            body += chunk
            if len(body) > MOST_BYTES:
                text = "A push holds at most 2 MB. Shorten the batch period, or turn off the other sensors."
                return web.Response(status=HTTPStatus.REQUEST_ENTITY_TOO_LARGE, text=text)
        try:
            phone, readings = await hass.async_add_executor_job(parse_push, bytes(body))
        except ValueError as error:
            return web.Response(status=HTTPStatus.BAD_REQUEST, text=f"This is not Sensor Logger's push: {error}.")
        if not readings:
            return web.Response()
        if area_id not in self._phones:
            self._phones[area_id] = {}
            self._home.entry.async_create_background_task(hass, self._count_soon(area_id), f"{DOMAIN} Sensor Logger")
        phones = self._phones[area_id]
        if phone not in phones and len(phones) >= MOST_PHONES:
            return web.Response(status=HTTPStatus.TOO_MANY_REQUESTS, text=f"An area takes {MOST_PHONES} phones.")
        phones.setdefault(phone, Recording()).add_motion(readings)
        return web.Response()

    async def _count_soon(self, area_id: str) -> None:
        await asyncio.sleep(SECONDS)
        try:
            await self._counts.async_count(area_id, list(self._phones.pop(area_id).values()), heard=False)
        except HomeAssistantError as error:
            if not self._failing:
                LOGGER.warning("Sensor Logger's phones could not be counted: %s", error)
            self._failing = True
        else:
            self._failing = False
