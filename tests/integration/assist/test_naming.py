import pytest
from hassil import Intents, recognize
from homeassistant.components import conversation
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.setup import async_setup_component

from custom_components.csi_rooms.engine.types.results import Placement, Result, Status
from tests.integration.assist.house import Light, Satellite

NOT_UNDERSTOOD = "Sorry, I couldn't understand that"


@pytest.fixture
async def satellite(house, rooms):
    house.area("Kitchen", "galley")
    return await house.add(Satellite, "Speaker")


async def test_naming_the_room_makes_its_lights_work(house, rooms, satellite):
    lamp, elsewhere = await house.add(Light, "Pendant", is_on=True), await house.add(Light, "Far", "Hall", is_on=True)
    await rooms.group(satellite, lamp)
    assert (
        await satellite.hear("This is the kitchen.") == "Okay, this room is Kitchen. I put one more device there too."
    )
    assert rooms.home.knowledge.premises().known == {satellite.mac: "kitchen", elsewhere.mac: "hall"}
    await satellite.hear("turn off the light")
    assert (lamp.is_on, elsewhere.is_on) == (False, True)


@pytest.mark.parametrize(("confidence", "askable"), [(0.99, ()), (0.6, (1,))])
async def test_an_unsure_group_is_left_to_the_engine(house, rooms, satellite, confidence, askable):
    lamp = await house.add(Light, "Pendant")
    sureness = {satellite.mac: confidence, lamp.mac: 0.99}
    placements = {mac: Placement(Status.UNNAMED, 1, confidence=sure) for mac, sure in sureness.items()}
    await rooms.answer(Result(placements, askable=askable))
    await satellite.hear("this is the kitchen")
    assert (house.area_of(satellite), house.area_of(lamp)) == ("Kitchen", None)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("Kitchen", "we're in the galley"),
        ("Kitchen", "call this room Kitchen"),
        ("Kid's room", "this is the kids room"),
        ("Kid's room", "This is the kid's room!"),
        ("Kid's room", "this is the kid\N{RIGHT SINGLE QUOTATION MARK}s room"),
        ("The Snug", "this is the snug"),
        ("En-suite (upstairs)", "this is the en suite upstairs"),
        ("Küche", "this is the KÜCHE"),
        ("<img src=x onerror=alert(1)>", "this room is called <img src=x onerror=alert(1)>"),
        ("{{ 1 + 1 }}", "this is 1 1"),
    ],
)
async def test_names_and_aliases(house, rooms, satellite, name, words):
    house.area(name)
    await rooms.settle()
    assert await satellite.hear(words) == f"Okay, this room is {name}."
    assert house.area_of(satellite) == name


async def test_other_speech_is_left_alone(house, rooms, satellite):
    for name in ("{anything}", "a|[b", "(", "???", "\\"):
        house.area(name)
    await rooms.settle()
    for words in ("this is great", "this is the best day", "yes"):
        assert await satellite.hear(words) == NOT_UNDERSTOOD
    for words in ("this is the kitchen table", "we are in trouble", "we're in bed", "this is " + "the kitchen " * 99):
        assert (await satellite.hear(words)).startswith("Sorry, I")
    assert house.area_of(satellite) is None
    assert await satellite.hear("this is the kitchen") == "Okay, this room is Kitchen."


async def test_renamed_and_deleted_areas(hass, house, rooms, satellite):
    ar.async_get(hass).async_update("kitchen", name="Scullery", aliases=set())
    ar.async_get(hass).async_delete(house.area("Nook"))
    await rooms.settle()
    assert await satellite.hear("this is the galley") == await satellite.hear("this is the nook") == NOT_UNDERSTOOD
    assert await satellite.hear("this is the scullery") == "Okay, this room is Scullery."


