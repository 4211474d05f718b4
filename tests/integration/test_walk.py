"""The guided walk, against the real collector."""

import time
from datetime import timedelta
from unittest.mock import patch

import pytest
from homeassistant.core import Context
from homeassistant.exceptions import HomeAssistantError, ServiceValidationError
from homeassistant.helpers.aiohttp_client import async_get_clientsession
from homeassistant.util import dt as dt_util
from pytest_homeassistant_custom_component.common import async_capture_events

from csi_rooms_simulator.record import record
from csi_rooms_simulator.trials import START
from custom_components.csi_rooms.panel.views import home_view, live_view
from custom_components.csi_rooms.placement import walk, walk_feedback
from custom_components.csi_rooms.placement.walk_state import Phase
from custom_components.csi_rooms.placement.walked_rooms import KEPT_PER_AREA


@pytest.fixture
async def hurried(rig, engine, idle_collector, monkeypatch):
    """Waits until the collector pings fast, or does not. `rig.stroll(area, seconds)` passes that time in a room."""
    monkeypatch.setattr(walk, "FETCH_SECONDS", 0.5)
    monkeypatch.setattr(walk, "RESPONSES_SECONDS", 0.5)
    monkeypatch.setattr(walk, "LAST_WINDOWS_SECONDS", 0)
    ahead = timedelta()
    monkeypatch.setattr(walk, "_now", lambda: (dt_util.utcnow() + ahead).timestamp())

    async def stroll(area, seconds=46, **data):
        nonlocal ahead
        await rig.act("walk_room", area_id=rig.area(area), **data)
        ahead += timedelta(seconds=seconds)
        if seconds > walk.ROOM_SECONDS:
            await rig.skip(seconds)
            await rig.fetch()  # Skipping time also times out the requests that are under way.

    async def is_hurried(expected):
        deadline = time.monotonic() + 20
        while bool((await client.health()).walk_seconds_left) != expected:
            assert time.monotonic() < deadline

    rig.stroll, client = stroll, idle_collector.client(async_get_clientsession(rig.hass))
    rig.add("lamp")
    await rig.start(idle_collector)
    yield is_hurried
    await rig.unload()
    await is_hurried(False)


def visited(engine):
    return [(visit.room, round(visit.end - visit.start)) for visit in engine.calls[-1]["visits"] if visit.guided]


async def test_a_walk_places_the_devices_and_is_remembered(rig, engine, hurried):
    events = async_capture_events(rig.hass, "csi_rooms_walk")
    await rig.act("start_walk")
    await hurried(True)
    assert rig.state("sensor.csi_rooms_status") == "walking"
    await rig.stroll("Kitchen")
    assert rig.home.walk.phase is Phase.READY
    await rig.stroll("Picked by mistake", 3)
    await rig.stroll("Hall", 30)
    with pytest.raises(ServiceValidationError, match="under way"):
        await rig.act("regroup")
    assert not engine.calls

    engine.says({"lamp": "Kitchen"}, walk_again=("hall",))
    assert (await rig.act("finish_walk"))["walk_again"] == ["hall"]
    assert (rig.where("lamp"), rig.home.walk.phase, rig.home.walk.walked) == (
        "Kitchen",
        Phase.DONE,
        ["kitchen", "hall"],
    )
    assert [event.data["area_id"] for event in events] == ["kitchen", None, "picked_by_mistake", None, "hall", None]
    await hurried(False)

    await rig.act("cancel_walk")
    await rig.restart()
    await rig.act("regroup")
    assert [room for room, _ in visited(engine)] == ["kitchen", "hall"]
    assert visited(engine)[0][1] == 45
    rig.areas.async_delete("hall")
    await rig.skip(1)
    rig.area("Hall")
    await rig.act("regroup")
    assert visited(engine) == [("kitchen", 45)]


async def test_the_devices_of_the_room_being_walked_are_shown_responding(rig, flat, hurried, monkeypatch):
    monkeypatch.setattr("custom_components.csi_rooms.engine.rooms.walk.MIN_CHANCE", 0)  # A first room is seldom sure.
    still, walked = (record(flat[0], START + at, START + at + 60, 2) for at in (0, 260))
    await rig.act("walk_room", area_id=rig.area("Living room"))
    now = int(time.time()) // 2 * 2 + 2
    for windows, delay in (still, 0), (walked, 60):
        windows.rows["start"] = windows.rows["start"] - windows.rows["start"].min() + now + delay
        rig.home.walk.async_note(windows)
    await rig.until(lambda: rig.home.walk.responses)
    assert rig.home.walk.responses[rig.macs["lamp"]] > 0
    assert rig.home.walk.current.room.end == pytest.approx(now + walk.ROOM_SECONDS, abs=30)


