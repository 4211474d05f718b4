import time
from itertools import pairwise
from types import SimpleNamespace

import pytest
from homeassistant.components.light import ColorMode
from homeassistant.const import EntityCategory
from homeassistant.core import Context
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.setup import async_setup_component
from hypothesis import given
from hypothesis import strategies as st

from custom_components.csi_rooms.engine.types.records import Visit
from custom_components.csi_rooms.evidence.use import spans
from tests.integration.assist.house import Button, Light, Motion, Satellite, Switch

KEY = "csi_rooms.learning"


@pytest.fixture
def add(house, rooms):
    async def add(kind, area="Hall", name="Thing", **attributes):
        entity = await house.add(kind, name, area, **attributes)
        await rooms.wait(60)
        return entity

    return add


async def operate(rooms, entity, then=600):
    if isinstance(entity, Button):
        entity.press()
    else:
        entity.set(True)
        await rooms.wait(3)
        entity.set(False)
    await rooms.wait(then)


def visited(rooms):
    return [visit.room for visit in rooms.home.knowledge.visits()]


@pytest.mark.parametrize("kind", [Motion, Button, Switch, Light])
async def test_a_sensor_or_a_press_is_a_visit(rooms, add, kind):
    entity, now = await add(kind, wifi=False), round(time.time())
    await operate(rooms, entity)
    assert rooms.home.knowledge.visits() == [Visit(now, now + 10, "hall")]


@pytest.mark.parametrize(
    ("kind", "attributes"),
    [
        (Motion, {"device_class": "door"}),
        (Button, {"device_class": "doorbell"}),
        (Switch, {"device_class": "outlet"}),
        (Switch, {"entity_category": EntityCategory.CONFIG}),
        (Switch, {"assumed_state": True}),
        (Light, {"supported_color_modes": {ColorMode.HS}, "color_mode": ColorMode.HS}),
    ],
)
async def test_what_is_no_sensor_or_wall_switch(rooms, add, kind, attributes):
    await operate(rooms, await add(kind, **attributes))
    assert visited(rooms) == []


async def test_commands_are_not_visits(hass, house, rooms, add, hass_admin_user):
    switch, other, satellite = await add(Switch, name="Kettle"), await add(Light), await add(Satellite)
    automation = {
        "triggers": {"trigger": "time_pattern", "minutes": "*"},
        "actions": [
            {"action": "switch.turn_on", "target": {"area_id": "hall"}},
            {"action": "automation.turn_off", "target": {"entity_id": "all"}},
        ],
    }

    async def by_app():
        data, context = {"entity_id": switch.entity_id}, Context(user_id=hass_admin_user.id)
        await hass.services.async_call("switch", "turn_on", data, blocking=True, context=context)

    async def by_clock():
        assert await async_setup_component(hass, "automation", {"automation": automation})
        await rooms.wait(61)

    async def reported_late():
        await by_app()
        switch.set(False)
        await rooms.wait(100)
        switch.set(True)

    async def through_a_radio_group():
        await hass.services.async_call("light", "turn_on", {"entity_id": other.entity_id}, blocking=True)
        await rooms.wait(6)
        switch.set(True)

    async def by_another_systems_scene():
        other.set(True)
        switch.set(True)

    for command in (by_app, by_clock, reported_late, through_a_radio_group, by_another_systems_scene):
        await command()
        await rooms.wait(3)
        assert switch.is_on, command
        switch.set(False)
        other.set(False)
        await rooms.wait(600)
        assert visited(rooms) == [], command
    await satellite.hear("turn on the kettle")
    await rooms.wait(600)
    assert (switch.is_on, visited(rooms)) == (True, [])


async def test_a_press_that_starts_an_automation_is_still_a_visit(hass, rooms, add):
    switch, bulb = await add(Switch), await add(Light, "Lounge")
    automation = {
        "triggers": {"trigger": "state", "entity_id": switch.entity_id, "to": "on"},
        "actions": {"action": "light.turn_on", "target": {"entity_id": bulb.entity_id}},
    }
    assert await async_setup_component(hass, "automation", {"automation": automation})
    await operate(rooms, switch)
    assert (bulb.is_on, visited(rooms)) == (True, ["hall"])


