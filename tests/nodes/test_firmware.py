"""The compiled component, spoken to through ESPHome's own API."""

import asyncio
import time
from contextlib import asynccontextmanager

import numpy as np
import pytest
from aioesphomeapi import APIClient

from csi_rooms_demo.nodes import encode
from csi_rooms_demo.nodes.air import access_point, air_frames
from csi_rooms_demo.nodes.process import HostNode
from csi_rooms_simulator.encode import interleave
from custom_components.csi_rooms.receivers.esphome import stream
from custom_components.csi_rooms.receivers.esphome.stream import ResetReason, State, encode_request

pytestmark = pytest.mark.usefixtures("node_network")

LAMP, PLUG, NEIGHBOUR = "02:00:00:00:00:0a", "02:00:00:00:00:0b", "02:00:00:00:00:ee"


class Port:
    """What Home Assistant would see of a node."""

    def __init__(self, node, client):
        self.node, self.client = node, client
        self.messages, self.frames = [], []
        self.parser = stream.Parser()
        self._statuses = asyncio.Queue()

    def receive(self, message):
        self.messages.append(message.data)
        frames, statuses = self.parser.feed(message.data)
        self.frames += frames
        for status in statuses:
            self._statuses.put_nowait(status)

    def write(self, data):
        self.client.serial_proxy_write(0, data)

    async def status(self, wanted=lambda _: True):
        async with asyncio.timeout(60):
            while not wanted(status := await self._statuses.get()):
                pass
        return status

    async def ask(self, *arguments, **options):
        """Sends a request, and returns the answer to it."""
        self.write(encode_request(*arguments, **options))
        return await self.status(lambda status: status.lease_seconds == arguments[0] or not status.lease_seconds)

    async def hear(self, *transmitters):
        """Plays frames, and returns the first report that comes after all that were passed on."""
        self.node.play(interleave(transmitters))
        count, passed = sum(len(frames.times) for frames in transmitters), None
        async with asyncio.timeout(60):
            while True:
                await asyncio.sleep(0.2)
                self.write(stream.encode_packet(0, b""))  # any whole packet is answered
                status = await self.status()
                if status.seen >= count and status.passed == passed:
                    return status
                passed = status.passed if status.seen >= count else None

    def devices(self):
        return [int(device).to_bytes(6).hex(":") for batch in self.frames for device in batch.devices]


@asynccontextmanager
async def connect(node):
    client = APIClient("127.0.0.1", node.port, None)
    await client.connect(login=True)
    try:
        port = Port(node, client)
        client.subscribe_serial_proxy_data(port.receive)
        client.serial_proxy_subscribe(0)
        yield port
    finally:
        await client.disconnect(force=True)


@pytest.fixture
async def port(tmp_path, node_network):
    async with HostNode(tmp_path) as node, connect(node) as port:
        yield port


def samples(count, bins=64):
    return np.random.default_rng(bins).integers(-128, 128, (count, 2 * bins), np.int8)


def frames(device, count, spacing=0.02, bins=64, **options):
    return air_frames(device, time.time() + spacing * np.arange(count), -60, samples(count, bins), **options)


async def test_a_node_names_its_port_and_reports_on_itself(port):
    info = await port.client.device_info()
    status = await port.ask(60, {LAMP: 1})

    assert [proxy.name for proxy in info.serial_proxies] == [stream.PORT_NAME]
    assert (info.mac_address.lower(), info.friendly_name) == (port.node.address, port.node.name)
    unknowable = {"boot_id": 1, "counter": 0, "uptime_seconds": 0, "free_heap_bytes": 100_000}
    assert status._replace(**unknowable) == encode.HEALTHY._replace(
        address=port.node.address, access_point=access_point(6), addresses=1
    )


async def test_the_python_encoder_writes_the_firmwares_bytes_for_every_size_of_frame(port):
    await port.ask(60, {LAMP: 0.001})
    sizes = (0, 53, 64, 256)
    start = time.time()
    await port.hear(*(air_frames(LAMP, np.array([start + n / 10]), -60, samples(1, b)) for n, b in enumerate(sizes)))

    assert [batch.amplitudes.shape[1] for batch in port.frames] == list(sizes)
    for batch, bins in zip(port.frames, sizes, strict=True):
        [packet] = encode.frame_packets(LAMP, batch.headers["counter"], -60, samples(1, bins))
        assert packet in b"".join(port.messages)
    assert np.diff([int(batch.headers["counter"][0]) for batch in port.frames]) == pytest.approx(100_000, abs=20_000)


async def test_only_named_addresses_and_the_own_link_are_passed_on(port):
    await port.ask(60, {LAMP: 0.01}, own_link_interval=0.01)
    node, router = port.node.address, access_point(6)
    status = await port.hear(
        frames(LAMP, 5),
        frames(NEIGHBOUR, 5),
        frames(NEIGHBOUR, 5, destination=node),
        frames(router, 5, destination=NEIGHBOUR),
        frames(router, 3, destination=node),
    )

    own = np.concatenate([batch.own_link for batch in port.frames]).tolist()
    assert sorted(zip(port.devices(), own, strict=True)) == [(LAMP, False)] * 5 + [(router, True)] * 3
    assert (status.seen, status.passed, status.limited, status.dropped) == (23, 8, 0, 0)
    assert bytes.fromhex(NEIGHBOUR.replace(":", "")) not in b"".join(port.messages)
    assert NEIGHBOUR not in port.node.log().lower()


