"""Fits the engine's networks. Seeded; takes about three hours on two cores, 8 GB of memory and 16 GB of disk."""

import argparse
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import lru_cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from . import mobile, movement, placing
from .descent import descend
from .homes import ODD, USUAL, Example, measure_home

type Homes = Callable[[range], list[Example]]


def fit_placing(homes: Homes) -> None:
    """On usual homes first, and then more gently on fresh ones, of which some are odd."""
    descend("placing", homes(USUAL), placing.draw, placing.loss, steps=10_000, batch=8, rate=0.006)
    descend("placing", homes(ODD), placing.draw, placing.loss, steps=8000, batch=8, rate=0.003, resume=True)


def fit_movement(homes: Homes) -> None:
    placed = list(filter(None, map(movement.place, homes(ODD))))
    descend("movement", placed, movement.draw, movement.loss, steps=20_000, batch=8, rate=0.006)


def fit_mobile(homes: Homes) -> None:
    descend("mobile", homes(ODD), mobile.draw, mobile.loss, steps=3000, batch=1, rate=0.005)


def main() -> None:
    fits = {"placing": fit_placing, "movement": fit_movement, "mobile": fit_mobile}
    parser = argparse.ArgumentParser("scripts/fit", description=__doc__)
    parser.add_argument("networks", nargs="*", choices=fits, help="all by default; movement builds on placing")
    parser.add_argument("--cache", type=Path, help="keeps the simulated homes; empty it when the simulator changes")
    args = parser.parse_args()
    with TemporaryDirectory() as scratch, ProcessPoolExecutor() as pool:
        (cache := args.cache or Path(scratch)).mkdir(parents=True, exist_ok=True)

        @lru_cache(1)
        def homes(seeds: range) -> list[Example]:
            return list(filter(None, pool.map(partial(measure_home, cache=cache), seeds, chunksize=50)))

        for name in args.networks or fits:
            fits[name](homes)


if __name__ == "__main__":
    main()