@pytest.mark.parametrize("kind", [Motion, Button, Switch])
async def test_coming_back_is_not_a_visit(hass, rooms, add, kind):
    entity = await add(kind)
    on = "2020-01-01T00:00:00+00:00" if kind is Button else "on"
    attributes = hass.states.get(entity.entity_id).attributes
    for states in (["unavailable", on], ["unknown", on], ["unavailable", "off", on]):
        for state in states:
            hass.states.async_set(entity.entity_id, state, attributes)
        await rooms.wait(600)
    assert visited(rooms) == []


async def test_our_own_areas_and_sensors_teach_nothing(hass, rooms, add):
    sensor, known = await add(Motion, None), await add(Switch)
    await rooms.place("Hall", sensor)
    await operate(rooms, sensor)
    template = {"name": "Copy", "state": "{{ is_state('sun.sun', 'up') }}", "device_class": "motion", "unique_id": "1"}
    assert await async_setup_component(hass, "template", {"template": {"binary_sensor": template}})
    await rooms.wait(60)
    er.async_get(hass).async_update_entity("binary_sensor.copy", device_id=known.device_id)
    await rooms.wait(60)
    hass.states.async_set("sun.sun", "up")
    await rooms.wait(60)
    assert (hass.states.get("binary_sensor.copy").state, visited(rooms)) == ("on", [])

    await rooms.home.commands.async_accept([sensor.device_id])
    assert visited(rooms) == []
    await operate(rooms, sensor)
    assert visited(rooms) == ["hall"]


async def test_a_sensor_that_never_stops_firing(rooms, add):
    sensor = await add(Motion)
    await operate(rooms, sensor, then=3600)
    for _ in range(40):
        await operate(rooms, sensor, then=800)
    assert visited(rooms) == ["hall"]


@pytest.mark.parametrize(
    ("seconds", "ending", "counted"), [(300, "off", 300), (9000, "off", 10), (300, "unavailable", 10)]
)
async def test_a_sensors_visit_lasts_while_it_is_on_unless_it_is_stuck(hass, rooms, add, seconds, ending, counted):
    sensor = await add(Motion)
    sensor.set(True)
    await rooms.wait(seconds)
    hass.states.async_set(sensor.entity_id, ending)
    assert [visit.end - visit.start for visit in rooms.home.knowledge.visits()] == [counted]


@pytest.mark.parametrize("change", ["moved", "area deleted", "device deleted", "ignored", "a month"])
async def test_visits_are_forgotten(hass, house, rooms, add, hass_storage, change):
    sensor = await add(Motion)
    await operate(rooms, sensor)
    if change == "moved":
        house.put(sensor, "Study")
    elif change == "area deleted":
        ar.async_get(hass).async_delete("hall")
        house.area("Hall")
    elif change == "device deleted":
        dr.async_get(hass).async_remove_device(sensor.device_id)
    elif change == "ignored":
        await rooms.home.preferences.async_ignore([sensor.device_id], True)
    await rooms.wait(31 * 86400 if change == "a month" else 1)
    assert visited(rooms) == []
    await hass.config_entries.async_unload(rooms.entry.entry_id)
    assert hass_storage[KEY]["data"] == {"firings": {}, "commands": {}}


async def test_visits_outlast_renames_and_restarts_but_not_removal(hass, rooms, add, hass_storage):
    sensor = await add(Motion)
    await operate(rooms, sensor)
    er.async_get(hass).async_update_entity(sensor.entity_id, new_entity_id="binary_sensor.renamed")
    ar.async_get(hass).async_update("hall", name="Landing")
    await rooms.restart()
    assert visited(rooms) == ["hall"]
    await hass.config_entries.async_remove(rooms.entry.entry_id)
    assert KEY not in hass_storage


