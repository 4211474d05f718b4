import asyncio
import time

import aiohttp
import numpy as np
import psutil
import pytest

from csi_rooms_simulator import encode
from custom_components.csi_rooms.receivers.collector.errors import RequestRefusedError
from tests.collector.process import Collector, pages, until
from tests.collector.traffic import macs, named, offline, records, table
from tests.people.sounds import model_folder, pcm, talk

(LATER,) = macs(1, first=99)
"""Goes on sending after the count, since a stream's last window stays open until a later frame comes."""


def reports(windows):
    return sum(int(row["count"]) for (_, kind, _), row in windows.items() if kind == "bfi")


async def test_counts_beside_a_capture_and_keeps_nothing(tmp_path, socket_enabled):
    audio, devices = pcm(talk("slt", "rms")), macs(20)
    with Collector(tmp_path, "--stdin", "--models", model_folder()) as collector:
        async with aiohttp.ClientSession() as session:
            client, process = collector.client(session), psutil.Process(collector.process.pid)
            await client.watch(named([*devices, LATER]))
            await client.walk(600)  # for windows that end soon
            collector.stdin.write(encode.RADIOTAP_HEADER)
            params = {"phones": f"{len(audio) // 2}:0"}
            sent, heard_meanwhile = [], False
            for _ in range(20):  # a quick count can fall between two of the collector's ticks
                before = (await client.health()).sources[0].last_heard or 0
                counting = asyncio.create_task(
                    client.request_json("POST", "people/count", seconds=200, params=params, data=audio)
                )
                while not counting.done():
                    sent.append(encode.interleave(records("bfi", devices, np.array([time.time()]))))
                    collector.stdin.write(sent[-1])
                    await asyncio.sleep(0.25)
                    last_heard = (await client.health()).sources[0].last_heard or 0
                    heard_meanwhile |= last_heard > before + 0.5 and not counting.done()
                assert (await counting)["speakers"] == 2
                if heard_meanwhile:
                    break
            assert heard_meanwhile
            (tmp_path / "sent.pcap").write_bytes(encode.RADIOTAP_HEADER + b"".join(sent))
            expected = reports(offline(tmp_path / "sent.pcap"))
            assert expected

            async def all_kept():
                collector.stdin.write(encode.interleave(records("rssi", [LATER], np.array([time.time()]))))
                return reports(table(await pages(client))) == expected

            await until(all_kept, 30)
            assert not process.children()
            assert not [region for region in process.memory_maps() if "onnxruntime" in region.path]
    assert sum(path.stat().st_size for path in collector.data.rglob("*")) < len(audio) / 10


async def test_bad_requests_are_refused_and_leave_no_process(tmp_path, socket_enabled):
    with Collector(tmp_path) as collector:
        async with aiohttp.ClientSession() as session:
            for params, body, cause in [
                ({}, b"", "must list"),
                ({"phones": "1:0", "method": "guess"}, b"00", "must be one of"),
                ({"phones": ",".join(["0:0"] * 17)}, b"", "at most 16"),
                ({"phones": "999999999:0"}, b"", "five minutes"),
                ({"phones": "2:0"}, b"00", "length"),
                ({"phones": "2:0"}, b"000000", "length"),
            ]:
                with pytest.raises(RequestRefusedError, match=cause):
                    await collector.client(session).request_json("POST", "people/count", params=params, data=body)
            async with session.post(f"http://127.0.0.1:{collector.port}/v1/people/count?phones=0:0") as response:
                assert response.status == 401
        assert not psutil.Process(collector.process.pid).children()
