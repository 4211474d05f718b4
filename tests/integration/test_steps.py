"""What a person asks for is kept, is all or nothing, and can be taken back in one step."""

from unittest.mock import patch

import pytest
from homeassistant.exceptions import HomeAssistantError, ServiceValidationError
from homeassistant.helpers.storage import Store
from homeassistant.util import dt as dt_util
from homeassistant.util.file import WriteError

from custom_components.csi_rooms.engine import Placement, Status, auto
from custom_components.csi_rooms.panel.device_views import device_views
from custom_components.csi_rooms.panel.views import home_view, live_view
from tests.integration.test_repairs import fix, unnamed


def standing(rig):
    return {name: (rig.where(name), rig.view(name).owner) for name in rig.ids}


@pytest.mark.parametrize("choice", ["ignore", "undo", "link", "exclude_light"])
@pytest.mark.parametrize("restart", [False, True])
async def test_a_choice_outlasts_removing_the_device_and_adding_it_again(rig, engine, choice, restart):
    lamp = rig.add("lamp")
    await rig.start()
    if choice == "undo":
        await engine.answers({"lamp": "Kitchen"})
    await rig.act(choice, device_id=lamp, **({"mac": "02:00:00:00:99:99"} if choice == "link" else {}))
    before, old = device_views(rig.home)[lamp], rig.devices.async_get(lamp)
    rig.devices.async_remove_device(lamp)
    await (rig.restart() if restart else rig.skip(5))
    rig.devices.async_get_or_create(
        config_entry_id=old.config_entry_id, identifiers=old.identifiers, connections=old.connections
    )
    await rig.skip(1)
    after = device_views(rig.home)[lamp]
    assert all(after[key] == before[key] for key in ("ignored", "owner", "mac", "never_flash"))


async def test_an_undo_outlasts_ignoring_and_one_release_ends_them_all(rig, engine):
    lamp, _ = rig.add("lamp"), rig.add("plug")
    await rig.start()
    await engine.answers({"lamp": "Kitchen", "plug": "Hall"})
    await rig.act("undo", area_id="kitchen")
    assert (rig.where("lamp"), rig.where("plug")) == (None, "Hall")
    await rig.act("undo")
    await rig.act("ignore", device_id=lamp)
    await rig.act("ignore", device_id=lamp, ignored=False)
    await rig.act("regroup")
    assert set(standing(rig).values()) == {(None, "cleared")}
    await rig.act("release")
    assert standing(rig) == {"lamp": ("Kitchen", "us"), "plug": ("Hall", "us")}
    await rig.act("take_back")
    assert set(standing(rig).values()) == {(None, "cleared")}


async def test_accepting_many_is_taken_back_in_one_step_but_for_what_was_changed_since(rig, engine):
    names = ["Hall lamp", "Den lamp", "Den plug"]
    rig.area("Hall"), rig.area("Den")
    ids = [rig.add(name, mac=None) for name in names] + [rig.add("ours")]
    await rig.start()
    await engine.answers({"ours": "Den"})
    before = standing(rig)
    step = await rig.act("set_area", device_id=ids)
    assert [rig.where(name) for name in rig.ids] == ["Hall", "Den", "Den", "Den"]
    rig.put("Den plug", "Hall")
    await rig.restart()
    await rig.act("take_back", step_id=step["step_id"])
    assert standing(rig) == before | {"Den plug": ("Hall", "person")}
    with pytest.raises(ServiceValidationError, match="no such step"):
        await rig.act("take_back", step_id=step["step_id"])


async def test_a_groups_name_is_nobodys_choice_and_is_taken_back_with_its_followers(rig, engine):
    for name in ("lamp", "plug", "later"):
        rig.add(name)
    other = rig.add("other")
    await rig.start()
    await engine.answers({"lamp": unnamed(1), "plug": unnamed()}, askable=(7,))
    await fix(rig, "unnamed_group", {"new_area": " Sun room "})
    await engine.answers({"lamp": Placement(Status.KNOWN, 7, "sun_room", 1), "plug": "Sun room", "later": "Sun room"})
    assert engine.calls[-1]["known"] == {rig.macs["lamp"]: "sun_room"}
    assert [standing(rig)[name] for name in ("lamp", "plug", "later")] == [("Sun room", "us")] * 3
    assert rig.view("lamp").placement.status == "placed"
    for number in range(25):
        await rig.act("set_area", device_id=other, area_id=rig.area(f"Room {number % 2}"))
    await rig.act("take_back", step_id=device_views(rig.home)[rig.ids["plug"]]["name_step"])
    assert [standing(rig)[name] for name in ("lamp", "plug", "later")] == [(None, "nobody")] * 3
    assert rig.macs["lamp"] not in rig.known


async def test_taking_back_an_earlier_step_leaves_a_groups_name(rig, engine):
    rig.add("lamp"), rig.add("plug")
    other = rig.add("other", mac=None)
    await rig.start()
    step = await rig.act("set_area", device_id=other, area_id=rig.area("Den"))
    await engine.answers({"lamp": unnamed(), "plug": unnamed()}, askable=(7,))
    await rig.act("name_group", group=7, area_id="den")
    await rig.act("take_back", step_id=step["step_id"])
    assert [rig.where(name) for name in rig.ids] == ["Den", "Den", None]


async def test_a_question_needs_an_area_or_a_new_name(rig, engine):
    rig.add("lamp")
    await rig.start()
    await engine.answers({"lamp": unnamed()}, askable=(7,))
    assert (await fix(rig, "unnamed_group", {"new_area": "  "}))["errors"] == {"base": "no_area"}
    await fix(rig, "unnamed_group", {"area_id": rig.area("Hall"), "new_area": rig.area("den")})
    assert (rig.where("lamp"), len(rig.areas.areas)) == ("den", 2)


