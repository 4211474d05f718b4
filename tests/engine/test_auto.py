import json
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from csi_rooms_cli.scores import score
from csi_rooms_engine import Link, Status, Thresholds, Visit, Windows
from csi_rooms_engine.auto import place
from csi_rooms_engine.rooms.groups import number
from csi_rooms_engine.rooms.verdict import judge
from csi_rooms_engine.rooms.walk import responses
from csi_rooms_measure.windows import WINDOW
from csi_rooms_simulator import tracks
from csi_rooms_simulator.home import mac_address, random_home
from csi_rooms_simulator.live import live_views
from csi_rooms_simulator.radio import BRICK
from csi_rooms_simulator.record import record
from csi_rooms_simulator.trials import START, join_mesh, tour, trial

SEED = 20_000
EXTRA = mac_address(99)


def brick(radio="bfi", counts=(4, 4, 3, 3), seed=SEED, receivers=1):
    """An easy home, with thick walls and no device against one. research/benchmarks/engine.py measures hard ones."""
    home = random_home(seed, counts, radio, receivers, replace(BRICK, wall_loss=14, diffuse=0.08))
    for device in home.devices:
        low, high = home.plan.boxes[home.plan.room_of(device.spot)]
        device.spot = device.spot.clip(low + 0.7, high - 0.7)
    return home


@cache
def walked(radio="bfi"):
    return trial(brick(radio), 0, 0, walk=True)


@cache
def lived():
    return trial(brick(), 8, 2)


def half_known(run):
    return dict(list(run.rooms.items())[::2])


def in_room(run, room):
    return [device for device, own in run.rooms.items() if own == room]


def kept(run, keep):
    """The windows for which keep(device, rows) holds."""
    return [
        replace(
            chunk,
            rows=chunk.rows[keep(np.array([link.device for link in chunk.links])[chunk.rows["link"]], chunk.rows)],
        )
        for chunk in run.windows
    ]


@pytest.mark.parametrize(("radio", "coverage"), [("bfi", 0.6), ("esp32", 0.6), ("rssi", 0.4)])
def test_a_walk_places_a_home(radio, coverage):
    run = walked(radio)
    marks = score(place(run.windows, visits=run.visits).placements, run.rooms)
    assert marks["wrong"] == 0
    assert marks["coverage"] >= coverage


def test_devices_of_a_skipped_room_are_seldom_put_in_another():
    assigned = []
    for run, skipped in [(one, visit) for one in map(walked, ("bfi", "esp32", "rssi")) for visit in one.visits]:
        windows = kept(run, lambda _, rows, visit=skipped: (rows["start"] < visit.start) | (rows["start"] > visit.end))
        placements = place(windows, visits=[visit for visit in run.visits if visit != skipped]).placements
        assigned += [placements[device].assign for device in in_room(run, skipped.room)]
    assert len(assigned) == 42
    assert sum(assigned) <= 2


@pytest.mark.parametrize("told", [{"areas": 5}, {"rooms": 5}])
def test_a_walk_that_is_known_to_have_left_a_room_out_is_trusted_less(told):
    run = walked("rssi")
    whole, partial = (place(run.windows, visits=run.visits, **options).placements for options in ({"areas": 4}, told))
    assert whole == place(run.windows, visits=run.visits).placements
    assert all(partial[device].confidence < placed.confidence for device, placed in whole.items())


def test_a_mesh_is_placed_like_one_access_point():
    join_mesh(home := brick(), 3)
    run = trial(home, 0, 0, walk=True)
    marks = score(place(run.windows, visits=run.visits).placements, run.rooms)
    assert len({tuple(device.peer) for device in home.devices}) == 3
    assert (marks["wrong"], marks["coverage"] > 0.7) == (0, True)


def test_a_few_minutes_of_signal_levels_give_groups():
    run = tour(brick("rssi"), 13, np.random.default_rng(0))
    placements = place(run.windows).placements
    assert all(placed.group and not placed.assign for placed in placements.values())
    assert score(placements, run.rooms)["ari"] > 0.5


def test_life_alone_gives_groups_but_no_rooms():
    result = place(lived().windows)
    assert score(result.placements, lived().rooms)["ari"] > 0.7
    assert {placed.status for placed in result.placements.values()} == {Status.UNNAMED}
    assert result.askable


def test_the_number_of_rooms_can_be_told():
    assert len({placed.group for placed in place(lived().windows, rooms=6).placements.values()}) == 6


