import asyncio
import logging
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from aiohttp import web
from homeassistant.components import frontend
from homeassistant.components.camera import Camera
from homeassistant.core import Context
from homeassistant.exceptions import HomeAssistantError, ServiceValidationError, Unauthorized
from homeassistant.setup import async_setup_component
from pytest_homeassistant_custom_component.common import setup_test_component_platform

from csi_people.notes import SENTENCES
from custom_components.csi_rooms.diagnostics import async_get_config_entry_diagnostics
from custom_components.csi_rooms.people import counts, listen, recording, rounds, sensor_logger
from custom_components.csi_rooms.people.counting import PAGE, async_get_counting
from custom_components.csi_rooms.people.messages import Message
from custom_components.csi_rooms.receivers.collector.client import Client
from custom_components.csi_rooms.receivers.collector.errors import CollectorDownError, RequestRefusedError
from tests.collector.process import Collector
from tests.people.sounds import model_folder, pcm, push, still, talk, walking, write_wav

SENSOR = "sensor.csi_rooms_den_people"
MEDIA = "media-source://media_source/local/"
BLUEPRINT = Path(__file__).parents[2] / "blueprints" / "automation" / "csi_rooms" / "count_on_movement.yaml"


@pytest.fixture
def collector(tmp_path, socket_enabled):
    with Collector(tmp_path, "--models", model_folder()) as collector:
        yield collector


@pytest.fixture
async def den(rig, collector, tmp_path):
    """Counting is on, and the media folder holds a talk between two."""
    (tmp_path / "media").mkdir()
    rig.hass.config.media_dirs = {"local": str(tmp_path / "media")}
    write_wav(tmp_path / "media" / "talk.wav", talk("slt", "rms"))
    await rig.start(collector, count_people="auto")
    return rig.area("Den")


def attributes(rig):
    return rig.hass.states.get(SENSOR).attributes


async def join(client, area_id):
    """Returns the subscription's id, and the first byte of its binary messages."""
    await client.send_json_auto_id({"type": "csi_rooms/people/share", "area_id": area_id})
    result = await client.receive_json()
    assert result["success"], result
    return result["id"], bytes([(await client.receive_json())["event"]["handler"]])


async def outcome(client, phases=("done", "failed", "cancelled")):
    while (event := (await client.receive_json()).get("event", {})).get("phase") not in phases:
        pass
    return event


async def refused(client, command, **data):
    await client.send_json_auto_id({"type": f"csi_rooms/people/{command}", **data})
    return (await client.receive_json())["error"]["translation_key"]


async def share_motion(client, area_id, rows):
    """Joins, gives the readings and finishes. Returns what `join` does."""
    subscription, handler = await join(client, area_id)
    await client.send_bytes(handler + b"m" + rows.astype("<f4").tobytes())
    await client.send_bytes(handler + b"f")
    return subscription, handler


@pytest.fixture
def gate(monkeypatch):
    """While it is clear, the collector's answers to counts are held back."""
    gate, request = asyncio.Event(), Client.request_json

    async def held(self, method, path, **options):
        if path == "people/count":
            gate.asked.append(options["params"]["phones"])
            await gate.wait()
        return await request(self, method, path, **options)

    gate.asked = []
    gate.set()
    monkeypatch.setattr(Client, "request_json", held)
    return gate


