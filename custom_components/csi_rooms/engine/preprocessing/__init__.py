"""Turns windows into each device's activity."""
