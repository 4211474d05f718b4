"""The cure that is named fits the settings in use."""

import json
import re
from pathlib import Path

import pytest

from csi_collector.causes import TEXTS
from csi_collector.diagnosis import SILENCE_SECONDS, diagnose
from csi_collector.settings import Settings
from csi_collector.sources.monitor import Monitor
from csi_collector.sources.streams import Serial
from csi_collector.watch import Watch
from tests.decode.build import PLUG
from tests.decode.test_saved_logs import line

WATCH = Watch.from_json({"devices": [{"mac": PLUG}]})
ISSUES = json.loads((Path(__file__).parents[2] / "custom_components/csi_rooms/translations/en.json").read_text())[
    "issues"
]


@pytest.mark.parametrize(
    ("baud", "cure"), [(115200, "to 921600"), (921600, "to 1552000"), (2000000, "if the board allows it")]
)
def test_a_full_serial_line_is_told_a_faster_rate_than_it_has(baud, cure):
    settings = Settings(watch=WATCH)
    source = Serial("board", settings, "port", baud)
    source.connected()
    for second in range(int(2 * SILENCE_SECONDS)):
        now = source.activity.since + second
        source.activity.input.add(baud // 10, now)
        source.activity.used.add(10, now)
    (problem,) = diagnose([source], now)
    assert f"Raise the rate {cure}," in problem.message


def listening(source):
    """Connects a source that has named devices, and returns a time by which their silence is a problem."""
    source.connected()
    now = source.activity.since + 2 * SILENCE_SECONDS
    source.activity.input.add(1, now)
    return now


@pytest.mark.parametrize(
    ("make", "details", "key"),
    [
        (lambda settings: Serial("board", settings, "port", 921600), {}, "unheard"),
        (lambda settings: Monitor("wlan1", settings, "wlan1", []), {"channel": "6", "width": 20}, "unheard_at_20_mhz"),
        (
            lambda settings: Monitor("wlan1", settings, "wlan1", []),
            {"channel": "6/40+", "width": 40},
            "unheard_on_channel",
        ),
    ],
)
def test_the_width_is_named_beside_the_channel_when_only_strangers_are_heard(make, details, key):
    source = make(Settings(watch=WATCH))
    source.details |= details
    source.decoder.tally.skipped["not_watched"] = 100
    (problem,) = diagnose([source], listening(source))
    assert problem.key == key
    assert "width" in problem.message


def test_a_board_that_repeats_one_csi_raises_a_problem():
    source = Serial("board", Settings(watch=WATCH), "port", 921600)
    source.connected()
    for seeds, keys in (range(20), []), ([0] * 60, ["frozen_csi"]):
        lines = b"".join(line(seed, 5 + number / 50, layout="c5") for number, seed in enumerate(seeds))
        source.decode = lambda lines=lines: source.decoder.feed(lines)
        source.tick()
        assert [problem.key for problem in diagnose([source], source.settings.clock.steady())] == keys


def test_home_assistant_has_each_text_with_the_same_placeholders():
    def placeholders(text):
        return set(re.findall(r"{(\w+)}", text)) - {"name"}

    for key, text in TEXTS.items():
        assert placeholders(ISSUES[f"collector_{key}"]["description"]) == placeholders(text.english), key
