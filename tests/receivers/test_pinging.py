"""Who pings whom. Real pings go only between network namespaces that these tests make."""

import asyncio
import os
import socket
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from csi_rooms_simulator.home import mac_address
from custom_components.csi_rooms.receivers.collector import coordinator
from custom_components.csi_rooms.receivers.esphome.stream import State
from custom_components.csi_rooms.receivers.pinging import pinger as pinger_module
from custom_components.csi_rooms.receivers.pinging.pinger import Pinger, is_private
from custom_components.csi_rooms.receivers.pinging.sharing import share_pings
from custom_components.csi_rooms.receivers.protocol import PingState, Target
from tests.collector.lab import ip, namespace
from tests.collector.process import Collector
from tests.receivers.scripted import until

NEAR, FAR, SILENT, PUBLIC = "10.1.0.2", "10.2.0.2", "10.2.0.3", "198.51.100.2"
REFUSALS = [None, PingState.NO_ADDRESS, PingState.NOT_ON_SUBNET, PingState.ADDRESS_TAKEN, PingState.CANNOT_PING]


@pytest.fixture
def routed(lab):
    """We are 10.1.0.1. NEAR is a router, behind which FAR and PUBLIC answer. Gives the pings that it sees."""
    with ExitStack() as stack:
        with namespace() as router:
            stack.callback(os.close, os.dup(router))
            ip(f"link add near address {mac_address(1)} type veth peer name eth0 netns /proc/{os.getpid()}/fd/{lab}")
            with namespace() as vlan:
                stack.callback(os.close, os.dup(vlan))
                ip(f"link add eth0 type veth peer name far netns /proc/{os.getpid()}/fd/{router}")
                for command in f"address add {FAR}/24", f"address add {PUBLIC}/24", "link set up":
                    ip(f"{command} dev eth0")
                ip("route add default via 10.2.0.1")
            for address, device in (NEAR, "near"), ("10.2.0.1", "far"), ("198.51.100.1", "far"):
                ip(f"address add {address}/24 dev {device}")
                ip(f"link set {device} up")
            Path("/proc/sys/net/ipv4/ip_forward").write_text("1")
            sniffer = stack.enter_context(socket.socket(socket.AF_PACKET, socket.SOCK_DGRAM | socket.SOCK_NONBLOCK))
            sniffer.bind(("near", socket.ETHERTYPE_IP))
        ip("address add 10.1.0.1/24 brd + dev eth0")
        ip("link set eth0 up")
        ip(f"route add default via {NEAR}")

        def pinged():
            """Counts them since the last call, by address and by whether a collector sent them: its TTL is 1."""
            counts = Counter()
            while True:
                try:
                    packet = sniffer.recv(200)
                except BlockingIOError:
                    return counts
                if packet[9] == socket.IPPROTO_ICMP and packet[20] == 8:
                    counts[socket.inet_ntoa(packet[16:20]), "collector" if packet[8] == 1 else "home"] += 1

        yield pinged


async def gather(pinged, key, count=3):
    """Returns all that is pinged from now until `key` has been pinged this often."""
    pinged()
    seen = Counter()
    async with asyncio.timeout(60):
        while seen[key] < count:
            await asyncio.sleep(0.05)
            seen += pinged()
    return seen


@pytest.mark.parametrize(
    "address", ["8.8.8.8", "127.0.0.1", "169.254.1.1", "100.64.0.1", "224.0.0.1", "172.32.0.1", "fd00::1", "lamp", ""]
)
def test_only_a_homes_addresses_are_private(address):
    assert not is_private(address)
    assert all(map(is_private, ["10.0.0.1", "172.31.0.1", "192.168.1.20"]))


@given(st.data(), st.integers(0, 3))
def test_each_address_is_pinged_at_most_once_and_by_someone_if_it_can_be(data, collectors):
    targets = [Target(mac, data.draw(st.sampled_from([None, f"ip-{mac}"])), data.draw(st.booleans())) for mac in "abc"]
    refusals = [{mac: data.draw(st.sampled_from(REFUSALS)) for mac in "abc"} for _ in range(collectors)]
    shares = share_pings(targets, [own.get for own in refusals])
    for number, target in enumerate(targets):
        asked = [(share[number], own[target.mac]) for share, own in zip(shares.collectors, refusals, strict=True)]
        assert all((theirs.mac, theirs.ip) == (target.mac, target.ip) for theirs, _ in asked)
        pingers = sum(theirs.ping and not refusal for theirs, refusal in asked) + (target.mac in shares.ours)
        assert pingers + (target.mac in shares.unpinged) == target.ping
        if target.mac in shares.unpinged:
            assert target.ip is None or PingState.ADDRESS_TAKEN in [refusal for _, refusal in asked]


