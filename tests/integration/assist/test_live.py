"""The demo's satellites, in a Home Assistant process of its own. HOME_ASSISTANT_PYTHON picks another release."""

import os
import sys

from csi_rooms_demo.instance import Device, Instance, until

PYTHON = os.environ.get("HOME_ASSISTANT_PYTHON", sys.executable)
DEVICES = [
    Device("Speaker", "satellite", area="Bedroom"),
    Device("Pendant", "light", area="Kitchen"),
    Device("Reading light", "light", area="Bedroom"),
]


async def test_a_satellite_asks_aloud_moves_and_takes_it_back(tmp_path, socket_enabled):
    async def has_asked():
        states = await home.rest("GET", "/api/states")
        return any(state["attributes"].get("last_spoken") == "Shall I move to Kitchen?" for state in states)

    async def typed(text):
        result = await home.command("conversation/process", text=text, language="de")
        return result["response"]["speech"]["plain"]["speech"]

    async with Instance(tmp_path, DEVICES, python=PYTHON) as home:
        await home.add_integration()
        assert await home.say("Speaker", "We're in the kitchen") == "Someone put me in Bedroom."
        await until(has_asked, "the question")
        assert await home.say("Speaker", "Yes, go ahead") == "Okay, this room is Kitchen."
        assert await home.say("Speaker", "undo") == "Okay, I've taken that back."
        await home.say("Speaker", "turn off the light")
        assert await home.lights_off() == {"Reading light"}

        assert (await typed("Licht hinter mir aus")).endswith("Welchen Raum meinst du?")
        await typed("wie spät ist es")
        await typed("Kitchen")
        assert await home.lights_off() == {"Reading light"}
        await typed("Licht hinter mir aus")
        assert await typed("Kitchen") == "Licht im Bereich Kitchen ausgeschaltet."
        await home.stop()
        assert [entry for entry in home.complaints() if " took " not in entry] == []  # A busy machine is slow.