def test_a_new_device_joins_its_room_mates_or_waits_for_a_name():
    run = lived()
    known = {device: room for device, room in half_known(run).items() if room != "Office"}
    placements = place(run.windows, known=known).placements
    marks = score(placements, run.rooms, known)
    assert marks["wrong"] == 0
    assert marks["right"] >= 3
    assert {placements[device].status for device in in_room(run, "Office")} == {Status.UNNAMED}


def test_a_wrong_label_is_reported_and_drags_nobody():
    run = trial(brick(seed=SEED + 1), 8, 2)
    mistaken, neighbour, *_ = in_room(run, "Kitchen")
    known = {device: room for device, room in run.rooms.items() if device != neighbour} | {mistaken: "Office"}
    placements = place(run.windows, known=known, visits=run.visits).placements
    assert [device for device, placed in placements.items() if placed.status is Status.DISPUTED] == [mistaken]
    assert placements[mistaken].room == placements[neighbour].room == "Kitchen"


def test_an_old_walk_places_a_device_bought_months_later():
    run = trial(brick(), 8, 2, walk=True)
    new = in_room(run, "Living room")[0]
    walk, life = kept(run, lambda devices, rows: (devices != new) | (rows["seconds"] == 10))
    life.rows["start"] += 200 * tracks.DAY
    placed = place([walk, life], visits=[visit for visit in run.visits if visit.guided]).placements[new]
    assert (placed.assign, placed.room) == (True, "Living room")


@pytest.mark.parametrize("radio", ["bfi", "esp32", "rssi"])
def test_an_empty_home_with_a_fan_assigns_nothing(radio):
    home = brick(radio)
    blades = tracks.Walker(home.plan, 1, START + 3600, np.random.default_rng(0))
    blades.stay(7200, tracks.WALKING)
    home.bodies.append(blades.track(0.4))
    known = dict(list(home.rooms.items())[::2])
    result = place([record(home, START, START + 4 * 3600)], known=known)
    assert {result.placements[device].status for device in home.rooms.keys() - known} == {Status.TOO_LITTLE_MOVEMENT}
    assert all(placed.group for placed in result.placements.values())
    assert not result.askable


@pytest.mark.parametrize("what", ["phone", "vacuum", "tablet"])
def test_what_is_carried_around_is_never_assigned(what):
    home, end, rng = brick(), START + 6 * 3600, np.random.default_rng(1)
    person, _ = home.live_in(2, START, end)
    device = replace(home.devices[0], mac=EXTRA)
    if what == "tablet":
        device.moves = [(START + 4000.0 * (room + 1), home.plan.spots(room, 1, rng)[0]) for room in range(4)]
    else:
        device.carrier = person if what == "phone" else tracks.vacuum(home.plan, START, end, rng)
    known = home.rooms
    home.devices.append(device)
    assert place([record(home, START, end)], known=known).placements[EXTRA].status is Status.MOBILE


def test_a_dead_receiver_and_outages_cause_no_wrong_room():
    home = brick("esp32", receivers=2)
    for hour, device in enumerate(home.devices[::3]):
        device.outages.append((START + hour * 3600, START + (hour + 3) * 3600))
    run = trial(home, 8, 2)
    (chunk,) = run.windows
    second = np.array([link.receiver == "receiver 1" for link in chunk.links])[chunk.rows["link"]]
    windows = replace(chunk, rows=chunk.rows[~second | (chunk.rows["start"] < START + 7200)])
    marks = score(place([windows], known=half_known(run), visits=run.visits).placements, run.rooms, half_known(run))
    assert marks["wrong"] == 0
    assert marks["right"] >= 3


def test_a_change_of_channel_is_neither_movement_nor_a_move():
    home = brick()
    before = record(home, START, START + 14 * 3600)
    after = record(brick(seed=SEED + 1), START + 14 * 3600, START + 28 * 3600)
    after = replace(after, links=tuple(link._replace(setting="other") for link in after.links))
    placements = place([before, after]).placements.values()
    assert {(placed.status, placed.moved_at) for placed in placements} == {(Status.TOO_LITTLE_MOVEMENT, None)}


@cache
def moved():
    home = brick(counts=(3, 3, 3))
    home.devices[0].moves.append((START + 24 * 3600, home.plan.spots(2, 1, np.random.default_rng(0), 0.7)[0]))
    return trial(home, 40, 2)


