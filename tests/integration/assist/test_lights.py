import asyncio

import pytest
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.core import Context
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er
from homeassistant.setup import async_setup_component

from custom_components.csi_rooms.voice import DATA_DIALOGUE
from custom_components.csi_rooms.voice.language import language_for
from custom_components.csi_rooms.voice.turns import Speaker
from tests.integration.assist.house import Light, Satellite, Switch

BEHIND = "turn off the light behind me"
UNSURE = "I'm not sure which room you have just left."


@pytest.fixture
async def lights(house, rooms):
    lights = {name: await house.add(Light, f"{name} bulb", name, is_on=True) for name in ("Bathroom", "Hall", "Lounge")}
    await rooms.move(Bathroom=False, Hall=False, Lounge=False)
    await rooms.wait(60)
    return lights


@pytest.fixture
async def satellite(house, lights):
    return await house.add(Satellite, "Speaker", "Hall")


def dark(lights):
    return {name for name, light in lights.items() if not light.is_on}


async def walk(rooms, *path, stay=20):
    for room in path:
        await rooms.move(**{name: name == room for name in path})
        await rooms.wait(stay if room == path[0] else 8)


@pytest.mark.parametrize(
    "words", [BEHIND, "Lights off behind me, please.", "switch the lights off in the room I just left"]
)
async def test_the_room_just_left(rooms, lights, satellite, words):
    await walk(rooms, "Bathroom", "Hall")
    assert await satellite.hear(words) == "Turned off the lights in Bathroom."
    assert dark(lights) == {"Bathroom"}


async def test_from_a_phone(house, rooms, lights, hass_admin_user):
    await walk(rooms, "Lounge", "Hall")
    await house.type(BEHIND, user=hass_admin_user)
    assert dark(lights) == {"Lounge"}


@pytest.mark.parametrize("first", [{"Hall": True}, {"Bathroom": False}])
async def test_a_quick_speaker_waits_for_the_move_to_show(hass, rooms, satellite, monkeypatch, first):
    monkeypatch.setattr("custom_components.csi_rooms.voice.lights.MAX_WAIT_SECONDS", 5)
    await walk(rooms, "Bathroom")
    await rooms.move(**first)
    speaker = Speaker(Context(), language_for("en"), satellite.device_id)
    replying = asyncio.create_task(hass.data[DATA_DIALOGUE].lights.async_off_behind(speaker))
    await rooms.wait(3)
    assert not replying.done()
    await rooms.move(Bathroom=False, Hall=True)
    await rooms.wait(1)
    assert str(await replying) == "Turned off the lights in Bathroom."


async def test_only_exposed_lights(hass, house, rooms, lights, satellite):
    hidden = await house.add(Light, "Night light", "Bathroom", is_on=True)
    fan = await house.add(Switch, "Fan", "Bathroom", is_on=True)
    async_expose_entity(hass, "conversation", hidden.entity_id, False)
    await walk(rooms, "Bathroom", "Hall")
    await satellite.hear(BEHIND)
    assert (dark(lights), hidden.is_on, fan.is_on) == ({"Bathroom"}, True, True)


async def test_a_users_permissions_hold(house, rooms, lights, hass_read_only_user):
    await walk(rooms, "Bathroom", "Hall")
    assert await house.type(BEHIND, user=hass_read_only_user) == "Sorry, you aren't allowed to switch those lights."
    assert dark(lights) == set()


async def test_two_rooms_just_left(rooms, lights, satellite):
    await walk(rooms, "Bathroom", "Lounge", "Hall")
    satellite.answers = ["the bathroom"]
    assert await satellite.hear(BEHIND) == UNSURE
    assert dark(lights) == set()
    await rooms.wait(1)
    assert satellite.spoken == ["Do you mean Lounge or Bathroom?", "Turned off the lights in Bathroom."]
    assert dark(lights) == {"Bathroom"}


