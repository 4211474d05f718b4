"""Puts a collector's health into the words that all receivers share."""

import re
from collections.abc import Sequence

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.translation import async_get_cached_translations

from ...const import DOMAIN
from ..protocol import PingState
from ..report import Problem, Radio, RadioState, Signal
from .models import DeviceHealth, Diagnosis, Health, SourceHealth

REPLAY = "replay"
"""The kind of source that plays a file, and so hears no ping."""
_STATES = {"running": RadioState.LISTENING, "waiting": RadioState.STARTING, "finished": RadioState.FINISHED}
_REFUSALS = (PingState.NO_ADDRESS, PingState.NOT_ON_SUBNET, PingState.ADDRESS_TAKEN)


def refusal_of(device: DeviceHealth) -> PingState | None:
    """Return why the collector will not ping a device, or None if it will or has yet to find out."""
    if device.ping in _REFUSALS:
        return PingState(device.ping)
    return PingState.CANNOT_PING if device.can_ping is False else None


@callback
def async_describe_problem(hass: HomeAssistant, diagnosis: Diagnosis, title: str) -> Problem:
    """Use our own text for a diagnosis. An older or newer collector may have one that only its English can tell."""
    key, placeholders = f"collector_{diagnosis.key}", dict(diagnosis.placeholders)
    if f"component.{DOMAIN}.issues.{key}.title" not in async_get_cached_translations(hass, "en", "issues", DOMAIN):
        key, placeholders = "collector_problem", {"source": diagnosis.source or title, "message": diagnosis.message}
    subject = f"{diagnosis.cause}:{diagnosis.source}"
    return Problem(key, subject, placeholders, title=f"{title}, {diagnosis.source}" if diagnosis.source else title)


def describe_radios(collector_id: str, title: str, health: Health, problems: Sequence[Problem]) -> list[Radio]:
    """Describe each source. `problems` are those of `health`, in order; the whole collector's go with every source."""
    return [
        Radio(
            id=f"{collector_id}/{source.name}",
            kind=source.kind,
            name=source.name,
            collector=title,
            state=_STATES.get(source.state, RadioState.OFFLINE),
            channel=_detail(source, "channel"),
            width_mhz=_detail(source, "width"),
            frames_per_second=source.frames_per_second,
            problems=[
                problem
                for problem, diagnosis in zip(problems, health.problems, strict=True)
                if diagnosis.source in ("", source.name)
            ],
            hears={
                mac: Signal(device.frames_per_second)
                for mac, device in health.devices.items()
                if source.name in device.sources
            },
        )
        for source in health.sources
    ]


def _detail(source: SourceHealth, name: str) -> int | None:
    """Return the number that a detail starts with. A channel may be followed by its width, as in "36/80"."""
    number = re.match(r"[0-9]{1,4}", str(source.details.get(name)))
    return int(number[0]) if number else None