async def test_a_cancelled_walk_is_forgotten_and_displaces_no_earlier_one(rig, engine, hurried):
    for _ in range(KEPT_PER_AREA + 1):
        await rig.stroll("Kitchen")
    await rig.act("finish_walk")
    earlier = engine.calls[-1]["visits"]
    assert len(earlier) == KEPT_PER_AREA
    await rig.stroll("Kitchen")
    await rig.stroll("Hall", 40)
    await hurried(True)
    await rig.act("cancel_walk")
    await hurried(False)
    await rig.act("regroup")
    assert engine.calls[-1]["visits"] == earlier


async def test_a_walk_left_alone_finishes_by_itself(rig, engine, hurried):
    await rig.stroll("Kitchen")
    await hurried(True)
    await rig.skip(walk.ABANDONED_SECONDS + 1)
    await rig.until(lambda: rig.home.walk.phase is Phase.DONE)
    await hurried(False)
    assert (visited(engine), engine.calls[-1]["complete"]) == ([("kitchen", 45)], False)


async def test_a_room_is_renamed_redone_or_dropped_at_any_time(rig, engine, hurried):
    await rig.stroll("Hall", 30)
    await rig.stroll("Hall", 0)  # A double tap.
    await rig.act("edit_walk", room_id=rig.home.walk.current.room.id, area_id=rig.area("Den"))
    await rig.stroll("Kitchen")
    await rig.stroll("Study")
    await rig.stroll("Kitchen", 25, redo=True)
    engine.says({"lamp": "Den"})
    rooms = {own["area_id"]: own["room_id"] for own in (await rig.act("finish_walk", complete=True))["rooms"]}
    assert (list(rooms), len(visited(engine)), engine.calls[-1]["complete"]) == (["den", "study", "kitchen"], 3, True)

    await rig.restart()
    engine.says({})
    await rig.act("edit_walk", room_id=rooms["den"], area_id="hall")
    assert rig.where("lamp") is None
    await rig.act("edit_walk", room_id=rooms["study"])
    await rig.act("regroup")
    assert ([room for room, _ in visited(engine)], engine.calls[-1]["complete"]) == (["hall", "kitchen"], False)
    with pytest.raises(ServiceValidationError, match="no longer remembered"):
        await rig.act("edit_walk", room_id=rooms["study"])


async def test_a_second_person_is_refused_or_takes_over_openly(rig, hurried, hass_admin_user):
    admin = Context(user_id=hass_admin_user.id)
    await rig.stroll("Hall", 40, context=admin, walker="one phone")
    for action in ("walk_room", "check_lights", "finish_walk", "cancel_walk"):
        data = {"area_id": rig.area("Den")} if action in ("walk_room", "check_lights") else {}
        with pytest.raises(ServiceValidationError, match="Someone else"):
            await rig.act(action, admin, walker="another", **data)
    await rig.act("start_walk", admin, walker="another", take_over=True)
    assert rig.home.walk.phase is Phase.READY
    await rig.stroll("Den", context=admin, walker="another")
    assert (rig.home.walk.walked, home_view(rig.home)["walker"]["id"]) == (["den"], "another")


async def test_a_room_in_which_a_receiver_falls_silent_is_not_done(rig, flat, hurried, monkeypatch):
    monkeypatch.setattr(walk_feedback, "SILENT_SECONDS", 0.5)
    with patch.object(rig.home.receivers, "async_live", return_value=record(flat[0], START, START + 4, 1)):
        await rig.stroll("Hall", 40)
        await rig.until(lambda: live_view(rig.home)["walk"]["silent"])
        assert (await rig.act("finish_walk"))["walk_again"] == ["hall"]
    assert rig.home.knowledge.visits() == []


async def test_an_error_in_the_live_view_does_not_end_the_lease(rig, hurried, caplog):
    receivers = rig.home.receivers
    with (
        patch.object(walk_feedback.WalkFeedback, "async_responses", side_effect=ValueError),
        patch.object(receivers, "async_walk", wraps=receivers.async_walk) as lease,
    ):
        await rig.stroll("Hall", 0)
        await rig.until(lambda: lease.call_count >= 4)
    assert caplog.text.count("its live view has failed") == 1


async def test_deleting_the_area_being_walked_ends_that_room_and_unloading_ends_the_pinging(rig, hurried):
    await rig.stroll("Kitchen", 40)
    rig.areas.async_delete("kitchen")
    await rig.skip(1)
    assert (rig.home.walk.phase, rig.home.knowledge.visits()) == (Phase.READY, [])
    await hurried(True)


async def test_what_cannot_be_walked_is_refused(rig):
    await rig.start()
    for action, data, message in [
        ("walk_room", {"area_id": "nowhere"}, "no area"),
        ("walk_room", {"area_id": rig.area("Hall"), "seconds": "nan"}, "5 to 600"),
        ("finish_walk", {}, "No walk"),
        ("start_walk", {}, "working receiver"),
    ]:
        with pytest.raises(HomeAssistantError, match=message):
            await rig.act(action, **data)
    rig.hass.config_entries.async_update_entry(rig.entry, options={"method": "ica"})
    await rig.settle()
    with pytest.raises(ServiceValidationError, match="automatic method"):
        await rig.act("start_walk")