async def test_a_chatty_device_is_thinned_and_one_at_its_pace_is_not(port):
    await port.ask(60, {LAMP: 0.1, PLUG: 0.1})
    jittered = time.time() + np.arange(10) / 10 + np.resize([0.04, 0], 10)
    status = await port.hear(frames(LAMP, 500, 0.002), air_frames(PLUG, jittered, -60, samples(10)))

    assert port.devices().count(PLUG) == 10
    assert 10 <= port.devices().count(LAMP) <= 12
    assert status.passed + status.limited == 510


@pytest.mark.parametrize("rate", [10, stream.MAX_FRAMES_PER_SECOND])
async def test_a_flood_keeps_to_the_total_rate_and_every_frame_is_accounted_for(port, rate):
    devices = [f"02:00:00:00:01:{number:02x}" for number in range(stream.MAX_ADDRESSES)]
    await port.ask(60, dict.fromkeys(devices, 0.001), frames_per_second=rate)
    start = time.time()
    flood = [
        air_frames(device, start + (np.arange(20) + n / 128) / 20, -60, samples(20)) for n, device in enumerate(devices)
    ]
    status = await port.hear(*flood)

    assert 10 <= status.passed == len(port.devices()) <= 2 * rate + 2  # a second's worth, and a second's burst
    assert status.passed + status.limited + status.dropped == status.seen == 2560
    assert port.parser.skipped_bytes == 0


async def test_frames_travel_in_full_messages(port):
    await port.ask(60, {LAMP: 0.01})
    port.node.play(interleave([frames(LAMP, 24, 0.04)]))
    await port.status(lambda status: status.passed == 24)
    assert len(port.devices()) == 24
    assert len(port.messages) < 18


@pytest.mark.parametrize("ending", ["runs out", "is cancelled", "loses its holder"])
async def test_a_node_listens_only_under_a_lease(tmp_path, ending):
    async def play_unheard():
        node.play(interleave([frames(LAMP, 5), frames(access_point(6), 5, destination=node.address)]))
        await asyncio.sleep(1)

    async with HostNode(tmp_path) as node:
        async with connect(node) as port:
            await play_unheard()
            assert not port.messages
            status = await port.ask(1 if ending == "runs out" else 60, {LAMP: 0.01}, own_link_interval=0.01)
            assert (status.state, status.seen) == (State.LISTENING, 0)
            if ending == "is cancelled":
                assert (await port.ask(0, {})).state is State.IDLE
            if ending != "loses its holder":
                await asyncio.sleep(2)
                await play_unheard()
                assert not port.frames
        await asyncio.sleep(0.5)
        await play_unheard()
        async with connect(node) as port:
            assert (await port.ask(0, {})).seen == 0


async def test_without_addresses_the_radio_is_not_promiscuous(port):
    assert (await port.ask(60, {}, own_link_interval=0.01)).state is State.OWN_LINK
    port.node.play(interleave([frames(LAMP, 5)]))
    status = await port.hear(frames(access_point(6), 3, destination=port.node.address))
    assert (status.seen, status.passed) == (3, 3)


async def test_repeated_crashes_leave_the_own_link_then_nothing_until_a_retry(tmp_path):
    async def restart(reason, **request):
        await node.kill()
        await node.start(reason)
        async with connect(node) as port:
            status = await port.ask(60, {LAMP: 0.01}, own_link_interval=0.01, **request)
            if status.state is State.FALLBACK and reason is ResetReason.POWER_ON:
                node.play(interleave([frames(LAMP, 5)]))
                await port.hear(frames(access_point(6), 3, destination=node.address))
                assert port.devices() == [access_point(6)] * 3
        assert status.reset_reason is reason
        return status.state, status.crashes

    async with HostNode(tmp_path) as node:
        assert await restart(ResetReason.PANIC) == (State.LISTENING, 0), "the radio had never been started"
        assert await restart(ResetReason.PANIC) == (State.LISTENING, 1)
        assert await restart(ResetReason.SOFTWARE) == (State.LISTENING, 1)
        assert await restart(ResetReason.BROWNOUT) == (State.LISTENING, 2)
        assert await restart(ResetReason.WATCHDOG) == (State.FALLBACK, 3)
        assert await restart(ResetReason.POWER_ON) == (State.FALLBACK, 3)
        assert [await restart(ResetReason.PANIC) for _ in range(4)][1:] == [
            (State.FALLBACK, 5),
            *[(State.HALTED, 6)] * 2,
        ]
        assert await restart(ResetReason.POWER_ON, retry=True) == (State.LISTENING, 0)


async def test_a_radio_that_refuses_is_reported(tmp_path):
    async with HostNode(tmp_path, radio_error=0x3002) as node, connect(node) as port:
        status = await port.ask(60, {LAMP: 1})
    assert (status.state, status.error) == (State.RADIO_FAILED, 0x3002)


async def test_bad_requests_start_nothing_and_a_good_one_still_gets_through(port):
    good = encode_request(60, {LAMP: 1})
    payload = good[stream.HEADER.size : -stream.CHECKSUM.size]
    for bad in (stream.encode_packet(stream.Kind.REQUEST, payload, 2), stream.encode_packet(3, payload[:-1])):
        port.write(bad)
        assert (await port.status()).state is State.IDLE

    random = np.random.default_rng(0)
    for _ in range(200):
        port.write(random.bytes(random.integers(40)) + stream.MAGIC + random.bytes(2) + good[4 : random.integers(20)])
    port.write(bytes(3000))
    for byte in encode_request(60, {LAMP: 1, PLUG: 1}):
        port.write(bytes([byte]))

    assert (await port.status()).addresses == 2


async def test_the_node_holds_its_own_limits_whatever_is_asked(port):
    port.write(stream.encode_packet(stream.Kind.REQUEST, stream.REQUEST.pack(65535, 0, 1, False)))
    assert (await port.status()).lease_seconds == stream.MAX_LEASE_SECONDS