@pytest.mark.parametrize(
    ("action", "data"),
    [
        ("ignore", {}),
        ("link", {"mac": "02:00:00:00:99:99"}),
        ("set_area", {"area_id": "hall"}),
        ("undo", {}),
        ("mark_moved", {}),
        ("exclude_light", {}),
        ("set_movement", {"area_id": "hall", "sensitivity": 80}),
        ("take_back", {}),
    ],
)
async def test_an_action_that_cannot_be_saved_changes_nothing(rig, engine, hass_storage, action, data):
    lamp, plug = rig.add("lamp"), rig.add("plug")
    await rig.start()
    await rig.act("set_area", device_id=plug, area_id=rig.area("Hall"))
    await engine.answers({"lamp": "Kitchen"})
    before = rig.home.store.state, standing(rig)
    device = {} if action in ("set_movement", "take_back") else {"device_id": lamp}
    full = patch.object(Store, "_async_write_data", side_effect=WriteError("No space left on device"))
    with full, pytest.raises(HomeAssistantError, match="cannot save"):
        await rig.act(action, **device, **data)
    assert (rig.home.store.state, standing(rig)) == before
    await rig.restart()
    assert (rig.home.store.state, standing(rig)) == before


async def test_a_dispute_sets_a_sensors_visits_aside_and_erases_none(rig, engine):
    pir = rig.add("pir", "Hall", entities=["binary_sensor"], device_class="motion")
    await rig.start()
    for day in range(20, 0, -1):
        at = dt_util.utcnow().timestamp() - day * 86400
        rig.home.learning._async_fired(rig.entities.async_get("binary_sensor.pir"), at, at)
    for status in (Status.MOBILE, Status.DISPUTED):
        await engine.answers({"pir": Placement(status, 1)})
        assert rig.home.knowledge.visits() == []
    await rig.act("set_area", device_id=pir, area_id="hall")
    await engine.answers({"pir": Placement(Status.DISPUTED, 1)})
    assert len(rig.home.knowledge.visits()) == 20


@pytest.mark.parametrize("where", ["action", "device page"])
async def test_a_correction_is_not_questioned(rig, engine, where):
    lamp = rig.add("lamp")
    await rig.start()
    await engine.answers({"lamp": "Kitchen"})
    await rig.act("set_area", device_id=lamp, area_id=rig.area("Hall")) if where == "action" else rig.put(
        "lamp", "Hall"
    )
    await engine.answers({"lamp": Placement(Status.DISPUTED, 1, "kitchen", 0.99)})
    assert (rig.issues, rig.view("lamp").decision.why) == ({}, "chosen")
    moved = dt_util.utcnow().timestamp() + 60
    await engine.answers({"lamp": Placement(Status.DISPUTED, 1, "kitchen", 0.99, moved_at=moved)})
    assert list(rig.issues) == ["moved"]


async def test_a_device_that_was_moved_loses_its_area_and_its_past(rig, engine):
    lamp = rig.add("lamp", "Kitchen")
    await rig.start()
    await rig.act("mark_moved", device_id=lamp)
    assert standing(rig) == {"lamp": (None, "nobody")}
    await engine.answers({"lamp": "Hall"})
    assert engine.calls[-1]["relocated"] == {rig.macs["lamp"]: pytest.approx(dt_util.utcnow().timestamp(), abs=60)}
    assert (rig.where("lamp"), engine.calls[-1]["known"]) == ("Hall", {})


@pytest.mark.parametrize("error", [MemoryError(), ValueError("no rows")])
async def test_an_engine_that_fails_is_reported_and_not_retried_at_once(rig, engine, monkeypatch, error):
    rig.add("lamp"), rig.add("plug")
    await rig.start()
    await engine.answers({"lamp": "Kitchen"})
    with patch.object(auto, "place", side_effect=error) as place:
        rig.put("plug", "Hall")
        for _ in range(10):
            await rig.skip(6)
            await rig.hass.async_block_till_done(wait_background_tasks=True)
        assert place.call_count == 1
        assert type(error).__name__ in rig.issues["engine_error"].translation_placeholders["error"]
        with pytest.raises(HomeAssistantError, match="could not be grouped"):
            await rig.act("regroup")
    assert (rig.where("lamp"), rig.state("sensor.csi_rooms_status")) == ("Kitchen", "engine_error")
    await rig.act("regroup")
    assert not rig.issues


async def test_a_deleted_area_leaves_no_trace_and_the_devices_are_grouped_again(rig, engine):
    rig.add("lamp"), rig.add("torn")
    await rig.start()
    torn = Placement(Status.BETWEEN_ROOMS, 2, rig.area("Hall"), 0.6, ("hall", "den"))
    await engine.answers({"lamp": "Den", "torn": torn}, adjoining=(("den", "hall"),), walk_again=("den",))
    engine.calls.clear()
    rig.areas.async_delete("den")
    await rig.skip(1)
    assert "'den'" not in repr([home_view(rig.home), live_view(rig.home), device_views(rig.home)])
    assert rig.view("lamp").placement.status == "unnamed"
    await rig.skip(6)
    await rig.until(lambda: engine.calls)


async def test_the_debug_log_says_why(rig, engine, caplog):
    rig.add("lamp"), rig.add("torn")
    await rig.start()
    await engine.answers({"lamp": "Den", "torn": Placement(Status.BETWEEN_ROOMS, 2, rig.area("Hall"), 0.6)})
    assert "lamp: write (den) because of radio" in caplog.text
    assert "torn: ask (hall) because of between_rooms" in caplog.text
