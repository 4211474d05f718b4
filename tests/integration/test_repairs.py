"""The questions in Repairs, and the collectors' problems."""

import html
import re

import pytest
from homeassistant.components.repairs import repairs_flow_manager
from homeassistant.helpers import issue_registry as ir
from hypothesis import given
from hypothesis import strategies as st

from custom_components.csi_rooms.assignment.policy import Owner
from custom_components.csi_rooms.assignment.questions import guess_area
from custom_components.csi_rooms.devices import flashing as blink
from custom_components.csi_rooms.engine.types.results import Placement, Status
from custom_components.csi_rooms.history.archive import folder_of
from custom_components.csi_rooms.text import plain

HOSTILE = "<img src=x onerror=alert(1)> {{ 1 + 1 }} [a](b)"


def unnamed(confidence=0.99):
    return Placement(Status.UNNAMED, 7, confidence=confidence)


async def fix(rig, key, *steps):
    flows = repairs_flow_manager(rig.hass)
    flow = await flows.async_init("csi_rooms", context={"issue_id": rig.issues[key].issue_id})
    for step in steps:
        flow = await flows.async_configure(flow["flow_id"], step)
    await rig.settle()
    return flow


def preselected(flow):
    key, _ = flow["data_schema"].schema
    return key.description and key.description["suggested_value"]


async def test_one_question_names_a_group(rig, engine):
    for name in ("Kitchen lamp", HOSTILE, "unsure", "cleared"):
        rig.add(name)
    rig.put("cleared", "Kitchen")
    await rig.start()
    rig.put("cleared", None)
    group = {"Kitchen lamp": unnamed(1), HOSTILE: unnamed(), "unsure": unnamed(0.6), "cleared": unnamed()}
    await engine.answers(group)
    assert not rig.issues
    await engine.answers(group, askable=(7,))
    flow = await fix(rig, "unnamed_group")
    assert preselected(flow) == "kitchen"
    assert not set("<{[") & set(flow["description_placeholders"]["devices"])
    assert (await fix(rig, "unnamed_group", {"area_id": "nowhere"}))["errors"] == {"base": "not_set"}

    await fix(rig, "unnamed_group", {"area_id": "kitchen"})
    assert [rig.where(name) for name in group] == ["Kitchen", "Kitchen", None, None]
    assert [rig.view(name).owner for name in group] == [Owner.US, Owner.US, Owner.NOBODY, Owner.CLEARED]
    rig.home.changes.async_notify()
    await rig.settle()
    assert not rig.issues


@pytest.mark.parametrize(("state", "expected"), [("on", ["off", "on"] * 2), ("off", ["on", "off"] * 2)])
async def test_a_light_blinks_on_request_and_is_left_as_it_was(rig, engine, monkeypatch, state, expected):
    monkeypatch.setattr(blink, "HOLD_SECONDS", 0)
    rig.add("lamp"), rig.add("plug", entities=["switch"])
    rig.hass.states.async_set("light.lamp", state)
    await rig.start()
    await engine.answers({"lamp": unnamed(0.9), "plug": unnamed()}, askable=(7,))
    assert (await fix(rig, "unnamed_group", {"next_step_id": "blink"}))["reason"] == "cannot_blink"

    switched = []
    rig.obey()
    rig.hass.bus.async_listen(
        "call_service", lambda event: switched.append((event.time_fired, event.data["service"][5:]))
    )
    await fix(rig, "unnamed_group", {"next_step_id": "blink"}, {"next_step_id": "area"}, {"area_id": rig.area("Den")})
    assert [word for _, word in sorted(switched)] == expected
    assert rig.known == {rig.macs["lamp"]: "den"}


async def test_an_answer_neither_moves_nor_contradicts_what_a_person_has_placed_meanwhile(rig, engine, monkeypatch):
    monkeypatch.setattr(blink, "HOLD_SECONDS", 0)
    rig.add("lamp"), rig.add("plug", entities=["switch"]), rig.add("other", entities=["switch"])
    rig.hass.states.async_set("light.lamp", "on")
    rig.obey()
    await rig.start()
    await engine.answers({"lamp": unnamed(), "plug": unnamed(1), "other": unnamed()}, askable=(7,))
    flow = await fix(rig, "unnamed_group", {"next_step_id": "blink"}, {"next_step_id": "area"})
    rig.put("lamp", "Den")
    await repairs_flow_manager(rig.hass).async_configure(flow["flow_id"], {"area_id": rig.area("Hall")})
    assert [rig.where(name) for name in rig.ids] == ["Den", None, None]


