"""Sources as people type them."""

import argparse

import pytest

from csi_collector import command
from csi_collector.api.credentials import load_token
from csi_collector.settings import Settings
from csi_collector.sources.options import make_sources
from csi_rooms_measure.errors import InputError


def sources(*words):
    command.add_arguments(parser := argparse.ArgumentParser())
    return list(make_sources(parser.parse_args(words), Settings()))


@pytest.mark.parametrize(
    ("words", "name", "kind"),
    [
        (["--monitor", " wlan1 @ Auto"], "wlan1", "monitor"),
        (["--monitor", "up stairs = wlan1@36/80"], "up stairs", "monitor"),
        (["--serial", "/dev/ttyUSB0@115200", "--serial", "/dev/ttyUSB0@115200"], "ttyUSB0", "serial"),
        (["--tcp", "tcp://Bridge.local:2000/"], "tcp://Bridge.local:2000/", "tcp"),
        (["--tcp", "hall=[fd00::1]:2000"], "hall", "tcp"),
        (["--nexmon", "255.255.255.255:5500"], "nexmon", "nexmon"),
        (["--stdin", "router"], "router", "stdin"),
    ],
)
def test_names(words, name, kind):
    assert [(source.name, source.kind) for source in sources(*words)] == [(name, kind)]


@pytest.mark.parametrize(
    ("option", "said"),
    [
        ("--monitor=-force", "not an interface"),
        ("--monitor=wlan1; reboot", "not an interface"),
        ("--monitor=wlan1@99", "not a Wi-Fi channel"),
        ("--serial=/dev/ttyUSB0@fast", "not a baud rate"),
        ("--serial=/dev/ttyUSB0@921", "not a baud rate"),
        ("--tcp=bridge", "not an address and port"),
        ("--tcp=a..b:1", "not an address and port"),
        ("--nexmon=127.0.0.1:99999", "not an address and port"),
    ],
)
def test_what_could_never_work_is_refused_at_once(option, said):
    with pytest.raises(InputError, match=said):
        sources(option)


def test_a_token_file_may_come_from_notepad_but_not_be_weak(tmp_path, monkeypatch):
    monkeypatch.delenv("CSI_ROOMS_TOKEN", raising=False)
    (tmp_path / "token").write_bytes(b"\xef\xbb\xbfsixteen-characters\r\n")
    assert load_token(tmp_path) == "sixteen-characters"
    (tmp_path / "token").write_text("secret")
    with pytest.raises(InputError, match="16 or more"):
        load_token(tmp_path)
