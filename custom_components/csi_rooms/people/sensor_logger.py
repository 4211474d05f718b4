"""The webhook to which the Sensor Logger app pushes a phone's accelerometer."""

import asyncio
import struct
from typing import Final

from aiohttp import web
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from homeassistant.util.json import json_loads

from ..const import DOMAIN, LOGGER
from ..devices.areas import area_exists
from ..errors import refusal
from .counter import Counter
from .counts import Counts, Origin
from .interruptions import while_area_exists
from .messages import Message
from .recording import MAX_PHONES, Recording

STATUS_WITH_MESSAGE: Final = 499
"""The app shows a response's text to its user with this status, and with no other."""
MAX_MEGABYTES: Final = 2
"""Over a minute of all a phone's sensors, where the app pushes every second."""
MAX_ID_LENGTH: Final = 200
"""The app's own ids have 36 characters."""
MAX_ACCELERATION: Final = 1000
"""m/s², far beyond what a phone measures."""
GATHER_SECONDS: Final = 60
"""Readings are gathered for this long, counted and dropped."""
WRAP_SECONDS: Final = 1 << 12
"""Times are kept modulo this, so that they fit a float32 and need no shared origin."""


def parse_push(body: bytes) -> tuple[str, bytes]:
    """Return the phone's id, and its accelerometer's readings as a Recording holds them, or raise ValueError."""
    match json_loads(body):
        case {"deviceId": str(phone), "payload": list(entries)} if len(phone) <= MAX_ID_LENGTH:
            pass
        case _:
            raise ValueError("a push is a JSON object with a deviceId and a payload")
    rows = bytearray()
    for entry in entries:
        match entry:
            case {"name": "accelerometer", "time": int() | float() as time, "values": {"x": x, "y": y, "z": z}}:
                if all(isinstance(value, int | float) and abs(value) < MAX_ACCELERATION for value in (x, y, z)):
                    rows += struct.pack("<4f", time / 1e9 % WRAP_SECONDS, x, y, z)
    return phone, bytes(rows)


class SensorLogger:
    """Gathers each area's pushes, and has them counted once a minute for as long as they come."""

    def __init__(self, entry: ConfigEntry, counter: Counter, counts: Counts) -> None:
        self._entry = entry
        self._counter = counter
        self._counts = counts
        self._phones: dict[str, dict[str, Recording]] = {}
        """By area id, and then by the phone's."""
        self._failing = False

    async def async_take(self, hass: HomeAssistant, _webhook_id: str, request: web.Request) -> web.Response:
        """Take one push, or tell the app's user why it cannot be counted."""
        try:
            await self._async_gather(hass, request)
        except HomeAssistantError as error:
            return web.Response(status=STATUS_WITH_MESSAGE, text=Message.of(error).translated(hass))
        return web.Response()

    async def _async_gather(self, hass: HomeAssistant, request: web.Request) -> None:
        self._counter.check_last_poll()
        body = bytearray()
        async for chunk in request.content.iter_any():
            body += chunk
            if len(body) > MAX_MEGABYTES << 20:
                raise refusal("push_too_large", megabytes=str(MAX_MEGABYTES))
        try:
            phone, readings = await hass.async_add_executor_job(parse_push, bytes(body))
        except ValueError as error:
            raise refusal("push_unreadable") from error
        if not area_exists(hass, area_id := request.query.get("area", "")):
            raise refusal("push_without_area")
        if not readings:  # The app's test of its address has none.
            return
        if area_id not in self._phones:
            self._phones[area_id] = {}
            self._entry.async_create_background_task(hass, self._async_count(hass, area_id), f"{DOMAIN} Sensor Logger")
        phones = self._phones[area_id]
        if phone not in phones and len(phones) >= MAX_PHONES:
            raise refusal("too_many_phones", most=str(MAX_PHONES))
        phones.setdefault(phone, Recording()).add_motion(readings)

    async def _async_count(self, hass: HomeAssistant, area_id: str) -> None:
        try:
            async with while_area_exists(hass, area_id):
                try:
                    await asyncio.sleep(GATHER_SECONDS)
                finally:
                    phones = self._phones.pop(area_id)
                answer = await self._counter.async_count(list(phones.values()))
        except HomeAssistantError as error:
            if not self._failing:
                LOGGER.warning("Sensor Logger's phones could not be counted: %s", error)
            self._failing = True
        else:
            self._failing = False
            self._counts.async_publish(area_id, answer, Origin.SENSOR_LOGGER)
