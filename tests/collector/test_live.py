"""Live sources, through the kernel's real interfaces."""

import asyncio
import fcntl
import os
import socket
import struct
import time
from contextlib import contextmanager, suppress

import numpy as np

from csi_rooms_simulator import encode
from tests.collector.lab import ip, tap
from tests.collector.process import Collector, health_when, pages, patched, replayed
from tests.collector.traffic import assert_same, macs, named, offline, packets, records, table

TCGETS2 = 0x802C542A
OURS, NEIGHBOUR = macs(3), macs(1, first=900)
IMPATIENT = patched(
    "from csi_collector import diagnosis; diagnosis.SILENCE_SECONDS = diagnosis.NO_REPORTS_SECONDS = 2.5"
)


def state_is(state):
    return lambda health: health.sources[0].state == state


def says(cause):
    return lambda health: cause in [problem.cause for problem in health.problems]


def hears(mac):
    return lambda health: health.devices[mac].last_heard


@contextmanager
def tcpdump(interface, path, header, wanted=lambda packet: True):
    """Writes what arrives on an interface to a pcap, with the kernel's times."""
    with socket.socket(socket.AF_PACKET, socket.SOCK_RAW) as sniffer:
        sniffer.setsockopt(socket.SOL_SOCKET, 29, 1)  # SO_TIMESTAMP
        sniffer.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 20)
        sniffer.bind((interface, socket.ETH_P_ALL))
        written = [header]

        def take():
            packet, ((_, _, stamp),), _, address = sniffer.recvmsg(9000, 64)
            if address[2] != socket.PACKET_OUTGOING and wanted(packet):
                written.append(struct.pack("<IIII", *struct.unpack("ll", stamp), len(packet), len(packet)) + packet)

        asyncio.get_running_loop().add_reader(sniffer, take)
        try:
            yield
        finally:
            asyncio.get_running_loop().remove_reader(sniffer)
    path.write_bytes(b"".join(written))


async def trickle(send, pieces):
    for piece in pieces:
        send(piece)
        await asyncio.sleep(0.02)
    await asyncio.sleep(0.2)


async def while_sending(send, pieces, awaited):
    async def repeat():
        while True:
            await trickle(send, pieces)

    sending = asyncio.create_task(repeat())
    try:
        return await awaited
    finally:
        sending.cancel()
        with suppress(asyncio.CancelledError):
            await sending


async def stored_and_replayed(collector, session, path):
    """The windows that a collector stored when it was stopped, and those that it makes of a capture."""
    collector.stop()
    collector.arguments = []
    collector.start()
    live = await pages(client := collector.client(session))
    collector.stop()
    collector.arguments = ["--replay", path, "--speed", "max"]
    collector.start()
    shift = (await replayed(client)).sources[0].details["shift"]
    return table(live), table(await pages(client, live[-1].cursor), shift)


async def test_monitor_mode_gives_the_windows_of_a_replay(lab, tmp_path, session):
    with tap("mon0") as air, Collector(tmp_path, "--monitor", "mon0") as collector:
        client = collector.client(session)
        await client.watch(named(macs(400, first=1000) + OURS))
        await health_when(client, state_is("running"))
        with tcpdump("mon0", tmp_path / "air.pcap", encode.RADIOTAP_HEADER):
            frames = packets("bfi", OURS + NEIGHBOUR, 25) + packets("rssi", macs(1, first=1399), 25)
            await trickle(lambda packet: os.write(air, packet), frames)
        health = await health_when(client, hears(macs(1, first=1399)[0]))
        assert not health.sources[0].dropped, "the neighbour's frames must stay in the kernel"
        assert health.devices[OURS[0]].frames_per_second > 0
        live, replay = await stored_and_replayed(collector, session, tmp_path / "air.pcap")
    assert_same(live, replay)
    assert {key[:2] for key in live} >= {(mac, kind) for mac in OURS for kind in ("bfi", "rssi")}


async def test_an_adapter_may_come_late_go_away_and_come_back(lab, tmp_path, session):
    with Collector(tmp_path, "--monitor", "mon0") as collector:
        client = collector.client(session)
        await client.watch(named(OURS + macs(600, first=1000)))
        for mac in OURS[:2]:
            await health_when(client, says("interface_missing"))
            with tap("mon0") as air:
                assert not (await health_when(client, state_is("running"))).problems
                os.write(air, packets("bfi", [mac], 1)[0])
                await health_when(client, hears(mac))


