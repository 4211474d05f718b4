"""Counts the people in an area: gathers what the collector needs for that, and shows its answer."""