async def test_off_until_turned_on_and_gone_when_turned_off(rig, collector, hass_ws_client):
    await rig.start(collector)
    hass, area_id = rig.hass, rig.area("Den")
    client = await hass_ws_client(hass)

    async def is_off():
        with pytest.raises(ServiceValidationError, match="is off"):
            await rig.act("count_people", area_id=area_id, media=MEDIA + "talk.wav")
        return not (frontend.async_panel_exists(hass, PAGE) or hass.data.get("webhook") or hass.states.get(SENSOR))

    assert await is_off()
    await client.send_json_auto_id({"type": "csi_rooms/people/share", "area_id": area_id})
    assert (await client.receive_json())["error"]["translation_key"] == "counting_is_off"

    hass.config_entries.async_update_entry(rig.entry, options={"count_people": "auto"})
    await rig.until(lambda: frontend.async_panel_exists(hass, PAGE))
    await rig.settle()
    await join(client, area_id)
    await rig.until(lambda: hass.states.get(SENSOR))
    assert (rig.state(SENSOR), attributes(rig)["listening"]) == ("unknown", True)

    hass.config_entries.async_update_entry(rig.entry, options={"count_people": "off"})
    assert (await outcome(client))["phase"] == "failed"
    await rig.settle()
    assert await is_off()


async def test_a_media_file_is_counted_and_the_count_goes_stale(rig, den, monkeypatch):
    media = {"media_content_id": MEDIA + "talk.wav", "media_content_type": "audio/wav"}
    response = await rig.act("count_people", area_id=den, media=media)
    assert (response["people"], rig.state(SENSOR)) == (2, "2")
    assert attributes(rig)["low"] <= 2 <= attributes(rig)["high"]
    assert (attributes(rig)["age_minutes"], attributes(rig)["listening"]) == (0, False)
    assert response["sources"] == attributes(rig)["sources"] == ["voices"]
    assert re.match(r"Only \d+ s of speech", *response["notes"])
    assert rig.entities.async_get(SENSOR).area_id == den

    monkeypatch.setitem(counts.FRESH_SECONDS, counts.Origin.MICROPHONES, 0)
    await rig.skip(30)
    assert rig.state(SENSOR) == "unknown"
    await rig.restart()
    assert rig.state(SENSOR) == "unknown"


async def test_silence_and_movement_say_where_the_number_comes_from_and_claim_no_upper_end(rig, den, tmp_path):
    write_wav(tmp_path / "media" / "quiet.wav", np.zeros(80000))
    response = await rig.act("count_people", area_id=den, media=MEDIA + "quiet.wav")
    assert (rig.state(SENSOR), response["high"], response["sources"]) == ("0", None, [])
    rig.home.movement.async_set({den: 1.0})
    await rig.settle()
    assert (rig.state(SENSOR), attributes(rig)["low"], attributes(rig)["high"]) == ("1", 1, None)
    assert attributes(rig)["sources"] == ["movement"]


async def test_the_action_reaches_only_media_folders_and_only_for_admins(rig, den, tmp_path, hass_read_only_user):
    media, private = tmp_path / "media", write_wav(tmp_path / "private.wav", talk("slt", "rms"))
    (media / "link.wav").symlink_to(private)
    (media / "list.wav").write_text("ffconcat version 1.0\nfile link.wav\n")
    write_wav(media / "moment.wav", talk("slt", "rms")[:8000])
    outside = [MEDIA + "../private.wav", MEDIA + str(private), MEDIA + "link.wav", MEDIA + "a\0", MEDIA, str(private)]
    for source in [*outside, private.as_uri(), "media-source://camera/local/talk.wav", "local/talk.wav"]:
        with pytest.raises(ServiceValidationError, match="not a file in"):
            await rig.act("count_people", area_id=den, media=source)
    for data, cause in [
        ({"media": MEDIA + "list.wav"}, "No sound came"),
        ({"media": MEDIA + "moment.wav"}, "too short"),
        ({"camera": "camera.absent"}, "no camera"),
        ({"media": MEDIA + "talk.wav", "area_id": "attic"}, "no area"),
    ]:
        with pytest.raises(HomeAssistantError, match=cause):
            await rig.act("count_people", **{"area_id": den} | data)
    with pytest.raises(Unauthorized):
        await rig.act("count_people", Context(user_id=hass_read_only_user.id), area_id=den, media=MEDIA + "talk.wav")
    assert rig.state(SENSOR) == "unknown"


