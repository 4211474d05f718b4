"""Finds the devices that are portable, and those that have been relocated."""
