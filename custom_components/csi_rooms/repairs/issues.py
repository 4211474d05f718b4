"""Keeps Repairs in step with the home: its questions, and why something does not work."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import issue_registry as ir

from ..assignment.questions import unnamed_groups
from ..const import DOMAIN
from ..receivers.collector.coordinator import Collector, Trouble
from ..runtime import Home
from ..text import plain

FAILURES_TO_REPORT = 20
"""Polls, about five minutes' worth: an update or a restart of a collector is nothing to report."""
CAUSES = frozenset(
    {
        "bad_input",
        "baud_too_low",
        "cannot_ping",
        "damaged_file",
        "disk_full",
        "interface_in_use",
        "interface_missing",
        "newer_file",
        "no_beamforming",
        "no_frames",
        "no_permission",
        "no_source",
        "not_monitor_mode",
        "overloaded",
        "port_gone",
        "stream_down",
        "wrong_baud",
        "wrong_channel",
    }
)
"""The collector's diagnoses that have a text of their own."""


class _Issue(NamedTuple):
    key: str
    placeholders: Mapping[str, str]
    """`name` and `names` are for titles, which are shown as plain text. The rest are for Markdown."""
    fixable: bool = False
    severity: ir.IssueSeverity = ir.IssueSeverity.WARNING


def _questions(home: Home) -> Iterator[tuple[str, _Issue]]:
    for group, members in unnamed_groups(home).items():
        names = [device.name for device in members]
        placeholders = {"names": ", ".join(names if len(names) <= 3 else [*names[:3], "…"])}
        yield f"question:group:{group}", _Issue("unnamed_group", placeholders, fixable=True)
    for device in home.devices:
        if device.doubted and device.placement:
            key = "moved" if device.placement.moved_at else "disputed"
            yield f"question:device:{device.id}", _Issue(key, {"name": device.name}, fixable=True)


def _collector_issues(key: str, collector: Collector) -> Iterator[tuple[str, _Issue]]:
    names = {"name": collector.title, "collector": plain(collector.title)}
    if collector.trouble is Trouble.INCOMPATIBLE:
        yield f"collector:{key}:incompatible", _Issue("collector_incompatible", names, severity=ir.IssueSeverity.ERROR)
    elif collector.trouble in (Trouble.UNREACHABLE, Trouble.BAD_RESPONSE) and collector.failures >= FAILURES_TO_REPORT:
        yield f"collector:{key}:down", _Issue("collector_down", names, severity=ir.IssueSeverity.ERROR)
    for problem in collector.health.problems if collector.health else ():
        placeholders = names | {"source": plain(problem.source or collector.title), "message": plain(problem.message)}
        text = problem.cause if problem.cause in CAUSES else "collector_problem"
        yield f"collector:{key}:{problem.cause}:{problem.source}", _Issue(text, placeholders)


def _storage_issues(home: Home) -> Iterator[tuple[str, _Issue]]:
    history, error = home.history, ir.IssueSeverity.ERROR
    for applies, issue in (
        (home.saved.newer, _Issue("state_newer", {}, severity=error)),
        (home.saved.lost, _Issue("state_lost", {}, fixable=True, severity=error)),
        (
            history.write_error,
            _Issue("history_unwritable", {"error": plain(history.write_error or "")}, severity=error),
        ),
        (history.newer, _Issue("history_newer", {"count": str(history.newer)})),
        (history.damaged, _Issue("history_damaged", {"count": str(history.damaged)}, fixable=True)),
    ):
        if applies:
            yield f"storage:{issue.key}", issue


@callback
def async_update_issues(home: Home) -> None:
    """Raises what applies, and withdraws what is known not to."""
    wanted = dict([*_questions(home), *_storage_issues(home)])
    # Withdrawing an issue forgets that it was ignored, so that waits until we know.
    unknown = [] if home.grouping.result else ["question:"]
    for key, collector in home.collectors.items():
        wanted.update(_collector_issues(key, collector))
        if collector.health is None:
            unknown.append(f"collector:{key}:")
    for issue_id in _raised(home.hass):
        if issue_id not in wanted and not issue_id.startswith(tuple(unknown)):
            ir.async_delete_issue(home.hass, DOMAIN, issue_id)
    for issue_id, issue in wanted.items():
        ir.async_create_issue(
            home.hass,
            DOMAIN,
            issue_id,
            is_fixable=issue.fixable,
            severity=issue.severity,
            translation_key=issue.key,
            translation_placeholders=dict(issue.placeholders),
        )


@callback
def async_remove_issues(hass: HomeAssistant) -> None:
    """Withdraws them all."""
    for issue_id in _raised(hass):
        ir.async_delete_issue(hass, DOMAIN, issue_id)


def _raised(hass: HomeAssistant) -> list[str]:
    return [
        issue_id
        for domain, issue_id in ir.async_get(hass).issues
        if domain == DOMAIN and issue_id.startswith(("question:", "collector:", "storage:"))
    ]
