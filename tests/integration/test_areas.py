"""A person's choice is never overridden, and our own is never learned from."""

import asyncio
from copy import deepcopy
from unittest.mock import patch

import attr
import pytest
from homeassistant.exceptions import HomeAssistantError, ServiceValidationError
from homeassistant.helpers.storage import Store
from homeassistant.util import dt as dt_util
from homeassistant.util.file import WriteError
from pytest_homeassistant_custom_component.common import async_capture_events

from custom_components.csi_rooms.assignment.policy import Owner
from custom_components.csi_rooms.engine.types.results import Placement, Status

STATE = "csi_rooms.home"


@pytest.fixture
async def lamp(rig, engine):
    """A lamp that we have put in the kitchen."""
    device_id = rig.add("lamp")
    await rig.start()
    await engine.answers({"lamp": "Kitchen"})
    assert rig.where("lamp") == "Kitchen"
    return device_id


async def test_only_a_sure_answer_is_written_and_each_fires_an_event(rig, engine):
    events = async_capture_events(rig.hass, "csi_rooms_assigned")
    sure, _ = rig.add("sure"), rig.add("torn")
    await rig.start()
    for _ in range(2):
        await engine.answers({"sure": "Kitchen", "torn": Placement(Status.BETWEEN_ROOMS, 1, rig.area("Hall"), 0.6)})
    assert (rig.where("sure"), rig.where("torn")) == ("Kitchen", None)
    assert [event.data for event in events] == [
        {"device_id": sure, "area_id": "kitchen", "previous_area_id": None, "reason": "placed", "confidence": 0.99}
    ]


async def test_suggesting_writes_nothing_until_it_is_accepted(rig, engine):
    lamp = rig.add("lamp")
    await rig.start(automatic=False)
    await engine.answers({"lamp": "Kitchen"})
    assert (rig.where("lamp"), rig.view("lamp").suggested_area) == (None, "kitchen")
    await rig.act("set_area", device_id=lamp)
    assert rig.known == {rig.macs["lamp"]: "kitchen"}


async def test_our_area_is_not_known_even_after_a_restart_until_it_is_accepted(rig, engine, lamp):
    await rig.restart()
    await rig.act("regroup")
    assert engine.calls[-1]["known"] == {}
    await rig.act("set_area", device_id=lamp)
    await rig.act("regroup")
    assert engine.calls[-1]["known"] == {rig.macs["lamp"]: "kitchen"}


@pytest.mark.parametrize("loaded", [True, False])
@pytest.mark.parametrize("choice", ["Hall", None])
async def test_a_persons_change_stands(rig, engine, lamp, choice, loaded):
    if not loaded:
        await rig.unload()
    rig.put("lamp", choice)
    if not loaded:
        await rig.load()
    for _ in range(2):
        await engine.answers({"lamp": "Kitchen"})
        assert rig.where("lamp") == choice
        assert await rig.act("undo") == {"device_ids": [], "step_id": None}
        await rig.restart()


@pytest.mark.parametrize("loaded", [True, False])
async def test_an_area_that_a_person_set_and_cleared_is_not_refilled(rig, engine, loaded):
    rig.add("lamp", "Hall")
    await rig.start()
    if not loaded:
        await rig.unload()
    rig.put("lamp", None)
    if not loaded:
        await rig.load()
    await engine.answers({"lamp": "Kitchen"})
    assert (rig.where("lamp"), rig.view("lamp").suggested_area) == (None, "kitchen")


async def test_changing_our_area_and_back_makes_it_the_persons(rig, engine, lamp):
    rig.put("lamp", "Hall")
    await rig.settle()
    rig.put("lamp", "Kitchen")
    await engine.answers({"lamp": "Hall"})
    assert rig.where("lamp") == "Kitchen"


@pytest.mark.parametrize("choice", ["Den", None])
async def test_a_change_while_grouping_runs_stands(rig, engine, lamp, choice):
    engine.says({"lamp": "Hall"})
    grouping = await engine.hold()
    rig.put("lamp", choice)
    engine.may_answer.set()
    await grouping
    assert rig.where("lamp") == choice


