"""A collector stops when it is no longer wanted, and nothing said of it outlasts its cause."""

import pytest
from homeassistant.config_entries import ConfigEntryDisabler
from homeassistant.helpers import issue_registry as ir
from homeassistant.helpers.aiohttp_client import async_get_clientsession

from csi_rooms_demo.instance import free_port
from custom_components.csi_rooms.receivers.collector import coordinator
from custom_components.csi_rooms.receivers.collector.errors import BadResponseError
from custom_components.csi_rooms.receivers.collector.models import Diagnosis, decode_health
from custom_components.csi_rooms.receivers.collector.reporting import async_describe_problem
from custom_components.csi_rooms.receivers.collector.titles import free_title
from tests.collector.process import Collector
from tests.integration.rig import answers

OLD_HEALTH = b"""{"sources": [], "walk_seconds_left": 0, "spool_bytes": 0, "later": 1,
"devices": {"a": {"frames_per_second": 1, "last_heard": null,
"kinds": [], "sources": [], "dropped": {}, "ping": "off"}},
"problems": [{"cause": "no_source", "source": "", "message": "It has none."}]}"""


@pytest.fixture(scope="module")
def other_collector(tmp_path_factory):
    with Collector(tmp_path_factory.mktemp("other")) as collector:
        yield collector


async def watched(rig, collector):
    return list((await collector.client(async_get_clientsession(rig.hass)).health()).devices)


async def reconfigure(rig, subentry_id, given=None):
    flows = rig.hass.config_entries.subentries
    context = {"source": "reconfigure", "subentry_id": subentry_id}
    flow = await flows.async_init((rig.entry.entry_id, "collector"), context=context)
    return await flows.async_configure(flow["flow_id"], given) if given else flow


def suggested(flow):
    return {key: key.description["suggested_value"] for key in flow["data_schema"].schema if key.description}


@pytest.mark.parametrize("how", ["delete", "delete_unloaded", "disable", "remove", "replace"])
async def test_a_collector_that_is_no_longer_wanted_forgets_its_devices(rig, idle_collector, other_collector, how):
    rig.add("lamp")
    await rig.start(idle_collector)
    entries, entry = rig.hass.config_entries, rig.entry
    (subentry_id,) = entry.subentries
    await rig.unload()
    assert await watched(rig, idle_collector) == [rig.macs["lamp"]], "it goes on over a restart"
    if how != "delete_unloaded":
        await rig.load()
    if how == "disable":
        await entries.async_set_disabled_by(entry.entry_id, ConfigEntryDisabler.USER)
    elif how == "remove":
        entries.async_remove_subentry(entry, subentry_id)
    elif how == "replace":
        await reconfigure(rig, subentry_id, answers(other_collector))
    else:
        await entries.async_remove(entry.entry_id)
    await rig.settle()
    assert await watched(rig, idle_collector) == []
    if how == "disable":
        await entries.async_set_disabled_by(entry.entry_id, None)
        await rig.settle()
        await rig.fetch()
        assert await watched(rig, idle_collector) == [rig.macs["lamp"]]


async def test_a_collector_that_is_down_does_not_keep_the_integration_from_being_deleted(rig, idle_collector, caplog):
    await rig.start(idle_collector)
    await rig.unload()
    (subentry,) = rig.entry.subentries.values()
    rig.hass.config_entries.async_update_subentry(rig.entry, subentry, data=answers(idle_collector, port=free_port()))
    assert await rig.hass.config_entries.async_remove(rig.entry.entry_id) == {"require_restart": False}
    assert "Could not tell the collector" in caplog.text


async def test_each_complaint_ends_with_its_cause(rig, idle_collector, monkeypatch):
    monkeypatch.setattr(coordinator, "FAILURES_TO_REPORT", 3)
    await rig.start(idle_collector)
    (collector,) = rig.home.receivers.collectors.values()

    async def complaints(polls=3, **changes):
        """What Repairs and the list of flows show once the collector has behaved as these settings make it."""
        collector.client = coordinator.make_client(rig.hass, answers(idle_collector, **changes))
        for _ in range(polls):
            await rig.fetch()
        issues = {issue.translation_key for issue in ir.async_get(rig.hass).issues.values()}
        return issues & {"collector_down", "config_entry_reauth"}, len(rig.hass.config_entries.flow.async_progress())

    assert await complaints(port=free_port()) == ({"collector_down"}, 0)
    assert await complaints(token="other") == ({"config_entry_reauth"}, 1)
    assert await complaints(1, port=free_port()) == ({"config_entry_reauth"}, 1)
    assert await complaints(1) == (set(), 0)
    assert await complaints(port=free_port()) == ({"collector_down"}, 0)
    assert await complaints(1) == (set(), 0)


async def test_a_refused_token_is_never_offered_again(rig, idle_collector):
    await rig.start(idle_collector)
    (subentry,) = rig.entry.subentries.values()
    assert suggested(await reconfigure(rig, subentry.subentry_id))["token"] == idle_collector.token
    refused = await reconfigure(rig, subentry.subentry_id, answers(idle_collector, token="wrong"))
    assert suggested(refused).keys() == {"host", "port", "ssl"}

    rig.hass.config_entries.async_update_subentry(rig.entry, subentry, data=answers(idle_collector, token="old"))
    await rig.settle()
    await rig.fetch()
    (reauth,) = rig.hass.config_entries.flow.async_progress()
    assert suggested(await rig.hass.config_entries.flow.async_configure(reauth["flow_id"])) == {}
    assert "token" not in suggested(await reconfigure(rig, subentry.subentry_id))


async def test_no_two_collectors_have_the_same_title(rig, idle_collector, other_collector):
    def titles():
        return [subentry.title for subentry in rig.entry.subentries.values()]

    await rig.start(idle_collector, other_collector)
    distinct = ["127.0.0.1", f"127.0.0.1:{other_collector.port}"]
    assert titles() == distinct
    second = list(rig.entry.subentries.values())[1]
    await reconfigure(rig, second.subentry_id, answers(other_collector))
    assert titles() == distinct

    await rig.settle()
    await rig.unload()
    rig.hass.config_entries.async_update_subentry(rig.entry, second, title="127.0.0.1")  # as version 0.1.0 stored it
    await rig.load()
    assert titles() == distinct
    assert free_title("::1", {"host": "::1", "port": 1}, {"::1", "[::1]:1"}) == "[::1]:1 (2)"


async def test_a_diagnosis_has_our_own_text_if_there_is_one_and_otherwise_the_collectors(rig):
    await rig.start()
    known = Diagnosis("wrong_baud", "ttyUSB0", "Garbage.", "wrong_baud", {"baud": "9600"})
    problem = async_describe_problem(rig.hass, known, "Pi")
    assert (problem.key, problem.title, problem.placeholders) == (
        "collector_wrong_baud",
        "Pi, ttyUSB0",
        {"baud": "9600"},
    )
    for unknown in *decode_health(OLD_HEALTH).problems, Diagnosis("no_source", "", "It has none.", "from_the_future"):
        problem = async_describe_problem(rig.hass, unknown, "Pi")
        assert (problem.key, problem.placeholders) == ("collector_problem", {"source": "Pi", "message": "It has none."})


@pytest.mark.parametrize(
    ("good", "bad"), [(b'second": 1', b'second": "fast"'), (b'"problems"', b'"other"'), (b"{", b"[")]
)
def test_health_of_the_wrong_shape_is_refused(good, bad):
    with pytest.raises(BadResponseError):
        decode_health(OLD_HEALTH.replace(good, bad))
