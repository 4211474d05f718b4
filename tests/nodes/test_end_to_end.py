"""Compiled nodes, Home Assistant's own `esphome` integration and ours, in real time."""

import asyncio
import os
import subprocess
import sys
from contextlib import aclosing
from pathlib import Path

import psutil
import pytest

from csi_rooms_demo.house import FURNISHING
from csi_rooms_demo.instance import Instance, until
from csi_rooms_demo.nodes.mesh import MeshHouse, running_nodes
from csi_rooms_demo.nodes.process import HostNode
from csi_rooms_demo.nodes.walk import finish_walk, walk_room
from csi_rooms_demo.radio import collector
from csi_rooms_simulator.capture import capture
from custom_components.csi_rooms.receivers.esphome.stream import ResetReason

pytestmark = [pytest.mark.usefixtures("node_network"), pytest.mark.timeout(600)]

ROOT = Path(__file__).parents[2]


class HouseWithCollector(MeshHouse):
    """A collector with a board on USB hears the last channel."""

    def frames(self, start, end):
        return b"".join(capture(self.cells[-1], start, end, len(self.cells) - 1))


async def walk_view(home):
    async with aclosing(home.subscribe("csi_rooms/subscribe")) as events:
        return (await anext(events))["home"]["walk"]


def test_the_demo_places_the_house_with_three_nodes_on_three_channels_and_leaves_nothing(tmp_path):
    done = subprocess.run(
        [sys.executable, "-m", "csi_rooms_demo", "--nodes", "--once"],
        env=os.environ
        | {
            "PYTHONPATH": f"{ROOT}:{ROOT / 'demo'}",
            "TMPDIR": str(tmp_path),
            "COLUMNS": "120",
            "OPENBLAS_NUM_THREADS": "1",
        },
        capture_output=True,
        text=True,
    )

    assert done.returncode == 0, done.stdout + done.stderr
    assert all(f"listens on channel {channel}." in done.stdout for channel in (1, 6, 11))
    went_off = [line.partition(": ")[2] for line in done.stdout.splitlines() if "Lights that went off" in line]
    assert went_off == ["none", "Hob light, Pendant", "Floor lamp, Reading light"]
    assert not list(tmp_path.iterdir())
    assert not [one for one in psutil.process_iter(["environ"]) if str(tmp_path) in str(one.info["environ"])]


async def test_nodes_and_a_collector_add_up_and_a_node_killed_in_mid_walk_costs_only_that_room(tmp_path):
    house = HouseWithCollector(FURNISHING[:2], seed=5)
    first, second = dict.fromkeys(house.rooms.values())
    async with (
        Instance(tmp_path / "config", house.devices()) as home,
        running_nodes(tmp_path / "nodes", house, count=2) as nodes,
        collector(tmp_path / "collector", house) as answers,
    ):
        await home.add_integration(**answers)
        for node in nodes:  # after the integration, so that they are found as they appear
            await node.add_to(home)
            await node.wait_until_listening(home)
        await walk_room(home, house, first)

        walking = asyncio.create_task(walk_room(home, house, second, 120))
        await asyncio.sleep(6)
        await nodes[1].kill()

        async def interrupted():
            return (await walk_view(home))["interrupted"]

        assert [(await home.area_names())[area_id] for area_id in await until(interrupted, "the gap", 100)] == [second]
        walking.cancel()
        await nodes[1].start()
        await nodes[1].wait_until_listening(home)
        await walk_room(home, house, second)
        await finish_walk(home, house)

        areas = await home.areas()
        assert all(areas[name] in (room, None) for name, room in house.rooms.items())
        placed = {device.mac for device in house.devices() if areas[device.name]}
        assert all(placed & {device.mac for device in cell.devices} for cell in house.cells), areas
        assert {areas[name] for name in house.rooms} >= {first, second}, areas
        assert not any(areas[node.name] for node in nodes), "each is alone on its channel, so nothing tells its room"
        assert not home.complaints()


async def test_repairs_tells_of_a_node_that_keeps_crashing_and_lets_it_try_again(tmp_path):
    async def issue():
        issues = (await home.command("repairs/list_issues"))["issues"]
        return next((one for one in issues if one["domain"] == "csi_rooms" and node.name in str(one)), None)

    async def no_issue():
        return not await issue()

    async with Instance(tmp_path / "config", MeshHouse().devices()) as home, HostNode(tmp_path / "node") as node:
        await node.add_to(home)
        await home.add_integration()
        for _ in range(3):
            await node.wait_until_listening(home)
            await node.kill()
            await node.start(ResetReason.PANIC)

        assert (await until(issue, "the repair"))["translation_key"] == "node_fallback"
        assert "named devices" not in node.log()
        switch = (await node.view(home))["switch"]
        await home.act("switch.turn_off", entity_id=switch)
        await home.act("switch.turn_on", entity_id=switch)
        await node.wait_until_listening(home)
        await until(no_issue, "the repair to go")
