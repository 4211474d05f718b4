"""Tells which rooms have movement."""
