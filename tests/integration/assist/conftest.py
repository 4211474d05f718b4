import asyncio
from datetime import timedelta

import pytest
from pytest_homeassistant_custom_component.common import MockConfigEntry, async_fire_time_changed

from custom_components.csi_rooms.const import DOMAIN
from custom_components.csi_rooms.engine.types.results import Placement, Result, Status
from custom_components.csi_rooms.placement.grouping import Grouping
from custom_components.csi_rooms.placement.movement import Movement
from custom_components.csi_rooms.voice import lights
from tests.integration.assist.house import House


class Rooms:
    """The integration, with the engine's answers and the live movement under the test's control."""

    def __init__(self, house, freezer):
        self.house, self.hass, self._freezer = house, house.hass, freezer
        self.entry = MockConfigEntry(domain=DOMAIN)
        self.result = Result({})
        self.movement = {}

    @property
    def home(self):
        return self.entry.runtime_data

    async def start(self):
        self.entry.add_to_hass(self.hass)
        assert await self.hass.config_entries.async_setup(self.entry.entry_id)
        await self.hass.async_block_till_done()

    async def restart(self):
        assert await self.hass.config_entries.async_reload(self.entry.entry_id)
        await self.answer(self.result)

    async def set_options(self, **options):
        self.hass.config_entries.async_update_entry(self.entry, options=options)
        await self.hass.async_block_till_done()
        await self.answer(self.result)

    async def answer(self, result):
        self.result = result
        await self.home.grouping.async_run()
        await self.hass.async_block_till_done()

    async def group(self, *entities):
        """The engine finds that these share a room with no name."""
        placements = {entity.mac: Placement(Status.UNNAMED, 1, confidence=0.99) for entity in entities}
        await self.answer(Result(placements, askable=(1,)))

    async def place(self, area, *entities):
        """The engine puts these in an area."""
        placement = Placement(Status.PLACED, 1, self.house.area(area), 0.99)
        await self.answer(Result({entity.mac: placement for entity in entities}))

    async def move(self, **rooms):
        self.movement |= {self.house.area(name): moving for name, moving in rooms.items()}
        await self.home.movement.async_refresh()
        await asyncio.sleep(0)

    async def wait(self, seconds):
        await self.settle()
        self._freezer.tick(timedelta(seconds=seconds))
        async_fire_time_changed(self.hass)
        await self.settle()

    async def settle(self):
        """Lets all that can run do so, including a satellite's talk, which is a background task."""
        quiet = 0
        while quiet < 10:
            await self.hass.async_block_till_done()
            jobs = [job for job in self.hass._background_tasks if not isinstance(job, asyncio.Task)]  # in the executor
            await (asyncio.wait(jobs) if jobs else asyncio.sleep(0))
            quiet = 0 if jobs else quiet + 1


@pytest.fixture
async def house(hass, enable_custom_integrations, tmp_path):
    hass.loop.set_debug(False)  # It records a stack for each of a pipeline's many tasks, which doubles the time.
    hass.config.config_dir = str(tmp_path)
    house = House(hass)
    await house.build()
    return house


@pytest.fixture
async def rooms(house, freezer, monkeypatch):
    rooms = Rooms(house, freezer)

    async def place(self, known):
        return rooms.result

    async def movement(self):
        self.async_set({key: None if moving is None else float(moving) for key, moving in rooms.movement.items()})

    monkeypatch.setattr(lights, "MAX_WAIT_SECONDS", 0)  # The clock is frozen.
    monkeypatch.setattr(Grouping, "_async_place", place)
    monkeypatch.setattr(Movement, "async_refresh", movement)
    await rooms.start()
    return rooms