def test_a_moved_device_follows_to_its_new_room():
    run, device = moved(), mac_address(1)
    known = {other: room for other, room in run.rooms.items() if other != device}
    first = place(run.windows[:2], known=known, visits=run.visits)
    assert (first.placements[device].assign, first.placements[device].room) == (True, "Living room")
    placements = place(run.windows, known=known, visits=run.visits, memory=first.memory).placements
    assert (placements[device].assign, placements[device].room) == (True, "Bedroom")
    assert 0 <= placements[device].moved_at - (START + 24 * 3600) <= 3600
    assert [other for other, placed in placements.items() if placed.moved_at] == [device]


def test_a_moved_known_device_does_not_name_its_new_room_mates():
    run = moved()
    result = place(run.windows, known={mac_address(1): "Living room"})
    again = place(run.windows, known={mac_address(1): "Living room"}, memory=result.memory)
    assert not any(placed.room for other, placed in again.placements.items() if other != mac_address(1))


def test_a_slight_change_of_level_is_a_move_only_with_new_room_mates():
    home, moment = brick("rssi", (3, 3, 3)), START + 24 * 3600
    home.devices[0].moves.append((moment, home.plan.spots(2, 1, np.random.default_rng(0), 0.7)[0]))
    chunks = trial(home, 72, 2).windows
    rows = np.concatenate([chunk.rows for chunk in chunks])
    for link in (0, 4):  # the device that moved, and one that did not
        before, after = ((rows["link"] == link) & when for when in (rows["start"] < moment, rows["start"] >= moment))
        rows["level"][after] += np.median(rows["level"][before]) - np.median(rows["level"][after]) + 1.8
    held = home.rooms | {mac_address(1): "Living room"}
    assert place([Windows(chunks[0].links, rows)], held=held).memory["moved_at"].keys() == {mac_address(1)}


def test_moving_the_receiver_moves_no_device():
    home = brick(counts=(3, 3))
    before = record(home, START, START + 14 * 3600)
    home.receivers = [home.plan.spots(1, 1, np.random.default_rng(5))[0]]
    assert place([before, record(home, START + 14 * 3600, START + 28 * 3600)]).memory["moved_at"] == {}


def test_hourly_runs_keep_rooms_and_group_ids():
    run, memory, rooms, groups = lived(), None, {}, []
    for hour in range(3, 9):
        windows = kept(run, lambda _, rows, end=START + hour * 3600: rows["start"] < end)
        result = place(windows, known=half_known(run), visits=run.visits, held=dict(rooms), memory=memory)
        memory = json.loads(json.dumps(result.memory))
        groups.append([result.placements[device].group for device in half_known(run)])
        for device, placed in result.placements.items():
            assert not placed.assign or rooms.setdefault(device, placed.room) == placed.room
    assert len(rooms) >= 4
    assert groups == [groups[0]] * 6


@given(st.integers(0, 100), st.integers(1, 5))
@settings(max_examples=6)
def test_neither_chunks_nor_order_matter(seed, pieces):
    run = walked()
    (chunk,) = run.windows
    rows = np.random.default_rng(seed).permutation(chunk.rows)
    rows["link"] = len(chunk.links) - 1 - rows["link"]
    chunks = [Windows(chunk.links[::-1], part) for part in np.array_split(rows, pieces)]
    ours, theirs = (place(windows, visits=run.visits).placements for windows in (chunks, run.windows))
    for device, placed in ours.items():
        assert (placed.room, placed.group) == (theirs[device].room, theirs[device].group)
        assert placed.confidence == pytest.approx(theirs[device].confidence, abs=0.01)


