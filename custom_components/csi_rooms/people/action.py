"""The action `count_people`, for administrators and automations."""

from typing import Any, Final

import probatio
from homeassistant.core import HomeAssistant, ServiceCall, ServiceResponse, SupportsResponse, callback
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.selector import MediaSelector, MediaSelectorConfig
from homeassistant.helpers.service import async_register_admin_service

from ..const import DOMAIN
from ..devices.areas import area_name, require_area
from ..errors import refusal
from ..tasks import async_see_through
from .counting import async_get_counting
from .counts import Origin
from .interruptions import while_area_exists
from .listen import async_camera_input, async_listen, async_media_input
from .recording import MAX_SECONDS
from .rounds import ROUND_SECONDS

MIN_SECONDS: Final = 10
"""A camera's stream takes a few to start."""
SCHEMA: Final = probatio.All(
    probatio.Schema(
        {
            probatio.Required("area_id"): cv.string,
            probatio.Exclusive("camera", "source"): cv.entity_domain("camera"),
            probatio.Exclusive("media", "source"): probatio.Any(str, MediaSelector(MediaSelectorConfig(accept=["*"]))),
            probatio.Optional("duration", default=ROUND_SECONDS): probatio.All(
                probatio.Coerce(int), probatio.Range(MIN_SECONDS, MAX_SECONDS)
            ),
        }
    ),
    cv.has_at_least_one_key("camera", "media"),
)


@callback
def async_register_action(hass: HomeAssistant) -> None:
    """Register the action. While counting is off, it refuses."""
    async_register_admin_service(hass, DOMAIN, "count_people", _async_count_people, SCHEMA, SupportsResponse.OPTIONAL)


async def _async_count_people(call: ServiceCall) -> ServiceResponse:
    # As a job of the entry's, it stops listening as soon as someone turns counting off.
    return await async_see_through(call.hass, async_get_counting(call.hass).entry, _async_count(call), "count")


async def _async_count(call: ServiceCall) -> dict[str, Any]:
    hass, area_id = call.hass, call.data["area_id"]
    counting = async_get_counting(hass)
    require_area(hass, area_id)
    if area_id in counting.action_areas:
        raise refusal("already_counting", area=area_name(hass, area_id))
    counting.action_areas.add(area_id)
    try:
        async with while_area_exists(hass, area_id):
            await counting.counter.async_find()
            if source := call.data.get("camera"):
                arguments = await async_camera_input(hass, source)
            else:
                source = media if isinstance(media := call.data["media"], str) else media["media_content_id"]
                arguments = await async_media_input(hass, source)
            with counting.counts.microphone(area_id):
                recording = await async_listen(hass, arguments, call.data["duration"], source)
            try:
                answer = await counting.counter.async_count([recording])
            finally:
                recording.drop()
    finally:
        counting.action_areas.remove(area_id)
    _, presence = counting.counts.async_publish(area_id, answer, Origin.MICROPHONES)
    return {"people": presence.people, **presence.numbers(), "notes": [n.translated(hass) for n in presence.notes]}
