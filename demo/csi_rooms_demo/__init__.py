"""A real Home Assistant and the real collector in a simulated home, for the demo and for tests."""