@given(st.integers(0, 10_000), st.integers(1, 7), st.sampled_from([0, 1, 9, 60, 600, 3000]))
@settings(max_examples=80)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_noise_of_any_shape_gives_answers_and_no_assignment(seed, devices, size):
    rng = np.random.default_rng(seed)
    links = tuple(
        Link(
            str(rng.integers(2)),
            mac_address(rng.integers(devices).item()),
            str(rng.choice(["bfi", "rssi"])),
            str(index),
        )
        for index in range(devices * 2)
    )
    rows = np.zeros(size, WINDOW)
    rows["link"], rows["count"] = rng.integers(len(links), size=size), rng.choice([1, 10, 65535], size)
    rows["seconds"] = rng.choice(rng.choice([2, 10], 2), size)
    rows["walk"] = rows["seconds"] == 2
    rows["start"] = START + rng.integers(size // 4 + 1, size=size) * rows["seconds"].astype(int)
    rows["variance"] = rng.choice([0, 1e-3, 50]) * rng.gamma(rng.choice([2, 50]), size=size)
    rows["level"] = rng.choice([-50, np.nan])
    visits = [Visit(START, START + 90, "a", bool(seed % 2)), Visit(START + 90, START + 300, "b"), Visit(0, 1, "c")]
    result = place(
        [Windows(links, rows)], known={links[0].device: "a", EXTRA: "d"}, visits=visits, rooms=seed % 4 or None
    )
    assert result.placements.keys() == {link.device for link in links}
    assert all(0 <= placed.confidence <= 1 and not placed.assign for placed in result.placements.values())
    json.dumps([result.memory, result.activity], allow_nan=False)


def test_quiet_devices_and_access_points_are_set_aside():
    run = walked()
    quiet, router = mac_address(1), mac_address(5)
    (chunk,) = kept(run, lambda devices, rows: (devices != quiet) | (rows["start"] < START + 4))
    links = tuple(link._replace(peer=router) for link in chunk.links)
    placements = place([replace(chunk, links=links)], visits=run.visits).placements
    assert (placements[quiet].status, placements[quiet].group) == (Status.TOO_QUIET, None)
    assert placements[router].status is Status.ACCESS_POINT


@pytest.mark.parametrize(
    ("chances", "before", "expected"),
    [
        ({"a": 0.99}, None, (Status.PLACED, "a")),
        ({"a": 0.7, "b": 0.25}, None, (Status.BETWEEN_ROOMS, "a")),
        ({"a": 0.7, "b": 0.25}, "a", (Status.PLACED, "a")),
        ({"a": 0.955, "b": 0.04}, "b", (Status.BETWEEN_ROOMS, "a")),
        ({"a": 0.995, "b": 0.001}, "b", (Status.PLACED, "a")),
        ({"a": 0.7}, None, (Status.UNSURE, "a")),
        ({"a": 0.1}, None, (Status.UNNAMED, None)),
    ],
)
def test_verdicts(chances, before, expected):
    assert judge(chances, before, lack=None, walked=True, thresholds=Thresholds()) == expected


def test_life_alone_must_be_surer_than_a_walk():
    statuses = [judge({"a": 0.96}, None, None, walked, Thresholds())[0] for walked in (True, False)]
    assert [status is Status.PLACED for status in statuses] == [True, False]


def test_a_split_group_leaves_its_id_with_the_larger_part():
    assert number([["c"], ["a", "b"], ["d"]], {"a": 4, "b": 4, "c": 4, "gone": 7}) == {"a": 4, "b": 4, "c": 8, "d": 9}


def test_movement_is_found_in_its_room_and_not_in_those_behind():
    run = trial(brick(), 6, 1)
    movement = place(run.windows, known=run.rooms).movement
    views = list(live_views(run, START, START + 7200))
    pairs = [(said, afoot[room]) for recent, afoot in views for room, said in movement.now(recent).items()]
    hits = pairs.count((True, True))
    assert 2 * hits / (2 * hits + pairs.count((True, False)) + pairs.count((False, True))) > 0.7
    recent = views[0][0]
    assert set(movement.now(replace(recent, rows=recent.rows[:0])).values()) == {None}


def test_sensors_are_located_and_doors_found():
    run = lived()
    result, plan = place(run.windows, known=run.rooms), run.home.plan
    located = {room: result.movement.locate([v.start for v in run.visits if v.room == room]) for room in plan.names}
    assert sum(bool(answer) for answer in located.values()) >= 2
    assert all(answer[0] == room for room, answer in located.items() if answer)
    assert result.movement.locate([START - 1000.0] * 20) is None
    doors = {frozenset(plan.names[room] for room in wall.rooms) for wall in plan.walls if wall.door}
    assert result.adjoining
    assert set(map(frozenset, result.adjoining)) <= doors


@pytest.mark.parametrize("number", range(4))
def test_the_walk_shows_the_devices_of_its_room_or_none(number):
    run = walked()
    visit = run.visits[number]
    shown = responses(kept(run, lambda _, rows: rows["start"] < visit.end), visit.start)
    assert len(shown) >= min(number, 2)
    assert shown.keys() <= set(in_room(run, visit.room))
    assert responses([], 0) == {}
    assert responses([record(brick(), START, START + 60, 2)], START + 30) == {}