async def test_the_blueprint_listens_to_a_camera_for_a_bounded_time(rig, den, tmp_path, aiohttp_server, caplog):
    caplog.set_level(logging.DEBUG, "custom_components.csi_rooms")
    hass, recorded = rig.hass, (tmp_path / "media" / "talk.wav").read_bytes()

    async def endless(request):
        await (response := web.StreamResponse()).prepare(request)
        await response.write(recorded[:40] + b"\xff" * 4)
        while True:
            await response.write(recorded[44:])

    (app := web.Application()).router.add_get("/", endless)
    server = await aiohttp_server(app)

    class Webcam(Camera):
        _attr_name = "Den"

        async def stream_source(self):
            return f"http://user:hunter2@127.0.0.1:{server.port}/"

    setup_test_component_platform(hass, "camera", [Webcam()])
    assert await async_setup_component(hass, "camera", {"camera": {"platform": "test"}})
    shutil.copytree(BLUEPRINT.parent, hass.config.path("blueprints/automation/csi_rooms"))
    inputs = {
        "movement": "binary_sensor.den",
        "area": den,
        "camera": "camera.den",
        "duration": 25,
        "rest": {"seconds": 0},
    }
    hass.states.async_set("binary_sensor.den", "off")
    automation = {"use_blueprint": {"path": f"csi_rooms/{BLUEPRINT.name}", "input": inputs}}
    assert await async_setup_component(hass, "automation", {"automation": automation})
    await rig.settle()
    hass.states.async_set("binary_sensor.den", "on")
    await rig.until(lambda: hass.states.is_state(SENSOR, "2"))
    assert "hunter2" not in caplog.text


async def test_phones_are_counted_together_and_one_that_leaves_is_not(
    rig, den, hass_ws_client, hass_read_only_access_token
):
    clients = [await hass_ws_client(rig.hass, hass_read_only_access_token) for _ in range(3)]
    joined = [await join(client, den) for client in clients]
    for client, (_, handler) in zip(clients, joined, strict=True):
        await client.send_bytes(handler + b"m" + walking(10).astype("<f4").tobytes())
        await client.send_bytes(handler + b"m" + b"ragged")
    await clients[0].send_bytes(joined[0][1] + b"a" + pcm(talk("slt")))
    await clients[2].close()
    for client, (_, handler) in zip(clients[:2], joined, strict=False):
        await client.send_bytes(handler + b"f")
    first, second = await outcome(clients[0]), await outcome(clients[1])
    assert first == second
    assert (first["speakers"], first["carried_phones"], first["people"]) == (1, 2, 2)
    await rig.settle()
    assert rig.state(SENSOR) == "2"
    diagnostics = str(await async_get_config_entry_diagnostics(rig.hass, rig.entry))
    assert async_get_counting(rig.hass).webhook_id not in diagnostics


async def test_a_round_ends_by_itself_and_says_when_no_collector_answers(rig, den, collector, hass_ws_client):
    client = await hass_ws_client(rig.hass)
    await join(client, den)
    collector.stop()
    await rig.skip(rounds.ROUND_SECONDS + 1)
    assert (await outcome(client))["translation_key"] == "count_collector_down"
    assert attributes(rig)["listening"] is False
    collector.start()


async def test_without_a_collector_that_answers_nothing_listens(rig, den, collector, hass_ws_client):
    client = await hass_ws_client(rig.hass)
    await client.send_json_auto_id({"type": "csi_rooms/people/check"})
    assert (await client.receive_json())["success"]
    collector.stop()
    assert await refused(client, "check") == await refused(client, "share", area_id=den) == "count_collector_down"
    with pytest.raises(HomeAssistantError, match="none answers"):
        await rig.act("count_people", area_id=den, media=MEDIA + "talk.wav")
    assert not rig.hass.states.get(SENSOR)
    collector.start()


