"""An address that was guessed from the network never joins two devices, and goes when it is contradicted."""

import pytest
from homeassistant.exceptions import ServiceValidationError

from custom_components.csi_rooms.engine import Placement, Status
from tests.integration.test_addresses import IP, OTHER, WIFI, WIRED, device, entry, lease  # noqa: F401

# ruff: noqa: F811  (the fixtures are imported)


async def look_up(rig):
    await rig.home.inventory.async_update_addresses()
    await rig.skip(1)


@pytest.mark.parametrize("lamp_is", ["registered", "only tracked"])
async def test_a_stale_lease_gives_the_tv_nothing_of_the_lamp(rig, engine, lease, entry, lamp_is):
    rig.add("lamp", "Kitchen", mac=OTHER, entities=["light" if lamp_is == "registered" else "device_tracker"])
    rig.ids["tv"] = device(rig.hass, entry("webostv", host=IP), mac=WIRED, name="tv")
    lease(OTHER, IP)
    await rig.start()
    await look_up(rig)
    await engine.answers({"lamp": Placement(Status.KNOWN, 1, "kitchen", 1.0)})
    assert (rig.view("tv").physical.ids, rig.where("tv")) == ((rig.ids["tv"],), None)
    assert (OTHER in rig.view("tv").physical.macs) == (lamp_is == "only tracked")


@pytest.mark.parametrize("cure", ["its own lease", "the other's lease", "the other registers", "unlink", "link"])
async def test_a_contradicted_guess_goes_with_the_area_that_rested_on_it(rig, engine, lease, entry, cure):
    rig.ids["tv"], rig.macs["tv"] = device(rig.hass, entry("webostv", host=IP), mac=WIRED, name="tv"), OTHER
    lease(OTHER, IP)
    await rig.start()
    await look_up(rig)
    await engine.answers({"tv": "Kitchen"})
    assert rig.where("tv") == "Kitchen"
    match cure:
        case "its own lease":
            lease(WIRED, IP)
        case "the other's lease":
            lease(OTHER, "192.168.1.30")
        case "the other registers":
            rig.add("lamp", mac=OTHER)
        case "unlink":
            await rig.act("link", device_id=rig.ids["tv"])
        case "link":
            await rig.act("link", device_id=rig.ids["tv"], mac=WIFI)
    for _ in range(2):
        await look_up(rig)
        assert (OTHER in rig.view("tv").physical.macs, rig.where("tv")) == (False, None)
        await rig.restart()


async def test_a_guess_stands_while_the_network_says_nothing(rig, lease, entry):
    rig.ids["speaker"] = device(rig.hass, entry("wyoming", host=IP))
    lease(WIFI, IP)
    await rig.start()
    await look_up(rig)
    rig.hass.config.components.remove("dhcp")
    await rig.restart()
    await look_up(rig)
    assert rig.view("speaker").physical.macs == (WIFI,)


async def test_linking_parts_two_devices_that_a_wrong_link_joined(rig):
    rig.add("lamp", "Kitchen", mac=OTHER)
    tv = rig.add("tv", mac=None, entities=["media_player"])
    await rig.start()
    await look_up(rig)
    await rig.act("link", device_id=tv, mac=OTHER)
    assert rig.where("tv") == "Kitchen"
    await rig.act("link", device_id=tv, mac=WIFI)
    assert (rig.view("lamp").physical.macs, rig.view("tv").physical.macs) == ((OTHER,), (WIFI,))
    assert (rig.where("lamp"), rig.where("tv")) == ("Kitchen", None)


async def test_a_device_is_linked_by_its_ip_address(rig, lease):
    lamp, cast = rig.add("lamp", mac=OTHER), rig.add("cast", mac=None)
    lease(WIFI, IP)
    await rig.start()
    await look_up(rig)
    for ip, message in ("8.8.8.8", "not an IPv4 address in a home"), ("192.168.1.99", "Give its MAC"):
        with pytest.raises(ServiceValidationError, match=message):
            await rig.act("link", device_id=cast, ip=ip)
    await rig.act("link", device_id=cast, ip=f" {IP} ")
    await rig.act("link", device_id=lamp, ip="10.0.5.7")
    assert {own.mac: own.ip for own in rig.home.inventory.targets()} == {WIFI: IP, OTHER: "10.0.5.7"}
