import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from csi_people.fusion import Phone, count_people
from csi_people.motion import DELAY_READINGS, Motion, change_probability, movement_score
from csi_rooms_cli.phone_exports import read_motion
from tests.people.sounds import still, walking

METHODS = pytest.mark.parametrize("method", ["auto", "sensepresence"])


def count(motion, method="auto"):
    if isinstance(motion, np.ndarray):
        motion = Motion(motion[:, 0], motion[:, 1:])
    return count_people([Phone("phone", motion=motion)], method, None, print)


def test_a_step_is_a_change_and_noise_is_not():
    signal = np.random.default_rng(0).standard_normal((200, 1))
    signal[120:] += 6
    changed = np.flatnonzero(change_probability(signal) > 0.7)
    assert 120 <= changed.min() <= changed.max() <= 120 + DELAY_READINGS


@METHODS
def test_every_recorded_phone_is_carried(shared, method):
    paths = sorted((shared / "people" / "phones").iterdir())
    assert len(paths) > 20
    assert [path.name for path in paths if not count(read_motion(path, 50), method).carried_phones] == []


@METHODS
@pytest.mark.parametrize(("noise", "rate"), [(0, 50), (0.004, 10), (0.01, 50), (0.03, 100), (0.1, 50), (0.02, 400)])
def test_a_still_phone_is_not_carried(method, noise, rate):
    rows = still(60, rate, noise)
    rounded = np.column_stack([rows[:, 0], rows[:, 1:].round(1)])
    without_gravity = rows - [0, *rows[:, 1:].mean(axis=0)]
    assert [count(one, method).people for one in (rows, rounded, without_gravity)] == [0, 0, 0]


def test_a_tap_at_each_end_does_not_make_a_phone_carried():
    rows = still(60)
    rows[:40], rows[-40:] = walking(60)[:40], walking(60)[-40:]
    assert count(rows).people == 0


def test_the_order_of_readings_does_not_matter():
    rows = still(40)
    rows[:1000] = walking(20)
    assert count(np.random.default_rng(0).permutation(rows)) == count(rows)
    assert 0.4 <= count(rows).phones[0].movement <= 0.7


def test_a_moment_of_motion_is_not_judged():
    found = count(walking(1))
    assert (found.people, found.judged) == (0, False)
    assert "too little to judge" in str(found.notes[0])


@settings(max_examples=30)
@given(arrays(np.float32, (60, 4), elements=st.floats(width=32)), st.booleans())
def test_any_numbers_give_a_share_or_nothing(rows, timed):
    score = movement_score(Motion(np.arange(60) / 10 if timed else rows[:, 0], rows[:, 1:]))
    assert score is None or 0 <= score <= 1