@pytest.mark.parametrize(
    ("answers", "area"),
    [(["Yes, please."], "Bathroom"), (["no"], None), (["it is raining again"], None), (["no, the kitchen"], "Kitchen")],
)
async def test_a_new_area_needs_consent(house, rooms, satellite, answers, area):
    satellite.answers = list(answers)
    assert await satellite.hear("this is the bathroom") == "There is no area called Bathroom."
    assert house.area_names() == ["Kitchen"]
    await rooms.wait(1)
    assert satellite.spoken[0] == "Shall I create it?"
    assert satellite.spoken[1] == (f"Okay, this room is {area}." if area else "Okay, I haven't changed anything.")
    assert house.area_of(satellite) == area
    assert ("Bathroom" in house.area_names()) == (area == "Bathroom")


async def test_a_satellite_that_cannot_ask_takes_the_next_sentence_as_the_answer(house, rooms, satellite):
    simple = await house.add(Satellite, "Simple", supported_features=0)
    assert await simple.hear("call this room the snug") == "There is no area called Snug. Shall I create it?"
    assert await satellite.hear("yes") == NOT_UNDERSTOOD
    assert await simple.hear("yes") == "Okay, this room is Snug."
    assert await simple.hear("yes") == NOT_UNDERSTOOD

    await simple.hear("this is the kitchen")
    await rooms.wait(61)
    assert await simple.hear("yes") == NOT_UNDERSTOOD
    assert house.area_of(simple) == "Snug"


async def test_a_shared_alias_is_asked_about(house, rooms, satellite):
    house.area("Pantry", "galley")
    satellite.answers = ["the pantry"]
    await rooms.settle()
    await satellite.hear("this is the galley")
    await rooms.wait(1)
    assert satellite.spoken == ["Is this Kitchen or Pantry?", "Okay, this room is Pantry."]


@pytest.mark.parametrize(("answer", "area"), [("yes", "Kitchen"), ("no", "Hall")])
@pytest.mark.parametrize("on_entity", [False, True])
async def test_a_persons_choice_changes_only_with_consent(hass, house, rooms, satellite, on_entity, answer, area):
    if on_entity:
        er.async_get(hass).async_update_entity(satellite.entity_id, name="Voice", area_id=house.area("Hall"))
    else:
        house.put(satellite, "Hall")
    satellite.answers = [answer]
    assert await satellite.hear("this is the kitchen") == "Someone put me in Hall."
    await rooms.wait(1)
    assert satellite.spoken[0] == "Shall I move to Kitchen?"
    assert er.async_get_effective_area_id(hass, satellite.registry_entry) == house.area(area)


async def test_consent_covers_only_what_was_asked(house, rooms):
    simple = await house.add(Satellite, "Simple", supported_features=0)
    await simple.hear("this is the study")
    house.put(simple, "Hall")
    assert (await simple.hear("yes")).endswith("Shall I create it and move there?")
    assert (house.area_of(simple), house.area_names()) == ("Hall", ["Hall"])


@pytest.mark.parametrize(("answers", "area"), [(["yes"], "Living room"), (["no", "yes"], "Lounge"), (["cancel"], None)])
async def test_a_synonym_is_asked_about_before_it_becomes_an_area(house, rooms, satellite, answers, area):
    house.area("Living room")
    satellite.answers = list(answers)
    assert await satellite.hear("this is the lounge") == "There is no area called Lounge."
    await rooms.wait(1)
    assert (satellite.spoken[0], house.area_of(satellite)) == ("Do you mean Living room?", area)


async def test_a_failed_save_leaves_no_new_area(house, rooms, satellite, monkeypatch):
    async def fail(*args, **kwargs):
        raise HomeAssistantError("The disk is full")

    monkeypatch.setattr(rooms.home.store, "async_commit", fail)
    await house.type("call this room the snug", device_id=satellite.device_id)
    assert await house.type("yes", device_id=satellite.device_id) == "Sorry, I couldn't save that. The log says why."
    assert house.area_names() == ["Kitchen"]


