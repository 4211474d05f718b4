"""Fits the engine's networks on the simulator. `scripts/fit` runs it."""
