"""The groups that are worth asking a person about."""

from collections import Counter
from collections.abc import Iterable

from ..engine import Result, Status
from .view import Devices, DeviceView


def unnamed_groups(devices: Devices, result: Result | None) -> dict[int, list[DeviceView]]:
    """The groups to ask about, and that nobody has named since they were found, each with its unnamed members."""
    askable = result.askable if result else ()
    groups = {group: [device for device in devices.in_group(group) if device.nameable] for group in askable}
    named = {
        device.placement.group
        for device in devices
        if (device.evidence.chosen_area or device.evidence.group_named)
        and device.placement
        and device.placement.status is Status.UNNAMED
    }
    return {group: members for group, members in groups.items() if members and group not in named}


def guess_area(devices: Iterable[DeviceView]) -> str | None:
    """The area that most of these devices are named after, if there is just one."""
    votes = Counter(area_id for device in devices if device.evidence.name for area_id in device.evidence.name.area_ids)
    best = votes.most_common(2)
    return best[0][0] if best and (len(best) == 1 or best[0][1] > best[1][1]) else None
