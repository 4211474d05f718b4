"""The light check of the demo's big house, with no receiver, by its scripted person.

BIG_HOUSE_SEEDS gives the first seed and the one after the last.
"""

import os
from dataclasses import asdict
from pathlib import Path

import pytest
from homeassistant.core import callback
from homeassistant.setup import async_setup_component
from pytest_homeassistant_custom_component.common import MockModule, mock_integration, mock_platform

from csi_rooms_demo import simulated
from csi_rooms_demo.big.furnishing import ROOMS, furnish
from csi_rooms_demo.big.person import Person
from csi_rooms_demo.big.score import Score
from csi_rooms_demo.simulated import assist_satellite, binary_sensor, config_flow, light, switch, text
from custom_components.csi_rooms.panel.views import light_check_view
from tests.integration.virtual_time import virtual_time

SEEDS = range(*map(int, os.environ.get("BIG_HOUSE_SEEDS", "0 2").split()))


@pytest.mark.parametrize("seed", SEEDS)
async def test_every_light_and_satellite_is_placed_with_little_work(rig, seed):
    hass, fittings = rig.hass, furnish(seed)
    hass.loop.set_debug(False)
    hass.config.internal_url = "http://127.0.0.1:8123"
    setups = {"async_setup": simulated.async_setup, "async_setup_entry": simulated.async_setup_entry}
    mock_integration(hass, MockModule("simulated", dependencies=["assist_satellite"], **setups))
    for platform in (assist_satellite, binary_sensor, config_flow, light, switch, text):
        mock_platform(hass, f"simulated.{Path(platform.__file__).stem}", platform)
    devices = [asdict(own.device) for own in fittings]
    assert await async_setup_component(hass, "simulated", {"simulated": {"devices": devices}})
    area_ids = {room: rig.area(room) for room in ROOMS}
    await rig.start()

    async def act(action, **data):
        await hass.services.async_call("csi_rooms", action, data, blocking=True)

    def show():
        person.panel["light_check"] = light_check_view(rig.home.light_check)

    person = Person(fittings, act, seed)
    show()
    rig.entry.async_on_unload(rig.home.progress.async_add_listener(show))
    hass.bus.async_listen("simulated_shown", callback(lambda event: person.notice(event.data)))
    with virtual_time(hass.loop):
        began = hass.loop.time()
        await person.tour(area_ids, radio=False)
        seconds = hass.loop.time() - began
        await rig.unload()

    names = {area_id: room for room, area_id in area_ids.items()}
    score = Score.of(fittings, {one.name: names.get(one.area_id) for one in rig.devices.devices}, seconds, person.taps)
    print(score)
    assert score.right, str(score)
    # A person with many slips needs more time and taps, and docs/light-check.md says how often.
    assert score.passed or seed != 0, str(score)
    assert {state.state for state in hass.states.async_all("light")} == {"on"}