def test_a_device_with_two_macs_is_not_pinged_by_a_collector_and_by_us():
    targets = [Target("wired", "ip", True), Target("wireless", "ip", True)]
    assert share_pings(targets, [{"wired": PingState.CANNOT_PING}.get]).ours == {}


async def test_where_pings_are_forbidden_no_socket_is_opened():
    pinger = Pinger(asyncio.get_running_loop())
    pinger.ping({"lamp": FAR})
    assert pinger.state("lamp") is PingState.CANNOT_PING


async def test_a_lack_of_permission_is_logged_once(routed, monkeypatch, caplog):
    def refuse(*, routed):
        raise PermissionError

    monkeypatch.setattr(pinger_module, "EchoSocket", refuse)
    pinger = Pinger(asyncio.get_running_loop())
    for _ in range(3):
        pinger.ping({"lamp": FAR})
    assert (pinger.state("lamp"), caplog.text.count("NET_RAW")) == (PingState.CANNOT_PING, 1)


async def test_private_addresses_are_pinged_through_a_router_and_twice_as_often_on_a_walk(routed):
    loop = asyncio.get_running_loop()
    pinger = Pinger(loop)
    pinger.walk(60)
    began = loop.time()
    pinger.ping({"far": FAR, "far too": FAR, "silent": SILENT, "public": PUBLIC})
    seen = await gather(routed, (FAR, "home"), 4)
    assert seen.keys() == {(FAR, "home"), (SILENT, "home")}
    assert seen[FAR, "home"] <= 2 * (loop.time() - began) + 1
    states = [pinger.state(mac) for mac in ("far", "silent", "public", "other")]
    assert states == ["answered", "unanswered", "not_private", "off"]
    pinger.ping({})
    routed()
    await asyncio.sleep(0.6)
    assert not routed()


async def link(rig, **addresses):
    for name, address in addresses.items():
        await rig.act("link", device_id=rig.ids[name], ip=address)


async def test_home_assistant_pings_only_while_a_receiver_would_hear_the_answer(routed, rig, add_node):
    rig.add("lamp")
    node = await add_node("Hall")
    await node.stop()
    await rig.start()
    await link(rig, lamp=FAR, Hall=NEAR)
    receivers = rig.home.receivers

    def states():
        return [receivers.ping_state(rig.macs[name]) for name in ("lamp", "Hall")]

    assert (states(), routed()) == (["off", "off"], {})
    await node.start()
    await until(rig, lambda: states() == ["answered", "answered"])
    node.report(state=State.FALLBACK)
    await until(rig, lambda: states() == ["off", "answered"])
    assert (await gather(routed, (NEAR, "home"), 2)).keys() == {(NEAR, "home")}
    await node.stop()
    await until(rig, lambda: states() == ["off", "off"])


async def test_a_collector_pings_its_subnet_and_home_assistant_the_rest(routed, rig, add_node, tmp_path, monkeypatch):
    monkeypatch.setattr(coordinator, "FAILURES_TO_HAND_OVER", 1)
    rig.add("near")
    rig.add("far")
    await add_node("Hall")
    options = "--stdin", "--ping-rate", 50
    first, second = Collector(tmp_path / "1", *options), Collector(tmp_path / "2", *options)
    with ExitStack() as first_running, ExitStack() as second_running:
        first_running.enter_context(first)
        second_running.enter_context(second)
        await rig.start(first, second)
        await link(rig, near=NEAR, far=FAR)
        receivers = rig.home.receivers

        async def settle_on(*states):
            async with asyncio.timeout(60):
                while [tuple(own.ping_state(rig.macs[name]) for name in ("near", "far")) for own in collectors] != list(
                    states
                ) or {receivers.ping_state(rig.macs[name]) for name in ("near", "far")} != {"answered"}:
                    await rig.skip(6)
                    await receivers.async_fetch_now()
                    await asyncio.sleep(0.2)

        collectors = receivers.collectors.values()
        await settle_on(("answered", "not_on_subnet"), ("off", "not_on_subnet"))
        assert (await gather(routed, (FAR, "home"))).keys() == {(NEAR, "collector"), (FAR, "home")}
        first_running.close()
        await settle_on(("off", "off"), ("answered", "not_on_subnet"))
        second_running.close()
        await settle_on(("off", "off"), ("off", "off"))
        assert (await gather(routed, (NEAR, "home"), 2)).keys() <= {(NEAR, "home"), (FAR, "home")}
        await rig.unload()
