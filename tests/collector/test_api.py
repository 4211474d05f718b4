"""The real server against the real client."""

import hashlib
import socket
import time

import numpy as np
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from csi_collector import command, settings, watch
from csi_collector.api import server
from csi_people import routes as people
from csi_rooms_simulator import encode
from custom_components.csi_rooms.placement.walk import LEASE_SECONDS
from custom_components.csi_rooms.receivers.collector import client as api
from custom_components.csi_rooms.receivers.collector import errors
from custom_components.csi_rooms.receivers.protocol import MAX_TARGETS
from tests.collector.process import Collector, health_when, pages, replayed, until
from tests.collector.traffic import assert_same, capture, macs, named, offline, records, table

OURS, NEIGHBOUR = macs(3), macs(1, first=900)


async def test_a_replay_waits_for_names_keeps_only_those_and_ends_at_the_present(tmp_path, session):
    path = capture(tmp_path / "home.pcap", OURS + NEIGHBOUR, 300)
    with Collector(tmp_path, "--replay", f"hall={path}", "--speed", "max") as collector:
        client = collector.client(session)
        assert (await client.health()).sources[0].state == "waiting"
        assert not table(await pages(client))
        began = time.time()
        await client.watch(named(OURS))
        health = await replayed(client)
        fetched = await pages(client)

        expected = {key: row for key, row in offline(path).items() if key[0] in OURS}
        assert_same(table(fetched, health.sources[0].details["shift"]), expected)
        assert began - 21 < fetched[-1].windows.rows["start"].max() + 10 <= time.time()
        assert {link.receiver for link in fetched[0].windows.links} == {f"{(await client.info()).id}/hall"}
        assert not fetched[0].features
        assert health.devices[OURS[0]].kinds == ["bfi", "rssi"]
        assert health.sources[0].dropped == {"not_watched": 300}
        assert not table(await pages(client, fetched[-1].cursor))
        assert_same(table(await pages(client)), table(fetched))
    assert NEIGHBOUR[0] not in collector.log + (collector.data / "watch.json").read_text()


async def test_paced_replays_share_their_shift_and_never_run_ahead(tmp_path, session):
    long, short = capture(tmp_path / "a", OURS[:1], 120), capture(tmp_path / "b", OURS[1:], 60)
    with Collector(tmp_path, "--replay", long, "--replay", short, "--speed", "60") as collector:
        client = collector.client(session)
        began = time.time()
        await client.watch(named(OURS), papers={"seconds": 20, "step": 10})
        health = await replayed(client)
        assert time.time() - began > 1.9
        first, second = (source.details["shift"] for source in health.sources)
        assert first == second
        assert began < 1_600_000_119.25 + first <= time.time()
        fetched = await pages(client)
    features = [piece for page in fetched for piece in page.features if piece.link.kind == "bfi"]
    assert {piece.link.device for piece in features} == set(OURS)
    assert {piece.values.shape[1] for piece in features} == {3 * 108 * 2}


async def test_a_walk_gives_short_windows_promptly_and_ends_by_itself(tmp_path, session):
    with Collector(tmp_path, "--stdin") as collector:
        client = collector.client(session)
        await client.watch(named(OURS))
        await client.walk(600)
        times = time.time() - np.arange(4, 0, -0.2)
        collector.stdin.write(encode.RADIOTAP_HEADER + encode.interleave(records("bfi", OURS, times)))

        async def stored():
            return table(await pages(client))

        assert {(row["seconds"], row["walk"]) for row in (await until(stored)).values()} == {(2, 1)}
        live = await client.live(10)
        assert set(live.rows["seconds"]) == {1}
        assert {link.device for link in live.links} == set(OURS)
        assert time.time() - 12 < live.rows["start"].min() <= live.rows["start"].max() <= time.time() - 1

        await client.walk(0.3)
        await health_when(client, lambda health: not health.walk_seconds_left)
        await client.walk(600)
        collector.kill()
        collector.start()
        health = await client.health()
        assert (health.walk_seconds_left, set(health.devices)) == (0, set(OURS))


async def test_every_route_but_the_health_check_needs_the_token(tmp_path, session):
    app = server.make_app(None, "")
    people.mount(app, tmp_path)
    routes = {(route.method, route.resource.canonical) for route in app.router.routes()} | {("GET", "/nothing")}
    assert len(routes) > 8
    with Collector(tmp_path) as collector:
        for method, path in routes:
            for token in None, "", "Bearer ", collector.token, f"Bearer {collector.token}x", "Bearer é":
                headers = {"CSI-Clock": "5"} | ({} if token is None else {"Authorization": token})
                async with session.request(method, f"http://127.0.0.1:{collector.port}{path}", headers=headers) as r:
                    assert r.status == (200 if path == "/health" else 401), (method, path, token)
        assert '"skew": 0.0' in (collector.data / "clock.json").read_text()
        with pytest.raises(errors.TokenRefusedError):
            await api.Client(session, "127.0.0.1", collector.port, "wrong").info()
        assert [problem.cause for problem in (await collector.client(session).health()).problems] == ["no_source"]


