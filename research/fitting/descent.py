"""Seeded gradient descent on a network's own code, with JAX in numpy's place."""

import json
import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from csi_rooms_engine.nn import network
from csi_rooms_engine.nn.network import Array, Network
from csi_rooms_engine.preprocessing.grid import Floats

type Weights = dict[str, Floats]

REPORTS = 20
HELD_OUT = 20
"""One home in this many is kept back, to show whether a network has only learnt its homes by heart."""
jax.config.update("jax_cpu_enable_async_dispatch", False)


class _Newborn(Network):
    """Makes up each layer when it is first used."""

    def __init__(self) -> None:
        self.made: Weights = {}
        self._rng = np.random.default_rng(0)
        super().__init__(self.made)

    def linear(self, name: str, inputs: Array, size: int) -> Array:
        if name not in self.made:
            spread = (0.4 if name.endswith("out") else 1) / len(inputs) ** 0.5
            self.made[name] = self._rng.normal(0, spread, (size, len(inputs))).astype(np.float32)
            self.made[f"{name}.bias"] = np.zeros(size, np.float32)
        return super().linear(name, inputs, size)


def descend[Home, Case](
    name: str,
    homes: Sequence[Home],
    draw: Callable[[Sequence[Home], np.random.Generator], Case],
    loss: Callable[[Network, Case], Any],
    *,
    steps: int,
    batch: int,
    rate: float,
    resume: bool = False,
) -> None:
    """Fits and stores a network, afresh or from what is stored. Each step follows the mean gradient of a batch."""
    seen, unseen = homes[len(homes) // HELD_OUT :], homes[: len(homes) // HELD_OUT]
    loss(first := network.fitted(name) if resume else _Newborn(), draw(seen, np.random.default_rng(0)))
    schedule = optax.join_schedules(
        [optax.linear_schedule(0, rate, 50), optax.linear_schedule(rate, 0, steps - 50)], [50]
    )
    optimiser = optax.chain(optax.clip_by_global_norm(1), optax.contrib.muon(schedule, beta=0.9, weight_decay=0.02))
    weights, state = jax.device_put(first.weights), optimiser.init(first.weights)
    slope = jax.jit(jax.value_and_grad(lambda weights, case: loss(Network(weights, jnp), case)))

    def descend_once(weights: Weights, state: Any, gradients: list[Weights]) -> tuple[Weights, Any]:
        changes, state = optimiser.update(jax.tree.map(lambda *parts: sum(parts) / batch, *gradients), state, weights)
        return optax.apply_updates(weights, changes), state

    update = jax.jit(descend_once)

    def draw_batch(step: int) -> list[Case]:
        """The largest case first, so that the threads finish together."""
        cases = [draw(seen, np.random.default_rng([step, number])) for number in range(batch)]
        return sorted(cases, key=lambda case: -sum(np.size(part) for part in jax.tree.leaves(case)))

    losses, began = list[float](), time.monotonic()
    with ThreadPoolExecutor(os.process_cpu_count()) as threads:
        coming = threads.submit(draw_batch, 0)
        for step in range(1, steps + 1):
            cases = coming.result()
            coming = threads.submit(draw_batch, step)
            values, gradients = zip(*threads.map(slope, [weights] * batch, cases), strict=True)
            weights, state = update(weights, state, list(gradients))
            losses += map(float, values)
            if step % (steps // REPORTS) == 0:
                print(f"{name}: step {step}, loss {np.mean(losses):.4f}, {time.monotonic() - began:.0f} s", flush=True)
                losses.clear()
                _store(name, weights)
    for label, own in (("fitted", seen), ("held out", unseen)):
        losses = [slope(weights, draw(own, np.random.default_rng(seed)))[0] for seed in range(40 * batch)]
        print(f"{name}: loss {np.mean(losses):.4f} in homes that were {label}")


def _store(name: str, weights: Weights) -> None:
    stored = {layer: np.asarray(values, float).round(3).tolist() for layer, values in weights.items()}
    (network.FOLDER / f"{name}.json").write_text(json.dumps(stored, separators=(",", ":")))
    network.fitted.cache_clear()