async def test_a_home_without_a_collector_is_told_to_add_one(rig, hass_ws_client, hass_client_no_auth):
    await rig.start(count_people="auto")
    client, den = await hass_ws_client(rig.hass), rig.area("Den")
    assert await refused(client, "check") == await refused(client, "share", area_id=den) == "count_no_collector"
    path = f"/api/webhook/{async_get_counting(rig.hass).webhook_id}?area={den}"
    response = await (await hass_client_no_auth()).post(path, data=push("pocket", walking(1)))
    assert response.status == 499
    assert "install the CSI Rooms add-on" in await response.text()


async def test_each_way_in_which_a_collector_cannot_count_has_its_own_text(rig, den, monkeypatch):
    able = {"methods": ["auto"]}
    for offer, answer, key in [
        ({"methods": ["sensepresence"]}, None, "count_not_installed"),
        (RequestRefusedError("404: Not Found", "bad_request"), None, "count_not_installed"),
        (able, RequestRefusedError("No internet.", "model_missing"), "count_model_missing"),
        (able, RequestRefusedError("Wait.", "busy"), "count_busy"),
        (able, CollectorDownError(), "count_collector_down"),
        (able, {"people": "many"}, "count_failed"),
    ]:

        async def request(self, method, path, replies={"GET": offer, "POST": answer}, **options):  # noqa: B006
            if isinstance(replies[method], Exception):
                raise replies[method]
            return replies[method]

        monkeypatch.setattr(Client, "request_json", request)
        with pytest.raises(HomeAssistantError) as raised:
            await rig.act("count_people", area_id=den, media=MEDIA + "talk.wav")
        assert raised.value.translation_key == key != str(raised.value)


async def test_every_note_that_a_count_can_carry_has_a_text(rig):
    await rig.start()
    for key in SENTENCES.keys() - {"nothing_recorded"}:  # That one never comes with a number.
        assert Message(f"count_note_{key}", {"seconds": "1", "limit": "2"}).translated(rig.hass).endswith(".")


@pytest.mark.parametrize("moment", ["counting", "done"])
async def test_cancel_withdraws_the_number_and_keeps_the_earlier_one(rig, den, hass_ws_client, gate, moment):
    client = await hass_ws_client(rig.hass)
    await share_motion(client, den, walking(10))
    assert (await outcome(client))["sources"] == ["phones"]
    if moment == "counting":
        gate.clear()
    _, handler = await share_motion(client, den, still(10))
    await outcome(client, [moment])
    await client.send_bytes(handler + b"c")
    assert await outcome(client) == {"phase": "cancelled", "kept": 1}
    gate.set()
    await rig.hass.async_block_till_done(wait_background_tasks=True)
    await rig.settle()
    assert rig.state(SENSOR) == "1"


async def test_a_phone_that_leaves_during_the_count_is_left_out_of_it(rig, den, hass_ws_client, gate):
    stays, leaves = await hass_ws_client(rig.hass), await hass_ws_client(rig.hass)
    gate.clear()
    _, handler = await join(leaves, den)
    await share_motion(stays, den, walking(10))
    await leaves.send_bytes(handler + b"m" + walking(12).astype("<f4").tobytes())
    await leaves.send_bytes(handler + b"f")
    await rig.until(lambda: gate.asked)
    await leaves.close()
    await rig.until(lambda: len(gate.asked) == 2)
    gate.set()
    assert (await outcome(stays))["people"] == 1
    assert gate.asked == ["0:600,0:500", "0:500"]


