"""Pings between two network namespaces."""

import asyncio
import os
import socket
import time
from collections import Counter
from pathlib import Path

import pytest

from custom_components.csi_rooms.receivers.collector.client import Device
from tests.collector.lab import ip, namespace
from tests.collector.process import Collector, health_when, patched
from tests.collector.traffic import macs

HOME, LOOKED_UP, STRANGER = "02:00:00:00:aa:01", "02:00:00:00:aa:02", "02:00:00:00:aa:03"


@pytest.fixture
def wire(lab):
    """The far end of a cable. It answers at 192.0.2.11 to .14, and routes to 198.51.100.1."""
    with namespace() as far:
        ip(f"link add home address {HOME} type veth peer name eth0 netns /proc/{os.getpid()}/fd/{lab}")
        for address in "192.0.2.11/24", "192.0.2.12/24", "192.0.2.13/24", "192.0.2.14/24", "198.51.100.1/24":
            ip(f"address add {address} dev home")
        ip("link set home up")
        sniffer = socket.socket(socket.AF_PACKET, socket.SOCK_DGRAM | socket.SOCK_NONBLOCK)
        sniffer.bind(("home", socket.ETHERTYPE_IP))
        keep = os.dup(far)
    ip("address add 192.0.2.1/24 dev eth0")
    ip("link set eth0 up")
    ip("route add default via 192.0.2.11")
    with sniffer:
        yield sniffer
    os.close(keep)


def pinged(wire):
    """By address, the echo requests since the last call."""
    counts = Counter()
    while True:
        try:
            packet = wire.recv(200)
        except BlockingIOError:
            return counts
        if packet[9] == socket.IPPROTO_ICMP and packet[20] == 8:
            counts[socket.inet_ntoa(packet[16:20])] += 1


async def rates(wire, seconds):
    pinged(wire)
    began = time.monotonic()
    await asyncio.sleep(seconds)
    return {address: count / (time.monotonic() - began) for address, count in pinged(wire).items()}


@pytest.mark.parametrize("groups", ["1 0", "0 0"], ids=["a raw socket", "a ping socket"])
async def test_only_named_devices_on_attached_subnets_are_pinged(wire, tmp_path, session, groups):
    Path("/proc/sys/net/ipv4/ping_group_range").write_text(groups)  # noqa: ASYNC240
    ip(f"neighbour add 192.0.2.13 lladdr {LOOKED_UP} dev eth0")
    ip(f"neighbour add 192.0.2.14 lladdr {STRANGER} dev eth0")
    battery, routed, broadcast, loopback, moved, unknown = macs(6)
    expected = {
        Device(HOME, "192.0.2.11", ping=True): "answered",
        Device(LOOKED_UP, ping=True): "unanswered",
        Device(battery, "192.0.2.12"): "off",
        Device(routed, "198.51.100.1", ping=True): "not_on_subnet",
        Device(broadcast, "192.0.2.255", ping=True): "not_on_subnet",
        Device(loopback, "127.0.0.1", ping=True): "not_on_subnet",
        Device(moved, "192.0.2.14", ping=True): "address_taken",
        Device(unknown, ping=True): "no_address",
    }
    with Collector(tmp_path, "--stdin", "--ping-rate", 150) as collector:
        client = collector.client(session)
        await client.watch(expected)
        health = await health_when(client, lambda health: health.devices[HOME].ping == "answered")
        assert {device: health.devices[device.mac].ping for device in expected} == expected
        assert {mac for mac, device in health.devices.items() if device.can_ping} == {HOME, LOOKED_UP, battery}
        assert (await rates(wire, 2)).keys() == {"192.0.2.11", "192.0.2.13"}


async def test_a_walk_pings_faster_up_to_the_cap_and_then_slows_down(wire, tmp_path, session):
    with Collector(tmp_path, "--stdin", "--ping-rate", 5) as collector:
        client = collector.client(session)
        await client.watch([Device(HOME, "192.0.2.11", ping=True)])
        await health_when(client, lambda health: health.devices[HOME].ping == "answered")
        await client.walk(600)
        assert 1.2 < sum((await rates(wire, 3)).values()) < 2.5

        more = [Device(mac, f"192.0.2.{12 + number}", ping=True) for number, mac in enumerate(macs(3))]
        await client.watch(more)
        await health_when(client, lambda health: health.devices[more[2].mac].ping == "answered")
        assert 3.6 < sum((await rates(wire, 3)).values()) < 5.5

        await client.walk(0.1)
        await health_when(client, lambda health: not health.walk_seconds_left)
        assert 1.9 < sum((await rates(wire, 2)).values()) < 4


async def test_pinging_lapses_when_nobody_asks_and_resumes_with_a_request(wire, tmp_path, session):
    module = patched("from csi_collector import ping; ping.LEASE_SECONDS = 2")
    with Collector(tmp_path, "--stdin", "--ping-rate", 150, module=module) as collector:
        client = collector.client(session)
        await client.watch([Device(HOME, "192.0.2.11", ping=True)])
        await health_when(client, lambda health: health.devices[HOME].ping == "answered")
        await asyncio.sleep(2.5)
        assert not await rates(wire, 2)
        await health_when(client, lambda health: health.devices[HOME].ping == "answered")


async def test_a_collector_that_may_not_ping_says_that_it_cannot(tmp_path, session):
    with Collector(tmp_path, "--stdin", "--ping-rate", 0) as collector:
        client = collector.client(session)
        await client.watch([Device(HOME)])
        assert (await client.health()).devices[HOME].can_ping is False
