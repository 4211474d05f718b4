"""Voice never changes an area, or darkens a room, by surprise. Each test runs in English and in German."""

from types import SimpleNamespace

import pytest
from homeassistant.helpers import entity_registry as er

from custom_components.csi_rooms.engine import Placement, Result, Status
from tests.integration.assist.house import App, Light, Model, Satellite

WORDS = {
    "en": SimpleNamespace(
        kitchen="Kitchen",
        bedroom="Bedroom",
        naming="We're in the kitchen.",
        calling="call this room the nook",
        placed="I have been placed in Bedroom.",
        seems="I seem to be in Bedroom.",
        ask_move="Shall I move to Kitchen?",
        yes=["Yes thanks", "Yes, do it.", "go ahead", "OK, yes please"],
        okay="okay",
        no="No.",
        undos=["no", "Undo.", "no, that's wrong", "undo that please"],
        correction="No, the bedroom.",
        stop="stop",
        other="what time is it",
        off="turn off the light",
        behind="turn off the light behind me",
        am_in=["I'm in the kitchen", "we're in the kitchen"],
        which_left="Which room did you come from?",
        left=["I was in the bedroom", "the bedroom light", "The bedroom.", "I just left the bedroom"],
        spellings={
            "Café": "this is the cafe",
            "Zoë\N{RIGHT SINGLE QUOTATION MARK}s room": "this is Zoe's room",
            "Bed & Bath": "this is bed and bath",
            "Bedroom 2": "we're in bedroom two",
        },
    ),
    "de": SimpleNamespace(
        kitchen="Küche",
        bedroom="Schlafzimmer",
        naming="Das ist die Küche.",
        calling="Dieser Raum heißt Leseecke",
        placed="Ich bin dem Bereich Schlafzimmer zugeordnet.",
        seems="Ich scheine im Bereich Schlafzimmer zu sein.",
        ask_move="Soll ich in den Bereich Küche wechseln?",
        yes=["Ja, danke", "Ja, mach das.", "nur zu", "okay, gerne"],
        okay="okay",
        no="Nein.",
        undos=["nein", "Rückgängig.", "nein, das stimmt nicht", "mach das bitte rückgängig"],
        correction="Nein, das Schlafzimmer.",
        stop="stopp",
        other="wie spät ist es",
        off="Licht aus",
        behind="Mach das Licht hinter mir aus",
        am_in=["Ich bin in der Küche", "wir sind in der Küche"],
        which_left="Aus welchem Raum kommst du?",
        left=["Ich war im Schlafzimmer", "das Schlafzimmerlicht", "Das Schlafzimmer.", "das Licht im Schlafzimmer"],
        spellings={
            "Café": "das ist das Cafe",
            "Zoës Zimmer": "das ist Zoes Zimmer",
            "Bad & WC": "das ist Bad und WC",
            "Schlafzimmer 2": "wir sind im Schlafzimmer zwei",
        },
    ),
}


@pytest.fixture(params=WORDS)
async def words(request, house, rooms):
    await house.speak(request.param)
    words = WORDS[request.param]
    house.area(words.kitchen)
    house.area(words.bedroom)
    return words


@pytest.fixture(params=["satellite", "API", "app"])
async def speaker(request, house, rooms, hass_ws_client):
    """Each way in which words reach Assist, from a device that cannot ask aloud."""
    speaker = await house.add(Satellite, "Speaker", supported_features=0)
    if request.param == "API":
        speaker.hear = lambda text: house.type(text, device_id=speaker.device_id)
    elif request.param == "app":
        speaker.hear = App(await hass_ws_client(house.hass), speaker.device_id).type
    return speaker


async def test_a_speaker_that_we_placed_elsewhere_asks_first(house, rooms, words):
    satellite = await house.add(Satellite, "Speaker")
    lights = [await house.add(Light, f"Bulb {area}", area, is_on=True) for area in (words.kitchen, words.bedroom)]
    await rooms.place(words.bedroom, satellite)
    satellite.answers = [words.no, words.yes[0]]
    assert await satellite.hear(words.naming) == words.placed
    await rooms.wait(1)
    assert satellite.spoken[0] == words.ask_move
    await satellite.hear(words.off)
    assert [light.is_on for light in lights] == [True, False]

    await satellite.hear(words.naming)
    await rooms.wait(1)
    assert house.area_of(satellite) == words.kitchen
    await satellite.hear(words.no)
    assert house.area_of(satellite) == words.bedroom
    assert rooms.home.devices.get(satellite.device_id).owner == "us"


@pytest.mark.parametrize("evidence", ["radio", "name"])
async def test_evidence_for_another_room_makes_it_ask(house, rooms, words, evidence):
    satellite = await house.add(Satellite, words.bedroom if evidence == "name" else "Speaker", supported_features=0)
    unsure = Placement(Status.BETWEEN_ROOMS, 1, house.area(words.bedroom), 0.6)
    await rooms.answer(Result({satellite.mac: unsure} if evidence == "radio" else {}))
    await rooms.wait(30)
    assert await satellite.hear(words.naming) == f"{words.seems} {words.ask_move}"
    assert house.area_of(satellite) is None


