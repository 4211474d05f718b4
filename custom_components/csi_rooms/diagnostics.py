"""Diagnostics. They are built from what is safe to share: no token, address or name, of a device or of an area."""

from collections import defaultdict
from itertools import count
from typing import Any

from homeassistant.core import HomeAssistant

from .runtime import CsiRoomsConfigEntry
from .status import home_status


async def async_get_config_entry_diagnostics(hass: HomeAssistant, entry: CsiRoomsConfigEntry) -> dict[str, Any]:
    """Describes the home, with numbers in place of its areas."""
    runtime = entry.runtime_data
    numbers: defaultdict[str, int] = defaultdict(count(1).__next__)

    def area(area_id: str | None) -> int | None:
        return numbers[area_id] if area_id else None

    def pick(source: object, *names: str) -> dict[str, Any]:
        return {name: getattr(source, name) for name in names}

    return {
        "options": runtime.options,
        "status": home_status(runtime),
        "receivers": [receiver.diagnostics() for receiver in runtime.receivers],
        "state": {"lost": runtime.store.state.lost, "newer": runtime.store.newer},
        "history": pick(runtime.history, "seconds", "size", "damaged", "newer", "write_error"),
        "grouped_at": runtime.latest.finished_at,
        "walk": {"phase": runtime.walk.phase, "visits": [area(room.area_id) for room in runtime.store.state.walked]},
        "devices": [
            {
                **pick(device, "owner", "hearing", "frames_per_second", "ping", "portable"),
                **pick(device.physical, "mac_source", "relay"),
                **pick(device.decision, "action", "why"),
                "registry_devices": len(device.physical.ids),
                "area": area(device.area_id),
                "placement": device.placement
                and {
                    **pick(device.placement, "status", "group", "confidence", "threshold", "evidence"),
                    "area": area(device.placement.room),
                    "moved": device.placement.moved_at is not None,
                },
            }
            for device in runtime.devices
        ],
    }
