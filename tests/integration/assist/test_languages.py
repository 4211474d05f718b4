"""Every language has all that English has, and works through Home Assistant's own agent."""

import re
from pathlib import Path
from string import Formatter

import pytest
from homeassistant.util.yaml import load_yaml_dict

from custom_components.csi_rooms.evidence.names import load_tables
from custom_components.csi_rooms.voice.language import FOLDER, Act, Language, language_for, load_languages
from custom_components.csi_rooms.voice.understanding import understand_answer, understand_command
from tests.integration.assist.house import Light, Satellite

FILES = {path.stem: load_yaml_dict(path) for path in sorted(FOLDER.glob("*.yaml"))}
SAMPLES = {path.stem: load_yaml_dict(path) for path in Path(__file__).with_name("sentences").glob("*.yaml")}


def placeholders(reply):
    texts = reply.values() if isinstance(reply, dict) else [reply]
    return {name for text in texts for _, name, _, _ in Formatter().parse(text) if name}


@pytest.mark.parametrize("code", FILES)
def test_no_language_lacks_a_key_or_a_placeholder(code):
    data, english = FILES[code], FILES["en"]
    assert data.keys() == english.keys()
    assert data["sentences"].keys() == english["sentences"].keys() == set(Act) - {Act.YES, Act.NO}
    assert {key: placeholders(reply) for key, reply in data["replies"].items()} == {
        key: placeholders(reply) for key, reply in english["replies"].items()
    }
    assert data["replies"]["followers"].keys() == data["plurals"].keys()
    assert all(language_for(code).say("followers", count=count) for count in range(1, 200))
    for act in english["sentences"]:
        with_room = {"{room}" in template for template in language_for(code).templates(act)}
        assert with_room == {"{room}" in language_for("en").templates(act)[0]}, act
    assert code in load_tables()


def test_every_reply_is_used_and_every_used_reply_exists():
    source = "".join(path.read_text() for path in (*FOLDER.parent.glob("*.py"), FOLDER.parents[1] / "llm.py"))
    assert set(re.findall(r"""say\(\s*["'](\w+)""", source)) <= FILES["en"]["replies"].keys()
    assert FILES["en"]["replies"].keys() <= set(re.findall(r"""["'](\w+)["']""", source))


def test_a_language_with_more_plural_forms_needs_only_its_file():
    forms = {"one": "1", "few": r"(\d*[02-9])?[2-4]", "many": r"\d+"}
    replies = {"followers": {"one": "urządzenie", "few": "{count} urządzenia", "many": "{count} urządzeń"}}
    polish = Language("pl", FILES["en"] | {"plurals": forms, "replies": replies})
    said = [polish.say("followers", count=count) for count in (1, 3, 12, 22)]
    assert said == ["urządzenie", "3 urządzenia", "12 urządzeń", "22 urządzenia"]


@pytest.mark.parametrize("code", FILES)
async def test_each_act_is_understood(hass, area_registry, code):
    samples = dict(SAMPLES[code])
    for name in samples.pop("rooms"):
        area_registry.async_create(name)
    assert samples.keys() == set(Act)
    commands = (Act.NAMING, Act.CALLING, Act.BEHIND, Act.PLAIN_OFF, Act.HERE_OFF, Act.PLAIN_ON)
    await hass.async_add_executor_job(load_languages)
    for act, sentences in samples.items():
        understand = understand_command if act in commands else understand_answer
        for sentence in sentences:
            for language in (language_for(code), None):
                heard = understand(hass, sentence, language)
                assert heard, sentence
                assert heard.is_clear, sentence
                assert language is None or (heard.act, len(heard.area_ids)) == (act, bool(heard.room)), sentence


@pytest.mark.parametrize("code", FILES)
async def test_a_whole_exchange(house, rooms, code):
    say = {act: sentences[0] for act, sentences in SAMPLES[code].items()}
    (here, left), replies = SAMPLES[code]["rooms"], FILES[code]["replies"]
    await house.speak(code)
    satellite, far = await house.add(Satellite, "Speaker"), await house.add(Light, "Far", left, is_on=True)
    await rooms.group(satellite, *[await house.add(Light, f"Spot {number}") for number in range(2)])
    satellite.answers = [say[Act.YES], say[Act.AM_IN], say[Act.WAS_IN]]

    assert await satellite.hear(say[Act.NAMING]) == replies["no_such_area"].format(area=here)
    await rooms.wait(1)
    assert await satellite.hear(say[Act.BEHIND]) == replies["unsure_left"]
    await rooms.wait(1)
    assert satellite.spoken == [
        replies["ask_create"],
        f"{replies['named'].format(area=here)} {replies['followers']['other'].format(count=2)}",
        replies["ask_which_meant"],
        f"{replies['noted']} {replies['ask_which_left']}",
        replies["turned_off"].format(area=left),
    ]
    assert (house.area_of(satellite), far.is_on) == (here, False)


async def test_a_language_without_a_file_gets_english(house, rooms):
    await house.speak("sv")
    house.area("Kök")
    satellite = await house.add(Satellite, "Speaker")
    assert await satellite.hear("this is the kök") == "Okay, this room is Kök."
    assert language_for("de-CH").code == "de"
