"""Nexmon's broadcasts, as its firmware sends them: on an interface of their own, from an address that is nowhere."""

import os
import struct
from ipaddress import IPv4Address
from pathlib import Path

import pytest

from tests.collector.lab import ETHERNET, ip, tap
from tests.collector.process import Collector, health_when, pages
from tests.collector.test_live import IMPATIENT, hears, says, state_is, trickle
from tests.collector.traffic import macs, named, packets

WITHOUT_NET_RAW = ["setpriv", "--bounding-set=-net_raw", "--inh-caps=-net_raw"]


def broadcast(payload, sender="10.10.10.10", port=5500):
    header = struct.pack("!BxH4xBB2x4s4s", 0x45, 28 + len(payload), 1, 17, IPv4Address(sender).packed, b"\xff" * 4)
    checksum = 0xFFFF - sum(struct.unpack("!10H", header)) % 0xFFFF
    udp = struct.pack("!HHH2x", 5500, port, 8 + len(payload))
    return b"\xff" * 6 + b"NEXMON\x08\x00" + header[:10] + checksum.to_bytes(2) + header[12:] + udp + payload + bytes(4)


@pytest.fixture
def air(lab):
    with tap("wlan0", ETHERNET) as descriptor:
        ip("link set wlan0 up")
        yield descriptor


def filter_reverse_paths(mode):
    for interface in "all", "wlan0":
        Path(f"/proc/sys/net/ipv4/conf/{interface}/rp_filter").write_text(str(mode))


@pytest.mark.parametrize(("rp_filter", "address"), [(2, "255.255.255.255"), (1, "0.0.0.0"), (0, "255.255.255.255")])
async def test_each_packet_is_read_once_whatever_the_reverse_path_filter(air, tmp_path, session, rp_filter, address):
    filter_reverse_paths(rp_filter)
    ours, other_port, last = macs(3)
    with Collector(tmp_path, "--nexmon", f"{address}:5500") as collector:
        client = collector.client(session)
        await client.watch(named(macs(3)))
        await health_when(client, state_is("running"))
        sent = [broadcast(payload, port=5501) for payload in packets("nexmon", [other_port], 1)]
        sent += [broadcast(payload) for payload in packets("nexmon", [ours], 30) + packets("nexmon", [last], 1)]
        await trickle(lambda packet: os.write(air, packet), sent)
        health = await health_when(client, hears(last))
        assert (health.devices[other_port].last_heard, health.sources[0].dropped) == (None, {})
        collector.stop()
        collector.start()
        (page,) = await pages(client)
    counts = [row["count"] for row in page.windows.rows if page.windows.links[row["link"]].kind == "nexmon"]
    assert 15 <= sum(counts) < 30, "the first few frames have nothing to be compared with"


async def test_without_the_capability_the_filter_is_named(air, tmp_path, session):
    filter_reverse_paths(2)
    with Collector(tmp_path, "--nexmon", "255.255.255.255:5500", prefix=WITHOUT_NET_RAW, module=IMPATIENT) as collector:
        client = collector.client(session)
        await client.watch(named(macs(1)))
        assert "NET_RAW" in (await health_when(client, says("no_frames"))).problems[0].message
        filter_reverse_paths(0)
        os.write(air, broadcast(packets("nexmon", macs(1), 1)[0]))
        await health_when(client, hears(macs(1)[0]))