async def test_an_answer_that_rests_on_a_label_since_corrected_is_dropped(rig, engine):
    events = async_capture_events(rig.hass, "csi_rooms_assigned")
    rig.add("known", "Kitchen"), rig.add("lamp")
    await rig.start()
    engine.says({"lamp": "Kitchen"})
    grouping = await engine.hold()
    rig.put("known", "Hall")
    engine.says({"lamp": "Hall"})
    engine.may_answer.set()
    await grouping
    await rig.settle()
    assert [event.data["area_id"] for event in events] == ["hall"]


async def test_a_change_while_our_record_is_being_saved_stands(rig, engine):
    rig.add("lamp")
    await rig.start()
    commit = rig.home.store.async_commit

    async def interrupted(edit):
        await commit(edit)
        rig.put("lamp", "Kitchen")
        await asyncio.sleep(0)

    with patch.object(rig.home.store, "async_commit", interrupted):
        await engine.answers({"lamp": "Kitchen"})
    assert rig.view("lamp").owner is Owner.PERSON


async def test_unloading_while_grouping_runs_assigns_nothing(rig, engine):
    rig.add("lamp")
    await rig.start()
    engine.says({"lamp": "Kitchen"})
    grouping = await engine.hold()
    assert await rig.hass.config_entries.async_unload(rig.entry.entry_id)
    engine.may_answer.set()
    with pytest.raises(HomeAssistantError, match="not running"):
        await grouping
    await rig.settle()
    assert rig.where("lamp") is None


async def test_undo_is_not_refilled_until_the_device_is_released(rig, engine):
    one, other, _ = rig.add("one"), rig.add("other"), rig.add("chosen", "Hall")
    await rig.start()
    await engine.answers({"one": "Kitchen", "other": "Kitchen"})
    assert await rig.act("undo", device_id=[]) == {"device_ids": [], "step_id": None}
    assert (await rig.act("undo", device_id=one))["device_ids"] == [one]
    assert (await rig.act("undo"))["device_ids"] == [other]
    await rig.restart()
    await rig.act("regroup")
    assert [rig.where(name) for name in rig.ids] == [None, None, "Hall"]
    await rig.act("ignore", device_id=one, ignored=False)
    await rig.act("regroup")
    assert [rig.where(name) for name in rig.ids] == ["Kitchen", None, "Hall"]


async def test_an_ignored_device_is_not_watched_placed_or_known(rig, engine):
    await rig.start()
    for device_id in (rig.add("lamp"), rig.add("known", "Hall")):
        await rig.act("ignore", device_id=device_id)
    await rig.restart()
    await engine.answers({"lamp": "Kitchen"})
    assert (rig.where("lamp"), rig.home.inventory.targets(), engine.calls[-1]["known"]) == (None, [], {})


async def test_every_device_with_the_mac_is_placed_and_follows_a_person(rig, engine):
    rig.add("tracker", entities=["device_tracker"])
    lamp = rig.add("lamp", mac=rig.macs["tracker"])
    await rig.start()
    await engine.answers({"lamp": "Kitchen"})
    assert [device.id for device in rig.home.devices] == [lamp]
    assert rig.where("tracker") == rig.where("lamp") == "Kitchen"
    rig.put("tracker", "Hall")
    await engine.answers({"lamp": Placement(Status.KNOWN, 1, "hall", 1)})
    assert rig.where("lamp") == "Hall"
    rig.put("lamp", "Den")
    await rig.act("regroup")
    assert (rig.where("tracker"), rig.where("lamp"), engine.calls[-1]["known"]) == ("Hall", "Den", {})


async def test_choosing_for_one_device_leaves_a_twin_that_a_person_put_elsewhere(rig):
    relay = rig.add("relay", "Hall")
    rig.add("garden light", "Garden", mac=rig.macs["relay"])
    await rig.start()
    await rig.act("set_area", device_id=relay, area_id=rig.area("Porch"))
    assert (rig.where("relay"), rig.where("garden light")) == ("Porch", "Garden")


