"""The reason that is given for not placing a device is true."""

from dataclasses import replace

import pytest

from csi_rooms_engine import Status
from csi_rooms_engine.auto import place
from csi_rooms_simulator.home import random_home
from csi_rooms_simulator.record import record
from csi_rooms_simulator.trials import START, trial


@pytest.mark.parametrize("seconds", [3, 40, 300])
def test_a_short_capture_at_a_high_rate_is_too_short_and_not_too_quiet(seconds):
    home = random_home(1, (2, 1), "esp32")
    home.devices[:] = [replace(device, rate=100) for device in home.devices]
    assert {one.status for one in place([record(home, START, START + seconds)]).placements.values()} == {
        Status.TOO_SHORT
    }


def test_a_device_that_seldom_sends_is_too_quiet():
    home = random_home(1, (2, 1), "esp32")
    home.devices[0].rate = 1 / 40
    home.devices[0].outages.append((START + 400, START + 3600))
    assert place([record(home, START, START + 3600)]).placements[home.devices[0].mac].status is Status.TOO_QUIET


@pytest.mark.parametrize("seed", range(4))
def test_a_device_that_someone_walked_around_has_not_seen_too_little_movement(seed):
    run = trial(random_home(seed, (3, 3, 2, 2), "esp32"), 0, 0, walk=True)
    for windows, visits in ((run.windows, run.visits), (run.windows, run.visits[:2]), (run.windows, [])):
        assert Status.TOO_LITTLE_MOVEMENT not in {
            one.status for one in place(windows, visits=visits).placements.values()
        }
