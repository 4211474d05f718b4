"""Simulated homes, for the demo, the tests, the benchmarks and fitting the engine's parameters."""
