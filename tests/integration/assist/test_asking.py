import dataclasses

import pytest
from homeassistant.components import assist_pipeline
from homeassistant.exceptions import HomeAssistantError

from tests.integration.assist.house import Light, Satellite

QUESTION = "Which room am I in?"
DAY = 86400


@pytest.fixture
async def lamp(house, rooms):
    return await house.add(Light, "Pendant")


@pytest.fixture
async def satellite(house, rooms, lamp):
    house.area("Kitchen")
    satellite = await house.add(Satellite, "Speaker")
    await rooms.group(satellite, lamp)
    return satellite


async def use(rooms, satellite):
    await satellite.hear("what time is it")
    await rooms.wait(1)


@pytest.mark.parametrize("answer", ["Kitchen.", "the kitchen", "you're in the kitchen", "It's the kitchen"])
async def test_it_asks_after_use_and_names_the_group(house, rooms, satellite, lamp, answer):
    satellite.answers = [answer]
    await use(rooms, satellite)
    assert satellite.spoken == [QUESTION, "Okay, this room is Kitchen. I put one more device there too."]
    assert house.area_of(satellite) == house.area_of(lamp) == "Kitchen"


async def test_never_out_of_the_blue(hass, rooms, satellite):
    await rooms.wait(2 * DAY)
    data = {"entity_id": satellite.entity_id, "message": "Dinner"}
    await hass.services.async_call("assist_satellite", "announce", data, blocking=True)
    await satellite._listen("")  # A false wake.
    await rooms.wait(5)
    assert satellite.spoken == ["Dinner"]


async def test_it_does_not_cut_into_a_conversation(rooms, satellite):
    await satellite.hear("what time is it")
    await satellite._listen("what is the date")
    await rooms.wait(1)
    assert satellite.spoken == []
    satellite.tts_response_finished()
    await rooms.wait(1)
    assert satellite.spoken == [QUESTION]


async def test_unanswered_it_gives_up_and_the_group_keeps_quiet_for_a_day(house, rooms, satellite):
    second = await house.add(Satellite, "Second")
    await rooms.group(satellite, second)
    await use(rooms, satellite)
    assert satellite.state == "responding"
    await rooms.wait(30)
    assert satellite.state == "idle"

    await rooms.restart()
    await rooms.wait(DAY - 600)
    await use(rooms, satellite)
    await use(rooms, second)
    assert (satellite.spoken, second.spoken) == ([QUESTION], [])
    await rooms.wait(600)
    await use(rooms, satellite)
    assert satellite.spoken == [QUESTION, QUESTION]


@pytest.mark.parametrize(
    "answers", [["kitten"], ["kitten", "no"], ["never mind"], ["yes"], [""], ["did you put the cat out tonight"]]
)
async def test_a_misheard_answer_creates_nothing(house, rooms, satellite, answers):
    satellite.answers = list(answers)
    await use(rooms, satellite)
    await rooms.wait(30)
    assert not satellite.answers
    assert (house.area_names(), house.area_of(satellite), satellite.state) == (["Kitchen"], None, "idle")


@pytest.mark.parametrize("words", ["turn on the pendant", "turn on the light", "lights off behind me"])
async def test_a_command_in_place_of_an_answer_is_no_rooms_name(house, rooms, satellite, lamp, words):
    satellite.answers = [words]
    await use(rooms, satellite)
    assert len(satellite.spoken) == 2
    assert "area called" not in satellite.spoken[1]
    assert lamp.is_on == ("pendant" in words)


async def test_an_answer_that_comes_after_the_wake_word(house, rooms, satellite):
    await use(rooms, satellite)
    await rooms.wait(30)
    await satellite.hear("the kitchen")
    assert house.area_of(satellite) == "Kitchen"


async def test_it_asks_in_the_language_of_its_own_pipeline(hass, house, rooms, satellite):
    german = dataclasses.replace(assist_pipeline.async_get_pipeline(hass), name="Deutsch").to_json()
    del german["id"]
    german |= dict.fromkeys(("language", "conversation_language", "stt_language", "tts_language"), "de")
    await hass.data["assist_pipeline"].pipeline_store.async_create_item(german)
    hass.states.async_set("select.pipeline", "Deutsch")
    satellite._attr_pipeline_entity_id = "select.pipeline"
    satellite.answers = ["Du bist in der Galerie", "ja bitte"]
    await satellite.hear("wie spät ist es")
    await rooms.wait(1)
    assert satellite.spoken == [
        "In welchem Raum bin ich?",
        "Es gibt keinen Bereich namens Galerie. Soll ich ihn anlegen?",
        "Okay, das ist der Bereich Galerie. Ich habe ihm noch ein weiteres Gerät zugeordnet.",
    ]
    assert await satellite.hear("nein") == "Okay, ich habe das rückgängig gemacht."
    assert (house.area_of(satellite), house.area_names()) == (None, ["Kitchen"])


async def test_a_new_room_with_consent(house, rooms, satellite, lamp):
    satellite.answers = ["the music room", "yes"]
    await use(rooms, satellite)
    assert satellite.spoken[1] == "There is no area called Music Room. Shall I create it?"
    assert house.area_of(lamp) == "Music Room"


@pytest.mark.parametrize("why", ["option", "chosen", "cleared", "ignored", "no group", "cannot"])
async def test_when_it_does_not_ask(house, rooms, satellite, lamp, why):
    if why == "option":
        await rooms.set_options(ask_aloud=False)
    elif why in ("chosen", "cleared"):
        house.put(satellite, "Kitchen")
        await rooms.settle()
        house.put(satellite, "Kitchen" if why == "chosen" else None)
    elif why == "ignored":
        await rooms.home.preferences.async_ignore([satellite.device_id], True)
    elif why == "no group":
        await rooms.group(lamp)
    else:
        satellite._attr_supported_features = 1
    await use(rooms, satellite)
    assert satellite.spoken == []


async def test_a_satellite_that_fails_is_not_tried_again_at_once(rooms, satellite, caplog):
    async def fail(announcement):
        satellite.spoken.append(announcement.message)
        raise HomeAssistantError("Disconnected")

    satellite.async_start_conversation = fail
    await use(rooms, satellite)
    await use(rooms, satellite)
    assert satellite.spoken == [QUESTION]
    assert "Traceback" not in caplog.text
