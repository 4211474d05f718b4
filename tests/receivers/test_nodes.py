"""Nodes in a real Home Assistant: found, leased, switched, lost, and reported."""

import errno
import json
import time
from types import SimpleNamespace

import pytest
from homeassistant.exceptions import HomeAssistantError

from custom_components.csi_rooms.diagnostics import async_get_config_entry_diagnostics
from custom_components.csi_rooms.history import segments
from custom_components.csi_rooms.history.archive import folder_of
from custom_components.csi_rooms.receivers.esphome import node as node_module
from custom_components.csi_rooms.receivers.esphome import nodes as nodes_module
from custom_components.csi_rooms.receivers.esphome import stream
from tests.receivers.scripted import until

STATUS = "sensor.csi_rooms_status"
SWITCH = "switch.csi_rooms_listen_through_hall"


def states(rig):
    return {radio.name: radio.state for radio in rig.home.receivers.radios()}


def kept(rig):
    """The receiver and device of each link in the history."""
    chunks = rig.home.history.snapshot().windows(set(rig.macs.values()))
    return {link[:2] for chunk in chunks for link in chunk.links}


def on_disk(rig):
    folder = folder_of(rig.hass)
    return segments.join([segments.read_windows(folder / segment.name) for segment in segments.scan(folder)]).rows


async def fetch(rig):
    await rig.home.receivers.async_fetch_now()
    await rig.settle()


async def switch(rig, service):
    await rig.hass.services.async_call("switch", service, {"entity_id": SWITCH}, blocking=True)


@pytest.fixture
async def hall(rig, add_node):
    """A home with a lamp and one node that is listening."""
    rig.add("lamp")
    node = await add_node("Hall")
    await rig.start()
    await until(rig, lambda: states(rig) == {"Hall": "listening"} and rig.state(STATUS) == "waiting_for_frames")
    return node


async def test_a_node_is_used_as_soon_as_it_appears(rig, add_node):
    rig.add("lamp")
    await rig.start()
    assert rig.state(STATUS) == "no_collector"
    node = await add_node("Hall")
    await until(rig, lambda: states(rig) == {"Hall": "listening"} and node.requests[-1].own_link_interval)
    assert node.requests[-1][:3] == (60, {rig.macs["lamp"]: 1.0}, 1.0)
    await node.hear(rig.macs["lamp"])
    await fetch(rig)
    assert kept(rig) == {(f"esphome/{node.mac}", rig.macs["lamp"])}
    assert (rig.view("lamp").hearing, rig.state(SWITCH)) == ("heard", "on")
    receivers = rig.home.receivers
    assert [receivers.title_of(link) for link in receivers.own_macs] == ["Hall"]


async def test_an_ignored_device_is_no_longer_asked_for(rig, hall):
    await rig.act("ignore", device_id=rig.ids["lamp"])
    await until(rig, lambda: hall.requests[-1].intervals == {})
    await rig.act("ignore", device_id=rig.ids["Hall"])
    await until(rig, lambda: hall.requests[-1].own_link_interval is None)


async def test_a_node_that_is_switched_off_is_left_alone_even_after_a_restart(rig, hall, add_node):
    other = await add_node("Attic")
    await switch(rig, "turn_off")
    await until(rig, lambda: hall.writer is None and states(rig) == {"Hall": "off", "Attic": "listening"})
    assert hall.requests[-1].lease_seconds == 0
    await rig.restart()
    await until(rig, lambda: states(rig) == {"Hall": "off", "Attic": "listening"})
    assert (hall.connections, other.connections, rig.state(SWITCH)) == (1, 2, "off")
    await switch(rig, "turn_on")
    await until(rig, lambda: states(rig)["Hall"] == "listening")


async def test_a_switch_that_cannot_be_saved_changes_nothing(rig, hall):
    rig.home.store.newer = True
    with pytest.raises(HomeAssistantError):
        await switch(rig, "turn_off")
    assert (states(rig), rig.state(SWITCH)) == ({"Hall": "listening"}, "on")


async def test_a_node_may_vanish_come_back_and_be_deleted(rig, hall):
    await hall.hear(rig.macs["lamp"])
    await hall.stop()
    await until(rig, lambda: rig.state(STATUS) == "collector_down")
    assert (states(rig), len(kept(rig)), rig.issues) == ({"Hall": "offline"}, 1, {})
    await rig.restart()
    assert rig.home.receivers.own_macs == {f"esphome/{hall.mac}": hall.mac}
    await hall.start()
    await until(rig, lambda: states(rig) == {"Hall": "listening"})
    await hall.stop()
    rig.devices.async_remove_device(rig.ids["Hall"])
    await until(rig, lambda: rig.state(STATUS) == "no_collector" and not rig.hass.states.get(SWITCH))


async def test_a_port_that_cannot_be_opened_is_tried_again(rig, add_node):
    node = await add_node("Hall")
    port = node.port
    await node.stop()
    node.port = port
    await rig.start()
    await until(rig, lambda: states(rig) == {"Hall": "offline"})
    await node.start()
    await until(rig, lambda: states(rig) == {"Hall": "listening"})


