import subprocess
import sys
from functools import cache

from csi_rooms_engine import Status, Thresholds
from csi_rooms_engine.auto import place
from csi_rooms_simulator.home import random_home
from csi_rooms_simulator.trials import trial


@cache
def walked():
    return trial(random_home(20_000, (3, 3, 3), "esp32"), 0, 0, walk=True)


def placements(**options):
    return place(walked().windows, visits=walked().visits, **options).placements


def test_the_types_load_without_scipy():
    code = "import sys, csi_rooms_engine; sys.exit('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_only_a_held_room_stands_below_the_threshold():
    never = Thresholds(write_walked=1.1)
    device, placed = max(placements().items(), key=lambda item: item[1].confidence)
    assert (placed.assign, placed.walked, placed.threshold) == (True, True, 0.95)
    assert next(iter(placed.chances.items())) == (placed.room, placed.confidence)
    version_1 = {"groups": {device: 7}, "rooms": {device: placed.room}, "moved_at": {}, "left": {}}
    remembered = placements(memory=version_1, thresholds=never)[device]
    assert (remembered.assign, remembered.group) == (False, 7)
    assert placements(held={device: placed.room}, thresholds=never)[device].assign


def test_a_held_room_is_refuted_by_evidence_and_not_by_its_lack():
    rooms = walked().rooms
    device, placed = max(placements().items(), key=lambda item: item[1].confidence)
    wrong = next(room for room in rooms.values() if room != placed.room)
    assert placements(held={device: wrong})[device].refuted
    assert not placements(held=rooms)[device].refuted
    assert not any(one.refuted for one in place(walked().windows, held=rooms).placements.values())


def test_nothing_counts_from_before_a_relocation():
    device, moment = next(iter(walked().rooms)), walked().visits[-1].end + 60
    placed = placements(relocated={device: moment})[device]
    assert (placed.room, placed.walked, placed.moved_at) == (None, False, moment)
    assert placed.status is not Status.MOBILE
