"""Preparing, tuning and restoring an adapter, against a stand-in for `iw`."""

import json
import os
import sys
from pathlib import Path

import pytest

from csi_collector.sources import channels
from csi_rooms_measure.errors import InputError
from tests.collector.lab import ETHERNET, ip, tap
from tests.collector.process import Collector, health_when, patched, until
from tests.collector.test_live import hears, says, state_is, while_sending
from tests.collector.traffic import macs, named, packets

UNTOUCHED = {"type": "managed", "managed": True, "tuned": None, "sibling": False, "modes": ["managed", "monitor"]}


class Wifi:
    def __init__(self, folder, air):
        self.air, self.path = air, folder / "wifi.json"
        self.set()
        for tool in "iw", "nmcli":
            script = Path(__file__).with_name("fake_iw.py")
            (folder / tool).write_text(f'#!/bin/sh\nexec "{sys.executable}" -S "{script}" {tool} "$@"\n')
            (folder / tool).chmod(0o755)
        self.env = {"PATH": f"{folder}:{os.environ['PATH']}", "FAKE_WIFI": str(self.path)}

    def set(self, **changes):
        self.path.write_text(json.dumps(UNTOUCHED | changes))

    @property
    def state(self):
        return json.loads(self.path.read_text())


@pytest.fixture
def wifi(lab, tmp_path):
    with tap("wlan1", ETHERNET) as air:
        yield Wifi(tmp_path, air)


@pytest.mark.parametrize("was", ["up", "down"])
async def test_an_adapter_is_prepared_and_given_back(wifi, tmp_path, session, was):
    ip(f"link set wlan1 {was}")
    with Collector(tmp_path, "--monitor", "wlan1@44/160", env=wifi.env) as collector:
        health = await health_when(collector.client(session), state_is("running"))
        assert health.sources[0].details["channel"] == "44/80", "as wide as the adapter allows"
        assert wifi.state == UNTOUCHED | {"type": "monitor", "managed": False, "tuned": ["5220", "80", "5210"]}
    assert wifi.state | {"tuned": None} == UNTOUCHED
    (link,) = json.loads(ip("-json link show wlan1"))
    assert (link["link_type"], "UP" in link["flags"]) == ("ether", was == "up")


@pytest.mark.parametrize(
    ("changes", "cause"), [({"sibling": True}, "interface_in_use"), ({"modes": ["managed"]}, "not_monitor_mode")]
)
async def test_an_adapter_that_must_not_or_cannot_be_used_stays_as_it_was(wifi, tmp_path, session, changes, cause):
    wifi.set(**changes)
    ip("link set wlan1 up")
    with Collector(tmp_path, "--monitor", "wlan1", env=wifi.env) as collector:
        await health_when(collector.client(session), says(cause))
    assert wifi.state == UNTOUCHED | changes
    assert ",UP" in ip("link show wlan1")


async def test_the_channel_of_the_devices_is_found_and_followed(wifi, tmp_path, session):
    homes = {"2412": macs(1), "5200": macs(2, first=1)}

    def transmit(_):
        for packet in packets("bfi", homes.get((wifi.state["tuned"] or [""])[0], []), 1):
            os.write(wifi.air, packet)

    def is_on(channel):
        return lambda health: health.sources[0].details.get("channel") == channel

    module = patched(
        "from csi_collector.sources import monitor; monitor.DWELL_SECONDS = 1; monitor.SEARCH_AFTER_SECONDS = 3"
    )
    with Collector(tmp_path, "--monitor", "wlan1", env=wifi.env, module=module) as collector:
        client = collector.client(session)
        await health_when(client, state_is("running"))
        await client.watch(named(macs(3)))
        await while_sending(transmit, [None], health_when(client, hears(macs(3)[2])))
        health = await client.health()
        assert health.sources[0].details["channel"] == "40/80"
        assert health.sources[0].details["devices_by_channel"]["1/40+"] == 1
        assert health.devices[macs(1)[0]].last_heard is None, "what a search hears is not measured"
        homes["5260"] = homes.pop("5200")
        await while_sending(transmit, [None], health_when(client, is_on("52/80")))


@pytest.mark.parametrize("side", "+-")
async def test_the_side_on_which_devices_send_40_mhz_frames_is_found(wifi, tmp_path, session, side):
    narrow, wide = macs(2)

    def transmit(_):
        for packet in packets("bfi", [narrow, wide] if wifi.state["tuned"][1] == f"HT40{side}" else [narrow], 1):
            os.write(wifi.air, packet)

    module = patched("from csi_collector.sources import monitor; monitor.DWELL_SECONDS = 1")
    with Collector(tmp_path, "--monitor", "wlan1@6", env=wifi.env, module=module) as collector:
        client = collector.client(session)
        await health_when(client, state_is("running"))
        await client.watch(named([narrow, wide]))

        async def settled():
            return "devices by channel" in collector.log

        await while_sending(transmit, [None], until(settled))
        health = await while_sending(transmit, [None], health_when(client, hears(wide)))
        assert health.sources[0].details == {"channel": f"6/40{side}", "width": 40}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("6/20", "2437 HT20"),
        ("6", "2437 HT40+, 2437 HT40-"),
        ("6/40", "2437 HT40+, 2437 HT40-"),
        ("6 / HT40-", "2437 HT40-"),
        ("1/40", "2412 HT40+"),
        ("11", "2462 HT40-"),
        ("13/20", "2472 HT20"),
        ("36", "5180 80 5210"),
        ("64 / 160 MHz", "5320 160 5250"),
        ("104/40", "5520 40 5510"),
        ("144/80", "5720 80 5690"),
        ("157/80", "5785 80 5775"),
        ("5975/160", "5975 160 6025"),
    ],
)
def test_channels(text, words):
    meant = channels.parse(text)
    assert ", ".join(" ".join(channel.for_iw()) for channel in meant) == words
    assert all(channels.parse(str(channel)) == [channel] for channel in meant if channel.width > 20)


@pytest.mark.parametrize("text", ["0", "15", "38", "36/30", "6/80", "1/40-", "6/20+", "36/40+", "six", "-1"])
def test_what_is_no_channel_is_refused(text):
    with pytest.raises(InputError):
        channels.parse(text)
