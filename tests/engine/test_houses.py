"""Houses in three dimensions: their physics, their nodes, and what the engine makes of several receivers."""

from dataclasses import replace

import numpy as np
import pytest

from csi_rooms_engine.auto import place
from csi_rooms_engine.preprocessing.activity import measure_views
from csi_rooms_engine.preprocessing.grid import Grid
from csi_rooms_engine.preprocessing.scene import set_scenes
from csi_rooms_engine.rooms.inference import infer
from csi_rooms_engine.rooms.inputs import STRIP_FEATURES, Evidence, describe, sort_views
from csi_rooms_engine.rooms.own_links import unplaceable_nodes
from csi_rooms_engine.types.records import Link, ReceiverSite
from csi_rooms_simulator.houses import random_house
from csi_rooms_simulator.solid import STOREY_METRES, WALL_METRES, SolidBuilding
from csi_rooms_simulator.tracks import guided_walk
from csi_rooms_simulator.trials import START, Pace, trial


def decibels(amplitude):
    return 20 * np.log10(amplitude)


@pytest.mark.parametrize("seed", range(5))
def test_a_walk_through_two_storeys_enters_no_room_but_by_a_door_or_the_stairs(seed):
    plan = random_house(seed, 15).plan
    track, _ = guided_walk(plan, range(15), START, 10, np.random.default_rng(seed))
    rooms = plan.room_of(track.at(np.arange(START, track.times[-1], 0.05) + 0.0123)[0])
    steps = {frozenset(pair) for pair in np.column_stack([rooms[:-1], rooms[1:]]).tolist() if pair[0] != pair[1]}
    assert frozenset(plan.stairs.rooms) in steps
    assert steps <= {frozenset(way.rooms) for way in plan.passages}
    assert set(rooms) == set(range(15))


def test_walls_and_floors_take_their_loss_and_a_relay_in_a_wall_is_half_through_it():
    house = random_house(1, 6, storeys=2, open_rooms=0).building
    building = SolidBuilding(house.plan, house.physics, replace(house.structure, slant=0), np.random.default_rng(0))
    wall = house.plan.walls[0]

    def beside(offset, height=2.3):  # above the doors
        spot = (wall.at + offset, (wall.low + wall.high) / 2)
        return np.array([[*(spot[::-1] if wall.axis else spot), height]], np.float32)

    losses = [-decibels(building.passed(beside(-1), beside(offset))[0]) for offset in (-WALL_METRES, 0, WALL_METRES)]
    assert losses == pytest.approx([0, wall.loss / 2, wall.loss], abs=0.01)
    upwards = building.passed(beside(-1), beside(-1, STOREY_METRES + 1))[0]
    assert -decibels(upwards) == pytest.approx(house.structure.floor_loss, abs=0.01)


def test_an_open_plan_has_no_walls_between_its_rooms():
    walls = random_house(2, 6, storeys=1, open_rooms=3).plan.walls
    assert len({room for wall in walls if wall.loss == 0 for room in wall.rooms}) == 3


def test_a_sleeping_device_answers_in_bunches():
    home = random_house(3, 3)
    home.devices[:] = [replace(home.devices[0], rate=5, doze=1.0)]
    (signal,) = home.signals(0, START, START + 60, np.arange(4))
    gaps = np.diff(signal.times)
    assert (gaps > 0).all()
    assert np.mean(gaps < 0.003) > 0.7
    assert (gaps[gaps >= 0.003] > 0.99).all()


@pytest.fixture(scope="module")
def walk():
    """Four nodes, two on each of two channels."""
    return trial(random_house(6, 6, 4, access_points=2), 0, 0, walk=True, pace=Pace())


@pytest.fixture(scope="module")
def scenes(walk):
    return set_scenes(measure_views(Grid(walk.windows), {}))


def test_a_node_hears_its_own_channel_and_its_own_link(walk):
    channels = {device.mac: device.access_point for device in walk.home.devices}
    assert {channels[site.device] for site in walk.sites.values()} == {0, 1}
    for receiver, site in walk.sites.items():
        heard = {link.device for link in walk.windows[0].links if link.receiver == receiver}
        assert heard == {device for device, channel in channels.items() if channel == channels[site.device]}


def test_views_that_hear_different_devices_give_one_answer_for_each(walk, scenes):
    assert len({tuple(view.scenes[0].activity.devices) for view in sort_views(scenes)}) == 3
    names, devices = walk.home.plan.names, scenes[0].activity.devices
    chances = infer(scenes, {}, walk.visits, names, True, walk.sites).chances
    right = [names[room] == walk.rooms[device] for device, room in zip(devices, chances.argmax(1), strict=True)]
    assert np.mean(right) > 0.85


def test_a_view_is_told_of_its_own_receiver_alone(walk, scenes):
    names, view = walk.home.plan.names, sort_views(scenes)[1]
    site, nodes = walk.sites[view.receivers[0]], np.array([*view.scenes[0].activity.devices, *names])
    strip = describe(view.scenes[0], view.receivers, Evidence(names, {}, {}, sites=walk.sites))
    marked = {
        name: nodes[values[:, 0] > 0].tolist() for name, values in zip(STRIP_FEATURES, strip.features, strict=True)
    }
    assert (marked["is_receiver"], marked["beside_receiver"]) == ([site.device], [site.room])


@pytest.mark.parametrize("seed", range(3))
def test_a_lone_node_is_not_given_the_room_of_its_access_point(seed):
    run = trial(random_house(seed, 5, access_points=1), 0, 0, walk=True, pace=Pace())
    placements = place(run.windows, visits=run.visits, complete=True, receivers=run.sites).placements
    assert placements[run.home.nodes[0]].room is None
    assert any(placed.assign for placed in placements.values())


def test_a_node_can_be_placed_if_another_hears_it_or_if_it_hears_only_its_own_link():
    sites = {name: ReceiverSite(name.upper()) for name in "abc"}
    pairs = ["aA", "aB", "aX", "bB", "bX", "cC"]
    assert unplaceable_nodes([Link(receiver, device, "esp32", "") for receiver, device in pairs], sites) == {"A"}
