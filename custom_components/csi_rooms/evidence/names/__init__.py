"""Finds the area that a device's name, or a spoken name, points to. Imports nothing of Home Assistant."""

from .matcher import AreaNames, DeviceNames, Matcher, NameMatch, Strength
from .vocabulary import language_code, load_tables, usual_rooms

__all__ = [
    "AreaNames",
    "DeviceNames",
    "Matcher",
    "NameMatch",
    "Strength",
    "language_code",
    "load_tables",
    "usual_rooms",
]
