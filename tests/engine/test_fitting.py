"""The cases and losses of scripts/fit, run with numpy on the shipped parameters."""

from dataclasses import replace

import numpy as np
import pytest

from csi_rooms_engine.nn.network import Network, fitted
from csi_rooms_engine.rooms import placing
from csi_rooms_engine.rooms.inputs import Strip
from research.fitting import mobile, movement
from research.fitting import placing as placing_cases
from research.fitting.cases import pad
from research.fitting.homes import measure_home


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    cache = tmp_path_factory.mktemp("homes")
    return [example for seed in range(20_000, 20_012) if (example := measure_home(seed, cache))]


@pytest.mark.parametrize(("name", "part"), [("placing", placing_cases), ("movement", movement), ("mobile", mobile)])
def test_the_shipped_parameters_fit_todays_features(examples, name, part):
    """Fails when a feature or the simulator has changed much, and scripts/fit has not been run since."""
    homes = list(filter(None, map(movement.place, examples))) if name == "movement" else examples
    cases = [part.draw(homes, np.random.default_rng(seed)) for seed in range(20)]
    guessing = Network({layer: np.zeros_like(weights) for layer, weights in fitted(name).weights.items()})
    ours, chance = (np.mean([part.loss(net, case) for case in cases]) for net in (fitted(name), guessing))
    assert ours < 0.4 * chance


def answers(strips, relations, real):
    return placing.run(fitted("placing"), strips, relations, real)[0][-1].logits


@pytest.mark.parametrize("seed", range(4))
def test_neither_padding_nor_the_order_of_nodes_matters(examples, seed):
    rng = np.random.default_rng(seed)
    strip, relations, real, *_ = placing_cases.draw(examples, rng)
    size, columns = strip.heard.shape
    order = np.r_[0, 1 + rng.permutation(size + 2)]  # the first is never padding
    shuffled = Strip(*(pad(part, size + 3, columns + 16).take(order, -2) for part in strip))
    theirs = answers([shuffled], pad(relations, size + 3, size + 3)[:, order][..., order], pad(real, size + 3)[order])
    nodes = np.flatnonzero(real)
    places = order.argsort()[nodes]
    ours = answers([strip], relations, real)
    np.testing.assert_allclose(theirs[np.ix_(places, places)], ours[np.ix_(nodes, nodes)], atol=0.02)


def test_drawing_a_case_leaves_the_home_as_it_was(examples):
    before = [replace(scene.activity, parts=scene.activity.parts.copy()) for one in examples for scene in one.scenes]
    for seed in range(60):
        placing_cases.draw(examples, np.random.default_rng(seed))
    for old, scene in zip(before, [scene for one in examples for scene in one.scenes], strict=True):
        np.testing.assert_array_equal(old.parts, scene.activity.parts)