async def test_a_monitor_says_why_nothing_arrives(lab, tmp_path, session):
    with tap("mon0") as air, Collector(tmp_path, "--monitor", "mon0", module=IMPATIENT) as collector:
        client = collector.client(session)
        await client.watch(named(OURS))
        await health_when(client, says("no_frames"))
        for frames, holds in [
            (packets("bfi", NEIGHBOUR, 2), says("wrong_channel")),
            ([packet[:-1] + bytes([packet[-1] ^ 1]) for packet in packets("bfi", OURS, 2)], says("false_checksums")),
            (packets("rssi", OURS, 2), says("no_beamforming")),
            (packets("bfi", OURS, 2), lambda health: not health.problems),
        ]:
            await while_sending(lambda packet: os.write(air, packet), frames, health_when(client, holds))


async def test_a_flood_of_made_up_addresses_leaves_no_trace(lab, tmp_path, session):
    flood = bytearray(packets("rssi", NEIGHBOUR, 1)[0])
    flood[8] = 0  # no checksum, so that each copy is a valid frame
    with Collector(tmp_path, "--stdin") as collector:
        client = collector.client(session)
        await client.watch(named(OURS))
        record = np.frombuffer(struct.pack("<IIII", int(time.time()), 0, len(flood), len(flood)) + flood, np.uint8)
        collector.stdin.write(encode.RADIOTAP_HEADER)
        memory = []
        for turn in 1, 2, 3, 4:
            many = np.tile(record, (100_000, 1))
            many[:, 16 + 15 + 11 : 16 + 15 + 16] = np.random.default_rng(turn).integers(1, 256, (100_000, 5))
            collector.stdin.write(many.tobytes())
            await health_when(client, lambda health, n=turn: health.sources[0].dropped.get("not_watched") == n * 10**5)
            memory.append(collector.memory())
        assert not table(await pages(client))
        assert (await client.health()).spool_bytes == 0
        assert memory[-1] - memory[1] < 5e6


async def test_nexmon_over_udp_gives_the_windows_of_a_replay(lab, tmp_path, session):
    with Collector(tmp_path, "--nexmon", "127.0.0.1:5500") as collector, socket.socket(type=socket.SOCK_DGRAM) as pi:
        client = collector.client(session)
        await client.watch(named(OURS))
        await health_when(client, state_is("running"))
        with tcpdump("lo", tmp_path / "udp.pcap", encode.NEXMON_HEADER, lambda packet: packet[23] == 17):
            frames = [b"", b"junk", *packets("nexmon", OURS[:2], 40), *packets("nexmon", OURS[2:], 1)]
            await trickle(lambda packet: pi.sendto(packet, ("127.0.0.1", 5500)), frames)
        await health_when(client, hears(OURS[2]))
        assert_same(*await stored_and_replayed(collector, session, tmp_path / "udp.pcap"))


async def test_frames_that_the_kernel_dropped_are_counted(lab, tmp_path, session):
    module = patched("from csi_collector.sources import packets; packets.KERNEL_BUFFER_BYTES = 4096")
    with (
        Collector(tmp_path, "--nexmon", "127.0.0.1:5500", module=module) as collector,
        socket.socket(type=socket.SOCK_DGRAM) as pi,
    ):
        client = collector.client(session)
        await client.watch(named(OURS))
        await health_when(client, state_is("running"))
        burst = packets("nexmon", OURS, 200)
        health = await while_sending(
            lambda _: [pi.sendto(packet, ("127.0.0.1", 5500)) for packet in burst],
            [None],
            health_when(client, says("overloaded")),
        )
        assert health.sources[0].dropped["overloaded"] > 0


@contextmanager
def plugged_in(port):
    """A pseudo-terminal behind a stable name, as udev gives a USB serial port."""
    board, terminal = os.openpty()
    port.symlink_to(os.ttyname(terminal))
    try:
        yield board
    finally:
        port.unlink()
        os.close(board)
        os.close(terminal)


def lines(addresses, count):
    return encode.interleave(records("esp32", addresses, time.time() - np.arange(count, 0, -1) / 5))