async def test_a_failed_undo_says_so(house, rooms, satellite, monkeypatch):
    async def fail(*args, **kwargs):
        raise HomeAssistantError("The disk is full")

    await satellite.hear("this is the kitchen")
    monkeypatch.setattr(rooms.home.store, "async_commit", fail)
    assert await satellite.hear("undo") == "Sorry, I couldn't take that back. The log says why."
    assert house.area_of(satellite) == "Kitchen"


async def test_speech_recognisers_can_list_the_sentences(hass, house, rooms, satellite):
    house.area("Zoë's nook")
    await satellite.hear("this is the kitchen")
    templates = conversation.get_agent_manager(hass).trigger_sentences
    intents = Intents.from_dict({"language": "en", "intents": {"Any": {"data": [{"sentences": templates}]}}})
    assert recognize("this is Zoë's nook", intents)
    assert recognize("lights off behind me", intents)
    assert not recognize("what time is it", intents)


async def test_a_fault_of_ours_does_not_break_assist(house, rooms, satellite, monkeypatch, caplog):
    monkeypatch.setattr("custom_components.csi_rooms.voice.dialogue.understand_command", lambda *_: 1 / 0)
    assert await satellite.hear("hello") == "Hello from Home Assistant."
    assert "Cannot read a command to Assist" in caplog.text


async def test_only_admins_among_users(house, rooms, satellite, hass_admin_user, hass_read_only_user):
    refusal = "Sorry, only an administrator can change areas."
    for words in ("this is the kitchen", "call this room the snug"):
        assert await house.type(words, user=hass_read_only_user, device_id=satellite.device_id) == refusal
    await house.type("call this room the snug", user=hass_admin_user, device_id=satellite.device_id)
    await house.type("yes", user=hass_read_only_user, device_id=satellite.device_id)
    assert (house.area_of(satellite), house.area_names()) == (None, ["Kitchen"])
    await house.type("yes", user=hass_admin_user, device_id=satellite.device_id)
    assert house.area_of(satellite) == "Snug"


async def test_phones_and_browsers_get_no_area(hass, house, rooms, hass_admin_user):
    phone = await house.add(Light, "Phone")
    er.async_get(hass).async_get_or_create("sensor", "mobile_app", "steps", device_id=phone.device_id)
    for device_id in (phone.device_id, None, "gone"):
        reply = await house.type("this is the kitchen", user=hass_admin_user, device_id=device_id)
        assert reply == "Say that to a voice satellite that stays in the room."
    assert house.area_names() == []


async def test_a_device_deleted_before_the_answer(hass, house, rooms, satellite):
    await house.type("this is the study", device_id=satellite.device_id)
    dr.async_get(hass).async_remove_device(satellite.device_id)
    await house.type("yes", device_id=satellite.device_id)
    assert house.area_names() == ["Kitchen"]


async def test_the_homes_own_automation_keeps_its_sentence(hass, house, rooms, satellite):
    automation = {
        "triggers": {"trigger": "conversation", "command": "this is the kitchen"},
        "actions": {"set_conversation_response": "So it is"},
    }
    assert await async_setup_component(hass, "automation", {"automation": automation})
    assert await satellite.hear("this is the kitchen") == "So it is"
    assert house.area_of(satellite) is None


async def test_unloading_leaves_nothing_behind(hass, house, rooms, satellite):
    await hass.config_entries.async_unload(rooms.entry.entry_id)
    await satellite.hear("hello")
    await rooms.wait(60)
    listeners = hass.bus.async_listeners()
    await hass.config_entries.async_setup(rooms.entry.entry_id)
    await rooms.set_options(follow_movement=True)
    await house.type("this is the study", device_id=satellite.device_id)
    await satellite.hear("this is the study")
    await rooms.wait(1)
    assert satellite.state == "responding"

    house.area("Snug")
    await hass.config_entries.async_unload(rooms.entry.entry_id)
    await rooms.settle()
    assert satellite.state == "idle"
    assert conversation.get_agent_manager(hass).trigger_sentences == []
    for event in ("state_changed", "call_service", "area_registry_updated"):
        assert hass.bus.async_listeners().get(event, 0) <= listeners.get(event, 0)
