"""Sources as they are written on the command line."""

import argparse
import math
import re
from collections.abc import Iterator
from pathlib import Path

from csi_rooms_measure.errors import InputError

from ..settings import Settings
from . import channels
from .base import Source
from .monitor import Monitor
from .nexmon import Nexmon
from .replay import Replay
from .streams import DEFAULT_BAUD, Serial, StandardInput, Tcp

REPEATED = {
    "monitor": ("INTERFACE[@CHANNEL]", "a Wi-Fi adapter, such as wlan1@36/80; without a channel, it is searched for"),
    "serial": ("PORT[@BAUD]", f"an ESP32's serial port (default: {DEFAULT_BAUD} baud)"),
    "tcp": ("HOST:PORT", "a server that sends ESP32 lines or a pcap stream"),
    "nexmon": ("ADDRESS:PORT", "where Nexmon's UDP packets arrive, usually 255.255.255.255:5500"),
    "replay": ("FILE", "a capture that stands in for a radio, shifted so that it ends at the present"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add one option for each kind of source."""
    group = parser.add_argument_group(
        "sources", "Give any number. NAME= before a value names the receiver; sources with one name count as one."
    )
    for kind, (form, summary) in REPEATED.items():
        group.add_argument(f"--{kind}", action="append", default=[], metavar=form, help=summary)
    group.add_argument("--stdin", nargs="?", const="stdin", metavar="NAME", help="a stream on standard input")
    group.add_argument("--speed", type=_speed, default=1.0, help="of replays: 1 (the default) or more, or max")


def make_sources(args: argparse.Namespace, settings: Settings) -> Iterator[Source]:
    """Make the sources. A value that could never work raises InputError; whatever may yet appear is waited for."""
    for name, text in _named(args.monitor):
        interface, _, channel = (part.strip() for part in text.partition("@"))
        if not re.fullmatch(r"\w[\w.-]{0,14}", interface):
            raise InputError(f"{interface!r} is not an interface's name; write it as in wlan1 or wlan1@36/80")
        allowed = [] if channel.lower() in ("", "auto") else channels.parse(channel)
        yield Monitor(name or interface, settings, interface, allowed)
    for name, text in _named(args.serial):
        path, _, baud = (part.strip() for part in text.partition("@"))
        if not re.fullmatch(r"[0-9]{0,9}", baud):
            raise InputError(f"{baud!r} is not a baud rate; write it as in /dev/ttyUSB0@{DEFAULT_BAUD}")
        yield Serial(name or Path(path).name, settings, path, int(baud or DEFAULT_BAUD))
    for name, text in _named(args.tcp):
        yield Tcp(name or text, settings, _address(text))
    for name, text in _named(args.nexmon):
        yield Nexmon(name or "nexmon", settings, _address(text))
    replays: list[Replay] = []
    for name, text in _named(args.replay):
        yield Replay(name or text, settings, Path(text), args.speed, replays)
    if args.stdin:
        yield StandardInput(args.stdin, settings)


def _named(values: list[str]) -> Iterator[tuple[str | None, str]]:
    for value in dict.fromkeys(value.strip() for value in values):
        match = re.fullmatch(r"(\w[\w -]*?) *= *(.+)", value)
        yield (match[1], match[2]) if match and not Path(value).exists() else (None, value)


def _address(text: str) -> tuple[str, int]:
    match = re.fullmatch(
        r"(?:(?:tcp|udp)://)?(?:\[([0-9a-f:.]+)\]|([a-z0-9_-]{1,63}(?:\.[a-z0-9_-]{1,63})*)):([0-9]{1,5})/?",
        text.lower(),
    )
    if not match or int(match[3]) > 65535:
        raise InputError(f"{text!r} is not an address and port, such as 192.168.1.20:5500")
    return match[1] or match[2], int(match[3])


def _speed(text: str) -> float:
    speed = math.inf if text.lower() == "max" else float(text)
    if not speed >= 1:
        raise argparse.ArgumentTypeError("must be 1 or more, or max")
    return speed
