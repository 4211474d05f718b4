"""What each released version stored opens whole."""

import json
import shutil

import pytest
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers import floor_registry as fr
from homeassistant.helpers import label_registry as lr
from homeassistant.setup import async_setup_component
from pytest_homeassistant_custom_component.common import MockConfigEntry

from custom_components.csi_rooms.history.archive import folder_of
from custom_components.csi_rooms.store import AreaRecord, State
from custom_components.csi_rooms.store.migrations import from_version_1
from tests.integration.rig import Rig


@pytest.mark.parametrize("load_registries", [False])
async def test_version_1_opens_and_matches_what_is_expected(
    hass, hass_storage, shared, enable_custom_integrations, socket_enabled, tmp_path
):
    released = shared / "released" / "0484189"
    hass_storage |= {path.name: json.loads(path.read_text()) for path in (released / "storage").glob("*.*")}
    stored = hass_storage["csi_rooms.home"]["data"]
    for entry in hass_storage.pop("core.config_entries")["data"]["entries"]:
        fields = {key: entry[key] for key in ("domain", "entry_id", "unique_id", "version", "options")}
        # Its collector is not ours to call, so the entry is set up as if that had been removed.
        MockConfigEntry(**fields).add_to_hass(hass)
    dr.async_setup(hass)
    for registry in (fr, lr, ar, dr, er):
        await registry.async_load(hass)
    hass.config.config_dir = str(tmp_path)
    assert await async_setup_component(hass, "homeassistant", {})
    rig = Rig(hass)
    shutil.copytree(released / "storage" / "csi_rooms", folder_of(hass), copy_function=shutil.copyfile)
    folder_of(hass).chmod(0o755)

    for _ in range(2):
        await rig.load()
        found = {
            own.name: {
                "area_id": own.area_id,
                "area_set_by": own.owner,
                "mac": own.physical.macs[0],
                "ignored": own.ignored,
            }
            for own in rig.home.devices
        }
        assert found == json.loads((released / "expected.json").read_text())
        assert {visit.room: [[visit.start, visit.end]] for visit in rig.home.knowledge.visits()} == stored["walks"]
        assert (rig.home.history.seconds, rig.home.history.damaged, rig.home.store.trusted) == (10870, 0, True)
        placements = (await rig.act("regroup"))["placements"]
        assert all(
            own["likely_area_id"] == own["area_id"]
            for own in placements
            if own["area_set_by"] == "us" and own["status"]
        )
        await rig.unload()
        assert hass_storage["csi_rooms.home"]["version"] == 2


def test_every_section_of_version_1_is_carried_over():
    state = State.from_dict(
        from_version_1(
            {
                "home": {"lost": True},
                "areas": {
                    "lamp": {"area": "hall", "ours": False},
                    "tv": {"area": "den", "ours": True, "at": 5.0, "before": [None, True], "unmodified_since": "then"},
                },
                "insisted": {"lamp": ["hall", 7.0]},
                "macs_by_hand": {"plug": "02:00:00:00:00:01"},
                "macs_by_address": {"tv": "02:00:00:00:00:02"},
                "ignored": {"plug": True},
                "asked_aloud": {"speaker": 9.0},
                "walks": {"hall": [[30, 75]], "den": [[1, 20]]},
                "people": {"webhook_id": "secret"},
                "engine": {"memory": {"groups": {"a": 1}}},
            }
        )
    )
    assert state.device("lamp").area == AreaRecord(area_id="hall", ours=False, insisted_at=7.0)
    assert state.device("tv").area == AreaRecord(area_id="den", written_at=5.0, mac="02:00:00:00:00:02")
    assert (state.device("tv").pending.before, state.device("tv").pending.modified_at) == (AreaRecord(), "then")
    assert (state.device("plug").ignored, state.device("plug").linked_mac) == (True, "02:00:00:00:00:01")
    assert (state.device("speaker").asked_aloud_at, state.webhook_id, state.lost) == (9.0, "secret", True)
    assert [(room.area_id, room.start, room.end) for room in state.walked] == [("den", 1, 20), ("hall", 30, 75)]
    assert state.engine_memory == {"groups": {"a": 1}}
    assert State.from_dict(state.to_dict()) == state