async def test_our_copy_on_a_twin_goes_when_a_person_clears_the_original_and_the_engine_is_unsure(rig, engine):
    rig.add("lamp", "Hall")
    rig.add("twin", mac=rig.macs["lamp"])
    await rig.start()
    await engine.answers({"lamp": Placement(Status.KNOWN, 1, "hall", 1)})
    rig.put("lamp", None)
    await engine.answers({"lamp": "Hall"})
    assert (rig.where("lamp"), rig.where("twin")) == (None, "Hall")
    await engine.answers({"lamp": Placement(Status.UNNAMED, 1)})
    assert rig.where("twin") is None


async def test_clearing_one_device_with_a_mac_keeps_a_later_one_clear(rig, engine, lamp):
    rig.put("lamp", None)
    rig.add("twin", mac=rig.macs["lamp"])
    await rig.act("regroup")
    assert rig.where("twin") is None


@pytest.mark.parametrize("part", ["entity", "child"])
@pytest.mark.parametrize(("room", "expected"), [("Hall", "Hall"), ("Kitchen", None)])
async def test_we_do_not_contradict_the_area_of_a_part(rig, engine, part, room, expected):
    lamp = rig.add("lamp")
    if part == "entity":
        rig.entities.async_update_entity("light.lamp", name="Ceiling", area_id=rig.area("Hall"))
    else:
        entry_id = rig.devices.async_get(lamp).config_entry_id
        child = rig.devices.async_get_or_create_child(
            config_entry_id=entry_id, parent_device_id=lamp, identifiers={("test", "socket")}, name="socket"
        )
        rig.devices.async_update_child_device(child.id, area_id=rig.area("Hall"))
    await rig.start()
    await engine.answers({"lamp": room})
    assert rig.where("lamp") == expected
    if part == "child":
        assert (rig.home.ledger.chosen(child.id), rig.home.devices.get(child.id).id) == ("hall", lamp)


@pytest.mark.parametrize("entities", [["vacuum"], ["device_tracker"]])
async def test_a_portable_device_is_neither_placed_nor_known(rig, engine, entities):
    rig.add("roamer", entities=entities), rig.add("docked", "Hall", entities=entities)
    await rig.start()
    await engine.answers({"roamer": "Kitchen"})
    assert (rig.where("roamer"), engine.calls[-1]["known"]) == (None, {})


@pytest.mark.parametrize("loaded", [True, False])
async def test_deleting_an_area_frees_its_devices(rig, engine, lamp, loaded):
    rig.add("known", "Kitchen")
    await rig.settle()
    if not loaded:
        await rig.unload()
    rig.areas.async_delete("kitchen")
    if not loaded:
        await rig.load()
    await rig.act("regroup")
    assert rig.where("lamp") is None
    await engine.answers({"lamp": "Hall", "known": "Hall"})
    assert rig.where("lamp") == rig.where("known") == "Hall"


async def test_a_removed_device_that_returns_with_our_area_is_still_ours(rig, engine, lamp):
    device = rig.devices.async_get(lamp)
    rig.devices.async_remove_device(lamp)
    await rig.restart()
    rig.devices.async_get_or_create(
        config_entry_id=device.config_entry_id, identifiers=device.identifiers, connections=device.connections
    )
    await rig.act("regroup")
    assert (rig.where("lamp"), engine.calls[-1]["known"]) == ("Kitchen", {})


async def test_ours_follows_a_move_and_is_withdrawn_when_it_must_be_wrong(rig, engine, lamp):
    await engine.answers({"lamp": "Hall"})
    await engine.answers({"lamp": Placement(Status.TOO_QUIET)})
    await engine.answers({"lamp": Placement(Status.BETWEEN_ROOMS, 1, "kitchen", 0.5, moved_at=1000)})
    assert rig.where("lamp") == "Hall"
    for placement in (
        Placement(Status.UNNAMED, 2, moved_at=dt_util.utcnow().timestamp() + 1, refuted=True),
        Placement(Status.MOBILE, refuted=True),
    ):
        await engine.answers({"lamp": placement})
        assert rig.where("lamp") is None
        await engine.answers({"lamp": "Hall"})
        assert rig.where("lamp") == "Hall"


