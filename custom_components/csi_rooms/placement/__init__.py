"""Runs the engine over the history, the guided walk, and live movement."""
