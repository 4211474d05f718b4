import probatio
import pytest
from homeassistant.core import Context
from homeassistant.helpers import llm

from tests.integration.assist.house import Light, Model, Satellite


@pytest.fixture
async def satellite(house, rooms):
    house.area("Kitchen")
    return await house.add(Satellite, "Speaker")


async def turn(hass, device_id, user=None):
    """The tools of one turn in a conversation with a language model."""
    context = llm.LLMContext("model", Context(user_id=user and user.id), "en", "conversation", device_id)
    return await llm.async_get_api(hass, llm.LLM_API_ASSIST, context)


async def call(api, tool, **arguments):
    return (await api.async_call_tool(llm.ToolInput(f"csi_rooms__{tool}", arguments))).data


def offered(api):
    return {tool.name.removeprefix("csi_rooms__") for tool in api.tools if tool.name.startswith("csi_rooms")}


async def test_naming(hass, house, rooms, satellite):
    lamp = await house.add(Light, "Pendant")
    await rooms.group(satellite, lamp)
    await call(await turn(hass, satellite.device_id), "name_room", room="the kitchen")
    assert house.area_of(satellite) == house.area_of(lamp) == "Kitchen"


@pytest.mark.parametrize("name", ["Snug", "{{ 1 + 1 }}"])
async def test_a_model_cannot_consent_for_the_person(hass, house, satellite, name):
    api = await turn(hass, satellite.device_id)
    assert (await call(api, "name_room", room=name))["question"] == "Shall I create it?"
    for _ in range(2):
        await call(api, "answer_question", answer="yes")
    assert house.area_names() == ["Kitchen"]
    await call(await turn(hass, satellite.device_id), "answer_question", answer="yes")
    assert house.area_of(satellite) == name


async def test_through_a_pipeline_with_a_model(house, rooms, satellite):
    model = await house.add(Model, "Model", wifi=False)
    model.plans = {
        "wir nennen das die Höhle": ("csi_rooms__name_room", {"room": "Höhle"}),
        "so ist es": ("csi_rooms__answer_question", {"answer": "yes"}),
    }
    await house.speak("de")
    await house.use_pipeline(conversation_engine=model.entity_id, conversation_language="*")
    lamp, other = await house.add(Light, "Pendant", is_on=True), await house.add(Satellite, "Other", "Hall")
    await rooms.set_options(follow_movement=True)
    await rooms.group(satellite, lamp)

    assert await satellite.hear("wir nennen das die Höhle") == "Soll ich ihn anlegen?"
    await rooms.wait(1)
    assert await other.hear("yes") == "The model heard yes"
    reply = await satellite.hear("so ist es")
    assert reply == "Okay, das ist der Bereich Höhle. Ich habe ihm noch ein weiteres Gerät zugeordnet."
    assert await satellite.hear("turn off the light") == "The model heard turn off the light"
    assert satellite.spoken == []


async def test_a_model_passes_on_an_undo_but_no_stale_answer(hass, house, satellite):
    await call(await turn(hass, satellite.device_id), "name_room", room="kitchen")
    await call(await turn(hass, satellite.device_id), "answer_question", answer="undo")
    assert house.area_of(satellite) is None

    await call(await turn(hass, satellite.device_id), "name_room", room="kitchen")
    await call(await turn(hass, satellite.device_id), "answer_question", answer="yes")
    result = await call(await turn(hass, satellite.device_id), "answer_question", answer="undo")
    assert (result, house.area_of(satellite)) == ({"result": "There is no question waiting for an answer."}, "Kitchen")


async def test_a_non_admin_changes_and_learns_nothing(hass, house, satellite, hass_read_only_user):
    house.put(satellite, "Hall")
    result = await call(await turn(hass, satellite.device_id, hass_read_only_user), "name_room", room="Kitchen")
    assert result == {"result": "Sorry, only an administrator can change areas."}
    assert house.area_of(satellite) == "Hall"


async def test_bad_arguments(hass, house, satellite):
    api = await turn(hass, satellite.device_id)
    with pytest.raises(probatio.Invalid):
        await call(api, "name_room")
    for room in ("", " ? ", "x" * 5000):
        assert "question" not in await call(api, "name_room", room=room)


async def test_lights(hass, house, rooms):
    hall, den = [await house.add(Light, f"{name} bulb", name, is_on=True) for name in ("Hall", "Den")]
    await rooms.set_options(follow_movement=True)
    await rooms.move(Hall=True, Den=False)
    await rooms.wait(20)
    await rooms.move(Hall=False, Den=True)
    await rooms.wait(10)
    await call(await turn(hass, None), "turn_off_lights_behind")
    assert (hall.is_on, den.is_on) == (False, True)
    await call(await turn(hass, None), "switch_lights_here", on=False)
    assert not den.is_on


async def test_which_tools_are_offered(hass, rooms, satellite):
    assert offered(await turn(hass, None)) == {"turn_off_lights_behind", "answer_question"}
    api = await turn(hass, satellite.device_id)
    await hass.config_entries.async_unload(rooms.entry.entry_id)
    assert offered(await turn(hass, satellite.device_id)) == set()
    assert "error" in await call(api, "name_room", room="Kitchen")