async def test_a_silent_node_is_asked_again_and_then_connected_anew(rig, hall, monkeypatch):
    hall.mute, asked = True, len(hall.requests)
    monkeypatch.setattr(node_module, "MAX_PAUSE_SECONDS", 0)
    await until(rig, lambda: len(hall.requests) > asked + 2)
    assert hall.connections == 1
    monkeypatch.setattr(node_module, "SILENCE_TIMEOUT_SECONDS", 0)
    await until(rig, lambda: hall.connections > 1)
    assert states(rig) != {"Hall": "listening"}


@pytest.mark.parametrize(
    ("report", "issue", "state"),
    [
        ({"state": stream.State.FALLBACK}, "node_fallback", "own_link"),
        ({"state": stream.State.HALTED}, "node_halted", "offline"),
        ({"state": stream.State.RADIO_FAILED, "error": 0x3001}, "node_radio_failed", "offline"),
        ({"version": stream.VERSION + 1}, "node_newer", "incompatible"),
    ],
)
async def test_what_is_wrong_with_a_node_is_in_repairs_until_it_is_put_right(rig, hall, report, issue, state):
    rig.devices.async_update_device(rig.ids["Hall"], name_by_user="Hall [1]")
    hall.report(**report)
    await until(rig, lambda: issue in rig.issues)
    placeholders = rig.issues[issue].translation_placeholders
    assert (placeholders["name"], placeholders["node"]) == ("Hall [1]", "Hall &#91;1&#93;")
    assert states(rig) == {"Hall [1]": state}

    created = rig.issues[issue].created
    await hall.stop()
    await hall.start()
    await until(rig, lambda: hall.connections == 2 and hall.requests and states(rig) == {"Hall [1]": state})
    assert rig.issues[issue].created == created
    assert not any(request.retry for request in hall.requests)

    hall.status = {}
    await switch(rig, "turn_off")
    await switch(rig, "turn_on")
    await until(rig, lambda: states(rig) == {"Hall [1]": "listening"} and not rig.issues)
    assert sum(request.retry for request in hall.requests) == 1


async def test_a_walk_doubles_the_rate_and_its_windows_are_on_disk_when_it_ends(rig, hall):
    receivers = rig.home.receivers
    await receivers.async_walk(300)
    await until(rig, lambda: hall.requests[-1].intervals == {rig.macs["lamp"]: 0.5})
    await hall.hear(rig.macs["lamp"])
    await receivers.async_walk(0)
    assert set(on_disk(rig)[["seconds", "walk"]].tolist()) == {(2, 1)}
    await until(rig, lambda: hall.requests[-1].intervals == {rig.macs["lamp"]: 1.0})


async def test_many_links_are_each_passed_on_less_often(rig, hall, monkeypatch):
    monkeypatch.setattr(nodes_module, "MAX_FRAMES_PER_SECOND", 0.25)
    await hall.hear(rig.macs["lamp"])
    await until(rig, lambda: hall.requests[-1].intervals == {rig.macs["lamp"]: 4.0})


async def test_stopping_ends_the_lease_and_saves_every_frame(rig, hall):
    await hall.hear(rig.macs["lamp"], 30)
    await rig.unload()
    await rig.until(lambda: hall.writer is None)
    assert hall.requests[-1].lease_seconds == 0
    assert on_disk(rig)["count"].sum() == 2 * 28  # CSI and level, less the two frames that only serve as references


async def test_a_full_disk_is_reported_and_saving_resumes(rig, hall, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    await hall.hear(rig.macs["lamp"])
    await fetch(rig)
    with monkeypatch.context() as patch:
        patch.setattr(segments, "write", full)
        await rig.home.history.async_flush()
        await fetch(rig)
        assert rig.state(STATUS) == "cannot_save"
    await fetch(rig)
    assert rig.state(STATUS) != "cannot_save"
    assert len(on_disk(rig))


async def test_windows_follow_the_systems_clock_when_it_is_set(rig, hall, monkeypatch):
    monkeypatch.setattr(nodes_module, "time", SimpleNamespace(time=lambda: time.time() - 86400))
    await hall.hear(rig.macs["lamp"])
    await rig.unload()
    assert abs(on_disk(rig)["start"] - (time.time() - 86400)).max() < 3600


async def test_nodes_and_collectors_add_up(rig, add_node, idle_collector):
    rig.add("lamp")
    node = await add_node("Hall")
    await rig.start(idle_collector)
    await until(rig, lambda: states(rig).get("Hall") == "listening")
    await node.hear(rig.macs["lamp"])
    await fetch(rig)
    receivers = rig.home.receivers
    assert (len(list(receivers)), rig.view("lamp").hearing) == (2, "heard")
    assert {link.device for link in (await receivers.async_live()).links} == {rig.macs["lamp"]}


async def test_diagnostics_name_no_node_and_no_address(rig, hall):
    found = (await async_get_config_entry_diagnostics(rig.hass, rig.entry))["receivers"]
    assert found[0]["nodes"][0]["channel"] == 6
    assert "02:00" not in json.dumps(found)
    assert "Hall" not in json.dumps(found)
