"""Set-up, against the real collector."""

from types import SimpleNamespace
from unittest.mock import patch

import pytest
from aiohasupervisor import SupervisorError
from aiohttp import web
from homeassistant.components.hassio.discovery import HassIODiscovery
from homeassistant.helpers.aiohttp_client import async_get_clientsession
from homeassistant.helpers.service_info.hassio import HassioServiceInfo

from csi_rooms_demo.instance import free_port
from custom_components.csi_rooms.const import DEFAULT_OPTIONS, DOMAIN
from tests.collector.process import Collector
from tests.integration.rig import answers

STATUS = "sensor.csi_rooms_status"
UUID = "0123456789abcdef0123456789abcdef"


async def submit(rig, given, flow=None):
    flows = rig.hass.config_entries.flow
    flow = flow or await flows.async_init(DOMAIN, context={"source": "user"})
    result = await flows.async_configure(flow["flow_id"], given)
    await rig.settle()
    return result


async def discover(rig, collector, **changes):
    info = await collector.client(async_get_clientsession(rig.hass)).info()
    announcement = HassioServiceInfo(answers(collector, id=info.id) | changes, "CSI Rooms", "csi_rooms", UUID)
    flow = await rig.hass.config_entries.flow.async_init(DOMAIN, context={"source": "hassio"}, data=announcement)
    await rig.settle()
    return flow


def settings(rig):
    return [dict(subentry.data) for subentry in rig.entry.subentries.values()]


async def test_each_mistake_is_named_and_can_be_put_right(rig, idle_collector, aiohttp_server):
    async def newer(request):
        return web.Response(headers={"CSI-API": "99"})

    app = web.Application()
    app.router.add_get("/v1/info", newer)
    flow = None
    for mistake, error in [
        ({"port": free_port()}, "cannot_connect"),
        ({"host": "http://["}, "cannot_connect"),
        ({"ssl": True}, "cannot_connect"),
        ({"token": "another-token-than-that"}, "invalid_auth"),
        ({"token": "tökén\nof two lines"}, "cannot_connect"),
        ({"port": (await aiohttp_server(web.Application())).port}, "bad_response"),
        ({"port": (await aiohttp_server(app)).port}, "incompatible"),
    ]:
        flow = await submit(rig, answers(idle_collector, **mistake), flow)
        assert flow["errors"] == {"base": error}, mistake
    assert (await submit(rig, answers(idle_collector), flow))["type"] == "create_entry"
    assert (await submit(rig, answers(idle_collector)))["reason"] == "already_configured"


@pytest.mark.parametrize("host", ["http://127.0.0.1:{}/", " 127.0.0.1:{} "])
async def test_the_address_may_be_pasted_as_the_collector_prints_it(rig, idle_collector, host):
    await submit(rig, {"host": host.format(idle_collector.port), "token": f" {idle_collector.token}\n"})
    assert settings(rig) == [answers(idle_collector, ssl=False)]


async def test_collectors_are_added_moved_and_removed_without_losing_the_home(rig, engine, idle_collector, tmp_path):
    lamp = rig.add("lamp")
    await rig.start(idle_collector)
    await engine.answers({"lamp": "Kitchen"})
    flows, handler = rig.hass.config_entries.subentries, (rig.entry.entry_id, "collector")
    with Collector(tmp_path) as other:
        flow = await flows.async_init(handler, context={"source": "user"})
        await flows.async_configure(flow["flow_id"], answers(other))
        await rig.settle()
        first, second = rig.entry.subentries
        rig.hass.config_entries.async_remove_subentry(rig.entry, first)
        await rig.settle()
        assert (await submit(rig, answers(idle_collector)))["reason"] == "collector_added"
        assert len(rig.home.receivers.collectors) == 2

        other.stop()
        await rig.fetch()
        assert rig.state(STATUS) == "collector_down"
        other.port = 0
        other.start()
        for target, reason in (idle_collector, "already_configured"), (other, "reconfigure_successful"):
            flow = await flows.async_init(handler, context={"source": "reconfigure", "subentry_id": second})
            assert (await flows.async_configure(flow["flow_id"], answers(target)))["reason"] == reason
        await rig.settle()
        await rig.fetch()
        assert rig.state(STATUS) == "waiting_for_frames"
        assert (await rig.act("undo"))["device_ids"] == [lamp]
        await rig.unload()


async def test_a_refused_token_asks_for_that_collectors_new_one(rig, idle_collector):
    await rig.start(idle_collector)
    (subentry,) = rig.entry.subentries.values()
    rig.hass.config_entries.async_update_subentry(rig.entry, subentry, data=answers(idle_collector, token="old"))
    await rig.settle()
    await rig.fetch()
    assert rig.state(STATUS) == "token_refused"
    (flow,) = rig.hass.config_entries.flow.async_progress()
    assert (await submit(rig, {"token": "wrong"}, flow))["errors"] == {"base": "invalid_auth"}
    assert (await submit(rig, {"token": idle_collector.token}, flow))["reason"] == "reauth_successful"
    await rig.fetch()
    assert rig.state(STATUS) == "no_devices"