@pytest.mark.parametrize("moment", ["listening", "counting"])
async def test_deleting_the_area_ends_its_count_by_name(rig, den, hass_ws_client, gate, moment):
    client = await hass_ws_client(rig.hass)
    await share_motion(client, den, walking(10))
    await outcome(client)
    gate.clear()
    await (join(client, den) if moment == "listening" else share_motion(client, den, walking(10)))
    await outcome(client, [moment])
    rig.areas.async_delete(den)
    deleted = {"translation_key": "count_area_deleted", "translation_placeholders": {"area": "Den"}}
    assert await outcome(client) == {"phase": "failed", **deleted}
    assert await refused(client, "share", area_id=den) == "unknown_area"
    await rig.settle()
    assert rig.area("Den") == den
    await rig.settle()
    assert not rig.hass.states.get(SENSOR)
    assert async_get_counting(rig.hass).counts.presence(den) is None


async def test_the_action_runs_once_in_an_area_and_ends_with_the_area(rig, den, gate):
    gate.clear()
    first = asyncio.create_task(rig.act("count_people", area_id=den, media=MEDIA + "talk.wav"))
    await rig.until(lambda: gate.asked)
    with pytest.raises(ServiceValidationError, match="under way in Den"):
        await rig.act("count_people", area_id=den, media=MEDIA + "talk.wav")
    rig.areas.async_delete(den)
    with pytest.raises(HomeAssistantError, match="Den was deleted"):
        await first


async def test_an_area_takes_only_so_many_phones(rig, den, hass_ws_client, monkeypatch):
    monkeypatch.setattr(rounds, "MAX_PHONES", 1)
    first, second = await hass_ws_client(rig.hass), await hass_ws_client(rig.hass)
    _, handler = await join(first, den)
    assert await refused(second, "share", area_id=den) == "too_many_phones"
    await first.send_bytes(handler + b"c")
    assert await outcome(first) == {"phase": "cancelled", "kept": None}


async def test_without_ffmpeg_the_action_says_so(hass, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(HomeAssistantError) as raised:
        await listen.async_listen(hass, [], 10, "camera.den")
    assert raised.value.translation_key == "no_ffmpeg"


def test_a_recording_stops_growing_at_its_limit():
    phone = recording.Recording()
    for _ in range(8):
        phone.add_audio(bytes(1 << 20))
        phone.add_motion(bytes(1 << 20))
    assert phone.sizes == f"{180 * 16000}:30000"


async def test_sensor_logger(rig, den, hass_ws_client, hass_client_no_auth, monkeypatch):
    socket, client = await hass_ws_client(rig.hass), await hass_client_no_auth()
    await socket.send_json_auto_id({"type": "csi_rooms/people/push_address"})
    path = "/api/" + (await socket.receive_json())["result"]["address"].partition("/api/")[2]

    async def post(body, area=den):
        """Returns the text that the app would show."""
        response = await client.post(path, params={"area": area}, data=body)
        text = await response.text()
        assert response.status == (499 if text else 200)
        return text

    await rig.restart()
    with monkeypatch.context() as remote:
        remote.setattr("homeassistant.util.network.is_local", lambda address: False)
        await post(push("from outside", walking(10)))
    for phone, rows in (("pocket", walking(10)), ("table", still(10))):
        assert [await post(push(phone, part)) for part in np.split(rows, 5)[::-1]] == [""] * 5
    assert not await post(push("testing the address", still(0)))
    assert "not a push" in await post(b"[1")
    assert "not a push" in await post(b"{}")
    assert "names no area" in await post(push("a", still(1)), "attic")
    assert "at most 2 MB" in await post(b" " * (3 << 20))
    *taken, last = [await post(push(str(number), still(0.1))) for number in range(15)]
    assert (taken, last.endswith("takes 16.")) == ([""] * 14, True)
    assert not await post(push("a", walking(10)), rig.area("Attic"))
    rig.areas.async_delete("attic")

    await rig.skip(sensor_logger.GATHER_SECONDS + 1)
    await rig.until(lambda: rig.hass.states.is_state(SENSOR, "1"))
    await rig.act("count_people", area_id=den, media=MEDIA + "talk.wav")
    assert (rig.state(SENSOR), attributes(rig)["carried_phones"]) == ("2", 1)
    assert attributes(rig)["high"] >= 3
