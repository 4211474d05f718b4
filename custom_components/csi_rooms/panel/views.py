"""What the panel is told, as plain JSON. Rooms are area ids: the frontend has their names already."""

from collections.abc import Iterator
from statistics import fmean
from typing import Any

from homeassistant.util import dt as dt_util

from ..assignment.questions import guess_area, unnamed_groups
from ..assignment.view import Device
from ..engine.types.results import Placement, Status
from ..placement.walk import Phase
from ..receivers.collector.coordinator import Collector, Trouble
from ..runtime import Home

type View = dict[str, Any]

MATES_PLOTTED = 3
_NO_PLACEMENT = Placement(Status.TOO_LITTLE_MOVEMENT)


def home_view(home: Home) -> View:
    """All but the devices."""
    result, grouped_at = home.grouping.result, home.grouping.finished_at
    return {
        "loaded": True,
        "automatic": home.automatic,
        "collectors": [_collector_view(collector) for collector in home.collectors.values()],
        "recorded": home.history.seconds > 0,
        "grouping": home.grouping.running,
        "grouped_at": grouped_at and grouped_at.timestamp(),
        "groups": [_group_view(home, *group) for group in unnamed_groups(home).items()],
        "adjoining": list(result.adjoining) if result else [],
        "movement": dict(home.movement.data or {}),
        "walk": _walk_view(home),
    }


def _collector_view(collector: Collector) -> View:
    states = {None: "up", Trouble.UNREACHABLE: "down", Trouble.TOKEN_REFUSED: "refused"}
    return {
        "title": collector.title,
        "state": states.get(collector.trouble, "unusable"),
        "problems": [problem.message for problem in collector.health.problems] if collector.health else [],
    }


def _group_view(home: Home, group: int, members: list[Device]) -> View:
    return {"id": group, "devices": [device.id for device in members], "guess": guess_area(home.hass, members)}


def _walk_view(home: Home) -> View:
    walk = home.walk
    if walk.phase is Phase.IDLE:
        return {"phase": walk.phase}
    return {
        "phase": walk.phase,
        "area": walk.area_id,
        "seconds": walk.seconds,
        # Counted here, since a phone's clock may differ from ours.
        "left": walk.ends_at - dt_util.utcnow().timestamp() if walk.ends_at else 0,
        "walked": list(walk.walked),
        "heard": sorted(walk.heard),
        "responses": {device_id: round(strength, 2) for device_id, strength in walk.responses.items() if strength},
        "again": list(walk.again),
    }


def device_view(home: Home, device: Device) -> View:
    """What seldom changes of one device."""
    placement = device.placement or _NO_PLACEMENT
    learned = home.learning.suggestions.get(device.id) if device.suggested_area != placement.room else None
    return {
        "id": device.id,
        "name": device.name,
        "mac": device.mac or next(iter(device.macs), None),
        "link": device.link,
        "light": bool(device.lights),
        "area": device.area_id,
        "owner": device.owner,
        "ignored": device.ignored,
        "hearing": device.hearing,
        "ping": device.ping,
        "suggested": device.suggested_area,
        "status": Status.MOBILE if device.portable else placement.status,
        "doubted": device.doubted,
        "room": placement.room,
        "confidence": round((learned or placement).confidence, 3),
        "evidence": [learned.source] if learned else placement.evidence,
        "candidates": placement.candidates,
        "moved_at": placement.moved_at,
    }


def device_detail(home: Home, device: Device) -> View:
    """How often a device is heard, and the series of its plot."""
    return {"rate": device.rate, "series": list(_series(home, device))}


def _series(home: Home, device: Device) -> Iterator[View]:
    """Its activity, its room-mates', and for contrast the average of the devices in other groups."""
    result, placement = home.grouping.result, device.placement
    if not (result and placement and device.mac in result.activity):
        return
    yield {"name": device.name, "activity": result.activity[device.mac]}
    groups = {mac: result.placements[mac].group for mac in result.activity}
    for mac in placement.mates[:MATES_PLOTTED]:
        if mac in groups and groups[mac] == placement.group and (mate := home.devices.by_mac(mac)):
            yield {"name": mate.name, "activity": result.activity[mac]}
    if others := [result.activity[mac] for mac, group in groups.items() if group != placement.group]:
        moments = ([value for value in moment if value is not None] for moment in zip(*others, strict=True))
        yield {"name": None, "activity": [round(fmean(values), 2) if values else None for values in moments]}