async def test_reauthenticating_a_collector_that_has_been_removed_says_so(rig, idle_collector):
    await rig.start(idle_collector)
    (subentry_id,) = rig.entry.subentries
    rig.entry.async_start_reauth(rig.hass, data={"subentry_id": subentry_id})
    await rig.settle()
    (flow,) = rig.hass.config_entries.flow.async_progress()
    with patch.object(rig.hass.config_entries, "async_schedule_reload"):  # A reload would end the flow.
        rig.hass.config_entries.async_remove_subentry(rig.entry, subentry_id)
        assert (await submit(rig, {"token": idle_collector.token}, flow))["reason"] == "collector_removed"


async def test_a_certificate_is_shown_and_then_pinned(rig, tmp_path):
    with Collector(tmp_path, "--tls") as collector:
        flow = await submit(rig, answers(collector, ssl=True))
        fingerprint = flow["description_placeholders"]["fingerprint"]
        assert len(fingerprint) == 64
        assert fingerprint in collector.log
        await submit(rig, {}, flow)
        await rig.fetch()
        assert (settings(rig)[0]["fingerprint"], rig.state(STATUS)) == (fingerprint, "no_devices")
        await rig.unload()


async def test_the_add_on_is_set_up_in_one_click_and_its_removal_deletes_nothing(rig, idle_collector):
    flow = await discover(rig, idle_collector)
    assert (await discover(rig, idle_collector))["reason"] == "already_in_progress"
    assert (await submit(rig, {}, flow))["type"] == "create_entry"
    assert (await discover(rig, idle_collector))["reason"] == "already_configured"

    async def gone(uuid):
        raise SupervisorError

    supervisor = SimpleNamespace(discovery=SimpleNamespace(get=gone))
    with patch("homeassistant.components.hassio.discovery.get_supervisor_client", return_value=supervisor):
        await HassIODiscovery(rig.hass).async_process_del({"service": DOMAIN, "uuid": UUID})
    assert settings(rig) == [answers(idle_collector)]


async def test_an_add_on_that_is_installed_anew_takes_the_old_ones_place(rig, idle_collector):
    await submit(rig, {}, await discover(rig, idle_collector))
    (subentry,) = rig.entry.subentries.values()
    collector_id, old = subentry.unique_id, answers(idle_collector, token="old")
    rig.hass.config_entries.async_update_subentry(rig.entry, subentry, data=old, unique_id="old")
    assert (await discover(rig, idle_collector))["reason"] == "already_configured"
    await rig.fetch()
    await rig.fetch()
    assert (settings(rig), subentry.unique_id) == ([answers(idle_collector)], collector_id)


async def test_options_take_effect(rig):
    await rig.start()
    flow = await rig.hass.config_entries.options.async_init(rig.entry.entry_id)
    assert {
        key: key.description["suggested_value"] for key in flow["data_schema"].schema if key.description
    } == DEFAULT_OPTIONS
    await rig.hass.config_entries.options.async_configure(
        flow["flow_id"], DEFAULT_OPTIONS | {"automatic": False, "rooms": 4.0}
    )
    await rig.settle()
    assert (rig.home.devices.automatic, repr(rig.home.options["rooms"])) == (False, "4")


@pytest.mark.parametrize("given", [{}, {"host": " ", "token": "", "port": 8737, "ssl": False}])
async def test_the_home_is_set_up_with_no_receiver_in_one_confirmation(rig, idle_collector, given):
    flows = rig.hass.config_entries.flow
    other_tab = await flows.async_init(DOMAIN, context={"source": "user"})
    assert (await submit(rig, given))["type"] == "create_entry"
    assert (settings(rig), rig.state(STATUS)) == ([], "no_collector")
    assert (await submit(rig, given, other_tab))["reason"] == "home_exists"

    flow = await flows.async_init(DOMAIN, context={"source": "user"})
    assert flow["step_id"] == "collector"
    assert (await submit(rig, answers(idle_collector), flow))["reason"] == "collector_added"
    assert settings(rig) == [answers(idle_collector, ssl=False)]


@pytest.mark.parametrize(("given", "missing"), [({"host": "127.0.0.1"}, "token"), ({"token": "a-token"}, "host")])
async def test_half_of_a_collectors_settings_is_pointed_out(rig, given, missing):
    assert (await submit(rig, given))["errors"] == {missing: "required"}


async def test_a_changed_certificate_is_confirmed_without_typing_the_token_again(rig, tmp_path):
    with Collector(tmp_path, "--tls") as collector:
        await submit(rig, {}, await submit(rig, answers(collector, ssl=True)))
        (subentry,) = rig.entry.subentries.values()
        pinned = dict(subentry.data)
        rig.hass.config_entries.async_update_subentry(rig.entry, subentry, data=pinned | {"fingerprint": "00" * 32})
        await rig.settle()
        await rig.fetch()
        (flow,) = rig.hass.config_entries.flow.async_progress()
        (field,) = (await submit(rig, None, flow))["data_schema"].schema
        flow = await submit(rig, {"token": field.description["suggested_value"]}, flow)
        assert ((await submit(rig, {}, flow))["reason"], settings(rig)) == ("reauth_successful", [pinned])
        await rig.unload()
