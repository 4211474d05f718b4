"""Runs one target under atheris, which stops at a crash, a call of over 20 s, or over 1 GB of memory."""

import argparse
import sys
import tempfile
import warnings
from importlib import import_module
from pathlib import Path

import atheris

from tests.fuzz.target import targets

# Instrumented code leaks the result of every comparison, which in the decoders is a whole array: load them plain.
import_module("csi_collector.decode")
with atheris.instrument_imports(include=["csi_collector", "csi_rooms_cli", "custom_components"]):
    known = targets()

parser = argparse.ArgumentParser(prog="scripts/fuzz", description=__doc__)
parser.add_argument("target", choices=known)
parser.add_argument("inputs", type=int, nargs="?", default=1_000_000)
args = parser.parse_args()
target = known[args.target]
warnings.simplefilter("error", RuntimeWarning)  # numpy's overflows and invalid values

corpus = Path(tempfile.mkdtemp(prefix=f"fuzz-{args.target}-"))
seeds = target.seeds()
for index, seed in enumerate(seeds):
    (corpus / f"seed-{index}").write_bytes(seed)
options = [f"-runs={args.inputs}", "-seed=1", "-timeout=20", "-rss_limit_mb=1024", "-len_control=0"]
waiting = []


def mutate(data, most, number):
    """libFuzzer drops the seeds that reach no new branch, so every other mutation starts from one again."""
    return atheris.Mutate(seeds[number // 2 % len(seeds)] if number % 2 else data, most)


def take(data):
    waiting.append(data)
    if len(waiting) < target.batch:
        return
    try:
        target.run(waiting)
    except Exception:
        (corpus / "failed.hex").write_text("\n".join(map(bytes.hex, waiting)))
        print(f"The inputs of the failing call are in {corpus / 'failed.hex'}", file=sys.stderr)
        raise
    waiting.clear()


atheris.Setup(
    [sys.argv[0], *options, f"-artifact_prefix={corpus}/", str(corpus)],
    atheris.instrument_func(take),
    custom_mutator=mutate,
)
atheris.Fuzz()
