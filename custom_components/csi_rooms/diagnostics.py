"""Diagnostics. They are built from what is safe to share: no token, address or name, of a device or of an area."""

from collections import defaultdict
from itertools import count
from typing import Any

from homeassistant.components.diagnostics import REDACTED
from homeassistant.const import CONF_PORT, CONF_SSL
from homeassistant.core import HomeAssistant

from .receivers.collector.coordinator import Collector
from .runtime import CsiRoomsConfigEntry


def _collector(collector: Collector) -> dict[str, Any]:
    health = collector.data
    return {
        "settings": {
            key: value if key in (CONF_PORT, CONF_SSL) else REDACTED for key, value in collector.subentry.data.items()
        },
        "version": collector.info and collector.info.version,
        "clock_error": collector.info and collector.info.clock_error,
        "trouble": collector.trouble,
        "spool_bytes": health and health.spool_bytes,
        "problems": [problem.cause for problem in health.problems] if health else [],
        "sources": [
            {"kind": source.kind, "state": source.state, "rate": source.frames_per_second, "dropped": source.dropped}
            for source in (health.sources if health else ())
        ],
    }


async def async_get_config_entry_diagnostics(hass: HomeAssistant, entry: CsiRoomsConfigEntry) -> dict[str, Any]:
    """Areas appear as numbers."""
    home = entry.runtime_data
    numbers: defaultdict[str, int] = defaultdict(count(1).__next__)

    def area(area_id: str | None) -> int | None:
        return numbers[area_id] if area_id else None

    return {
        "options": home.options,
        "activity": home.activity,
        "collectors": [_collector(collector) for collector in home.collectors.values()],
        "state": {"lost": home.saved.lost, "newer": home.saved.newer},
        "history": {key: getattr(home.history, key) for key in ("seconds", "size", "damaged", "newer", "write_error")},
        "grouped_at": home.grouping.finished_at,
        "walk": {"phase": home.walk.phase, "visits": [area(visit.room) for visit in home.walk.visits()]},
        "devices": [
            {
                **{key: getattr(device, key) for key in ("link", "owner", "hearing", "rate", "ping", "portable")},
                "registry_devices": len(device.ids),
                "area": area(device.area_id),
                "placement": device.placement
                and {
                    **{key: getattr(device.placement, key) for key in ("status", "group", "confidence", "evidence")},
                    "area": area(device.placement.room),
                    "moved": device.placement.moved_at is not None,
                },
            }
            for device in home.devices
            if device.macs
        ],
    }
