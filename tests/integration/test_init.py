"""The integration as a whole: its schedule, who may use it, what it tells, and what it leaves behind."""

import errno
import io
import json
import zipfile
from unittest.mock import patch
from urllib.parse import urlsplit

import pytest
from homeassistant.config_entries import ConfigEntryDisabler
from homeassistant.core import Context
from homeassistant.exceptions import ServiceValidationError, Unauthorized
from pytest_homeassistant_custom_component.common import async_capture_events

from custom_components.csi_rooms.diagnostics import async_get_config_entry_diagnostics
from custom_components.csi_rooms.engine.recording import Recording
from custom_components.csi_rooms.engine.types.records import Windows
from custom_components.csi_rooms.engine.types.results import Placement, Status
from custom_components.csi_rooms.history.archive import folder_of
from custom_components.csi_rooms.panel import export
from custom_components.csi_rooms.placement.grouping import SETTLE_SECONDS
from custom_components.csi_rooms.services import ACTIONS
from tests.integration.test_history import T0, page


async def record(rig, name, seconds):
    """The history gets this much more of a device."""
    fetched = page(T0 + rig.home.history.seconds, seconds)
    windows = Windows((fetched.windows.links[0]._replace(device=rig.macs[name]),), fetched.windows.rows)
    await rig.home.history.async_add("one", type(fetched)(windows, (), "cursor"))
    rig.home.grouping.async_note(windows)


async def test_it_groups_soon_after_a_new_device_or_a_persons_choice_and_hourly(rig, engine):
    async def runs(seconds=SETTLE_SECONDS + 1):
        engine.calls.clear()
        for wait in (seconds, SETTLE_SECONDS + 1):
            await rig.skip(wait)
            await rig.hass.async_block_till_done(wait_background_tasks=True)
        return len(engine.calls)

    rig.add("lamp"), rig.add("new")
    await rig.start()
    await record(rig, "lamp", 60)
    assert await runs() == 0
    for seconds in (60, 240, 480, 960, 1920):
        await record(rig, "lamp", seconds)
        assert await runs() == 1
    await record(rig, "lamp", 3000)
    assert await runs() == 0
    await record(rig, "new", 120)
    assert await runs() == 1
    rig.put("lamp", "Hall")
    assert await runs() == 1
    assert await runs(3601) == 1
    await rig.restart()
    assert await runs() == 1


@pytest.mark.parametrize("action", ACTIONS)
async def test_only_admins_may_act(rig, hass_read_only_user, action):
    values = {"device_id": rig.add("lamp"), "area_id": rig.area("Hall"), "group": 1, "room_id": "1", "seen": 1}
    await rig.start()
    data = {key: value for key, value in values.items() if key in ACTIONS[action].fields}
    with pytest.raises(Unauthorized):
        await rig.act(action, Context(user_id=hass_read_only_user.id), **data)
    assert rig.where("lamp") is None


async def test_actions_say_what_is_wrong(rig):
    lamp = rig.add("lamp")
    await rig.start()
    for action, data, message in [
        ("undo", {"device_id": "nothing"}, "no enabled physical device"),
        ("set_area", {"device_id": lamp, "area_id": "nowhere"}, "no area with the ID nowhere"),
        ("set_area", {"device_id": lamp}, "no suggested area for lamp"),
        ("export_recording", {}, "Nothing has been recorded"),
    ]:
        with pytest.raises(ServiceValidationError, match=message):
            await rig.act(action, **data)
    await rig.unload()
    with pytest.raises(ServiceValidationError, match="not running"):
        await rig.act("regroup")


async def test_a_recording_is_downloaded_by_an_admin_without_addresses_names_or_our_own_areas(
    rig, engine, hass_ws_client, hass_client, hass_client_no_auth, hass_read_only_access_token, tmp_path
):
    rig.add("known", "Kitchen"), rig.add("lamp")
    await rig.start()
    await engine.answers({"lamp": "Hall"})
    await record(rig, "known", 600), await record(rig, "lamp", 600)
    socket = await hass_ws_client()
    await socket.send_json_auto_id(
        {"type": "call_service", "domain": "csi_rooms", "service": "export_recording", "return_response": True}
    )
    url = urlsplit((await socket.receive_json())["result"]["response"]["url"])
    for client in await hass_client_no_auth(), await hass_client(hass_read_only_access_token):
        assert (await client.get(url.path)).status == 401
    body = await (await (await hass_client_no_auth()).get(f"{url.path}?{url.query}")).read()
    archive = zipfile.ZipFile(io.BytesIO(body))
    content = b"".join(map(archive.read, archive.namelist()))
    assert not any(secret.encode() in content for secret in [*rig.macs.values(), "kitchen", "hall"])
    (tmp_path / "recording.zip").write_bytes(body)
    recording = Recording.open(tmp_path / "recording.zip")
    assert (len(recording.true_rooms), sum(len(chunk.rows) for chunk in recording.windows())) == (1, 120)


