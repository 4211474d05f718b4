"""`python -m csi_collector`: the collector without the rest of the command, as its image runs it."""

import argparse
import sys

from csi_rooms_measure.errors import InputError

from . import addon, command

parser = argparse.ArgumentParser(prog="csi_collector", description="The collector that Home Assistant connects to.")
command.add_arguments(parser)
parser.add_argument("--add-on", action="store_true", help="under a Supervisor, take the options from it")
try:
    args = parser.parse_args()
    if args.add_on and addon.supervised():
        addon.run(parser, args)
    else:
        command.run(args)
except (InputError, OSError) as error:
    sys.exit(f"csi_collector: {error}")
