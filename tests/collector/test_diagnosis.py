"""The cure that is named fits the settings in use."""

import pytest

from csi_collector.diagnosis import SILENCE_SECONDS, diagnose
from csi_collector.settings import Settings
from csi_collector.sources.streams import Serial
from csi_collector.watch import Watch


@pytest.mark.parametrize(
    ("baud", "cure"), [(115200, "to 921600"), (921600, "to 1552000"), (2000000, "if the board allows it")]
)
def test_a_full_serial_line_is_told_a_faster_rate_than_it_has(baud, cure):
    settings = Settings(watch=Watch.from_json({"devices": [{"mac": "02:00:00:00:00:01"}]}))
    source = Serial("board", settings, "port", baud)
    source.connected()
    for second in range(int(2 * SILENCE_SECONDS)):
        now = source.activity.since + second
        source.activity.input.add(baud // 10, now)
        source.activity.used.add(10, now)
    (problem,) = diagnose([source], now)
    assert f"Raise the rate {cure}," in problem.message
