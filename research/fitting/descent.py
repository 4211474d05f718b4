"""Seeded gradient descent on a network's own code, with JAX in numpy's place."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from csi_rooms_engine.nn.network import Array, Fit, Network

from .weights import Weights

REPORTS = 20
WARM_UP_STEPS = 50
HELD_OUT = 20
"""One home in this many is kept back, to show whether a network has only learnt its homes by heart."""
HELD_OUT_CASES = 150
jax.config.update("jax_cpu_enable_async_dispatch", False)


class _Growing(Network):
    """Makes up each layer that it lacks when that is first used, with the variance of LeCun's initialisation."""

    def __init__(self, weights: Weights) -> None:
        self.grown, self._rng = dict(weights), np.random.default_rng(0)
        super().__init__(self.grown)

    def linear(self, name: str, inputs: Array, size: int) -> Array:
        if name not in self.grown:
            spread = (0.4 if name.endswith("out") else 1) / len(inputs) ** 0.5  # a residual branch starts smaller
            self.grown[name] = self._rng.normal(0, spread, (size, len(inputs))).astype(np.float32)
            self.grown[f"{name}.bias"] = np.zeros(size, np.float32)
        return super().linear(name, inputs, size)


def descend[Home, Case](
    start: Weights,
    homes: Sequence[Home],
    draw: Callable[[Sequence[Home], np.random.Generator], Case],
    loss: Callable[[Network, Case], Any],
    fit: Fit,
) -> Iterator[tuple[int, Weights]]:
    """Yields the step and the weights at each of `REPORTS` reports. The optimiser is Muon."""
    steps, batch, rate = fit["steps"], fit["batch"], fit["rate"]
    seen, unseen = homes[len(homes) // HELD_OUT :], homes[: max(1, len(homes) // HELD_OUT)]
    loss(first := _Growing(start), draw(seen, np.random.default_rng(0)))
    falling = optax.linear_schedule(rate, 0, steps - WARM_UP_STEPS)
    schedule = optax.join_schedules([optax.linear_schedule(0, rate, WARM_UP_STEPS), falling], [WARM_UP_STEPS])
    optimiser = optax.chain(optax.clip_by_global_norm(1), optax.contrib.muon(schedule, beta=0.9, weight_decay=0.02))
    weights, state = jax.device_put(first.grown), optimiser.init(first.grown)
    slope = jax.jit(jax.value_and_grad(lambda weights, case: loss(Network(weights, jnp), case)))

    def descend_once(weights: Weights, state: Any, gradients: list[Weights]) -> tuple[Weights, Any]:
        changes, state = optimiser.update(jax.tree.map(lambda *parts: sum(parts) / batch, *gradients), state, weights)
        return optax.apply_updates(weights, changes), state

    update = jax.jit(descend_once)

    def draw_batch(step: int) -> list[Case]:
        """The largest case first, so that the threads finish together."""
        cases = [draw(seen, np.random.default_rng([step, number])) for number in range(batch)]
        return sorted(cases, key=lambda case: -sum(np.size(part) for part in jax.tree.leaves(case)))

    def report_held_out() -> None:
        cases = (draw(unseen, np.random.default_rng(seed)) for seed in range(min(HELD_OUT_CASES, steps)))
        print(f"loss {np.mean([slope(weights, case)[0] for case in cases]):.4f} in homes held out", flush=True)

    report_held_out()
    losses = list[float]()
    with ThreadPoolExecutor(os.process_cpu_count()) as threads:
        coming = threads.submit(draw_batch, 0)
        for step in range(1, steps + 1):
            cases = coming.result()
            coming = threads.submit(draw_batch, step)
            values, gradients = zip(*threads.map(slope, [weights] * batch, cases), strict=True)
            weights, state = update(weights, state, list(gradients))
            losses += map(float, values)
            if (steps - step) % max(1, steps // REPORTS) == 0:
                print(f"step {step}: loss {np.mean(losses):.4f}, {time.process_time():.0f} CPU s", flush=True)
                losses.clear()
                yield step, jax.device_get(weights)
    report_held_out()
