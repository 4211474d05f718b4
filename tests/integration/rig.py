"""A test's Home Assistant, with the integration and whatever devices the test adds."""

import asyncio
import time
from datetime import timedelta

from homeassistant.core import callback
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers import issue_registry as ir
from homeassistant.util import dt as dt_util
from pytest_homeassistant_custom_component.common import MockConfigEntry, async_fire_time_changed

from csi_rooms_simulator.home import mac_address
from custom_components.csi_rooms.const import DOMAIN


def answers(collector, **changes):
    """What a user types to add this collector."""
    return {"host": collector.host, "port": collector.port, "token": collector.token} | changes


def listed(chunks):
    """Windows, in a form that can be compared."""
    return sorted(
        (chunk.links[link], start, variance)
        for chunk in chunks
        for link, start, variance in chunk.rows[["link", "start", "variance"]].tolist()
    )


async def spooled(client):
    """All the windows that a collector has, listed."""
    pages = [await client.windows(None)]
    while pages[-1].more:
        pages.append(await client.windows(pages[-1].cursor))
    return listed(page.windows for page in pages)


class Rig:
    """Devices go by their names. The nth that is added has the simulator's nth address."""

    def __init__(self, hass):
        self.hass = hass
        self.devices, self.entities, self.areas = dr.async_get(hass), er.async_get(hass), ar.async_get(hass)
        self.ids, self.macs = {}, {}

    @property
    def entry(self):
        (entry,) = self.hass.config_entries.async_entries(DOMAIN)
        return entry

    @property
    def home(self):
        return self.entry.runtime_data

    async def start(self, *collectors, **options):
        """Adds the integration: through its flow if there are collectors."""
        flows = self.hass.config_entries.flow
        for collector in collectors:
            flow = await flows.async_init(DOMAIN, context={"source": "user"})
            result = await flows.async_configure(flow["flow_id"], answers(collector))
            assert result["type"] == "create_entry" or result["reason"] == "collector_added", result
            await self.settle()
        if not collectors:
            MockConfigEntry(domain=DOMAIN, unique_id=DOMAIN, options=options).add_to_hass(self.hass)
            await self.load()
        elif options:
            self.hass.config_entries.async_update_entry(self.entry, options=options)
            await self.settle()
        await self.fetch()

    async def load(self):
        assert await self.hass.config_entries.async_setup(self.entry.entry_id)
        await self.settle()

    async def unload(self):
        assert await self.hass.config_entries.async_unload(self.entry.entry_id)
        await self.settle()

    async def restart(self):
        await self.unload()
        await self.load()

    async def fetch(self):
        await self.home.receivers.async_fetch_now()
        await self.settle()

    async def settle(self):
        for _ in range(3):
            await self.hass.async_block_till_done()
            await asyncio.sleep(0)

    @property
    def known(self):
        return self.home.knowledge.premises().known

    async def skip(self, seconds):
        """Fires the timers that are due within this time. The clock stays."""
        await self.settle()
        async_fire_time_changed(self.hass, dt_util.utcnow() + timedelta(seconds=seconds))
        await self.settle()

    async def until(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "it never happened"
            await asyncio.sleep(0.02)

    async def act(self, action, context=None, **data):
        responds = self.hass.services.supports_response(DOMAIN, action) != "none"
        response = await self.hass.services.async_call(DOMAIN, action, data, True, context, return_response=responds)
        await self.settle()
        return response

    def area(self, name):
        return self.areas.async_get_or_create(name).id

    def add(self, name, area=None, mac=..., entities=("light",), device_class=None, modes=None, model=None):
        """Adds a device from an integration of its own, and returns its id. `modes` are its light's colour modes."""
        self.macs[name] = mac = mac_address(len(self.ids) + 1) if mac is ... else mac
        entry = MockConfigEntry(domain="test")
        entry.add_to_hass(self.hass)
        self.ids[name] = device_id = self.devices.async_get_or_create(
            config_entry_id=entry.entry_id,
            identifiers={("test", name)},
            connections={(dr.CONNECTION_NETWORK_MAC, mac)} if mac else set(),
            name=name,
            model=model,
        ).id
        for domain in entities:
            self.entities.async_get_or_create(
                domain,
                "test",
                name,
                device_id=device_id,
                suggested_object_id=name,
                original_device_class=device_class,
                capabilities=modes and {"supported_color_modes": modes},
            )
        if area:
            self.put(name, area)
        return device_id

    def obey(self):
        """From now on, lights do as they are told."""

        @callback
        def switch(call):
            self.hass.states.async_set(call.data["entity_id"], call.service.removeprefix("turn_"), context=call.context)

        for service in ("turn_on", "turn_off"):
            self.hass.services.async_register("light", service, switch)

    def put(self, name, area):
        """What a person does on the device's page."""
        self.devices.async_update_device(self.ids[name], area_id=area and self.area(area))

    def where(self, name):
        area_id = self.devices.async_get(self.ids[name]).area_id
        return area_id and self.areas.async_get_area(area_id).name

    def view(self, name):
        return self.home.devices.get(self.ids[name])

    def state(self, entity_id):
        return self.hass.states.get(entity_id).state

    @property
    def issues(self):
        """By translation key."""
        return {
            issue.translation_key: issue for issue in ir.async_get(self.hass).issues.values() if issue.domain == DOMAIN
        }
