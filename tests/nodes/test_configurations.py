"""The ready configurations, the lines that a user adds, and the page that flashes them. No chip's build is made."""

import hashlib
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from firmware.assemble import NAME, assemble

ROOT = Path(__file__).parents[2]
MATRIX = yaml.safe_load((ROOT / ".github/workflows/firmware.yml").read_text())["jobs"]["build"]["strategy"]["matrix"]
NODE = f"""
esphome:
  name: kitchen
api:
external_components:
  - source: {ROOT / "components"}
csi_rooms:
"""
WIFI = "wifi:\n  ssid: Home\n"
ESP32 = "esp32:\n  variant: esp32\n"


@pytest.fixture
def validate(esphome, network, tmp_path):
    """Runs `esphome config` on a copy of the folders, beside which ESPHome writes. Gives whether it passed, and why."""
    for folder in ("firmware", "components"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns(".esphome"))

    def run(name, *options, text=None):
        path = tmp_path / "firmware" / name
        if text:
            path.write_text(text)
        result = subprocess.run([esphome, *options, "config", path], capture_output=True, text=True, check=False)
        return result.returncode == 0, result.stdout + result.stderr

    return run


def test_the_workflow_builds_every_ready_configuration():
    assert {path.stem for path in (ROOT / "firmware").glob("esp32*.yaml")} == set(MATRIX["chip"])


@pytest.mark.parametrize(
    ("chip", "port", "console"),
    [
        ("esp32", None, "UART0"),
        ("esp32-s2", None, "USB_CDC"),
        ("esp32-s3", "uart", "UART0"),
        ("esp32-c3", None, "USB_SERIAL_JTAG"),
        ("esp32-c5", None, "USB_SERIAL_JTAG"),
        ("esp32-c6", None, "USB_SERIAL_JTAG"),
    ],
)
def test_a_ready_configuration_is_valid(validate, chip, port, console):
    valid, output = validate(f"{chip}.yaml", *(["-s", "port", port] if port else []))
    assert valid, output
    assert f"variant: {chip.replace('-', '').upper()}\n" in output
    assert f"hardware_uart: {console}\n" in output
    assert f"/{chip}-{'uart' if console == 'UART0' else 'cdc'}/manifest.json" in output
    assert f"name: {NAME}\n" in output


def test_the_component_leaves_a_nodes_own_uart_and_proxies_alone(validate):
    others = """
uart: {tx_pin: 17, rx_pin: 16, baud_rate: 9600}
serial_proxy: {name: Meter, port_type: TTL}
esp32_ble_tracker:
bluetooth_proxy:
"""
    valid, output = validate("node.yaml", text=NODE + WIFI + ESP32 + others)
    assert valid, output


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (WIFI + "esp8266:\n  board: d1_mini\n", "only available on"),
        (WIFI + "esp32:\n  variant: esp32c2\n", "CSI Rooms is only available on"),
        (ESP32 + "network:\n", "requires component wifi"),
        (WIFI + ESP32 + "espectre:\n", "cannot be used together with component espectre"),
    ],
    ids=["esp8266", "esp32-c2", "no Wi-Fi", "espectre"],
)
def test_a_node_that_cannot_be_a_receiver_is_told_why(validate, text, message):
    valid, output = validate("node.yaml", text=NODE + text)
    assert not valid
    assert message in re.sub(r"\s+", " ", output)


def test_the_radio_compiles_against_espressifs_headers_for_every_chip(shared):
    result = subprocess.run(
        [shared / "esp-idf" / "check", ROOT / "components/csi_rooms/radio_esp32.cpp"], capture_output=True, text=True
    )
    assert result.stdout.count("compiles") == len(MATRIX["chip"]), result.stderr


def test_the_page_offers_each_build_and_each_board_updates_to_its_own_kind(tmp_path):
    for build in ("esp32-uart", "esp32-c3-cdc"):
        (tmp_path / build).mkdir()
        for kind in ("factory", "ota"):
            (tmp_path / build / f"firmware.{kind}.bin").write_text(f"{build} {kind}")

    assemble(tmp_path, "2027.1.5.1")

    builds = json.loads((tmp_path / "manifest.json").read_text())["builds"]
    offered = {(b["chipFamily"], b["serialType"]): (tmp_path / b["parts"][0]["path"]).read_text() for b in builds}
    assert offered == {("ESP32", "uart"): "esp32-uart factory", ("ESP32-C3", "cdc"): "esp32-c3-cdc factory"}
    update = json.loads((tmp_path / "esp32-c3-cdc" / "manifest.json").read_text())
    ota = {"path": "firmware.ota.bin", "md5": hashlib.md5(b"esp32-c3-cdc ota").hexdigest()}
    assert update == {"name": NAME, "version": "2027.1.5.1", "builds": [{"chipFamily": "ESP32-C3", "ota": ota}]}
    assert (tmp_path / "index.html").exists()
