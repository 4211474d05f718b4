"""Says why little or nothing arrives, and what would cure it."""

from collections.abc import Sequence

from .decode.reasons import likeliest_problem
from .problems import Problem
from .sources.base import Source
from .sources.streams import DEFAULT_BAUD, Serial

PATIENCE = 120.0
"""Seconds of silence before something is called wrong."""
REPORT_PATIENCE = 900.0
FULL_LINE = 0.85
"""A serial line that is this full on average overflows in every burst."""
BITS_PER_BYTE = 10
FASTER_BAUDS = (DEFAULT_BAUD, 1552000)

SILENT = {
    "monitor": "Check the adapter's antenna and channel; some drivers accept monitor mode and then deliver nothing.",
    "serial": "Check that the board runs CSI firmware in passive mode, on the channel of your access point.",
    "nexmon": "Check that CSI extraction is turned on with nexutil, and that the address is 255.255.255.255:5500.",
}


def diagnose(sources: Sequence[Source], now: float) -> list[Problem]:
    """At most one problem for each source. `now` is steady time."""
    if not sources:
        message = "The collector has no source. Give it a monitor-mode adapter, an ESP32's serial port or a stream."
        return [Problem("no_source", "", message)]
    rich = any(now - source.activity.last_channel_state < REPORT_PATIENCE for source in sources)
    findings = [(source, _finding(source, now, rich=rich)) for source in sources]
    return [Problem(found[0], source.name, found[1]) for source, found in findings if found]


def _finding(source: Source, now: float, *, rich: bool) -> tuple[str, str] | None:
    activity = source.activity
    if source.error:
        return source.error.cause, str(source.error)
    if source.state != "running" or source.kind == "replay" or not source.settings.watch.devices:
        return None
    if now - max(activity.used.last, activity.since) > PATIENCE:
        return _silence(source, now)
    if isinstance(source, Serial):
        filled = activity.input.per_second(now, activity.began) * BITS_PER_BYTE / source.baud
        if filled > FULL_LINE and now - activity.since > PATIENCE:
            faster = next((f"to {baud}" for baud in FASTER_BAUDS if baud > source.baud), "if the board allows it")
            return "baud_too_low", (
                f"At {source.baud} baud the serial line is full, and frames are lost. Raise the rate {faster}, "
                "in the firmware and in the collector."
            )
    if now - activity.lost.last < PATIENCE:
        return "overloaded", "Frames arrive faster than they are decoded. Stop watching devices that stream video."
    if not rich and now - activity.since > REPORT_PATIENCE:
        return "no_beamforming", (
            "Devices are heard, but none sends beamforming reports, which leaves only their signal levels. Turn on "
            "explicit beamforming in the access point and match its channel width, or add an ESP32."
        )
    return None


def _silence(source: Source, now: float) -> tuple[str, str]:
    """Why no named device is heard."""
    if now - source.activity.input.last > PATIENCE:
        return "no_frames", "Nothing at all arrives. " + SILENT.get(source.kind, "Check that the sender is capturing.")
    problem = likeliest_problem(source.decoder.tally.skipped - source.activity.skipped_when_heard)
    if isinstance(source, Serial) and problem.cause in ("garbled", "empty"):
        return "wrong_baud", f"Bytes arrive, but no text. The firmware's baud rate is probably not {source.baud}."
    if problem.cause in ("not_watched", "no_transmitter", "empty"):
        if "devices_by_channel" in source.details:
            return "wrong_channel", (
                "None of your devices is heard on any channel. Check that pinging works, and that the adapter is "
                "within their range and covers their band."
            )
        where = f" on channel {channel}" if (channel := source.details.get("channel")) else ""
        cure = ", or leave the channel out so that the collector finds it" if source.kind == "monitor" else ""
        return "wrong_channel", (
            f"Frames arrive{where}, but none from your devices. Listen on your access point's channel{cure}."
        )
    return problem.cause, f"{problem}."
