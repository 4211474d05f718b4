"""Names, relays and channels, and what the panel says of the goal."""

import pytest
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers import device_registry as dr

from custom_components.csi_rooms.engine import Placement, Status
from custom_components.csi_rooms.panel.views import home_view
from tests.integration.test_repairs import fix

ONOFF = {"supported_color_modes": ["onoff"]}


async def likely(rig):
    return {own["name"]: own["likely_area_id"] for own in (await rig.act("regroup"))["placements"]}


async def test_names_suggest_with_no_receiver_and_write_nothing(rig):
    rig.area("Kitchen"), rig.area("Den")
    rig.add("kitchen_spot", mac=None), rig.add("Denon receiver"), rig.add("Kitchen robot", entities=["vacuum"])
    service = rig.add("Kitchen weather", mac=None)
    rig.devices.async_update_device(service, entry_type=dr.DeviceEntryType.SERVICE)
    rig.entities.async_get_or_create("light", "template", "strip", original_name="Den strip")
    rig.entities.async_get_or_create("light", "group", "all", original_name="Den lights")
    await rig.start()
    assert await likely(rig) == {
        "kitchen_spot": "kitchen",
        "Denon receiver": None,
        "Kitchen robot": None,
        "Den strip": "den",
    }
    assert not any(device.area_id for device in rig.home.devices)
    assert home_view(rig.home)["counts"] == {"total": 3, "with_area": 0}
    rig.devices.async_update_device(rig.ids["Denon receiver"], name_by_user="Den amplifier")
    await rig.skip(1)
    assert rig.view("Denon receiver").suggested_area == "den"


async def test_a_name_that_agrees_needs_less_radio_and_one_that_disagrees_asks(rig, engine):
    for name in ("Hall lamp", "Den lamp", "lamp"):
        rig.add(name)
    rig.area("Den")
    await rig.start()
    fairly = Placement(Status.BETWEEN_ROOMS, 1, rig.area("Hall"), 0.88, threshold=0.95)
    await engine.answers({"Hall lamp": fairly, "lamp": fairly, "Den lamp": "Hall"})
    assert [rig.where(name) for name in rig.ids] == ["Hall", None, None]
    await fix(rig, "name_disagrees", {"area_id": "den"})
    assert (rig.where("Den lamp"), rig.issues) == ("Den", {})


@pytest.mark.parametrize(("answer", "expected"), [("keep", "Guest room"), ("move", "Office")])
async def test_an_area_that_looks_wrong_is_pointed_out_once(rig, answer, expected):
    rig.area("Office")
    rig.add("Office bulb", "Guest room", mac=None)
    await rig.start()
    assert (await fix(rig, "name_elsewhere"))["description_placeholders"] == {
        "devices": "- Office bulb is in Guest room"
    }
    await fix(rig, "name_elsewhere", {"next_step_id": answer})
    await rig.restart()
    assert (rig.where("Office bulb"), rig.issues) == (expected, {})


@pytest.mark.parametrize("way", ["via", "child", "entity"])
async def test_each_channel_gets_its_own_area_and_none_by_radio(rig, engine, way):
    box = rig.add("box", entities=[], model="Plus 2PM")
    entry_id, channels = rig.devices.async_get(box).config_entry_id, []
    for number in range(2):
        fields = {
            "config_entry_id": entry_id,
            "identifiers": {("test", f"box-switch:{number}")},
            "name": f"Out {number}",
        }
        holder = box
        if way == "via":
            holder = rig.devices.async_get_or_create(**fields, model="Plus 2PM", via_device_id=box).id
        elif way == "child":
            holder = rig.devices.async_get_or_create_child(**fields, parent_device_id=box).id
        light = rig.entities.async_get_or_create(
            "light", "test", str(number), device_id=holder, original_name=f"Light {number}", capabilities=ONOFF
        )
        channels.append(light.id if way == "entity" else holder)
    await rig.start()
    await engine.answers({"box": "Kitchen"})
    assert not any(device.area_id or device.likely_area for device in rig.home.devices)
    with pytest.raises(ServiceValidationError, match="no radio of its own"):
        await rig.act("link", device_id=channels[1], mac=rig.macs["box"])
    for channel, room in zip(channels, ("Kitchen", "Dining room"), strict=True):
        await rig.act("set_area", device_id=channel, area_id=rig.area(room))
    await rig.restart()
    lights = {key: own["lights"] for key, own in home_view(rig.home)["readiness"].items()}
    assert (lights, rig.where("box"), rig.known) == ({"kitchen": 1, "dining_room": 1}, None, {})
    await rig.act("take_back")
    assert [rig.home.devices.get(channel).area_id for channel in channels] == ["kitchen", None]


async def test_a_bulb_behind_a_hub_is_no_channel(rig, engine):
    hub = rig.add("hub", entities=[], model="Bridge")
    entry_id = rig.devices.async_get(hub).config_entry_id
    bulb = rig.devices.async_get_or_create(
        config_entry_id=entry_id, identifiers={("test", "hub-1")}, model="Bulb", via_device_id=hub
    )
    await rig.start()
    await engine.answers({"hub": "Hall"})
    assert (rig.where("hub"), rig.home.devices.get(bulb.id).physical.channel_of) == ("Hall", None)


@pytest.mark.parametrize(
    ("models", "modes", "placed"),
    [
        (["Shelly Pro 1PM"], ["onoff"], False),
        (["DIN-rail relay"], ["onoff"], False),
        (["Shelly 1 Mini"] * 4, ["onoff"], False),
        (["Shelly 1 Mini"] * 3, ["onoff"], True),
        (["Shelly Plug S"] * 4, ["onoff"], True),
        (["Bulb"] * 4, ["color_temp"], True),
    ],
)
async def test_a_relay_that_may_serve_another_room_is_not_placed_by_radio(rig, engine, models, modes, placed):
    for number, model in enumerate(models):
        rig.add(f"device {number}", model=model, modes=modes)
    await rig.start()
    await engine.answers(dict.fromkeys(rig.ids, "Hall"))
    assert {(rig.where(name), rig.view(name).suggested_area) for name in rig.ids} == {
        ("Hall" if placed else None, None)
    }


@pytest.mark.parametrize(("name", "model"), [("relay", "Shelly Pro 1"), ("Bathroom relay", "Shelly 1")])
async def test_the_area_that_a_person_gave_such_a_relay_is_not_disputed_and_misleads_no_more(rig, engine, name, model):
    rig.add(name, "Bathroom", model=model, modes=["onoff"])
    await rig.start()
    await engine.answers({name: Placement(Status.DISPUTED, 1, rig.area("Hall"), 0.99)})
    assert (rig.where(name), rig.issues, rig.known) == ("Bathroom", {}, {})


async def test_each_area_says_what_keeps_the_command_from_working(rig):
    for room, entities in {
        "Den": ["light", "assist_satellite"],
        "Hall": ["light"],
        "Loft": ["assist_satellite"],
    }.items():
        rig.add(room, room, entities=entities)
    rig.add("hidden", "Study", entities=["light", "assist_satellite"])
    await rig.start()
    async_expose_entity(rig.hass, "conversation", "light.hidden", False)
    readiness = home_view(rig.home)["readiness"]
    assert {key: own["missing"] for key, own in readiness.items()} == {
        "den": [],
        "hall": ["satellite"],
        "loft": ["light"],
        "study": ["exposure"],
    }
    assert (readiness["den"]["works"], readiness["study"]["unexposed"]) == (True, ["light.hidden"])
