"""Reads dates and times as terminals, scripts, spreadsheets and people write them, and never guesses."""

import re
from contextlib import suppress
from datetime import date, datetime, time
from functools import lru_cache
from typing import NamedTuple

SECONDS_PER_DAY = 86_400
EPOCH_RANGE = range(1_200_000_000, 2_200_000_000)
"""The years 2008 to 2039. Among a log's other numbers, only one in this range is taken for epoch seconds."""

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_DATE = re.compile(
    rf"""(?<![\da-z])(?:
        \d{{1,4}}(?P<mark>[-/.])\ ?\d\d?(?P=mark)\ ?\d{{1,4}} | 20\d{{6}}
        | {_DAY}[-/\ ]*{_MONTH}[-/,\ ]*\d\d(?:\d\d)? | {_MONTH}[-/\ ]+{_DAY}[-/,\ ]+\d{{4}}
        | \d{{4}}[-/\ ]{_MONTH}[-/\ ]\d\d?
    )(?!\d)""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
_TIME = re.compile(
    r"""(?:(?<=\d)T|(?<![\d:]))(?P<hour>\d\d?):(?P<minute>\d\d)
        (?::(?P<second>\d\d)(?:(?:\.|[,:](?=\d{3}))(?P<fraction>\d{1,9}))?)?(?![\d:])
        (?:\s?(?P<half>[ap])\.?m\b\.?)?
        (?:\ ?(?P<utc>Z|UTC|GMT)\b)?(?:\ ?(?P<offset>[+-]\d\d(?::?\d\d)?)(?!\d))?""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
_TIME_WITHOUT_COLONS = re.compile(r"(20\d\d[-/.]?\d\d[-/.]?\d\d)[T_ -]?(\d\d)([-_.]?)(\d\d)\3(\d\d)(?!\d)", re.ASCII)
_FILLER = re.compile(r"(?:[\s,]|\bat\b|\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?)*", re.IGNORECASE)
_EPOCH = re.compile(r"(?<![\d.])(\d{10})(?:((?:\d{3}){1,3})|\.(\d+)|,(\d+)(?![\d,]))?(?!\d)", re.ASCII)
_NAMED_MONTH_FORMATS = ("%d %b %Y", "%b %d %Y", "%Y %b %d", "%d %b %y")
_NUMERIC_FORMATS = ("%Y %m %d", "%d %m %Y", "%m %d %Y", "%y %m %d", "%d %m %y", "%m %d %y")


class Written(NamedTuple):
    """A time of day that was found in a text, and the dates that the text around it can mean."""

    time: time
    has_seconds: bool
    dates: frozenset[date]
    alone: bool
    """The text holds nothing else, but for a weekday and punctuation."""

    @property
    def epoch_seconds(self) -> float | None:
        """The moment, if the date has only one reading. Without a zone it is taken as this machine's local time."""
        if len(self.dates) == 1:
            with suppress(ValueError, OverflowError, OSError):
                return datetime.combine(min(self.dates), self.time).timestamp()
        return None

    @property
    def seconds_of_day(self) -> float:
        """The time since midnight, as it is written."""
        return self.time.hour * 3600 + self.time.minute * 60 + self.time.second + self.time.microsecond / 1e6


def find_epoch_seconds(text: str) -> float | None:
    """Find epoch seconds, milliseconds, microseconds or nanoseconds in a text, and return them as seconds."""
    for whole, *fractions in _EPOCH.findall(text):
        if int(whole) in EPOCH_RANGE:
            return float(f"{whole}.{''.join(fractions)}")
    return None


def find_time(text: str) -> Written | None:
    """Find the first time of day in a text, together with its date."""
    text = _TIME_WITHOUT_COLONS.sub(r"\1 \2:\4:\5", text)
    if not (found := _TIME.search(text)):
        return None
    hour = int(found["hour"])
    if found["half"] and hour <= 12:
        hour = hour % 12 + 12 * (found["half"].lower() == "p")
    zone = found["offset"] or ("Z" if found["utc"] else "")
    try:
        clock = time.fromisoformat(
            f"{hour:02}:{found['minute']}:{found['second'] or '00'}.{found['fraction'] or 0}{zone}"
        )
    except ValueError:
        return None
    dates, rest = frozenset[date](), f"{text[: found.start()]} {text[found.end() :]}"
    if written := _DATE.search(rest):
        dates, rest = _readings(written[0].lower()), rest[: written.start()] + rest[written.end() :]
    return Written(clock, bool(found["second"]), dates, alone=bool(_FILLER.fullmatch(rest)))


@lru_cache(256)
def _readings(text: str) -> frozenset[date]:
    """Return every date that a text in lower case can mean."""
    words = re.findall(r"\d+|[a-z]{3,}", text)
    formats: tuple[str, ...] = _NUMERIC_FORMATS
    if len(words) == 1:
        formats = ("%Y%m%d",)
    elif not "".join(words).isdecimal():
        formats, words = _NAMED_MONTH_FORMATS, [word[:3] if word.isalpha() else word for word in words]
    elif "." in text:  # wherever dates are written with points, the month does not come first
        formats = tuple(one for one in formats if not one.startswith("%m"))
    dates = set()
    for one in formats:
        with suppress(ValueError):
            dates.add(date.strptime(" ".join(words), one))
    return frozenset(dates)
