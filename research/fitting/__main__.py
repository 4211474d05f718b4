"""Fits the engine's networks on the simulator. Seeded. From nothing it takes some hours, and 8 GB of memory."""

import argparse
import subprocess
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from csi_rooms_engine.nn import network

from .descent import descend
from .recipes import RECIPES, fit_all

SIZES = {
    "first_seed": (int, "of the simulated homes"),
    "homes": (int, "how many to simulate"),
    "steps": (int, "of gradient descent"),
    "rate": (float, "the highest learning rate; about a third of the usual one suits --resume"),
    "keep": (float, "with --resume, the share of the change that is kept: 0.5 suits a fit on few homes"),
}


def main() -> None:
    names = [recipe.name for recipe in RECIPES]
    parser = argparse.ArgumentParser("scripts/fit", description=__doc__)
    parser.add_argument("networks", nargs="*", choices=names, help="all by default; refit movement after placing")
    parser.add_argument("--resume", action="store_true", help="start from the shipped weights, with new features at 0")
    parser.add_argument("--cache", type=Path, help="keeps homes and checkpoints; empty it when the simulator changes")
    for name, (kind, meaning) in SIZES.items():
        parser.add_argument(f"--{name.replace('_', '-')}", type=kind, help=meaning)
    args = parser.parse_args()
    sizes = {name: size for name in SIZES if (size := getattr(args, name)) is not None}
    if any(size <= 0 for size in sizes.values()) or sizes.get("keep", 1) > 1:
        parser.error("every number must be above 0, and --keep at most 1")
    recipes = [replace(recipe, **sizes) for recipe in RECIPES if recipe.name in (args.networks or names)]
    commit = subprocess.check_output(["git", "describe", "--always", "--dirty", "--exclude=*"], text=True).strip()
    with TemporaryDirectory() as scratch:
        fit_all(recipes, descend, args.cache or Path(scratch), network.FOLDER, commit, args.resume)


if __name__ == "__main__":
    main()
