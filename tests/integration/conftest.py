import threading

import numpy as np
import pytest
from homeassistant.setup import async_setup_component

from csi_rooms_simulator.capture import capture, header
from csi_rooms_simulator.home import random_home
from csi_rooms_simulator.radio import BRICK
from csi_rooms_simulator.tracks import guided_walk
from csi_rooms_simulator.trials import START
from custom_components.csi_rooms.engine import auto
from custom_components.csi_rooms.engine.types.results import Placement, Result, Status
from tests.collector.process import Collector
from tests.integration.rig import Rig


@pytest.fixture
async def rig(hass, enable_custom_integrations, socket_enabled, tmp_path):
    """Home Assistant, ready for `await rig.start(collector)`."""
    hass.config.config_dir = str(tmp_path / "config")
    (tmp_path / "config").mkdir()
    assert await async_setup_component(hass, "homeassistant", {})
    return Rig(hass)


class Engine:
    """Stands where `auto.place` does, for tests of what the integration makes of an answer."""

    def __init__(self, rig):
        self._rig = rig
        self.result = Result({})
        self.calls = []
        self.entered, self.may_answer = threading.Event(), threading.Event()
        self.may_answer.set()

    def place(self, windows, **arguments):
        result = self.result
        self.calls.append(arguments)
        self.entered.set()
        assert self.may_answer.wait(60)
        arguments["windows"] = list(windows)
        return result

    def says(self, placements, **others):
        """By device name: a placement, or the name of the area that it is surely in."""
        rig = self._rig
        self.result = Result(
            {
                rig.macs[name]: Placement(Status.PLACED, 1, rig.area(answer), 0.99)
                if isinstance(answer, str)
                else answer
                for name, answer in placements.items()
            },
            **others,
        )

    async def answers(self, placements, **others):
        self.says(placements, **others)
        return await self._rig.act("regroup")

    async def hold(self):
        """Starts a grouping, and returns its task once the engine is running. `may_answer.set()` lets it end."""
        self.entered.clear()
        self.may_answer.clear()
        task = self._rig.hass.async_create_background_task(self._rig.home.grouping.async_run(), "held grouping")
        await self._rig.until(self.entered.is_set)
        return task


@pytest.fixture
def engine(rig, monkeypatch):
    engine = Engine(rig)
    monkeypatch.setattr(auto, "place", engine.place)
    yield engine
    engine.may_answer.set()


@pytest.fixture(scope="session")
def idle_collector(tmp_path_factory):
    """A real collector with no radio."""
    with Collector(tmp_path_factory.mktemp("idle")) as collector:
        yield collector


@pytest.fixture(scope="session")
def flat(tmp_path_factory):
    """A simulated flat of three rooms with three devices each, and a capture of someone going round it."""
    home = random_home(5, [3, 3, 3], "bfi", physics=BRICK)
    walker, spans = guided_walk(home.plan, [0, 1, 2] * 4, START + 240, 180, np.random.default_rng(0))
    home.bodies.append(walker)
    path = tmp_path_factory.mktemp("flat") / "flat.pcap"
    path.write_bytes(header(home) + b"".join(capture(home, START, spans[-1][1])))
    return home, path
