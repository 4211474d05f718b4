"""Flashing, and the light check. The clock is virtual."""

import asyncio
import random
from copy import deepcopy
from itertools import pairwise

import pytest
from homeassistant.exceptions import HomeAssistantError, ServiceValidationError
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest_homeassistant_custom_component.common import async_mock_service

from custom_components.csi_rooms.devices import chiming
from custom_components.csi_rooms.light_check.search import Answer, Candidate, Likelihood, Search
from custom_components.csi_rooms.panel.views import light_check_view
from tests.integration.virtual_time import virtual_time


class Lights:
    """Lights that obey after `latency`, and come on at full brightness unless they are told another."""

    def __init__(self, rig):
        self.rig, self.hass, self.latency, self.broken, self.commands = rig, rig.hass, 0.0, set(), []
        for service in ("turn_on", "turn_off"):
            self.hass.services.async_register("light", service, self.obey)

    def add(self, name, state="on", **options):
        device_id = self.rig.add(name, **{"modes": ["color_temp"]} | options)
        self.hass.states.async_set(self.rig.entities.async_get_entity_id("light", "test", name), state)
        return device_id

    async def obey(self, call):
        light, state = call.data["entity_id"], call.service.removeprefix("turn_")
        self.commands.append((self.hass.loop.time(), light, state))
        if light in self.broken:
            raise ConnectionError
        attributes = {"brightness": call.data.get("brightness", 255)} if state == "on" else {}
        self.hass.loop.call_later(
            self.latency, self.hass.states.async_set, light, state, attributes, False, call.context
        )

    @property
    def states(self):
        return {state.entity_id: state.state for state in self.hass.states.async_all("light")}

    @property
    def view(self):
        return light_check_view(self.rig.home.light_check)

    async def until(self, phase):
        async with asyncio.timeout(300):
            while self.view["phase"] != phase:  # noqa: ASYNC110
                await asyncio.sleep(0.1)

    async def answer(self, seen, **data):
        await self.until("asking")
        await self.rig.act("answer_lights", seen=seen, **data)


@pytest.fixture
async def lights(rig):
    await rig.start()
    with virtual_time(rig.hass.loop):
        yield Lights(rig)
        await rig.hass.config_entries.async_unload(rig.entry.entry_id)


@pytest.mark.parametrize("state", ["on", "off"])
@pytest.mark.parametrize("latency", [0, 2.5])
@pytest.mark.parametrize("gap", [0, 0.3, 0.9, 1.5])
async def test_a_light_that_is_flashed_twice_ends_as_it_began(rig, lights, state, latency, gap):
    lamp, lights.latency = lights.add("lamp", state), latency
    first = asyncio.create_task(rig.act("flash", device_id=lamp))
    await asyncio.sleep(gap)
    await asyncio.gather(first, rig.act("flash", device_id=lamp))
    await asyncio.sleep(20)
    flashes = [at for at, _, to in lights.commands if to != state]
    assert (rig.state("light.lamp"), rig.home.store.state.flashing, len(flashes)) == (state, {}, 2)
    assert min(later - earlier for earlier, later in pairwise(flashes)) >= 1


async def test_a_light_that_obeys_late_ends_as_it_began_and_keeps_its_area(rig, engine, lights):
    lights.add("slow", "off")
    lights.latency = 7
    await engine.answers({"slow": "Hall"})
    await rig.act("check_lights", area_id="hall")
    await asyncio.sleep(15)
    await lights.answer(0)
    await asyncio.sleep(60)
    assert (rig.state("light.slow"), rig.where("slow"), lights.view["unavailable"]) == (
        "off",
        "Hall",
        [rig.ids["slow"]],
    )


@pytest.mark.parametrize("mark", [{"is_deconz_group": True}, {"is_hue_group": True}, {"entity_id": ["light.other"]}])
async def test_a_group_is_never_flashed(rig, lights, mark):
    group = lights.add("all")
    rig.hass.states.async_set("light.all", "on", mark)
    with pytest.raises(ServiceValidationError, match="no light that can flash"):
        await rig.act("flash", device_id=group)


async def test_a_confirmed_room_is_one_step_and_is_saved_although_the_check_stops_at_once(rig, engine, lights):
    lights.add("Hall lamp", mac=None), lights.add("ours")
    await engine.answers({"ours": "Hall"})
    await rig.act("check_lights", area_id="hall")
    await lights.answer(1)
    await lights.until("lineup")
    for action, data in ("point_out_light", {"device_id": rig.ids["ours"]}), ("stop_light_check", {}):
        await rig.hass.services.async_call("csi_rooms", action, data, blocking=True)
    await rig.settle()
    assert (rig.where("Hall lamp"), rig.where("ours")) == ("Hall", None)
    await rig.act("take_back")
    assert (rig.where("Hall lamp"), rig.where("ours")) == (None, "Hall")


