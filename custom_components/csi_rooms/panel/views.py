"""What the panel is told of the home, as plain JSON. Rooms are area ids: the frontend has their names already."""

from dataclasses import asdict
from typing import Any

from homeassistant.util import dt as dt_util

from ..assignment.questions import guess_area, unnamed_groups
from ..assignment.readiness import readiness
from ..light_check.check import LightCheck
from ..placement.walk_state import Phase
from ..runtime import Runtime
from ..status import home_status

type View = dict[str, Any]


def home_view(runtime: Runtime) -> View:
    """All but the devices, and what changes from second to second."""
    state, latest, walker = runtime.store.state, runtime.latest, runtime.walker.person
    counted = [device for device in runtime.devices if not (device.ignored or device.portable)]
    step = state.steps[-1] if state.steps else None
    return {
        "loaded": True,
        "automatic": runtime.devices.automatic,
        "status": home_status(runtime),
        "receiving": runtime.receivers.working,
        "receivers": [
            {"id": own.id, "title": own.title, "trouble": own.trouble, "working": own.working}
            for own in runtime.receivers
        ],
        "recorded": runtime.history.seconds > 0,
        "grouping": runtime.grouping.running,
        "grouped_at": latest.finished_at and latest.finished_at.timestamp(),
        "groups": [
            {"id": group, "devices": [device.id for device in members], "guess": guess_area(members)}
            for group, members in unnamed_groups(runtime.devices, latest.result).items()
        ],
        "adjoining": latest.adjoining(runtime.hass),
        "movement_settings": {area_id: asdict(settings) for area_id, settings in state.movement.items()},
        "counts": {"total": len(counted), "with_area": sum(device.area_id is not None for device in counted)},
        "readiness": {
            area_id: {"works": not own.missing, "missing": own.missing, **own._asdict()}
            for area_id, own in readiness(runtime.hass, runtime.inventory).items()
        },
        "last_step": step and {"id": step.id, "kind": step.kind, "count": len(step.after)},
        "walker": walker and {"id": walker.browser_id, "name": walker.name},
        "walked_rooms": [
            {"id": room.id, "area": room.area_id, "start": room.start, "seconds": round(room.end - room.start)}
            for room in state.walked
        ],
        "walked_every_room": state.walked_every_room,
    }


def live_view(runtime: Runtime) -> View:
    """What changes from second to second."""
    return {
        "movement": dict(runtime.movement.moving),
        "walk": _walk_view(runtime),
        "light_check": light_check_view(runtime.light_check),
    }


def _walk_view(runtime: Runtime) -> View:
    walk, by_mac = runtime.walk, runtime.inventory.by_mac
    if walk.phase is Phase.IDLE:
        return {"phase": walk.phase}
    room = walk.current.room if walk.current else None
    silent = {runtime.receivers.title_of(receiver) for receiver in walk.feedback.silent}
    return {
        "phase": walk.phase,
        "area": room and room.area_id,
        "room_id": room and room.id,
        "seconds": round(room.end - room.start) if room else 0,
        # Counted here, since a phone's clock may differ from ours.
        "left": room.end - dt_util.utcnow().timestamp() if room else 0,
        "walked": walk.walked,
        "heard": sorted({device.id for mac in walk.feedback.heard if (device := by_mac(mac))}),
        "responses": {
            device.id: round(strength, 2)
            for mac, strength in walk.responses.items()
            if strength and (device := by_mac(mac))
        },
        "again": runtime.latest.walk_again(runtime.hass),
        "silent": sorted(silent),
        "interrupted": sorted(walk.interrupted),
    }


def light_check_view(check: LightCheck) -> View:
    """How far the check has come, and what the person is being asked."""
    if (room := check.room) is None:
        return {"phase": check.phase}
    dialogue, question, lineup = room.dialogue, room.dialogue.question, room.dialogue.lineup
    return {
        "phase": check.phase,
        "area": room.area_id,
        "done": dialogue.done,
        "total": dialogue.total,
        "kind": "speaker" if dialogue.speaker else "light",
        "taps": dialogue.taps,
        "question": question and {"id": question.id, "count": question.size, "final": question.final},
        "lineup": lineup
        and {
            "id": lineup.id,
            "devices": [own.id for own in lineup.candidates],
            "absent": lineup.absent,
            "showing": lineup.showing and lineup.showing.id,
        },
        "found": room.found,
        "not_here": room.not_here,
        "unavailable": [*room.unavailable, *sorted(dialogue.failed)],
        "step_id": room.step_id,
        "error": room.error
        and {"key": room.error.translation_key, "placeholders": room.error.translation_placeholders},
        "checked": list(dict.fromkeys(own.area_id for own in check.rooms)),
        "rooms": [{"area": own.area_id, "found": own.found, "step_id": own.step_id} for own in check.rooms],
    }
