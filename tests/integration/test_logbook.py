"""Placements in the real logbook."""

from datetime import timedelta

import pytest
from homeassistant.setup import async_setup_component
from homeassistant.util import dt as dt_util
from pytest_homeassistant_custom_component.components.recorder.common import async_wait_recording_done


@pytest.mark.parametrize(
    ("language", "message"),
    [("en", "was placed in Küche by CSI Rooms"), ("de", "wurde von CSI Rooms Küche zugeordnet")],
)
async def test_a_devices_activity_shows_its_placement_after_the_area_is_deleted(
    recorder_mock, rig, engine, hass_ws_client, language, message
):
    rig.hass.config.language = language
    lamp = rig.add("lamp", entities=["sensor", "light"])
    assert await async_setup_component(rig.hass, "logbook", {})
    await rig.start()
    await engine.answers({"lamp": "Küche"})
    rig.areas.async_delete(rig.area("Küche"))
    await async_wait_recording_done(rig.hass)

    client = await hass_ws_client(rig.hass)
    since = (dt_util.utcnow() - timedelta(hours=1)).isoformat()
    card = {"device_ids": [lamp], "entity_ids": ["sensor.lamp", "light.lamp"]}
    for scope in (card, {}):
        await client.send_json_auto_id({"type": "logbook/get_events", "start_time": since, **scope})
        lines = (await client.receive_json())["result"]
        assert [(line["name"], line["message"]) for line in lines if "message" in line] == [("lamp", message)]
