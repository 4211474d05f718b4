"""Fits the engine's networks. Seeded; takes about 90 minutes on two cores, 6 GB of memory and 9 GB of disk."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from . import mobile, movement, placing
from .descent import descend
from .homes import SEEDS, Example, measure_home


def fit_mobile(examples: list[Example]) -> None:
    descend("mobile", examples, mobile.draw, mobile.loss, steps=3000, batch=1, rate=0.005)


def fit_placing(examples: list[Example]) -> None:
    descend("placing", examples, placing.draw, placing.loss, steps=10_000, batch=8, rate=0.006)


def fit_movement(examples: list[Example]) -> None:
    homes = list(filter(None, map(movement.place, examples)))
    descend("movement", homes, movement.draw, movement.loss, steps=10_000, batch=8, rate=0.006)


def main() -> None:
    fits = {"mobile": fit_mobile, "placing": fit_placing, "movement": fit_movement}
    parser = argparse.ArgumentParser("scripts/fit", description=__doc__)
    parser.add_argument("networks", nargs="*", choices=fits, help="all by default; movement builds on placing")
    parser.add_argument("--cache", type=Path, help="keeps the simulated homes; empty it when the simulator changes")
    args = parser.parse_args()
    with TemporaryDirectory() as scratch, ProcessPoolExecutor() as pool:
        (cache := args.cache or Path(scratch)).mkdir(parents=True, exist_ok=True)
        examples = list(filter(None, pool.map(partial(measure_home, cache=cache), SEEDS, chunksize=50)))
    for name in args.networks or fits:
        fits[name](examples)


if __name__ == "__main__":
    main()