async def test_a_busy_sensor_is_saved_now_and_then_and_bounded(rooms, add, hass_storage, monkeypatch):
    monkeypatch.setattr(spans, "MAX_SPANS", 5)
    sensor = await add(Motion)
    for round_ in range(8):
        await operate(rooms, sensor, then=3600)
        assert (KEY in hass_storage) == (round_ >= 5)
    assert len(visited(rooms)) == 5


async def test_a_newer_file_is_kept(hass, rooms, add, hass_storage):
    sensor = await add(Motion)
    hass_storage[KEY] = newer = {"version": 99, "minor_version": 1, "key": KEY, "data": {"future": True}}
    await rooms.restart()
    await operate(rooms, sensor)
    await rooms.restart()
    assert hass_storage[KEY] is newer


async def test_visits_wait_while_nobody_knows_who_chose_the_areas(rooms, add):
    await operate(rooms, await add(Motion))
    rooms.home.store.async_update(lost=True)
    await rooms.restart()
    assert visited(rooms) == []
    rooms.home.store.async_update(lost=False)
    assert visited(rooms) == ["hall"]


async def test_a_sensor_with_no_area_is_offered_where_the_movement_was(house, rooms, add):
    sensor, asked = await add(Motion, None, wifi=False), []
    fired = [round(time.time()) + 603 * number for number in range(3)]
    for _ in fired:
        await operate(rooms, sensor)
    movement = SimpleNamespace(locate=lambda times: asked.append(times) or ("study", 0.9))
    house.area("Study")
    await rooms.home.learning.async_locate(movement)
    assert asked == [fired]
    assert rooms.home.devices.get(sensor.device_id).suggested_area == "study"
    assert (house.area_of(sensor), visited(rooms)) == (None, [])
    house.put(sensor, "Hall")
    assert rooms.home.devices.get(sensor.device_id).suggested_area is None


class TestCommands:
    @pytest.fixture
    async def bulb(self, add):
        return await add(Light, None, "Reading light", wifi=False)

    async def say(self, rooms, satellite, words="turn on the reading light", times=3, apart=3600):
        for _ in range(times):
            await satellite.hear(words)
            await rooms.wait(5)
            await rooms.wait(apart)

    async def test_by_name_from_one_satellite(self, hass, house, rooms, add, bulb):
        satellite = await add(Satellite, "Study")
        await self.say(rooms, satellite, times=2)
        assert rooms.home.learning.suggestions == {}
        await rooms.restart()
        await self.say(rooms, satellite, times=1)
        assert rooms.home.devices.get(bulb.device_id).suggested_area == "study"
        assert house.area_of(bulb) is None
        ar.async_get(hass).async_delete("study")
        await rooms.settle()
        assert rooms.home.learning.suggestions == {}

    @pytest.mark.parametrize("case", ["two rooms", "all lights", "our area", "one sitting"])
    async def test_what_suggests_nothing(self, rooms, add, bulb, case):
        satellite = await add(Satellite, None if case == "our area" else "Study")
        await add(Light, None)
        if case == "our area":
            await rooms.place("Study", satellite)
        elif case == "two rooms":
            await self.say(rooms, await add(Satellite, "Bedroom"), times=2)
        words = "turn off all the lights" if case == "all lights" else "turn off the reading light"
        bulb.set(True)
        await self.say(rooms, satellite, words, apart=10 if case == "one sitting" else 3600)
        assert not bulb.is_on
        assert rooms.home.learning.suggestions == {}


@given(st.lists(st.tuples(st.integers(0, 5000), st.integers(0, 300))))
def test_spans_stay_in_order_and_apart_whatever_the_clock_does(signs):
    kept = []
    for start, seconds in signs:
        spans.add(kept, start, start + seconds)
        assert kept[-1][0] <= start <= start + seconds <= kept[-1][1]
    assert all(earlier[1] < later[0] for earlier, later in pairwise(kept))


def test_chatter_that_fills_the_record_is_not_trusted():
    kept = []
    for start in range(0, 30 * 1000, 30):
        spans.add(kept, start, start)
    assert spans.trusted(kept) == []
