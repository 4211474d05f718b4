"""Keeps Repairs in step with the home: its questions, and why something does not work."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import issue_registry as ir

from ..assignment.policy import Action, Why
from ..assignment.questions import unnamed_groups
from ..const import DOMAIN
from ..runtime import Runtime
from ..text import plain

NAMES_IN_TITLE = 3
DEVICE_QUESTIONS = {Why.RELOCATED: "moved", Why.DISPUTED: "disputed", Why.NAME_DISAGREES: "name_disagrees"}
"""The policy's questions that get an issue each. The others are routine, and wait in the panel."""
_KINDS = ("question:", "names:", "collector:", "storage:", "engine:")


class _Issue(NamedTuple):
    key: str
    placeholders: Mapping[str, str]
    """`name` and `names` are for titles, which are shown as plain text. The rest are for Markdown."""
    fixable: bool = False
    severe: bool = False


def _listed(names: list[str]) -> dict[str, str]:
    return {"names": ", ".join(names if len(names) <= NAMES_IN_TITLE else [*names[:NAMES_IN_TITLE], "…"])}


def _questions(runtime: Runtime) -> Iterator[tuple[str, _Issue]]:
    for group, members in unnamed_groups(runtime.devices, runtime.latest.result).items():
        yield f"question:group:{group}", _Issue("unnamed_group", _listed([own.name for own in members]), fixable=True)
    asked = [device for device in runtime.devices if device.decision.action is Action.ASK]
    for device in asked:
        if key := DEVICE_QUESTIONS.get(device.decision.why):
            yield f"question:device:{device.id}", _Issue(key, {"name": device.name}, fixable=True)
    if misnamed := [device.name for device in asked if device.decision.why is Why.NAME_ELSEWHERE]:
        yield "names:elsewhere", _Issue("name_elsewhere", _listed(misnamed), fixable=True)


def _faults(runtime: Runtime) -> Iterator[tuple[str, _Issue]]:
    store, history = runtime.store, runtime.history
    for applies, issue in (
        (store.newer, _Issue("state_newer", {}, severe=True)),
        (store.state.lost, _Issue("state_lost", {}, fixable=True, severe=True)),
        (history.write_error, _Issue("history_unwritable", {"error": plain(history.write_error or "")}, severe=True)),
        (history.newer, _Issue("history_newer", {"count": str(history.newer)})),
        (history.damaged, _Issue("history_damaged", {"count": str(history.damaged)}, fixable=True)),
    ):
        if applies:
            yield f"storage:{issue.key}", issue
    if error := runtime.grouping.error:
        yield "engine:error", _Issue("engine_error", {"error": plain(error)}, severe=True)
    for receiver in runtime.receivers:
        for problem in receiver.problems or ():
            texts = {key: plain(text) for key, text in problem.placeholders.items()}
            texts["name"] = problem.title or receiver.title
            yield (
                f"collector:{receiver.id}:{problem.subject or problem.key}",
                _Issue(problem.key, texts, severe=problem.severe),
            )


@callback
def async_follow_issues(runtime: Runtime) -> None:
    """Raises what applies, and withdraws what is known not to, until the entry is unloaded."""

    @callback
    def update() -> None:
        wanted = dict([*_questions(runtime), *_faults(runtime)])
        # Withdrawing an issue forgets that it was ignored, so that waits until we know.
        unknown = [f"collector:{receiver.id}:" for receiver in runtime.receivers if receiver.problems is None]
        unknown += [] if runtime.latest.result else ["question:"]
        unknown += [] if runtime.names.current else ["question:", "names:"]
        for issue_id in _raised(runtime.hass):
            if issue_id not in wanted and not issue_id.startswith(tuple(unknown)):
                ir.async_delete_issue(runtime.hass, DOMAIN, issue_id)
        for issue_id, issue in wanted.items():
            ir.async_create_issue(
                runtime.hass,
                DOMAIN,
                issue_id,
                is_fixable=issue.fixable,
                severity=ir.IssueSeverity.ERROR if issue.severe else ir.IssueSeverity.WARNING,
                translation_key=issue.key,
                translation_placeholders=dict(issue.placeholders),
            )

    runtime.entry.async_on_unload(runtime.changes.async_add_listener(update))


@callback
def async_remove_issues(hass: HomeAssistant) -> None:
    """Withdraws them all."""
    for issue_id in _raised(hass):
        ir.async_delete_issue(hass, DOMAIN, issue_id)


def _raised(hass: HomeAssistant) -> list[str]:
    return [key for domain, key in ir.async_get(hass).issues if domain == DOMAIN and key.startswith(_KINDS)]
