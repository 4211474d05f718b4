import json
import zipfile

import numpy as np
import pytest

from csi_rooms_cli import phone_exports
from csi_rooms_cli.phone_exports import read_motion
from csi_rooms_measure.errors import InputError
from tests.people.sounds import walking

ROWS = walking(3, 100).round(5)
EPOCH = 1_700_000_000 * 10**9


def phyphox(separator=",", point=".", name="Acceleration {} (m/s^2)"):
    header = separator.join(f'"{cell}"' for cell in ["Time (s)", *map(name.format, "xyz"), "Absolute (m/s^2)"])
    lines = [separator.join(f"{value:.9E}".replace(".", point) for value in [*row, 1]) for row in ROWS]
    return "\n".join([header, *lines, separator.join(["NaN"] * 5)]) + "\n"


def sensor_logger(time=lambda seconds: EPOCH + int(seconds * 1e9)):
    return "time,seconds_elapsed,z,y,x\n" + "".join(f"{time(t)},{t},{z},{y},{x}\n" for t, x, y, z in ROWS)


def as_json():
    rows = [[-7000, 5, 5, 5], *ROWS.tolist()]
    records = [dict(zip(("seconds_elapsed", "x", "y", "z"), map(str, row), strict=True)) for row in rows]
    others = [{"sensor": "Metadata", "platform": "ios"}, {**records[1], "sensor": "Gyroscope"}]
    return json.dumps([*({"sensor": "Accelerometer", **record} for record in records), *others])


def read(tmp_path, content):
    path = tmp_path / "export"
    if isinstance(content, dict):
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in content.items():
                archive.writestr(name, text)
    else:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_motion(path, 100)


SAME = {
    "comma": phyphox(),
    "tab": phyphox("\t"),
    "tab, decimal comma": phyphox("\t", ","),
    "semicolon": phyphox(";"),
    "semicolon, decimal comma": phyphox(";", ","),
    "linear": phyphox(name="Linear Acceleration {} (m/s^2)"),
    "bare axes": phyphox(name="{} (m/s²)").upper().encode("cp1252"),
    "full-width brackets": phyphox(name="Acceleration {} \uff08m/s^2\uff09"),
    "Excel's Unicode text": phyphox("\t").replace("\n", "\r\n").encode("utf-16"),
    "title and empty rows": "\ufeffMy walk,,\n\n" + phyphox().replace("\n", "\n,,,,\n", 9),
    "phyphox zip": {"Raw Data.csv": phyphox(), "meta/device.csv": "property,value\n"},
    "phyphox zip in another language": {"Rohdaten.csv": phyphox(), "meta/time.csv": "event\n"},
    "Sensor Logger": sensor_logger(),
    "Sensor Logger through a spreadsheet": sensor_logger(lambda _: "1.7E+18"),
    "Sensor Logger zip": {"a/Gyroscope.csv": "x,y,z\n0,0,0\n", "a/Accelerometer.csv": sensor_logger()},
    "Sensor Logger JSON": as_json(),
    "nanoseconds": sensor_logger().replace("seconds_elapsed", "other"),
    "no time": "x,y,z\n" + "".join(f"{x},{y},{z}\n" for _, x, y, z in ROWS),
    "in g": "x (g),y (g),z (g)\n" + "".join(f"{x},{y},{z}\n" for x, y, z in ROWS[:, 1:] / 9.80665),
}


@pytest.mark.parametrize("form", SAME)
def test_every_form_gives_the_same_rows(tmp_path, form):
    motion = read(tmp_path, SAME[form])
    np.testing.assert_allclose(np.column_stack([motion.times - motion.times[0], motion.acceleration]), ROWS, atol=1e-5)


def test_the_five_real_phyphox_dialects_agree(shared):
    folder = shared / "people" / "phones"
    whole = read_motion(folder / "phyphox_walking_jacket_no_snow.csv", 50)
    converted = [read_motion(path, 50) for path in folder.glob("phyphox_converted_*")]
    assert len(converted) == 4
    for motion in converted:
        np.testing.assert_array_equal(motion.times, whole.times[:300])
        np.testing.assert_array_equal(motion.acceleration, whole.acceleration[:300])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ('[{"x": "1"}]', "a record has no 'sensor'"),
        ("x,y,z\n", "no accelerometer reading"),
        (phyphox(name="Gyroscope {} (rad/s)"), "no row names the columns"),
        ("x,y,z\n1,2,3\n1,two,3\n", "line 3"),
        ("x,y,z\n1,5,2,5,9,8\n", "more cells than columns"),
        ("x;y;z\n30860;39681;-84900\n", "thousands separators"),
        ("Time (ms),x,y,z\n0,1,2,3\n", "unit of the column"),
        (as_json()[:-40], "not a whole JSON export"),
        ({"Gyroscope.csv": sensor_logger()}, "exactly one accelerometer table"),
        ({"xl/workbook.xml": ""}, "CSV rather than Excel"),
        (b"PK\x03\x04cut short", "damaged"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_cannot_be_read_names_its_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content)


def test_an_archive_is_not_unpacked_past_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(phone_exports, "MAX_BYTES", 1 << 20)
    with pytest.raises(InputError, match="more than 1 MB"):
        read(tmp_path, {"Accelerometer.csv": "x,y,z\n" + "0,0,0\n" * 10**6})
