"""From a capture, through the real collector and engine, to the lights that go off."""

from homeassistant.components import conversation
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.core import Context
from homeassistant.helpers.aiohttp_client import async_get_clientsession
from pytest_homeassistant_custom_component.common import async_mock_service

from tests.collector.process import Collector, replayed


async def replay(rig, collector, **options):
    """Sets up through the config flow, and groups once the capture has been played."""
    await rig.start(collector, **options)
    await replayed(collector.client(async_get_clientsession(rig.hass)))
    return {placement["name"]: placement for placement in (await rig.act("regroup"))["placements"]}


def furnish(rig, home):
    """Each room has a lamp that a person has placed, and a light and a satellite that nobody has."""
    for room in home.plan.names:
        rig.add(f"known {room}", room)
        rig.add(f"new {room}")
        rig.add(f"satellite {room}", entities=["assist_satellite"])
    assert [name.split(" ", 1)[1] for name in rig.ids] == [home.rooms[mac] for mac in rig.macs.values()]


async def test_turn_off_the_light_turns_off_the_lights_of_that_room(rig, flat, tmp_path):
    hass, (home, capture) = rig.hass, flat
    furnish(rig, home)
    turned_off = async_mock_service(hass, "light", "turn_off")

    async def lights_off(room):
        turned_off.clear()
        await conversation.async_converse(
            hass, "turn off the light", None, Context(), device_id=rig.ids[f"satellite {room}"]
        )
        return {rig.entities.async_get(light).unique_id for call in turned_off for light in call.data["entity_id"]}

    with Collector(tmp_path, "--replay", capture, "--speed", "max") as collector:
        await replay(rig, collector, automatic=False)
        for light in [entity_id for entity_id in rig.entities.entities if entity_id.startswith("light.")]:
            hass.states.async_set(light, "on")
            async_expose_entity(hass, "conversation", light, True)
        assert await lights_off(home.plan.names[0]) == set()

        hass.config_entries.async_update_entry(rig.entry, options={})
        await rig.settle()
        await rig.act("regroup")
        # The engine may abstain on a device, but not err.
        placed = {name: rig.where(name) for name in rig.ids if rig.where(name)}
        assert all(name.endswith(room) for name, room in placed.items())
        assert int(rig.state("sensor.csi_rooms_placed_devices")) == len(placed) - 3 >= 5
        for room in home.plan.names:
            lights = {f"known {room}", f"new {room}"} & placed.keys() if f"satellite {room}" in placed else set()
            assert await lights_off(room) == lights
        await rig.unload()


async def test_the_papers_method_groups_from_its_own_records(rig, flat, tmp_path):
    home, capture = flat
    with Collector(tmp_path, "--replay", capture, "--speed", "max") as collector:
        await rig.start(collector, method="ica", rooms=3)
        furnish(rig, home)
        await rig.fetch()
        await replayed(collector.client(async_get_clientsession(rig.hass)))
        await rig.fetch()
        await rig.restart()
        placements = (await rig.act("regroup"))["placements"]
        await rig.unload()
    assert len({placement["group"] for placement in placements} - {None}) == 3


async def test_a_real_capture_places_its_talkative_clients_and_calls_the_third_too_quiet(rig, shared, tmp_path):
    (capture,) = shared.glob("captures/**/wibfi_11ac_SU_3x1_40.pcapng")
    for name, mac in ("first", "b0:b9:8a:63:55:9c"), ("second", "cc:40:d0:57:ea:89"), ("quiet", "38:94:ed:12:3c:25"):
        rig.add(name, mac=mac)
    with Collector(tmp_path, "--replay", capture, "--speed", "max") as collector:
        placements = await replay(rig, collector)
        await rig.unload()
    assert placements["quiet"]["status"] == "too_quiet"
    for name in ("first", "second"):
        assert placements[name]["status"] not in (None, "too_quiet")
        assert placements[name]["group"] is not None
