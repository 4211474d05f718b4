"""The engine: turns windows into placements. It knows nothing of radios or of Home Assistant."""
