"""What the panel is told of each device, as plain JSON."""

from collections.abc import Iterator
from statistics import fmean

from ..assignment.policy import Owner
from ..assignment.view import DeviceView
from ..engine import Placement, Status
from ..runtime import Runtime
from .views import View

MATES_PLOTTED = 3
_NO_PLACEMENT = Placement(Status.TOO_QUIET)


def device_views(runtime: Runtime) -> dict[str, View]:
    """By device id: what seldom changes."""
    state = runtime.store.state
    name_steps = state.name_steps()
    return {
        device.id: _device_view(device)
        | {"name_step": name_steps.get(device.id), "never_flash": state.device(device.id).never_flash}
        for device in runtime.devices
    }


def _device_view(device: DeviceView) -> View:
    physical, decision, placement = device.physical, device.decision, device.placement or _NO_PLACEMENT
    confidence = decision.confidence if device.suggested_area and device.owner is not Owner.US else placement.confidence
    return {
        "id": device.id,
        "name": device.name,
        "mac": device.mac or next(iter(physical.macs), None),
        "link": physical.mac_source,
        "light": bool(physical.lights),
        "speaker": physical.speaker is not None,
        "satellite": physical.satellite,
        "can_flash": bool(physical.lights or physical.speaker),
        "channel_of": physical.channel_of,
        "relay": physical.relay,
        "portable": device.portable,
        "area": device.area_id,
        "owner": device.owner,
        "ignored": device.ignored,
        "hearing": device.hearing,
        "ping": device.ping,
        "status": Status.MOBILE if device.portable else device.placement and placement.status,
        "room": None if device.portable else placement.room,
        "confidence": round(confidence or 0, 3),
        "evidence": placement.evidence,
        "candidates": placement.candidates,
        "moved_at": placement.moved_at,
        "suggested": device.suggested_area,
        "action": decision.action,
        "reason": decision.why,
        "options": decision.options,
    }


def device_detail(runtime: Runtime, device: DeviceView) -> View:
    """How often a device is heard, and the series of its plot."""
    return {"rate": device.frames_per_second, "series": list(_series(runtime, device))}


def _series(runtime: Runtime, device: DeviceView) -> Iterator[View]:
    """Its activity, its room-mates', and for contrast the average of the devices in other groups."""
    result, placement = runtime.latest.result, device.placement
    if not (result and placement and device.mac in result.activity):
        return
    yield {"name": device.name, "activity": result.activity[device.mac]}
    groups = {mac: result.placements[mac].group for mac in result.activity}
    for mac in placement.mates[:MATES_PLOTTED]:
        if mac in groups and groups[mac] == placement.group and (mate := runtime.inventory.by_mac(mac)):
            yield {"name": mate.name, "activity": result.activity[mac]}
    if others := [result.activity[mac] for mac, group in groups.items() if group != placement.group]:
        moments = ([value for value in moment if value is not None] for moment in zip(*others, strict=True))
        yield {"name": None, "activity": [round(fmean(values), 2) if values else None for values in moments]}