@pytest.mark.parametrize("case", ["sat down", "long ago", "links silent", "a blip", "nobody arrived", "deleted"])
async def test_it_never_guesses(hass, rooms, lights, satellite, case):
    if case == "sat down":
        for moving in (True, False) * 4:
            await rooms.move(Hall=moving, Lounge=True)
            await rooms.wait(5)
        await rooms.move(Hall=True, Lounge=False)
    elif case in ("links silent", "nobody arrived"):
        await walk(rooms, "Lounge")
        await rooms.move(**{"Lounge": None, "Hall": True} if case == "links silent" else {"Lounge": False})
    else:
        await walk(rooms, "Lounge", "Hall", stay=6 if case == "a blip" else 20)
    await rooms.wait(60 if case == "long ago" else 3)
    if case == "deleted":
        ar.async_get(hass).async_delete("lounge")
    assert (await satellite.hear(BEHIND)).startswith((UNSURE, "Sorry, that area no longer exists."))
    assert dark(lights) == set()


async def test_a_speaker_whom_a_neighbour_hid_has_not_left_that_room(rooms, lights, satellite):
    await rooms.move(Lounge=True, Hall=0.2)
    await rooms.wait(30)
    await rooms.move(Lounge=False, Hall=True)
    await rooms.wait(8)
    satellite.answers = ["no"]
    assert await satellite.hear(BEHIND) == UNSURE
    await rooms.wait(1)
    assert satellite.spoken == ["Do you mean Lounge?", "Okay, I've left the lights as they are."]
    assert dark(lights) == set()


@pytest.mark.parametrize(
    ("answers", "asked", "switched"),
    [
        (["yes", "the lounge"], "Which room do you mean?", {"Lounge"}),
        (["the shower room"], None, {"Bathroom"}),
        (["the snug", "the lounge"], "Do you mean Lounge or Den?", {"Lounge"}),
        (["the attic"], None, set()),
        (["turn off the hall light"], None, {"Hall"}),
    ],
)
async def test_answers_that_name_no_offered_room(hass, house, rooms, lights, satellite, answers, asked, switched):
    ar.async_get(hass).async_update("lounge", aliases={"snug"})
    house.area("Den", "snug")
    await walk(rooms, "Bathroom", "Lounge", "Hall")
    satellite.answers = list(answers)
    await satellite.hear(BEHIND)
    await rooms.wait(1)
    assert dark(lights) == switched
    assert satellite.spoken[1].endswith(asked) if asked else len(satellite.spoken) == 2


async def test_a_light_that_fails_and_a_room_with_none(house, rooms, lights):
    async def fail(**kwargs):
        raise HomeAssistantError("No answer")

    lights["Bathroom"].async_turn_off = fail
    house.area("Porch")
    for room, reply in (("Bathroom", "couldn't switch all the lights"), ("Porch", "am not aware of any light")):
        await house.type(BEHIND)
        assert await house.type(room) == f"Sorry, I {reply} in {room}."


async def test_a_dark_room_just_left_does_not_pass_the_command_on(rooms, lights, satellite):
    lights["Bathroom"].set(False)
    await walk(rooms, "Bathroom", "Hall")
    assert await satellite.hear(BEHIND) == "The lights in Bathroom are already off."
    assert dark(lights) == {"Bathroom"}


@pytest.mark.parametrize("name", ["<img src=x onerror=alert(1)>", "{{ 1 + 1 }}"])
async def test_names_stay_text(hass, rooms, lights, satellite, name):
    await walk(rooms, "Bathroom", "Hall")
    ar.async_get(hass).async_update("bathroom", name=name)
    assert await satellite.hear(BEHIND) == f"Turned off the lights in {name}."


async def test_without_the_option_plain_commands_are_home_assistants(house, rooms, lights, satellite):
    lights["Hall"].set(False)
    await walk(rooms, "Bathroom", "Hall")
    assert await satellite.hear("turn off the light") == "Turned off the lights"
    assert await house.type("turn off the light") == "Sorry, I couldn't understand that"
    assert dark(lights) == {"Hall"}


