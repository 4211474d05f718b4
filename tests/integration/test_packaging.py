"""What hassfest would check, which is not part of Home Assistant's package: the manifest, and that each text exists."""

import json
import re
import string
import subprocess
import sys
from pathlib import Path

import pytest
from homeassistant.helpers.service import async_get_all_descriptions

import csi_collector
import csi_people
from csi_collector import causes
from custom_components import csi_rooms
from custom_components.csi_rooms import options_flow
from custom_components.csi_rooms.receivers.protocol import Trouble
from custom_components.csi_rooms.repairs import issues

FOLDER = Path(csi_rooms.__file__).parent
MANIFEST, TEXTS, ICONS = (
    json.loads((FOLDER / f"{name}.json").read_text()) for name in ("manifest", "translations/en", "icons")
)
SOURCE = "\n".join(path.read_text() for path in FOLDER.rglob("*.py"))
PLATFORMS = {"binary_sensor", "diagnostics", "event", "light", "llm", "logbook", "sensor", "switch"}


def leaves(tree, path=()):
    for key, value in tree.items():
        yield from leaves(value, (*path, key)) if isinstance(value, dict) else [((*path, key), value)]


def placeholders(text):
    return {name for _, name, _, _ in string.Formatter().parse(text) if name is not None}


def test_the_manifest_is_sorted_and_names_every_component_that_is_imported():
    assert list(MANIFEST) == ["domain", "name", *sorted(MANIFEST.keys() - {"domain", "name"})]
    assert MANIFEST["version"] == csi_collector.__version__
    imported = set(re.findall(r"from homeassistant\.components\.(\w+)", SOURCE))
    for names in re.findall(r"from homeassistant\.components import (.+)", SOURCE):
        imported.update(name.split()[0] for name in names.split(","))
    always_there = {"homeassistant", "media_source", "persistent_notification"}
    assert imported - PLATFORMS - always_there <= {*MANIFEST["dependencies"], *MANIFEST["after_dependencies"]}


def test_setting_up_imports_neither_scipy_nor_the_rest_of_the_project():
    modules = ", ".join(f"custom_components.csi_rooms.{name}" for name in ("binary_sensor", "config_flow", "sensor"))
    code = f"import sys, homeassistant, {modules}; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], cwd=FOLDER.parents[1], check=True, capture_output=True, text=True
    )
    assert not {"scipy", "sklearn", "csi_collector", "csi_rooms_engine"} & set(loaded.stdout.split())


def test_texts_are_well_formed():
    for path, text in leaves(TEXTS):
        assert all(re.fullmatch(r"[a-z0-9]+([_-][a-z0-9]+)*", key) for key in path), path
        assert text == text.strip() != ""
        assert not re.search(r"<[a-z]|https?://|'\{", text), path
        assert all(map(str.isidentifier, placeholders(text)))
        if "data" in path:
            assert (*path[:-2], "data_description", path[-1]) in dict(leaves(TEXTS))


@pytest.mark.parametrize("path", sorted((FOLDER / "translations").glob("*.json")), ids=lambda path: path.stem)
def test_no_language_lacks_a_key_or_a_placeholder(path):
    def shape(texts):
        return {key: placeholders(text) for key, text in leaves(texts)}

    assert shape(json.loads(path.read_text())) == shape(TEXTS)


def test_every_exception_has_its_text_and_every_text_its_exception():
    raised = set(re.findall(r'(?:refusal|failure)\(\s*"(\w+)"', SOURCE))
    assert raised <= TEXTS["exceptions"].keys()
    counter = "\n".join(path.read_text() for path in Path(csi_people.__file__).parent.glob("*.py"))
    for key in TEXTS["exceptions"]:  # The keys of a count's notes come from the collector.
        assert f'"{key}"' in SOURCE or f'"{key.removeprefix("count_note_")}"' in counter, key


def test_every_issue_and_flow_error_has_its_text():
    raised = (
        set(re.findall(r'(?:_Issue|Problem)\(\s*"(\w+)"', SOURCE))
        | {f"collector_{key}" for key in causes.TEXTS}
        | set(re.findall(r'"(node_\w+)"', SOURCE))
        | {*issues.DEVICE_QUESTIONS.values(), "collector_problem"}
    )
    assert raised == TEXTS["issues"].keys()
    assert all(("description" in issue) != ("fix_flow" in issue) for issue in TEXTS["issues"].values())
    for flow in TEXTS["config"], TEXTS["config_subentries"]["collector"]:
        assert flow["error"].keys() == {*Trouble, "required"}
    assert TEXTS["options"]["step"]["init"]["data"].keys() == set(map(str, options_flow.SCHEMA.schema))


def test_unescaped_names_appear_only_in_titles():
    for path, text in leaves(TEXTS["issues"]):
        assert path[-1] == "title" or not placeholders(text) & {"name", "names"}, path


async def test_every_action_and_state_is_described(rig):
    await rig.start()
    described = (await async_get_all_descriptions(rig.hass))["csi_rooms"]
    assert described.keys() == TEXTS["services"].keys() == ICONS["services"].keys()
    for name, description in described.items():
        assert description["fields"].keys() == TEXTS["services"][name].get("fields", {}).keys()
    options = rig.hass.states.get("sensor.csi_rooms_status").attributes["options"]
    assert TEXTS["entity"]["sensor"]["status"]["state"].keys() == set(options)