async def test_a_channel_that_only_inherits_its_area_is_still_checked(rig, lights):
    box = lights.add("dimmer", area="Hall", modes=["brightness"])
    second = rig.entities.async_get_or_create(
        "light", "test", "2", device_id=box, original_name="(2)", capabilities={"supported_color_modes": ["brightness"]}
    )
    rig.hass.states.async_set(second.entity_id, "on")
    await rig.act("check_lights", area_id=rig.area("Den"))
    await asyncio.sleep(2.3)
    await rig.act("tap_light")
    await lights.answer(1)
    await lights.until("done")
    assert (rig.where("dimmer"), rig.entities.async_get(second.id).area_id) == ("Hall", "den")


async def test_a_dimmed_light_gets_its_brightness_back_and_flashes_are_no_sign_of_use(rig, lights):
    lamp = lights.add("lamp", area="Hall", modes=["brightness"])
    rig.hass.states.async_set("light.lamp", "on", {"brightness": 40})
    await rig.act("flash", device_id=lamp)
    await asyncio.sleep(20)
    assert (rig.hass.states.get("light.lamp").attributes["brightness"], rig.home.knowledge.visits()) == (40, [])


@pytest.mark.parametrize("mishap", ["stop", "unload", "cut off", "crash", "lost connection", "abandoned"])
async def test_every_light_ends_as_it_began(rig, lights, hass_storage, mishap):
    for number in range(4):
        lights.add(f"lamp {number}", ("on", "off")[number % 2])
    before = lights.states
    await rig.act("check_lights", area_id=rig.area("Hall"))
    while lights.states == before:  # noqa: ASYNC110
        await asyncio.sleep(0.05)
    match mishap:
        case "stop":
            await rig.act("stop_light_check")
        case "unload":
            await rig.unload()
        case "cut off":
            for task in list(rig.entry._background_tasks):
                task.cancel()
                await asyncio.sleep(0)
            await rig.restart()
        case "crash":
            saved, then = deepcopy(hass_storage["csi_rooms.home"]), lights.states
            await rig.unload()
            hass_storage["csi_rooms.home"] = saved
            for light in then:
                rig.hass.states.async_set(light, "unavailable")
            await rig.load()
            await asyncio.sleep(30)
            for light, state in then.items():
                rig.hass.states.async_set(light, state)
        case "lost connection":
            lights.broken = set(before)
            await asyncio.sleep(30)
            lights.broken = set()
    await asyncio.sleep(700)
    assert lights.states == before
    if mishap != "unload":
        assert (rig.home.store.state.flashing, lights.view["phase"], rig.home.walker.person) == ({}, "idle", None)


async def test_what_a_person_saw_is_their_choice_and_only_a_bulb_teaches_the_engine(rig, lights):
    rig.area("Hall")
    (
        lights.add("Hall bulb"),
        lights.add("Hall relay", modes=["onoff"]),
        lights.add("far"),
        lights.add("off", "unavailable"),
    )
    rig.add("plug", entities=["switch"])
    await rig.act("exclude_light", device_id=lights.add("Hall night light"))
    await rig.act("check_lights", area_id="hall")
    await rig.act("check_lights", area_id="hall")
    await lights.until("asking")
    question = lights.view["question"]
    with pytest.raises(ServiceValidationError, match="only 2"):
        await lights.answer(3)
    with pytest.raises(ServiceValidationError, match="already been answered"):
        await lights.answer(2, question_id=question["id"] + 1)
    await asyncio.sleep(2)
    await lights.answer(2, question_id=question["id"])
    await lights.until("done")
    assert {name for name in rig.ids if rig.view(name).owner == "person"} == {"Hall bulb", "Hall relay"}
    assert (rig.known, lights.view["unavailable"]) == ({rig.macs["Hall bulb"]: "hall"}, [rig.ids["off"]])
    assert {light for _, light, _ in lights.commands} == {"light.hall_bulb", "light.hall_relay", "light.far"}
    await rig.act("take_back", step_id=lights.view["step_id"])
    assert not any(map(rig.where, rig.ids))


async def test_lights_that_have_an_area_can_be_checked_and_only_ours_lose_it(rig, engine, lights):
    lights.add("ours"), lights.add("theirs", area="Hall")
    await engine.answers({"ours": "Hall"})
    await rig.act("check_lights", area_id="hall", include_placed=True)
    await lights.answer(0)
    await lights.until("done")
    assert (rig.where("ours"), rig.where("theirs"), len(lights.view["not_here"])) == (None, "Hall", 2)