async def test_a_name_does_not_rest_on_a_device_whose_light_a_person_put_elsewhere(rig, engine):
    rig.add("lamp"), rig.add("plug", entities=["switch"])
    rig.entities.async_update_entity("light.lamp", name="Lamp", area_id=rig.area("Den"))
    await rig.start()
    await engine.answers({"lamp": unnamed(1), "plug": unnamed()}, askable=(7,))
    await fix(rig, "unnamed_group", {"area_id": rig.area("Hall")})
    assert (rig.where("lamp"), rig.known) == (None, {rig.macs["plug"]: "hall"})


async def test_an_ignored_question_stays_ignored_through_a_restart_and_an_answered_one_is_outdated(rig, engine):
    rig.add("lamp")
    await rig.start()
    await engine.answers({"lamp": unnamed()}, askable=(7,))
    ir.async_ignore_issue(rig.hass, "csi_rooms", rig.issues["unnamed_group"].issue_id, True)
    await rig.restart()
    await rig.act("regroup")
    assert rig.issues["unnamed_group"].dismissed_version
    flow = await fix(rig, "unnamed_group")
    rig.put("lamp", "Den")
    result = await repairs_flow_manager(rig.hass).async_configure(flow["flow_id"], {"area_id": rig.area("Hall")})
    assert (result["reason"], rig.where("lamp")) == ("outdated", "Den")


@pytest.mark.parametrize(("moved_at", "key"), [(None, "disputed"), (5000.0, "moved")])
@pytest.mark.parametrize("answer", ["Hall", "Kitchen"])
async def test_a_persons_device_that_seems_elsewhere_is_asked_about_once(rig, engine, moved_at, key, answer):
    rig.add("lamp", "Kitchen")
    await rig.start()
    mac = rig.macs["lamp"]
    memory = {"moved_at": {mac: moved_at}, "left": {mac: "kitchen"}} if moved_at else {}
    await engine.answers(
        {"lamp": Placement(Status.DISPUTED, 1, rig.area("Hall"), 0.99, moved_at=moved_at)}, memory=memory
    )
    assert rig.where("lamp") == "Kitchen"
    assert preselected(await fix(rig, key)) == "hall"
    await fix(rig, key, {"area_id": rig.area(answer)})
    await rig.restart()
    await rig.act("regroup")
    assert (rig.where("lamp"), rig.issues) == (answer, {})
    assert engine.calls[-1]["memory"]["left"].get(mac) != rig.area(answer)


async def test_a_collectors_problem_is_named_until_the_collector_is_removed(rig, idle_collector):
    await rig.start(idle_collector)
    assert list(rig.issues) == ["collector_no_source"]
    rig.hass.config_entries.async_remove_subentry(rig.entry, *rig.entry.subentries)
    await rig.settle()
    assert (rig.issues, rig.state("sensor.csi_rooms_status")) == ({}, "no_collector")


async def test_after_losing_its_state_it_assigns_nothing_until_a_person_has_checked(rig, engine, hass_storage):
    rig.add("lamp"), rig.add("new")
    await rig.start()
    await engine.answers({"lamp": "Kitchen"})
    await rig.unload()
    del hass_storage["csi_rooms.home"]
    await rig.load()
    await rig.restart()
    await engine.answers({"new": "Kitchen"})
    assert (rig.where("new"), engine.calls[-1]["known"]) == (None, {})
    await fix(rig, "state_lost", {})
    await rig.act("regroup")
    assert (rig.where("new"), rig.issues) == ("Kitchen", {})


async def test_damaged_files_are_deleted_only_on_request(rig):
    await rig.start()
    (damaged := folder_of(rig.hass) / "old.damaged").touch()
    await rig.restart()
    assert damaged.exists()
    await fix(rig, "history_damaged", {})
    assert (damaged.exists(), rig.issues) == (False, {})


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["guest_bedroom_lamp"], "Guest bedroom"),
        (["BEDROOM plug", "Speaker"], "Bedroom"),
        (["Küche-Licht"], "Kitchen"),
        (["Bedroom lamp", "Kitchen lamp"], None),
        (["Kitchenaid"], None),
    ],
)
async def test_names_preselect_an_area_only_when_they_agree(rig, names, expected):
    rig.area("Bedroom"), rig.area("Guest bedroom"), rig.areas.async_create("Kitchen", aliases={"küche"})
    for name in names:
        rig.add(name)
    await rig.start()
    assert guess_area(rig.home.devices) == (expected and rig.area(expected))


@given(st.text(st.characters(min_codepoint=32, max_codepoint=126) | st.sampled_from("\né☃")))
def test_a_name_has_no_markup_left_and_reads_the_same(name):
    assert not re.search(r"[^\w ☃]|_", re.sub(r"&#\d+;", "", plain(name)))
    assert html.unescape(plain(name)) == " ".join(name.split())
