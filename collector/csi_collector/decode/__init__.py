"""Turns captures into frames: pcap, pcapng, ESP32 text and Nexmon datagrams, from files and live."""

from .decoder import Decoder
from .esp32_clock import Origin
from .files import read_file
from .reasons import REASONS

__all__ = ["REASONS", "Decoder", "Origin", "read_file"]
