import logging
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

from custom_components.csi_rooms.diagnostics import async_get_config_entry_diagnostics
from custom_components.csi_rooms.people import counts, recording, rounds, sensor_logger
from custom_components.csi_rooms.people.counting import PAGE, async_get_counting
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


async def outcome(client):
    while (event := (await client.receive_json()).get("event", {})).get("phase") not in ("done", "failed"):
        pass
    return event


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

    monkeypatch.setattr(counts, "HEARD_FOR", 0)
    await rig.skip(30)
    assert rig.state(SENSOR) == "unknown"
    await rig.restart()
    assert rig.state(SENSOR) == "unknown"


async def test_movement_raises_an_empty_room_to_one(rig, den, tmp_path):
    write_wav(tmp_path / "media" / "quiet.wav", np.zeros(80000))
    await rig.act("count_people", area_id=den, media=MEDIA + "quiet.wav")
    assert rig.state(SENSOR) == "0"
    rig.home.movement.async_set({den: 1.0})
    await rig.settle()
    assert (rig.state(SENSOR), attributes(rig)["low"], attributes(rig)["high"]) == ("1", 1, 1)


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
    assert async_get_counting(rig.hass).sensor_logger.webhook_id not in diagnostics


async def test_a_round_ends_by_itself_and_says_when_no_collector_answers(rig, den, collector, hass_ws_client):
    client = await hass_ws_client(rig.hass)
    await join(client, den)
    collector.stop()
    await rig.skip(rounds.SECONDS + 1)
    assert "none answers" in (await outcome(client))["message"]
    assert attributes(rig)["listening"] is False
    collector.start()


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
        return (await client.post(path, params={"area": area}, data=body)).status

    await rig.restart()
    with monkeypatch.context() as remote:
        remote.setattr("homeassistant.util.network.is_local", lambda address: False)
        await post(push("from outside", walking(10)))
    for phone, rows in (("pocket", walking(10)), ("table", still(10))):
        assert [await post(push(phone, part)) for part in np.split(rows, 5)[::-1]] == [200] * 5
    assert [await post(b"[1"), await post(b"{}"), await post(push("a", still(1)), "attic")] == [400, 400, 404]
    assert await post(b" " * (sensor_logger.MOST_BYTES + 1)) == 413
    assert [await post(push(str(number), still(0.1))) for number in range(15)] == [200] * 14 + [429]

    await rig.skip(sensor_logger.SECONDS + 1)
    await rig.until(lambda: rig.hass.states.is_state(SENSOR, "1"))
    await rig.act("count_people", area_id=den, media=MEDIA + "talk.wav")
    assert (rig.state(SENSOR), attributes(rig)["carried_phones"]) == ("2", 1)
    assert attributes(rig)["high"] >= 3