async def test_a_serial_port_is_unplugged_midway_and_comes_back(tmp_path, session):
    port, log = tmp_path / "ttyUSB0", tmp_path / "log"
    with Collector(tmp_path, "--serial", f"{port}@1552000") as collector:
        client = collector.client(session)
        await client.watch(named(macs(4)))
        for mac, marker in zip(macs(2), macs(2, first=2), strict=True):
            await health_when(client, says("port_gone"))
            with plugged_in(port) as board:
                await health_when(client, state_is("running"))
                assert struct.unpack("36x2I", fcntl.ioctl(board, TCGETS2, bytes(44))) == (1552000, 1552000)
                sent = lines([mac], 20) + lines([marker], 1)
                with log.open("ab") as file:
                    file.write(sent)
                os.write(board, b"\xff\x00ets Jun  8 2016 00:22:57\r\n" + sent + sent[:200])
                await health_when(client, hears(marker))
        collector.stop()
        collector.start()
        live, replay = table(await pages(client)), offline(log)

    def overall(windows, mac):
        rows = np.array([row for key, row in windows.items() if key[0] == mac])
        return rows["count"].sum(), np.average(rows["variance"], weights=rows["count"])

    for mac in macs(2):
        np.testing.assert_allclose(overall(live, mac), overall(replay, mac), rtol=1e-4)


async def test_a_serial_port_says_what_is_wrong_with_its_baud_rate(tmp_path, session):
    port = tmp_path / "ttyUSB0"
    with plugged_in(port) as board, Collector(tmp_path, "--serial", f"{port}@9600", module=IMPATIENT) as collector:
        client = collector.client(session)
        await client.watch(named(OURS))
        await health_when(client, state_is("running"))
        garbage = np.random.default_rng(0).bytes(300)
        for piece, cause in (garbage, "wrong_baud"), (lines(OURS, 2), "baud_too_low"):
            await while_sending(lambda data: os.write(board, data), [piece], health_when(client, says(cause)))


async def test_a_tcp_stream_is_picked_up_again_and_its_clock_does_not_matter(lab, tmp_path, session):
    with Collector(tmp_path, "--tcp", "router=127.0.0.1:2000") as collector:
        client = collector.client(session)
        await client.watch(named(OURS))
        await health_when(client, says("stream_down"))
        with socket.create_server(("127.0.0.1", 2000)) as router:
            router.settimeout(60)
            for mac, error in (OURS[0], -1e9), (OURS[1], 7200):
                with router.accept()[0] as connection:
                    times = time.time() + error - np.arange(3, 0, -0.2)
                    connection.sendall(encode.RADIOTAP_HEADER + encode.interleave(records("bfi", [mac], times)))
                    await health_when(client, hears(mac))
            with router.accept()[0] as connection:
                connection.sendall(encode.NEXMON_HEADER + struct.pack("<IIII", 0, 0, 2**31, 2**31) + bytes(100))
        collector.stop()
        collector.start()
        windows = table(await pages(client))
    assert {key[0] for key in windows} == set(OURS[:2])
    assert all(time.time() - 250 < start <= time.time() for _, _, start in windows)


async def test_standard_input_gives_the_windows_of_a_replay_and_says_when_it_ends(tmp_path, session):
    path = tmp_path / "air.pcap"
    with Collector(tmp_path, "--stdin") as collector:
        client = collector.client(session)
        await client.watch(named(OURS))
        times = time.time() + 0.9 - np.arange(25, 0, -0.2)
        path.write_bytes(encode.RADIOTAP_HEADER + encode.interleave(records("bfi", OURS[:1], times)))
        collector.stdin.write(path.read_bytes())
        collector.stdin.close()
        await health_when(client, says("stream_down"))
        assert_same(*await stored_and_replayed(collector, session, path))


async def test_an_ordinary_interface_is_left_alone(lab, tmp_path, session):
    ip("link add eth0 type veth peer name eth1")
    ip("address add 192.0.2.1/24 dev eth0")
    ip("link set eth0 up")
    before = ip("address")
    with Collector(tmp_path, "--monitor", "eth0@6", "--monitor", "eth1") as collector:
        health = await health_when(collector.client(session), lambda health: len(health.problems) == 2)
    assert [problem.cause for problem in health.problems] == ["interface_in_use", "not_monitor_mode"]
    assert ip("address") == before
