"""What is worth asking a person."""

import re
from collections import Counter
from collections.abc import Iterable

from homeassistant.core import HomeAssistant
from homeassistant.helpers import area_registry as ar

from ..engine.types.results import Status
from ..runtime import Home
from .view import Device


def unnamed_members(home: Home, group: int) -> list[Device]:
    """The devices that an answer to "which room are these in?" would place."""
    return [device for device in home.devices.in_group(group) if device.nameable]


def unnamed_groups(home: Home) -> dict[int, list[Device]]:
    """The groups to ask about, and that nobody has named since they were found, each with its unnamed members."""
    result = home.grouping.result
    groups = {group: unnamed_members(home, group) for group in (result.askable if result else ())}
    named = {
        device.placement.group
        for device in home.devices
        if device.known_area and device.placement and device.placement.status is Status.UNNAMED
    }
    return {group: members for group, members in groups.items() if members and group not in named}


def guess_area(hass: HomeAssistant, devices: Iterable[Device]) -> str | None:
    """The area that most of these devices are named after, by its name or an alias, if there is just one."""
    areas = ar.async_get(hass).async_list_areas()
    labels = [(_words(label), area.id) for area in areas for label in (area.name, *area.aliases)]
    votes: Counter[str] = Counter()
    for device in devices:
        name = _words(device.name)
        matches = [(label, area_id) for label, area_id in labels if label.strip() and label in name]
        # "Guest bedroom lamp" is no vote for "Bedroom".
        votes.update({area for label, area in matches if not any(label != o and label in o for o, _ in matches)})
    best = votes.most_common(2)
    return best[0][0] if best and (len(best) == 1 or best[0][1] > best[1][1]) else None


def _words(name: str) -> str:
    return f" {' '.join(re.findall(r'[^\W_]+', name.casefold()))} "
