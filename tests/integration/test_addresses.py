from base64 import b64encode
from types import SimpleNamespace
from uuid import UUID

import pytest
from homeassistant.components.dhcp.models import DATA_DHCP, DHCPData
from homeassistant.config_entries import ConfigEntryState
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from pytest_homeassistant_custom_component.common import MockConfigEntry

from custom_components.csi_rooms.devices.addresses import async_find_addresses

WIFI, OTHER, WIRED = "02:00:00:00:00:01", "02:00:00:00:00:02", "02:00:00:00:00:03"
IP = "192.168.1.20"


@pytest.fixture
def lease(hass):
    hass.config.components.add("dhcp")
    data = hass.data[DATA_DHCP] = DHCPData(integration_matchers=None)

    def lease(mac, ip, hostname=""):
        data.address_data[mac.replace(":", "")] = {"ip": ip, "hostname": hostname}

    return lease


@pytest.fixture
def entry(hass):
    entries = []

    def entry(domain, runtime_data=None, **data):
        entries.append(made := MockConfigEntry(domain=domain, data=data, state=ConfigEntryState.LOADED))
        made.add_to_hass(hass)
        made.runtime_data = runtime_data
        return made

    yield entry
    for made in entries:
        made.mock_state(hass, ConfigEntryState.NOT_LOADED)


def device(hass, entry, key="one", mac=None, **fields):
    connections = {(dr.CONNECTION_NETWORK_MAC, mac)} if mac else set()
    identifiers = {(entry.domain, key)}
    registry = dr.async_get(hass)
    return registry.async_get_or_create(
        config_entry_id=entry.entry_id, identifiers=identifiers, connections=connections, **fields
    ).id


@pytest.mark.parametrize("host", [IP, "kitchen-pi", "Kitchen-Pi.local"])
async def test_wyoming_satellite(hass, lease, entry, host):
    lease(WIFI, IP, "kitchen-pi")
    satellite = device(hass, entry("wyoming", host=host))
    found = await async_find_addresses(hass)
    assert (found.macs, found.ips) == ({satellite: WIFI}, {WIFI: IP})


async def test_two_satellites_on_one_computer(hass, lease, entry):
    lease(WIFI, IP)
    device(hass, entry("wyoming", host=IP, port=1))
    device(hass, entry("wyoming", host=IP, port=2), "two")
    assert (await async_find_addresses(hass)).macs == {}


async def test_an_address_leased_twice_is_settled_only_by_the_router(hass, lease, entry):
    lease(OTHER, IP)
    lease(WIFI, IP)
    satellite = device(hass, entry("wyoming", host=IP))
    hass.states.async_set("device_tracker.gone", "not_home", {"mac": OTHER, "ip": IP})
    found = await async_find_addresses(hass)
    assert (found.macs, found.ips) == ({}, {})
    hass.states.async_set("device_tracker.pi", "home", {"mac": WIFI.upper(), "ip": IP})
    assert (await async_find_addresses(hass)).macs == {satellite: WIFI}


async def test_an_offline_device_may_have_lost_its_address(hass, lease, entry):
    lease(OTHER, IP)
    wyoming = entry("wyoming", host=IP)
    entity = er.async_get(hass).async_get_or_create(
        "switch", "wyoming", "mute", config_entry=wyoming, device_id=device(hass, wyoming)
    )
    hass.states.async_set(entity.entity_id, "unavailable")
    assert (await async_find_addresses(hass)).macs == {}


async def test_registered_mac_is_replaced_only_if_it_is_not_on_the_network(hass, lease, entry):
    lease(WIFI, IP)
    television = device(hass, entry("webostv", host=IP), mac=WIRED)
    assert (await async_find_addresses(hass)).macs == {television: WIFI}
    lease(WIRED, "192.168.1.21")
    assert (await async_find_addresses(hass)).macs == {}


async def test_a_repeater_is_not_the_device_behind_it(hass, lease, entry):
    lease(OTHER, IP)
    device(hass, entry("devolo_home_network", ip_address="192.168.1.2"), mac=OTHER)
    device(hass, entry("wyoming", host=IP))
    assert (await async_find_addresses(hass)).macs == {}


async def test_a_hub_lends_its_address_to_nothing_behind_it(hass, lease, entry):
    lease(WIFI, IP)
    device(hass, entry("mqtt", host=IP))
    hue = entry("hue", host=IP)
    bridge = device(hass, hue, "bridge")
    device(hass, hue, "bulb", via_device_id=bridge)
    assert (await async_find_addresses(hass)).macs == {bridge: WIFI}


async def test_cast_speaker_but_not_its_group(hass, lease, entry):
    lease(WIFI, IP)
    infos = [SimpleNamespace(uuid=UUID(int=n), host=IP, cast_type=kind) for n, kind in enumerate(["audio", "group"])]
    cast = entry("cast", SimpleNamespace(browser=SimpleNamespace(devices={info.uuid: info for info in infos})))
    speaker, _ = (device(hass, cast, info.uuid.hex) for info in infos)
    assert (await async_find_addresses(hass)).macs == {speaker: WIFI}


async def test_matter_wifi_nodes_only(hass, entry):
    def node(number, *interfaces):
        ips = [b64encode(bytes([192, 168, 1, 20])).decode()]
        listed = [
            {"1": True, "4": b64encode(bytes.fromhex(mac.replace(":", ""))).decode(), "5": ips, "7": kind}
            for mac, kind in interfaces
        ]
        return SimpleNamespace(node_id=number, node_data=SimpleNamespace(attributes={"0/51/0": listed}))

    nodes = [node(26, (WIFI, 1), ("00:00:00:00:00:00", 1)), node(2, (OTHER + ":00:00", 4)), node(3, (WIRED, 2))]
    client = SimpleNamespace(get_nodes=lambda: nodes)
    matter = entry("matter", SimpleNamespace(adapter=SimpleNamespace(matter_client=client)))
    plug, *_ = (device(hass, matter, f"deviceid_{7:016X}-{it.node_id:016X}-MatterNodeDevice") for it in nodes)
    device(hass, matter, f"deviceid_{7:016X}-{26:016X}-5", via_device_id=plug)
    found = await async_find_addresses(hass)
    assert (found.macs, found.ips) == ({plug: WIFI}, {WIFI: IP})


async def test_tuya_id_that_ends_in_a_mac_on_the_network(hass, lease, entry):
    lease(WIFI, IP)
    tuya = entry("tuya")
    plug = device(hass, tuya, "12345678" + WIFI.replace(":", ""))
    device(hass, tuya, "12345678" + OTHER.replace(":", ""))
    device(hass, tuya, "bf0123456789abcdefghij")
    assert (await async_find_addresses(hass)).macs == {plug: WIFI}


async def test_an_integration_that_has_changed_costs_only_its_own_devices(hass, lease, entry):
    lease(WIFI, IP)
    device(hass, entry("cast", object()))
    satellite = device(hass, entry("wyoming", host=IP))
    assert (await async_find_addresses(hass)).macs == {satellite: WIFI}


@pytest.mark.parametrize(
    ("host", "pinged"), [(IP, True), ("8.8.8.8", False), ("127.0.0.1", False), ("169.254.1.1", False), ("a.lan", False)]
)
async def test_only_local_addresses_are_pinged(hass, entry, host, pinged):
    device(hass, entry("esphome", host=host), mac=WIFI)
    assert (await async_find_addresses(hass)).ips == ({WIFI: host} if pinged else {})
