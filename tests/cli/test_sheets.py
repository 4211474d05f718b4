import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from csi_rooms_cli.sheets import RoomNames, parse_mac, parse_time, read_rooms, read_visits
from csi_rooms_engine.types.records import Visit
from csi_rooms_measure.errors import InputError

LAMP, PLUG = "a4:cf:12:9b:07:e1", "d8:f1:5b:00:11:22"
KNOWN = f"mac,room\n{LAMP},Küche\n{PLUG},Living Room\n"
MOMENT = 1_768_415_405  # 2026-01-14 18:30:05 UTC


@pytest.fixture
def read(tmp_path):
    def read(reader, content):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return reader(path, RoomNames())

    return read


@pytest.mark.parametrize(
    "content",
    [
        KNOWN,
        KNOWN.replace("\n", "\r\n").encode("utf-8-sig"),
        KNOWN.replace(",", ";").encode("cp1252"),
        KNOWN.replace(",", "\t").encode("utf-16"),
        KNOWN.replace("\n", "\r"),
        "sep=;\n" + KNOWN.replace(",", ";"),
        "My devices,\n,\n" + KNOWN + ",\n\n# that is all\n",
        f'Name, Area, MAC Address\nlamp, "Küche", {LAMP.upper()}\nplug, Living Room , d8f1.5b00.1122\n',
        KNOWN + f"{LAMP},KU\u0308CHE\n{PLUG},living\u00a0 room\n00:11:22:33:44:55,\n",
        KNOWN + KNOWN,
    ],
)
def test_known_rooms_as_people_save_them(read, content):
    assert read(read_rooms, content) == {LAMP: "Küche", PLUG: "Living Room"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "names its columns: mac,room"),
        (f"{LAMP},Hall\n", "names its columns"),
        (KNOWN + f"{LAMP},Hall\n", "line 4: .* 'Hall' here and in 'Küche' above"),
        (KNOWN + "192.168.100.200,Hall\n", "line 4: '192.168.100.200' is not a MAC"),
        (KNOWN + "#N/A,Hall\n", "line 4: '#N/A' is not a MAC"),
        (KNOWN + "00:11:22:33:44:55,Bed, small\n", "line 4: there are more cells than columns"),
        (f'mac,room\n{LAMP},"Hall\n{PLUG},Den\n', "quotation mark is not closed"),
        ("mac,room,Area\n", "more than one column for room"),
        (b"PK\x03\x04\x14\x00", "save it as CSV"),
    ],
)
def test_a_bad_table_names_the_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(read_rooms, content)


@pytest.mark.parametrize("text", ["A4-CF-12-9B-07-E1", "a4cf129b07e1", "a4cf.129b.07e1", "a4:cf:12:9b:7:e1"])
def test_spellings_of_a_mac(text):
    assert parse_mac(text) == LAMP


@pytest.fixture
def in_berlin(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "CET-1")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.usefixtures("in_berlin")
@pytest.mark.parametrize(
    "text",
    [
        "1768415405",
        "1768415405,0",
        "1768415405000",
        "1.768415405E+09",
        "2026-01-14T18:30:05Z",
        "2026-01-14 18:30:05 UTC",
        "2026-01-14T13:30:05.000-05:00",
        "2026-01-14 19:30:05",
        "2026/1/14 19:30:05",
        "14.01.2026 19:30:05",
        "14/01/2026 19:30:05",
        "1/14/2026 19:30:05",
        "1/14/26 7:30:05 PM",
        "14 Jan 2026 19:30:05",
        "14-Jan-26 19:30:05",
        "January 14th, 2026 at 7:30:05 p.m.",
        "Wed, 14 Jan 2026 18:30:05 GMT",
        "Wed Jan 14 19:30:05 2026",
        "2026-01-14 20:30:05,000 +0200",
        "20260114T183005Z",
    ],
)
def test_spellings_of_a_time(text):
    assert parse_time(text) == MOMENT


@pytest.mark.parametrize(
    ("text", "flaw"),
    [
        ("01/02/2026 18:30:05", "can mean 2 January 2026 or 1 February 2026"),
        ("14.01.26 18:30", "can mean 26 January 2014 or 14 January 2026"),
        ("18:30", "has no date"),
        ("2026-01-14 18:30:05 CET", "cannot be read"),
        ("2026-02-30 18:30:05", "cannot be read"),
        ("1.77E+09", "cannot be read"),
        ("2026-01-14", "cannot be read"),
        ("nan", "cannot be read"),
    ],
)
def test_a_time_that_is_ambiguous_or_incomplete_is_refused_for_its_own_flaw(text, flaw):
    with pytest.raises(ValueError, match=flaw):
        parse_time(text)


@pytest.mark.usefixtures("in_berlin")
def test_a_spreadsheets_serial_dates_are_local_times_unless_they_were_rounded(read):
    table = "start;end;room\n46036,8125578704;46036,8132523148;Hall\n"
    assert read(read_visits, table) == [Visit(MOMENT, MOMENT + 60, "Hall", True)]
    assert read(read_visits, "start,end,room\n46036.5,46096.5,Hall\n") == [Visit(46036.5, 46096.5, "Hall", True)]
    with pytest.raises(InputError, match="serial dates, rounded"):
        read(read_visits, "start,end,room\n46036.81,46036.82,Hall\n")


def test_more_rooms_than_any_home_has_are_refused(read):
    with pytest.raises(InputError, match=r"line 102: .* more than 100 rooms"):
        read(read_visits, visits(*((at, at + 60, f"Room {at}") for at in range(1000))))
    with pytest.raises(InputError, match=r"line 102: .* more than 100 rooms"):
        read(read_rooms, "mac,room\n" + "".join(f"{number:012x},Room {number}\n" for number in range(1000)))


def visits(*rows):
    return "start,end,room\n" + "".join(f"{MOMENT + start},{MOMENT + end},{room}\n" for start, end, room in rows)


@pytest.mark.parametrize(
    ("rows", "guided"),
    [
        ([(70, 130, "Den"), (0, 60, "Hall"), (129, 170, "Loft")], True),
        ([(0, 60, "Hall"), (30, 90, "Den")], False),
        ([(0, 60, "Hall"), (3000, 3060, "Den")], False),
        ([(0, 900, "Hall"), (910, 970, "Den")], False),
        ([(at, at + 60, "Hall") for at in range(0, 700, 70)], False),
    ],
)
def test_a_guided_walk_is_told_from_motion_sensors(read, rows, guided):
    assert read(read_visits, visits(*rows)) == sorted(Visit(MOMENT + a, MOMENT + b, r, guided) for a, b, r in rows)


def test_the_kind_column_decides(read):
    table = "start;end;room;kind\n0;60,5;Hall;Sensor\n70;2000;Den;walk\n"
    assert read(read_visits, table) == [Visit(0, 60.5, "Hall", False), Visit(70, 2000, "Den", True)]


@pytest.mark.parametrize(
    ("row", "cause"), [("60,60,Hall", "not after the start"), ("0,60", "room is empty"), ("0,60,Hall,run", "'run'")]
)
def test_a_bad_visit_names_the_cause(read, row, cause):
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        read(read_visits, f"start,end,room,kind\n{row}\n")


@given(st.binary(max_size=30) | st.text('0123456789-:.,;/"TZ \n', max_size=60).map(str.encode))
def test_anything_else_is_read_or_refused(read, tail):
    try:
        found = read(read_visits, b"start,end,room\n0,60,Hall\n" + tail)
    except InputError:
        return
    assert found
    assert all(visit.start < visit.end and visit.room for visit in found)
