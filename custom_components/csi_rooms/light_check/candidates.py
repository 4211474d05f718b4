"""Which lights and speakers a room's check takes in, and how likely each is to be there."""

from collections.abc import Container

from ..assignment.policy import Action, Owner
from ..assignment.view import DeviceView
from .search import Likelihood


def _is_chosen(device: DeviceView) -> bool:
    return device.owner is Owner.PERSON and not device.evidence.inherited


def takes_part(device: DeviceView, *, include_placed: bool) -> bool:
    """Whether a device is checked. The areas that we wrote always are, since no person has confirmed them."""
    can_show = bool(device.physical.lights or device.physical.speaker)
    return can_show and not device.portable and (include_placed or not _is_chosen(device))


def likelihood(device: DeviceView, area_id: str, checked: Container[str]) -> Likelihood:
    """Where a device is expected. An area that has been `checked` without finding it is ruled out."""
    decision = device.decision
    suggested = decision.area_id if decision.action in (Action.SUGGEST, Action.WRITE) else None
    expected = device.area_id or min(device.physical.part_areas, default=None) or suggested
    if expected == area_id:
        return Likelihood.HERE
    if device.evidence.inherited:
        return Likelihood.UNKNOWN
    hinted = (*decision.options, *(device.placement.candidates if device.placement else ()))
    if area_id in hinted:
        return Likelihood.MAYBE_HERE
    if _is_chosen(device) or (expected and expected not in checked):
        return Likelihood.ELSEWHERE
    return Likelihood.UNKNOWN
