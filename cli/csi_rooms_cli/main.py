"""Picks a command. Only that command's module is imported, to keep start-up short."""

import argparse
import sys
from importlib import import_module
from io import TextIOWrapper

from csi_collector import __version__
from csi_rooms_measure.errors import InputError

COMMANDS = {
    "inspect": ("csi_rooms_cli.inspect", "list the links in a capture, and what was skipped"),
    "group": ("csi_rooms_cli.group", "find which devices share a room, and name the rooms"),
    "count": ("csi_rooms_cli.count", "count people from audio and from phones' accelerometers"),
    "collect": ("csi_collector.command", "run the collector that Home Assistant connects to"),
    "simulate": ("csi_rooms_cli.simulate", "write the capture of a simulated home"),
}
"""Each module has `add_arguments(parser)` and `run(args)`."""


def main(argv: list[str] | None = None) -> int:
    """Run one command and return its exit code."""
    argv = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser(prog="csi-rooms", description="Finds which room each Wi-Fi device is in.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, (path, summary) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if argv[:1] == [name]:
            module = import_module(path)
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    args = parser.parse_args(argv)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a room's name need not fit the terminal's encoding
    try:
        args.run(args)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 141
    except (InputError, OSError) as error:
        print(f"csi-rooms: {error}", file=sys.stderr)
        return 2
    return 0
