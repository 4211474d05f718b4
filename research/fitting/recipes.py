"""What each network is fitted on, and the order of the work. The product gets no weights until all are finished."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np

from csi_rooms_engine.movement import live
from csi_rooms_engine.nn import network
from csi_rooms_engine.nn.network import Fit, Network
from csi_rooms_engine.rooms.placing import FEATURES
from csi_rooms_engine.screening import mobility

from . import homes, mobile, movement, placing, weights
from .cache import measured


@dataclass(frozen=True)
class Recipe:
    """How one network is fitted. The sizes are for a fit from nothing."""

    name: str
    features: weights.Features
    measure: Callable[[int], Any]
    """Simulates and measures the home with this seed."""
    draw: Callable[[Sequence[Any], np.random.Generator], Any]
    loss: Callable[[Network, Any], Any]
    first_seed: int
    """The benchmarks' seeds are all below 100,000."""
    homes: int
    steps: int
    rate: float
    batch: int = 8
    builds_on: str | None = None
    """A network that `measure` runs."""
    keep: float = 1.0
    """When a fit is resumed: its share in an average with the weights that it started from."""


RECIPES = (
    Recipe(
        "placing", FEATURES, homes.measure_home, placing.draw, placing.loss,
        first_seed=200_000, homes=20_000, steps=24_000, rate=0.005,
    ),
    Recipe(
        "movement", live.FEATURES, movement.measure_home, movement.draw, movement.loss,
        first_seed=300_000, homes=6000, steps=20_000, rate=0.006, builds_on="placing",
    ),
    Recipe(
        "mobile", mobility.FEATURES, mobile.measure_home, mobile.draw, mobile.loss,
        first_seed=400_000, homes=6000, steps=3000, rate=0.005, batch=1,
    ),
)  # fmt: skip

type Descend = Callable[[weights.Weights, Sequence[Any], Any, Any, Fit], Iterator[tuple[int, weights.Weights]]]


def fit_all(recipes: Sequence[Recipe], descend: Descend, work: Path, product: Path, commit: str, resume: bool) -> None:
    """Fits these networks in `work`, from nothing or from the weights in `product`, and then installs them there."""
    (drafts := work / "drafts").mkdir(parents=True, exist_ok=True)
    for path in product.glob("*.json"):
        path.copy_into(drafts)
    for recipe in recipes:
        print(f"Fitting {recipe.name}. Its latest weights are in {drafts}.", flush=True)
        seeds, draft = range(recipe.first_seed, recipe.first_seed + recipe.homes), drafts / f"{recipe.name}.json"
        basis = f"-{crc32((drafts / f'{recipe.builds_on}.json').read_bytes()):08x}" if recipe.builds_on else ""
        with ProcessPoolExecutor(None, get_context("spawn"), _use_weights_in, (drafts,)) as pool:
            examples = measured(recipe.measure, seeds, work / f"{recipe.name}{basis}", pool)
        stored = network.read(draft) if resume else None
        start, earlier = (weights.carried_over(stored, recipe.features), stored["fits"]) if stored else ({}, [])
        fit = Fit(
            commit=commit, seeds=[seeds.start, seeds.stop], steps=recipe.steps, batch=recipe.batch, rate=recipe.rate
        )
        for step, checkpoint in descend(start, examples, recipe.draw, recipe.loss, fit):
            so_far: Fit = fit if step == recipe.steps else {**fit, "stopped_at": step}
            if earlier and recipe.keep < 1:
                so_far = {**so_far, "kept": recipe.keep, "resumed_from": len(earlier)}
                checkpoint = weights.averaged(start, checkpoint, recipe.keep)
            weights.write(draft, recipe.features, [*earlier, so_far], checkpoint)
    weights.install([drafts / f"{recipe.name}.json" for recipe in recipes], product)


def _use_weights_in(folder: Path) -> None:
    """Makes the engine, in a process that simulates homes, run the networks that have just been fitted."""
    network.FOLDER = folder
    network.fitted.cache_clear()
