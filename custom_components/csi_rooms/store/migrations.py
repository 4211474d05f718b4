"""Brings a state that an earlier version saved up to date."""

from collections import defaultdict
from typing import Any


def from_version_1(old: dict[str, Any]) -> dict[str, Any]:
    """Version 1 had a section for each kind of fact, where version 2 has a record for each device."""
    devices: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    for section, name in {
        "ignored": "ignored",
        "macs_by_hand": "linked_mac",
        "macs_by_address": "guessed_mac",
        "asked_aloud": "asked_aloud_at",
    }.items():
        for device_id, value in old.get(section, {}).items():
            devices[device_id][name] = value

    for device_id, record in old.get("areas", {}).items():
        device = devices[device_id]
        device["area"] = area = {"area_id": record["area"], "ours": record["ours"], "written_at": record.get("at", 0)}
        if record["ours"] and record["area"]:
            area["mac"] = device.get("linked_mac") or device.get("guessed_mac")
        insisted_area, moved_at = old.get("insisted", {}).get(device_id, (None, None))
        if insisted_area and insisted_area == record["area"]:
            area["insisted_at"] = moved_at or 0
        if "before" in record:
            before = dict(zip(("area_id", "ours"), record["before"], strict=True))
            device["pending"] = {"before": before, "modified_at": record["unmodified_since"]}

    spans = sorted((start, end, area_id) for area_id, own in old.get("walks", {}).items() for start, end in own)
    return {
        "lost": old.get("home", {}).get("lost", False),
        "devices": dict(devices),
        "walked": [
            {"id": str(number), "area_id": area_id, "start": start, "end": end}
            for number, (start, end, area_id) in enumerate(spans)
        ],
        "engine_memory": old.get("engine", {}).get("memory", {}),
        "webhook_id": old.get("people", {}).get("webhook_id"),
    }