async def test_bad_requests_are_refused_with_a_reason_and_change_nothing(tmp_path, session):
    with Collector(tmp_path) as collector:
        client = collector.client(session)
        await client.watch([api.Device(OURS[0].upper(), "fe80::1", ping=True)])
        for method, path, options, cause in [
            ("PUT", "watch", {"json": {"devices": [{"mac": mac} for mac in macs(2001)]}}, "too_many_devices"),
            ("PUT", "watch", {"json": {"devices": [{"mac": "kitchen"}]}}, "bad_input"),
            ("PUT", "watch", {"json": {"devices": [{"mac": OURS[1], "ip": "-f host"}]}}, "bad_input"),
            ("PUT", "watch", {"json": {"devices": [], "papers": {"seconds": 0}}}, "bad_input"),
            ("PUT", "watch", {"json": {"devices": [], "papers": 7}}, "bad_input"),
            ("PUT", "watch", {"json": [None]}, "bad_input"),
            ("PUT", "watch", {"data": b"[" * 500_000}, "bad_input"),
            ("PUT", "watch", {"data": b"\xff\xfe\x00"}, "bad_input"),
            ("PUT", "watch", {"data": b" " * ((1 << 20) + 1)}, "too_large"),
            ("PUT", "walk", {"json": {"seconds": 601}}, "bad_input"),
            ("PUT", "walk", {"json": {"seconds": float("nan")}}, "bad_input"),
            ("GET", "live", {"params": {"seconds": "inf"}}, "bad_input"),
            ("GET", "windows", {"params": {"cursor": "../token"}}, "bad_cursor"),
            ("GET", "nothing", {}, "bad_request"),
        ]:
            with pytest.raises(errors.RequestRefusedError) as refusal:
                await client.request(method, path, **options)
            assert refusal.value.cause == cause, (path, refusal.value)
        with socket.create_connection(("127.0.0.1", collector.port)) as nonsense:
            nonsense.sendall(b"GET / HTTP/9\r\n\0\r\n\r\n")
            assert b" 400 " in nonsense.recv(100)
        health = await client.health()
        assert (list(health.devices), health.walk_seconds_left) == (OURS[:1], 0)


async def test_by_default_it_makes_a_private_token_and_listens_on_loopback(tmp_path, session):
    with Collector(tmp_path, env={"CSI_ROOMS_TOKEN": ""}) as collector:
        path = collector.data / "token"
        collector.token = path.read_text().strip()
        first = await collector.client(session).info()
        assert path.stat().st_mode & 0o77 == 0
        with socket.socket() as beside:
            beside.bind(("127.0.0.2", collector.port))  # which a listener on all addresses would prevent
        with pytest.raises(RuntimeError, match="another collector is using"):
            Collector(tmp_path).start()
        assert collector.stop() == 0
        with pytest.raises(errors.CollectorDownError):
            await collector.client(session).info()
        collector.start()
        assert (await collector.client(session).info()).id == first.id
    assert collector.token not in collector.log


async def test_tls_trusts_the_pinned_certificate_and_no_other(tmp_path, session):
    with Collector(tmp_path, "--tls") as collector:
        fingerprint = await api.fetch_fingerprint("127.0.0.1", collector.port)
        assert fingerprint in collector.log
        for options in {"tls": True}, {"fingerprint": hashlib.sha256(b"another").hexdigest()}:
            with pytest.raises(errors.CertificateError):
                await collector.client(session, **options).info()
        with pytest.raises(errors.CollectorError):
            await collector.client(session).info()
        collector.stop()
        own = (collector.data / "certificate.pem").rename(tmp_path / "own.pem")
        collector.arguments = ["--certificate", own]
        collector.start()
        assert await collector.client(session, fingerprint=fingerprint).info()


@pytest.mark.parametrize(
    ("answer", "error"),
    [
        ({"text": "<html>"}, errors.BadResponseError),
        ({"status": 401}, errors.BadResponseError),
        ({"status": 404, "headers": {"CSI-API": "2,3"}}, errors.IncompatibleError),
        ({"text": "[]", "headers": {"CSI-API": "1,2"}}, errors.BadResponseError),
        ({"status": 302, "headers": {"CSI-API": "1", "Location": "/elsewhere"}}, errors.BadResponseError),
        ({"body": bytes(api.MAX_RESPONSE_BYTES + 1), "headers": {"CSI-API": "1"}}, errors.BadResponseError),
    ],
    ids=["a web page", "a login", "another version", "another shape", "a redirect", "too much"],
)
async def test_other_servers_give_typed_errors(session, answer, error):
    async def handle(_):
        return web.Response(**answer)

    app = web.Application()
    app.router.add_get("/v1/{route}", handle)
    async with TestServer(app) as other:
        client = api.Client(session, other.host, other.port, "token")
        for call in client.info, client.health, client.live, lambda: client.windows(None):
            with pytest.raises(error):
                await call()


async def test_an_address_that_cannot_be_one_is_down(session):
    with pytest.raises(errors.CollectorDownError):
        await api.Client(session, "http://[/", 1, "token").info()


def test_both_sides_state_the_same_limits():
    assert server.API_VERSIONS.split(",") == [str(api.API_VERSION)]
    assert (api.DEFAULT_PORT, MAX_TARGETS) == (command.DEFAULT_PORT, watch.MAX_DEVICES)
    assert LEASE_SECONDS <= settings.MAX_WALK_LEASE_SECONDS
