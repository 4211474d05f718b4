"""Stands in for `iw` and `nmcli`, because a test machine has no wireless stack. It prints in their formats.

Its state is the JSON file $FAKE_WIFI. The interface is a real tap device, whose link type follows its mode.
"""

import json
import os
import sys
from pathlib import Path

from lab import ETHERNET, RADIOTAP, tap

path = Path(os.environ["FAKE_WIFI"])
state = json.loads(path.read_text())
match sys.argv[1:]:
    case ["iw", "dev"]:
        print("phy#3\n\tUnnamed/non-netdev interface\n\t\twdev 0x2\n\t\ttype P2P-device")
        if state["sibling"]:
            print("\tInterface wlan0\n\t\tifindex 9\n\t\tssid Home\n\t\ttype managed")
        print(f"\tInterface wlan1\n\t\tifindex 2\n\t\twdev 0x1\n\t\ttype {state['type']}")
        if state["tuned"]:
            print(f"\t\tchannel 0 ({state['tuned'][0]} MHz), width: 20 MHz (no HT), center1: {state['tuned'][0]} MHz")
    case ["iw", "phy#3", "info"]:
        print("Wiphy phy3\n\tBand 1:\n\t\tFrequencies:\n\t\t\t* 2412.0 MHz [1] (20.0 dBm)")
        print("\t\t\t* 2484.0 MHz [14] (disabled)\n\tBand 2:\n\t\tFrequencies:")
        print("\t\t\t* 5200 MHz [40] (23.0 dBm)\n\t\t\t* 5260 MHz [52] (20.0 dBm) (no IR, radar detection)")
    case ["iw", "dev", "wlan1", "set", "type", mode] if mode in state["modes"]:
        with tap("wlan1", RADIOTAP if mode == "monitor" else ETHERNET):
            state["type"] = mode
    case ["iw", "dev", "wlan1", "set", "freq", *words] if state["type"] == "monitor" and words[1] != "160":
        state["tuned"] = words
    case ["nmcli", "--get-values", "GENERAL.STATE", "device", "show", "wlan1"]:
        print("30 (disconnected)" if state["managed"] else "10 (unmanaged)")
    case ["nmcli", "device", "set", "wlan1", "managed", answer]:
        state["managed"] = answer == "yes"
    case _:
        sys.exit("command failed: Operation not supported (-95)")
path.with_suffix(".new").write_text(json.dumps(state))
path.with_suffix(".new").replace(path)
