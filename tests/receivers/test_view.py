"""The data of the panel's Receivers view."""

import asyncio

import pytest

from custom_components.csi_rooms.receivers.associations import Association, async_get_associations
from custom_components.csi_rooms.receivers.causes import Silence, explain
from custom_components.csi_rooms.receivers.esphome import nodes
from custom_components.csi_rooms.receivers.protocol import PingState
from custom_components.csi_rooms.receivers.report import Radio, RadioState
from custom_components.csi_rooms.receivers.trace import Trace
from tests.collector.process import Collector
from tests.receivers.bench import EPOCH, LAMP, NODE, PLUG, Bench
from tests.receivers.scripted import until

SUBSCRIBE = {"type": "csi_rooms/receivers/subscribe"}
ANSWERS = {"ping": PingState.ANSWERED, "ip": "ip"}


@pytest.mark.parametrize(
    ("silence", "channels", "cause"),
    [
        ({}, [], ("no_receiver", {})),
        ({"too_soon": True}, [6], ("listening", {})),
        ({}, [6], ("not_pinged", {})),
        ({"on_battery": True}, [6], ("battery", {})),
        ({"ping": PingState.NO_ADDRESS}, [6], ("no_ip", {"ip": ""})),
        ({"ping": PingState.NOT_ON_SUBNET, "ip": "ip"}, [6], ("not_on_subnet", {"ip": "ip"})),
        ({"ping": PingState.UNANSWERED, "ip": "ip", "integrations": {"cast"}}, [6], ("no_answer", {"ip": "ip"})),
        (ANSWERS, [6, 1, 6], ("other_channel", {"channels": "1, 6"})),
        (ANSWERS, [None], ("out_of_reach", {})),
        (ANSWERS | {"integrations": {"cast"}}, [6], ("band_5ghz", {})),
        (ANSWERS | {"integrations": {"cast"}}, [6, 36], ("other_channel", {"channels": "6, 36"})),
        ({"association": Association(high_band=True)}, [6], ("band_5ghz", {})),
        (ANSWERS | {"association": Association(wired=True)}, [6], ("wired", {})),
        (
            ANSWERS | {"integrations": {"cast"}, "association": Association(False, False, "Upstairs")},
            [6],
            ("other_access_point", {"access_point": "Upstairs"}),
        ),
    ],
)
def test_the_likeliest_cause_is_named(silence, channels, cause):
    radios = [Radio(id="", kind="node", name="", state=RadioState.LISTENING, channel=one) for one in channels]
    radios.append(Radio(id="", kind="node", name="", state=RadioState.OFFLINE, channel=100))
    assert explain(Silence(**silence), radios) == cause


async def test_routers_are_understood_in_their_own_words(rig):
    rig.add("Upstairs")
    trackers = {
        "unifi": ({"radio": "na", "ap_mac": rig.macs["Upstairs"].upper()}, Association(False, True, "Upstairs")),
        "fritz": ({"connection_type": "LAN", "connected_to": "Box"}, Association(True, None, "Box")),
        "devolo": ({"band": "2.4 GHz"}, Association(high_band=False)),
        "odd": ({"band": ["5"], "radio": {}, "ap_mac": 5}, None),
    }
    for name, (attributes, _) in trackers.items():
        rig.hass.states.async_set(f"device_tracker.{name}", "home", attributes | {"mac": name})
    rig.hass.states.async_set("device_tracker.away", "not_home", {"mac": "away", "band": "5 GHz"})
    assert async_get_associations(rig.hass) == {name: found for name, (_, found) in trackers.items() if found}


def test_the_trace_rises_for_the_receiver_that_is_waved_at_and_has_gaps_where_nothing_is_heard():
    other = "02:00:00:00:ff:02"
    bench, trace = Bench(), Trace()
    bench.connect()
    bench.connect(other)

    def second(heard, profile=0):
        bench.hear(1, heard, profile=profile)
        return trace.advance(bench.run(live_seconds=10).live, EPOCH + bench.now - 1)

    both = {node: {LAMP: -50, PLUG: -60} for node in (NODE, other)}
    calm = [second(both) for _ in range(40)][5:]
    assert max(value for values in calm for value in values.values()) < 0.25
    waved = [second({NODE: both[NODE]}, profile) for profile in range(1, 6)]
    assert min(values[f"esphome/{NODE}"] for values in waved) > 0.7
    assert not any(f"esphome/{other}" in values for values in waved)


async def next_event(client, key):
    async with asyncio.timeout(60):
        while key not in (event := (await client.receive_json())["event"]):
            pass
    return event


async def test_the_view_shows_each_radio_and_each_unheard_device(rig, add_node, hass_ws_client, tmp_path, monkeypatch):
    monkeypatch.setattr(nodes, "FIRST_HEARING_SECONDS", 0)
    monkeypatch.setattr("custom_components.csi_rooms.receivers.collector.coordinator.FIRST_HEARING_SECONDS", 0)
    for name in "lamp", "plug", "ignored":
        rig.add(name)
    rig.add("zigbee", mac=None)
    node = await add_node("Hall", seen=90, passed=30, dropped=1)
    with Collector(tmp_path, "--stdin") as collector:
        await rig.start(collector)
        await rig.act("ignore", device_id=rig.ids["ignored"])
        await until(rig, lambda: rig.home.receivers.nodes.working)
        await node.hear(rig.macs["lamp"], level=-61)
        await rig.home.receivers.async_fetch_now()
        client = await hass_ws_client(rig.hass)
        await client.send_json_auto_id(SUBSCRIBE)
        assert (await client.receive_json())["success"]
        view = await next_event(client, "receivers")
        stream, hall = view["receivers"]
        assert (stream["collector"], stream["switch"], stream["hears"]) == ("127.0.0.1", None, [])
        assert [(one["name"], one["level"]) for one in hall.pop("hears")] == [("lamp", -61)]
        assert hall.pop("frames_per_second") > 0
        assert hall == {
            "id": f"esphome/{node.mac}",
            "kind": "node",
            "name": "Hall",
            "collector": None,
            "state": "listening",
            "device_id": rig.ids["Hall"],
            "switch": "switch.csi_rooms_listen_through_hall",
            "channel": 6,
            "width": 20,
            "frames": {"seen": 90, "passed": 30, "dropped": 1},
            "restart_reason": "power_on",
            "problems": [],
        }
        assert {one["name"]: one["cause"] for one in view["unheard"]} == {
            "Hall": "no_ip",
            "plug": "no_ip",
            "zigbee": "no_mac",
        }
        assert (await next_event(client, "trace"))["trace"].keys() == {"time", "values"}
        await rig.unload()
        while (await next_event(client, "receivers"))["receivers"]:
            pass
        await client.close()


async def test_the_view_is_for_admins(rig, hass_ws_client, hass_read_only_access_token):
    await rig.start()
    client = await hass_ws_client(rig.hass, hass_read_only_access_token)
    await client.send_json_auto_id(SUBSCRIBE)
    assert (await client.receive_json())["error"]["code"] == "unauthorized"