@pytest.mark.parametrize("miscounted", [False, True])
async def test_the_light_that_is_not_here_is_pointed_out(rig, lights, miscounted):
    ids = [lights.add(f"Hall lamp {number}") for number in range(3)]
    await rig.act("check_lights", area_id=rig.area("Hall"))
    with pytest.raises(ServiceValidationError, match="already been answered"):
        await rig.act("point_out_light")
    await lights.answer(1)
    await lights.until("lineup")
    for _ in range(2):
        await rig.act("point_out_light", device_id=ids[0])
    assert (lights.view["lineup"]["devices"], lights.view["lineup"]["absent"]) == (ids[1:], 1)
    await rig.act("point_out_light", **({} if miscounted else {"device_id": ids[2]}))
    await lights.until("done")
    assert [rig.where(name) for name in rig.ids] == [None, "Hall", "Hall" if miscounted else None]


async def test_a_choice_made_elsewhere_during_the_check_stands(rig, lights):
    lights.add("Hall lamp")
    await rig.act("check_lights", area_id=rig.area("Hall"))
    await lights.until("asking")
    rig.put("Hall lamp", "Den")
    await lights.answer(1)
    await lights.until("done")
    assert rig.where("Hall lamp") == "Den"


async def test_one_hub_gets_a_few_commands_a_second(rig, lights):
    entry = rig.hass.config_entries.async_get_entry(rig.devices.async_get(rig.add("hub", entities=[])).config_entry_id)
    for number in range(8):
        light = rig.entities.async_get_or_create(
            "light", "test", str(number), config_entry=entry, original_name="Hall spot"
        )
        rig.hass.states.async_set(light.entity_id, "on")
    await rig.act("check_lights", area_id=rig.area("Hall"))
    await asyncio.sleep(15)
    assert len(lights.commands) >= 16
    assert min(later[0] - earlier[0] for earlier, later in pairwise(lights.commands)) > 0.24


@pytest.mark.parametrize(
    ("state", "features", "chimes"),
    [("idle", 512, True), ("playing", 512, False), ("playing", 1049088, True), ("off", 512, False)],
)
async def test_a_speaker_chimes_unless_that_would_disturb_it(rig, hass_client_no_auth, state, features, chimes):
    rig.hass.config.internal_url = "http://127.0.0.1:8123"
    speaker = rig.add("speaker", entities=["media_player"])
    rig.hass.states.async_set("media_player.speaker", state, {"supported_features": features})
    await rig.start()
    with pytest.raises(HomeAssistantError, match="did not play" if chimes else "no speaker that can chime"):
        await rig.act("flash", device_id=speaker)
    if chimes:
        played = async_mock_service(rig.hass, "media_player", "play_media")
        await rig.act("flash", device_id=speaker)
        assert played[0].data["media_content_id"].endswith(chiming.PATH)
        assert (await (await (await hass_client_no_auth()).get(chiming.PATH)).read()).startswith(b"RIFF")


class Sloppy:
    """Taps at random for one flash in five, and counts rightly."""

    def __init__(self, here, seed):
        self.here, self.rng = here, random.Random(seed)

    async def watch(self, batches, *, until_tap=False, slowly=False):
        tapped = [batch for batch in batches if any(own.id in self.here for own in batch) != (self.rng.random() < 0.2)]
        return tapped[:1] if until_tap else tapped

    async def point_out(self, candidates, absent):
        return [own for own in candidates if own.id not in self.here][:absent]

    async def count(self, candidates, *, final):
        return Answer(
            sum(own.id in self.here for own in candidates), final and bool(self.here - {own.id for own in candidates})
        )


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.sampled_from(Likelihood), st.booleans(), st.booleans()), max_size=25), st.integers())
def test_no_slip_puts_a_light_in_a_wrong_room(lights, seed):
    candidates = [Candidate(str(number), likelihood) for number, (likelihood, _, _) in enumerate(lights)]
    here = {own.id for own, (_, is_here, _) in zip(candidates, lights, strict=True) if is_here}
    placed = [
        own
        for own, (likelihood, _, was_placed) in zip(candidates, lights, strict=True)
        if was_placed and not likelihood
    ]
    search = Search([own for own in candidates if own not in placed], Sloppy(here, seed), placed)
    with pytest.raises(StopIteration):
        search.run().send(None)
    assert {own.id for own in search.found} <= here
    assert here.isdisjoint(own.id for own in search.rejected)