class TestFollowingMovement:
    @pytest.fixture(autouse=True)
    async def option(self, rooms, satellite):
        await rooms.set_options(follow_movement=True)

    async def test_a_lit_room_is_wholly_left_to_home_assistant(self, rooms, lights, satellite):
        await walk(rooms, "Bathroom", "Hall")
        await satellite.hear("turn off the light")
        assert dark(lights) == {"Hall"}
        assert lights["Hall"].entity_id in [target["id"] for target in satellite.outcome["data"]["success"]]
        await satellite.hear("turn them back on")
        assert dark(lights) == set()

    async def test_a_tablet_with_an_area_gets_home_assistants_answer(self, house, rooms, lights, satellite):
        await walk(rooms, "Bathroom", "Hall")
        assert await house.type("turn off the light", device_id=satellite.device_id) == "Turned off the lights"
        assert dark(lights) == {"Hall"}

    async def test_from_a_dark_room(self, rooms, lights, satellite):
        lights["Hall"].set(False)
        await walk(rooms, "Bathroom", "Hall")
        for words in ("turn off the light in here", "turn off the hall light"):
            await satellite.hear(words)
            assert dark(lights) == {"Hall"}
        assert await satellite.hear("turn off the light") == "Turned off the lights in Bathroom."
        await satellite.hear("turn on the light")
        assert dark(lights) == {"Bathroom"}

    async def test_with_no_area(self, house, rooms, lights):
        lost = await house.add(Satellite, "Lost")
        await walk(rooms, "Lounge")
        assert await lost.hear("lights off") == "Turned off the lights in Lounge."
        assert dark(lights) == {"Lounge"}
        assert await house.type("turn on the lights in here") == "Turned on the lights in Lounge."

    @pytest.mark.parametrize(
        ("movement", "question"),
        [
            ({"Hall": True, "Lounge": True}, "Do you mean Hall or Lounge?"),
            ({"Hall": True, "Lounge": None}, "Do you mean Hall?"),
            ({}, "Which room do you mean?"),
        ],
    )
    async def test_unclear_movement(self, house, rooms, lights, movement, question):
        await rooms.move(**movement)
        await rooms.wait(5)
        assert await house.type("turn off the light") == f"I'm not sure which room you are in. {question}"
        assert dark(lights) == set()
        assert await house.type("I was in the hall") == "Okay. Which room are you in now?"
        await house.type("we're in the lounge")
        assert dark(lights) == {"Lounge"}

    async def test_a_phone_away_from_home(self, hass, house, rooms, lights):
        phone = await house.add(Switch, "Phone")
        tracker = er.async_get(hass).async_get_or_create("device_tracker", "mobile_app", "1", device_id=phone.device_id)
        hass.states.async_set(tracker.entity_id, "Work")
        await walk(rooms, "Lounge")
        assert (await house.type("turn off the light", device_id=phone.device_id)).endswith("Which room do you mean?")
        assert dark(lights) == set()

    async def test_a_light_called_lamp_is_still_found_by_name(self, house, rooms, lights):
        lamp = await house.add(Light, "Lamp", "Bathroom", is_on=True)
        await walk(rooms, "Lounge")
        await house.type("turn off the lamp")
        assert (lamp.is_on, dark(lights)) == (False, set())

    async def test_the_homes_own_automation_keeps_its_sentence(self, hass, house, rooms, lights):
        sentences = ["lights out", "turn off the lights", "turn the light on", BEHIND]
        automation = {
            "triggers": {"trigger": "conversation", "command": sentences},
            "actions": {"set_conversation_response": "Good night"},
        }
        assert await async_setup_component(hass, "automation", {"automation": automation})
        await walk(rooms, "Hall", "Lounge")
        for words in sentences:
            assert await house.type(words) == "Good night"
        assert dark(lights) == set()
