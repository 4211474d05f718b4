"""The cases, losses and files of scripts/fit, run with numpy on the shipped weights."""

import json
from dataclasses import replace

import numpy as np
import pytest

from csi_rooms_engine.nn import network
from csi_rooms_engine.nn.network import Network, WeightsError, fitted
from csi_rooms_engine.rooms import placing
from csi_rooms_engine.rooms.inputs import Strip
from research.fitting import placing as placing_cases
from research.fitting import weights
from research.fitting.cases import pad
from research.fitting.homes import measure_home
from research.fitting.recipes import RECIPES, fit_all

SEEDS = range(20_001, 20_009)
PLACING, MOVEMENT, MOBILE = RECIPES


@pytest.fixture(scope="module")
def examples():
    return list(filter(None, map(measure_home, SEEDS)))


@pytest.fixture
def product(tmp_path):
    return network.FOLDER.copy(tmp_path / "product")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda recipe: recipe.name)
def test_the_shipped_weights_fit_todays_features(examples, recipe):
    """Fails when a feature's meaning or the simulator has changed much, and scripts/fit has not been run since."""
    homes = examples if recipe is PLACING else list(filter(None, map(recipe.measure, SEEDS)))
    cases = [recipe.draw(homes, np.random.default_rng(seed)) for seed in range(20)]
    shipped = fitted(recipe.name, **recipe.features)
    guessing = Network({layer: np.zeros_like(values) for layer, values in shipped.weights.items()})
    ours, chance = (np.mean([recipe.loss(net, case) for case in cases]) for net in (shipped, guessing))
    assert ours < 0.45 * chance


def test_weights_that_were_fitted_on_other_features_are_refused():
    first, second, *rest = placing.FEATURES["input"]
    with pytest.raises(WeightsError, match="run scripts/fit"):
        fitted("placing", **placing.FEATURES | {"input": (second, first, *rest)})


def test_weights_without_a_header_are_refused(tmp_path):
    (path := tmp_path / "old.json").write_text(json.dumps({"input": [[1.0]]}))
    with pytest.raises(WeightsError, match="version 1"):
        network.read(path)


def test_a_new_feature_starts_at_zero_and_the_others_keep_their_weights():
    stored = {"features": {"input": ["a", "b", "c"]}, "layers": {"input": [[1, 2, 3]], "input.bias": [4]}}
    carried = weights.carried_over(stored, {"input": ["c", "new", "a"]})
    assert {layer: values.tolist() for layer, values in carried.items()} == {"input": [[3, 0, 1]], "input.bias": [4]}


SMALL = [replace(recipe, first_seed=20_003, homes=1) for recipe in (PLACING, MOBILE)]


@pytest.mark.parametrize("finished", [0, 1])
def test_an_interrupted_fit_leaves_the_product_as_it_was(product, tmp_path, finished):
    before, fits = contents(product), []

    def descend(start, homes, draw, loss, fit):
        yield 5, {layer: values + 1 for layer, values in start.items()}
        if len(fits) == finished:
            raise KeyboardInterrupt
        fits.append(fit)

    with pytest.raises(KeyboardInterrupt):
        fit_all(SMALL, descend, tmp_path / "work", product, "abc1234", resume=True)
    assert contents(product) == before
    assert network.read(tmp_path / "work" / "drafts" / "placing.json")["fits"][-1]["stopped_at"] == 5


@pytest.mark.parametrize("resume", [False, True])
def test_a_finished_fit_is_installed_with_its_history(product, tmp_path, resume):
    before, earlier = contents(product), network.read(product / "mobile.json")["fits"]

    def descend(start, homes, draw, loss, fit):
        assert (bool(start), len(homes)) == (resume, 1)
        yield fit["steps"], {"answer": np.ones((1, 1))}

    fit_all(SMALL[1:], descend, tmp_path / "work", product, "abc1234", resume)
    stored = network.read(product / "mobile.json")
    fit = {"commit": "abc1234", "seeds": [20_003, 20_004], "steps": 3000, "batch": 1, "rate": 0.005}
    assert (stored["fits"], stored["layers"]) == ([*earlier * resume, fit], {"answer": [[1.0]]})
    assert contents(product) | {"mobile.json": before["mobile.json"]} == before


def test_a_resumed_fit_can_be_averaged_with_its_start(product, tmp_path):
    before = network.read(product / "mobile.json")

    def descend(start, homes, draw, loss, fit):
        yield fit["steps"], {layer: values + 1 for layer, values in start.items()}

    fit_all([replace(SMALL[1], keep=0.25)], descend, tmp_path / "work", product, "abc1234", resume=True)
    after = network.read(product / "mobile.json")
    assert (after["fits"][-1]["kept"], after["fits"][-1]["resumed_from"]) == (0.25, len(before["fits"]))
    np.testing.assert_allclose(np.subtract(after["layers"]["answer"], before["layers"]["answer"]), 0.25, atol=0.001)


def answers(strips, relations, real):
    return placing.run(fitted("placing", **placing.FEATURES), strips, relations, real)[0][-1].logits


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
    activities = [scene.activity for one in examples for view in one.views for scene in view.scenes]
    before = [activity.parts.copy() for activity in activities]
    for seed in range(60):
        placing_cases.draw(examples, np.random.default_rng(seed))
    for parts, activity in zip(before, activities, strict=True):
        np.testing.assert_array_equal(parts, activity.parts)