async def test_no_takes_a_naming_back_with_the_devices_that_followed(house, rooms, words, speaker):
    lamp, late = await house.add(Light, "Pendant"), await house.add(Light, "Spot")
    for undo in words.undos:
        await rooms.group(speaker, lamp)
        await speaker.hear(words.naming)
        await rooms.place(words.kitchen, lamp, late)
        assert {house.area_of(it) for it in (speaker, lamp, late)} == {words.kitchen}
        rooms.result = Result({})
        await speaker.hear(undo)
        await rooms.settle()
        assert {house.area_of(it) for it in (speaker, lamp, late)} == {None}, undo


async def test_undo_removes_a_new_area_and_restores_the_satellites_own(hass, house, rooms, words):
    satellite = await house.add(Satellite, "Speaker", supported_features=0)
    er.async_get(hass).async_update_entity(satellite.entity_id, name="Voice", area_id=house.area(words.bedroom))
    await satellite.hear(words.calling)
    await satellite.hear(words.okay)
    assert (len(house.area_names()), satellite.registry_entry.area_id) == (3, None)
    await satellite.hear(words.undos[1])
    assert (len(house.area_names()), satellite.registry_entry.area_id) == (2, house.area(words.bedroom))


async def test_a_correction_takes_back_and_names_anew(house, rooms, words):
    satellite = await house.add(Satellite, "Speaker")
    await satellite.hear(words.naming)
    await satellite.hear(words.correction)
    assert house.area_of(satellite) == words.bedroom


async def test_only_the_next_command_can_undo(house, rooms, words, speaker):
    await speaker.hear(words.naming)
    await speaker.hear(words.stop)
    await speaker.hear(words.no)
    assert house.area_of(speaker) == words.kitchen


async def test_a_question_lapses_at_the_next_command(house, rooms, words, speaker):
    house.put(speaker, words.bedroom)
    unasked = await speaker.hear(words.okay)
    assert (await speaker.hear(words.naming)).endswith(words.ask_move)
    await speaker.hear(words.other)
    assert await speaker.hear(words.okay) == unasked
    assert house.area_of(speaker) == words.bedroom


async def test_a_question_and_other_speakers_leave_each_other_alone(house, rooms, words, speaker):
    other = await house.add(Satellite, "Other", words.bedroom)
    house.put(speaker, words.bedroom)

    async def others():
        return [
            (await other.hear(text), await house.type(text, device_id=other.device_id))
            for text in (words.okay, words.kitchen, words.stop)
        ]

    usual = await others()
    await speaker.hear(words.naming)
    assert await others() == usual
    assert house.area_of(speaker) == house.area_of(other) == words.bedroom
    await speaker.hear(words.okay)
    assert (house.area_of(speaker), house.area_of(other)) == (words.kitchen, words.bedroom)


async def test_another_apps_words_reach_its_language_model(hass, house, rooms, words, hass_ws_client):
    model, device = await house.add(Model, "Model", wifi=False), await house.add(Satellite, "Tablet", words.bedroom)
    model.plans = {}
    await house.use_pipeline(conversation_engine=model.entity_id, conversation_language="*")
    client = await hass_ws_client(hass)
    asker, talking, newcomer = App(client, device.device_id), App(client), App(client)
    await talking.type(words.other)
    await asker.type(words.naming)
    for app in (talking, newcomer):
        assert await app.type(words.okay) == f"The model heard {words.okay}"
    assert house.area_of(device) == words.bedroom


async def test_where_the_speaker_is_does_not_go_dark(house, rooms, words, speaker):
    kitchen, bedroom = [await house.add(Light, f"Bulb {it}", it, is_on=True) for it in (words.kitchen, words.bedroom)]
    for here in words.am_in:
        await speaker.hear(words.behind)
        assert (await speaker.hear(here)).endswith(words.which_left)
        assert (kitchen.is_on, house.area_of(speaker)) == (True, None)
    for left in words.left:
        bedroom.set(True)
        await speaker.hear(left)
        assert (kitchen.is_on, bedroom.is_on) == (True, False), left
        await speaker.hear(words.behind)


async def test_ways_to_say_yes(house, rooms, words):
    satellite = await house.add(Satellite, "Speaker")
    for yes in words.yes:
        house.put(satellite, words.bedroom)
        satellite.answers = [yes]
        await satellite.hear(words.naming)
        await rooms.wait(1)
        assert house.area_of(satellite) == words.kitchen, yes


async def test_an_area_is_found_however_it_was_written_down(house, rooms, words):
    for number, (area, sentence) in enumerate(words.spellings.items()):
        house.area(area)
        satellite = await house.add(Satellite, f"Speaker {number}")
        await satellite.hear(sentence)
        assert house.area_of(satellite) == area