async def test_a_download_that_cannot_be_made_says_why(rig, hass_client):
    await rig.start()
    client = await hass_client()
    with patch.object(export.recording, "write", side_effect=OSError(errno.ENOSPC, "No space left on device")):
        assert "No space left" in (await (await client.get(export.PATH)).json())["message"]
    await rig.unload()
    assert "not running" in (await (await client.get(export.PATH)).json())["message"]


async def test_disabling_withdraws_its_issues(rig, idle_collector):
    await rig.start(idle_collector)
    assert rig.issues
    await rig.hass.config_entries.async_set_disabled_by(rig.entry.entry_id, ConfigEntryDisabler.USER)
    await rig.settle()
    assert not rig.issues


async def test_a_large_home_is_placed_whole(rig, engine):
    names = [f"lamp {number}" for number in range(60)]
    for name in names:
        rig.add(name)
    await rig.start()
    await engine.answers(dict.fromkeys(names, "Hall"))
    assert rig.state("sensor.csi_rooms_placed_devices") == "60"
    assert sum(entity.translation_key == "placement" for entity in rig.entities.entities.values()) == 60


async def test_diagnostics_hold_no_token_address_or_name(rig, engine, idle_collector):
    rig.add("Alex lamp", "Nursery"), rig.add("Alex plug")
    await rig.start(idle_collector)
    mate = (rig.macs["Alex lamp"],)
    await engine.answers({"Alex plug": Placement(Status.PLACED, 1, "nursery", 0.99, ("nursery",), mate)})
    diagnostics = await async_get_config_entry_diagnostics(rig.hass, rig.entry)
    text = json.dumps(diagnostics, default=str).lower()
    assert [device["area"] for device in diagnostics["devices"]] == [1, 1]
    assert not any(secret in text for secret in [idle_collector.token, idle_collector.host, "alex", "nursery", *mate])
    await rig.unload()


async def test_the_logbook_describes_each_change(rig, engine):
    events = async_capture_events(rig.hass, "logbook_entry")
    lamp = rig.add("lamp")
    await rig.start()
    await engine.answers({"lamp": "{area}"})
    await rig.act("undo")
    await rig.act("set_area", device_id=lamp, area_id=rig.area("Hall"))
    described = [event.data for event in events]
    assert [f"{entry['name']} {entry['message']}" for entry in described] == [
        "lamp was placed in {area} by CSI Rooms",
        "lamp had its area changed back by an undo ({area})",
        "lamp was put in Hall",
    ]


async def test_removal_leaves_the_areas_and_nothing_else(rig, engine, idle_collector, hass_storage):
    lamp = rig.add("lamp")
    await rig.start(idle_collector)
    await engine.answers({"lamp": "Kitchen"})
    await rig.act("set_area", device_id=lamp)
    await record(rig, "lamp", 3600)
    assert rig.issues
    await rig.hass.config_entries.async_remove(rig.entry.entry_id)
    await rig.skip(60)
    assert (rig.where("lamp"), rig.issues, folder_of(rig.hass).exists()) == ("Kitchen", {}, False)
    assert not [key for key in hass_storage if "csi_rooms" in key]
    assert not [entity for entity in rig.entities.entities.values() if entity.platform == "csi_rooms"]
    assert "csi-rooms" not in rig.hass.data["frontend_panels"]


async def test_our_areas_are_no_evidence_after_removing_and_adding_again(rig, engine, hass_storage):
    lamp, fan = rig.add("lamp"), rig.add("fan")
    rig.add("radio", "Study")
    await rig.start()
    await engine.answers({"lamp": "Kitchen", "fan": "Kitchen"})
    await rig.act("ignore", device_id=rig.add("plug"))
    await rig.hass.config_entries.async_remove(rig.entry.entry_id)
    await rig.skip(60)
    left = hass_storage["csi_rooms.home"]["data"]
    assert left.keys() - {"commit"} == {"devices"}
    assert left["devices"] == {key: {"area": {"area_id": "kitchen"}} for key in (lamp, fan)}

    rig.put("fan", "Hall")
    await rig.start()
    await engine.answers({"lamp": "Study"})
    assert engine.calls[-1]["known"] == {rig.macs["radio"]: "study", rig.macs["fan"]: "hall"}
    assert (rig.where("lamp"), rig.issues) == ("Study", {})
