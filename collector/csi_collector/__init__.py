"""The collector: turns Wi-Fi frames into a few numbers per link and window. It knows nothing of rooms."""

__version__ = "0.2.0"
