"""Says why little or nothing arrives, and what would cure it."""

from collections.abc import Sequence

from csi_rooms_measure.errors import InputError

from .causes import CollectorError
from .decode.reasons import NOT_A_CAPTURE, likeliest_reason
from .problems import Problem
from .sources.base import Source
from .sources.nexmon import Nexmon
from .sources.streams import DEFAULT_BAUD, Serial

SILENCE_SECONDS = 120.0
"""Silence is called a problem after this long, which is more than a search of all channels takes."""
NO_REPORTS_SECONDS = 900.0
"""Access points ask idle devices for beamforming reports only now and then."""
MAX_LINE_LOAD = 0.85
"""A serial line that is this full on average overflows in every burst."""
BITS_PER_BYTE = 10
"""On a serial line, with the start and stop bits."""
FASTER_BAUDS = (DEFAULT_BAUD, 1552000)
MAX_FROZEN_SHARE = 0.5
"""Of a board's frames. Beyond it, the board is of little more use than its signal levels."""

_SILENT = {"monitor": "silent_adapter", "serial": "silent_board", "nexmon": "silent_nexmon"}


def diagnose(sources: Sequence[Source], now: float) -> list[Problem]:
    """Return at most one problem for each source. `now` is steady time."""
    if not sources:
        return [Problem.from_error(CollectorError("no_source"))]
    has_channel_state = any(now - source.activity.last_channel_state < NO_REPORTS_SECONDS for source in sources)
    problems = []
    for source in sources:
        if internal := source.problems.current():
            problems.append(internal[0])
        elif error := source.error or _symptom(source, now, has_channel_state=has_channel_state):
            problems.append(Problem.from_error(error, source.name))
    return problems


def _symptom(source: Source, now: float, *, has_channel_state: bool) -> InputError | None:
    """Find what is wrong with a source that is connected."""
    activity = source.activity
    if source.state != "running" or source.kind == "replay" or not source.settings.watch.devices:
        return None
    if now - max(activity.used.last, activity.since) > SILENCE_SECONDS:
        return _explain_silence(source, now)
    frozen, used = (rate.per_second(now, activity.began) for rate in (activity.frozen, activity.used))
    if frozen > MAX_FROZEN_SHARE * used:
        return CollectorError("frozen_csi")
    if isinstance(source, Serial):
        load = activity.input.per_second(now, activity.began) * BITS_PER_BYTE / source.baud
        if load > MAX_LINE_LOAD and now - activity.since > SILENCE_SECONDS:
            if faster := next((baud for baud in FASTER_BAUDS if baud > source.baud), None):
                return CollectorError("baud_too_low", baud=source.baud, faster=faster)
            return CollectorError("line_full", baud=source.baud)
    if now - activity.lost.last < SILENCE_SECONDS:
        return CollectorError("overloaded")
    if not has_channel_state and now - activity.since > NO_REPORTS_SECONDS:
        return CollectorError("no_beamforming")
    return None


def _explain_silence(source: Source, now: float) -> InputError:
    """Say why no named device is heard."""
    if now - source.activity.input.last > SILENCE_SECONDS:
        if isinstance(source, Nexmon) and source.lacks_net_raw:
            return CollectorError("nexmon_filtered")
        return CollectorError(_SILENT.get(source.kind, "silent_stream"))
    cause = likeliest_reason(source.decoder.tally.skipped - source.activity.skipped_when_heard)
    if isinstance(source, Serial) and cause in ("garbled", "empty"):
        return CollectorError("wrong_baud", baud=source.baud)
    if cause in NOT_A_CAPTURE:
        return CollectorError("no_csi_lines" if isinstance(source, Serial) else "unsupported_format")
    if cause not in ("not_watched", "no_transmitter", "empty"):
        return CollectorError(cause)
    if "devices_by_channel" in source.details:
        return CollectorError("unheard_on_any_channel")
    if source.kind == "monitor" and (channel := source.details.get("channel")):
        narrow = source.details["width"] == 20
        return CollectorError("unheard_at_20_mhz" if narrow else "unheard_on_channel", channel=channel)
    return CollectorError("unheard")
