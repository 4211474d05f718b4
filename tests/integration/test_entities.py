"""The entities."""

import statistics
import time
from types import SimpleNamespace

import pytest
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.event import async_call_later
from pytest_homeassistant_custom_component.common import async_capture_events

from csi_collector.sources.base import READ_PAUSE_SECONDS
from custom_components.csi_rooms.engine.types.results import Placement, Status
from custom_components.csi_rooms.placement import movement
from custom_components.csi_rooms.receivers.collector import coordinator as collector

HOLD = 30
MOVEMENT = "binary_sensor.csi_rooms_kitchen_movement"


@pytest.fixture
async def move(rig, engine, idle_collector):
    """Sets what the engine makes of the kitchen's live windows."""
    moving = {rig.area("Kitchen"): False}
    rig.add("lamp")
    await rig.start(idle_collector)
    await engine.answers(
        {"lamp": "Kitchen"}, movement=SimpleNamespace(rooms=("kitchen",), threshold=0.6, chances=lambda recent: moving)
    )

    async def move(now):
        moving["kitchen"] = None if now is None else float(now)
        await rig.home.movement.async_refresh()
        await rig.settle()

    yield move
    await rig.unload()


async def test_movement_is_polled_just_after_the_collector_has_finished_each_second(rig, move, monkeypatch):
    due = []

    def call_later(hass, delay, job):
        due.append(time.time() + delay)
        return async_call_later(hass, delay, job)

    monkeypatch.setattr(movement, "async_call_later", call_later)
    await rig.until(lambda: len(due) >= 3)
    assert 2 * READ_PAUSE_SECONDS < statistics.median(at % 1 for at in due) < 0.25


async def test_movement_shows_at_once_and_does_not_flap(rig, move):
    assert rig.state(MOVEMENT) == "off"
    changes = async_capture_events(rig.hass, "state_changed")
    await move(True)
    assert rig.state(MOVEMENT) == "on"
    for now in [False, True, None] * 5:
        await move(now)
    await move(False)
    await rig.skip(HOLD + 1)
    await move(None)
    await rig.skip(HOLD + 1)
    await move(False)
    states = [event.data["new_state"].state for event in changes if event.data["entity_id"] == MOVEMENT]
    assert states == ["on", "off", "unavailable", "off"]


async def test_an_areas_sensor_is_in_its_area_unless_a_person_takes_it_out(rig, move):
    assert rig.entities.async_get(MOVEMENT).area_id == "kitchen"
    for now in (True, False) * 2:
        await move(now)
        await rig.skip(HOLD + 1)
    assert ([device.name for device in rig.home.devices], rig.home.knowledge.visits()) == (["lamp"], [])
    rig.entities.async_update_entity(MOVEMENT, area_id=None)
    await rig.restart()
    assert rig.entities.async_get(MOVEMENT).area_id is None


async def test_hold_and_sensitivity_are_set_for_each_area_beside_a_trace(rig, move, hass_ws_client):
    await move(0.4)
    assert rig.state(MOVEMENT) == "off"
    await rig.act("set_movement", area_id="kitchen", sensitivity=90)
    await rig.act("set_movement", area_id="kitchen", hold_seconds=300)
    await move(0.4)
    client = await hass_ws_client(rig.hass)
    await client.send_json_auto_id({"type": "csi_rooms/movement/subscribe"})
    await client.receive_json()
    assert (await client.receive_json())["event"] == {"kitchen": {"probability": 0.4, "threshold": 0.205}}
    await client.close()
    await move(0.0)
    await rig.skip(HOLD + 1)
    assert rig.state(MOVEMENT) == "on"
    await rig.skip(301)
    assert rig.state(MOVEMENT) == "off"


async def test_an_areas_entity_follows_its_name_and_goes_with_it(rig, move):
    for name in ("{{ 1 + 1 }}", "<img src=x onerror=alert(1)> {area}"):
        rig.areas.async_update("kitchen", name=name)
        await rig.skip(1)
        assert rig.hass.states.get(MOVEMENT).name == f"CSI Rooms {name} movement"
    await rig.restart()
    assert rig.state(MOVEMENT) == "unavailable"
    rig.areas.async_delete("kitchen")
    await rig.skip(1)
    assert (rig.hass.states.get(MOVEMENT), rig.entities.async_get(MOVEMENT)) == (None, None)


async def test_a_devices_sensor_is_off_by_default_and_goes_with_it(rig, engine):
    lamp, sensor = rig.add("lamp"), "sensor.csi_rooms_lamp_placement"
    await rig.start()
    await engine.answers({"lamp": "Kitchen"})
    assert rig.entities.async_get(sensor).disabled_by is er.RegistryEntryDisabler.INTEGRATION
    rig.entities.async_update_entity(sensor, disabled_by=None)
    await rig.restart()
    await engine.answers({"lamp": Placement(Status.BETWEEN_ROOMS, 1, "kitchen", 0.6123)})
    assert (rig.state(sensor), rig.hass.states.get(sensor).attributes["confidence"]) == ("between_rooms", 0.61)
    await rig.act("ignore", device_id=lamp)
    assert rig.state(sensor) == "ignored"
    rig.devices.async_remove_device(lamp)
    await rig.skip(1)
    assert rig.entities.async_get(sensor) is None


async def test_the_status_says_what_is_being_waited_for(rig, engine, idle_collector, monkeypatch):
    def states():
        return [rig.state(f"sensor.csi_rooms_{name}") for name in ("status", "placed_devices", "unplaced_devices")]

    await rig.start(idle_collector)
    rig.add("zigbee", mac=None)
    await rig.skip(1)
    assert states() == ["no_devices", "0", "0"]
    rig.add("lamp")
    await rig.skip(1)
    assert (states(), rig.view("lamp").hearing) == (["waiting_for_frames", "0", "1"], "listening")
    monkeypatch.setattr(collector, "FIRST_HEARING_SECONDS", 0)
    await rig.fetch()
    assert rig.view("lamp").hearing == "unheard"
    await engine.answers({"lamp": Placement(Status.TOO_LITTLE_MOVEMENT)})
    assert states() == ["waiting_for_movement", "0", "1"]
    await engine.answers({"lamp": Placement(Status.UNNAMED, 1)}, askable=(1,))
    assert states() == ["waiting_for_names", "0", "1"]
    await engine.answers({"lamp": "Kitchen"})
    assert states() == ["listening", "1", "0"]
    await rig.unload()