async def test_our_record_is_saved_before_the_registry_changes(rig, engine, hass_storage):
    lamp = rig.add("lamp")
    await rig.start()
    saved = []
    update = rig.devices.async_update_device

    def watched(*args, **changes):
        saved.append(deepcopy(hass_storage[STATE]))
        return update(*args, **changes)

    with patch.object(rig.devices, "async_update_device", watched):
        await engine.answers({"lamp": "Kitchen"})
    await rig.unload()
    hass_storage[STATE] = saved[0]
    await rig.load()
    assert rig.home.ledger.owner(lamp) is Owner.US


@pytest.mark.parametrize("lost", ["assignment", "move", "undo"])
async def test_a_crash_before_the_registry_was_saved_is_no_persons_doing(rig, engine, lost):
    lamp = rig.add("lamp")
    await rig.start()
    if lost != "assignment":
        await engine.answers({"lamp": "Kitchen"})
    before = rig.devices.async_get(lamp)
    await (rig.act("undo") if lost == "undo" else engine.answers({"lamp": "Hall"}))
    await rig.unload()
    rig.devices._devices[lamp] = attr.evolve(before)
    await rig.load()
    await engine.answers({"lamp": "Den"})
    assert (rig.where("lamp"), engine.calls[-1]["known"]) == ("Den", {})


async def test_nothing_is_assigned_that_cannot_be_recorded(rig, engine):
    rig.add("lamp")
    await rig.start()
    full = patch.object(Store, "_async_write_data", side_effect=WriteError("No space left on device"))
    with full, pytest.raises(HomeAssistantError, match="cannot save"):
        await engine.answers({"lamp": "Kitchen"})
    assert (rig.where("lamp"), rig.view("lamp").owner) == (None, Owner.NOBODY)
    await rig.act("regroup")
    assert rig.where("lamp") == "Kitchen"


async def test_state_from_a_newer_version_is_kept_and_nothing_is_touched(rig, engine, lamp, hass_storage):
    await rig.unload()
    hass_storage[STATE] = newer = {"version": 99, "key": STATE, "data": {"of": "the future"}}
    await rig.load()
    await engine.answers({"lamp": "Hall"})
    assert (rig.where("lamp"), engine.calls[-1]["known"], list(rig.issues)) == ("Kitchen", {}, ["state_newer"])
    with pytest.raises(HomeAssistantError, match="newer version"):
        await rig.act("set_area", device_id=lamp, area_id="hall")
    await rig.unload()
    assert hass_storage[STATE] == newer


@pytest.mark.parametrize("spelling", ["02:AB:00:00:00:09", "02-ab-00-00-00-09", "02ab.0000.0009", " 02AB00000009 "])
async def test_a_device_without_a_mac_is_linked_by_hand(rig, engine, spelling):
    cast = rig.add("cast", mac=None)
    await rig.start()
    await rig.act("link", device_id=cast, mac=spelling)
    await rig.restart()
    rig.macs["cast"] = "02:ab:00:00:00:09"
    await engine.answers({"cast": "Kitchen"})
    assert rig.where("cast") == "Kitchen"
    await rig.act("link", device_id=cast)
    assert rig.home.inventory.targets() == []


@pytest.mark.parametrize("text", ["192.168.1.5", "ff:ff:ff:ff:ff:ff", "00:00:00:00:00:00", "zz:zz:zz:zz:zz:zz"])
async def test_what_is_no_devices_mac_is_refused(rig, text):
    cast = rig.add("cast", mac=None)
    await rig.start()
    with pytest.raises(ServiceValidationError, match="is not the MAC address"):
        await rig.act("link", device_id=cast, mac=text)


@pytest.mark.parametrize(
    ("option", "pinged"), [("mains", ["plug"]), ("all", ["battery", "phone", "plug"]), ("none", [])]
)
async def test_which_devices_are_pinged(rig, option, pinged):
    rig.add("battery", entities=["sensor"], device_class="battery")
    rig.add("phone", entities=["device_tracker"])
    rig.add("plug")
    await rig.start(ping=option)
    assert {d.mac: d.ping for d in rig.home.inventory.targets()} == {m: n in pinged for n, m in rig.macs.items()}
