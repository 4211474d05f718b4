"""One quick home through each kind of event, with the real policy. research/benchmarks/life.py runs many for longer."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from csi_rooms_engine import Status, Visit
from csi_rooms_engine.auto import place
from csi_rooms_simulator import tracks
from csi_rooms_simulator.events import EVENTS
from csi_rooms_simulator.household import HOUR_SECONDS, LIFE_START, Household
from csi_rooms_simulator.record import record
from csi_rooms_simulator.trials import WALK_RATE
from research.benchmarks.life import Story, score

SEED = 40_004
EVENT_HOUR = 13


@cache
def settled():
    """Twelve hours of waking life repeat, which is quick to simulate."""
    story = Story(Household(SEED, hours=12), EVENT_HOUR).live(EVENTS["nothing"], [0, EVENT_HOUR])
    assert len(story.areas) >= 8
    assert story.areas.keys() >= set(story.household.pair)
    return story


def lived(name, *hours):
    story = settled().fork().live(EVENTS[name], [EVENT_HOUR + since for since in hours])
    return story, score(story, EVENTS[name])


@pytest.mark.parametrize("name", ["channel", "nightly", "roam", "nudged", "moved", "added", "replaced"])
def test_changes_of_channel_and_receiver_take_no_area_away(name):
    story, _ = lived(name, 1, 3, 14)
    assert story.areas.items() >= settled().areas.items()
    assert story.memory["moved_at"] == {}


def test_unplugged_devices_keep_their_areas():
    _, counts = lived("unplugged", 7 * 24, 7 * 24 + 3)
    assert (counts["right ones taken away"], counts["wrong at the end"]) == (0, 0)


@pytest.mark.parametrize(("name", "hours"), [("lamp", [3, 12]), ("trade", [3, 9, 12]), ("drawer", [192, 195, 204])])
def test_moved_devices_lose_their_areas_and_gain_the_right_ones(name, hours):
    _, counts = lived(name, *hours)
    assert counts["gone in 3 h"] == counts["right in 12 h"] == EVENTS[name].movers
    assert counts["right ones taken away"] == counts["written wrongly"] == 0


def test_recent_life_overrules_a_walk_where_no_signature_shows_the_move():
    _, counts = lived("unseen", 30, 60)
    assert (counts["wrong at the end"], counts["written wrongly"]) == (0, 0)


def test_a_move_stays_refuted_until_the_area_has_been_taken_away():
    story, _ = lived("lamp", 3)
    lamp, walk = story.household.pair[0], story.household.walk
    options = {"visits": walk.visits, "held": settled().areas}
    memory = place([*walk.windows, *story.history.values()], memory=settled().memory, **options).memory
    assert place(walk.windows, memory=memory, **options).placements[lamp].refuted


@pytest.mark.parametrize("walk_old_room", [False, True])
def test_a_short_walk_places_a_device_that_a_person_says_was_moved(walk_old_room):
    home, story = settled().household.home, settled()
    lamp, other = (next(one for one in home.devices if one.mac == mac) for mac in story.household.pair)
    old, new = (int(home.plan.room_of(one.spot)) for one in (lamp, other))
    now = LIFE_START + EVENT_HOUR * HOUR_SECONDS
    walker, spans = tracks.guided_walk(
        home.plan, [old, new][not walk_old_room :], now + 20, 45, np.random.default_rng(0)
    )
    devices = [replace(one, rate=WALK_RATE, spot=other.spot if one is lamp else one.spot) for one in home.devices]
    windows = record(replace(home, devices=devices, bodies=[walker]), now, walker.times[-1], 2)
    placed = place(
        [*story.household.walk.windows, *story.history.values(), windows],
        visits=[*story.household.walk.visits, *(Visit(a, b, home.plan.names[room], True) for a, b, room in spans)],
        held=story.areas,
        relocated={lamp.mac: now},
        complete=True,
        memory=story.memory,
    ).placements[lamp.mac]
    assert (placed.status, placed.room, placed.refuted) == (Status.PLACED, home.plan.names[new], True)


def test_a_remote_that_is_used_in_another_room_only_suggests():
    home, windows = settled().household.home, list(settled().history.values())
    known = {device: room for device, room in home.rooms.items() if room in home.plan.names[:2]}
    spans = tracks.sensor_spans(home.plan, home.bodies, 2, 10, LIFE_START, LIFE_START + 12 * HOUR_SECONDS)
    presses = [Visit(start + 2, start + 12, "Filed here") for start, end in spans if end - start > 30]
    without, with_remote = (place(windows, known=known, visits=visits).placements for visits in ([], presses))
    assert [one.assign for one in with_remote.values()] == [one.assign for one in without.values()]
    suggested = {device for device, one in with_remote.items() if one.room == "Filed here"}
    assert {(home.rooms[device], with_remote[device].status) for device in suggested} == {("Bedroom", Status.UNSURE)}


def test_a_held_device_that_turns_out_to_be_carried_about_loses_its_area():
    home = settled().household.home
    phone = replace(home.devices[0], mac="phone", carrier=home.bodies[0])
    windows = record(replace(home, devices=[phone]), LIFE_START, LIFE_START + 12 * HOUR_SECONDS)
    placed = place([*settled().history.values(), windows], held=home.rooms | {"phone": "Kitchen"}).placements["phone"]
    assert (placed.status, placed.refuted) == (Status.MOBILE, True)
