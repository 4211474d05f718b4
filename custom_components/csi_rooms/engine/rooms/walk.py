"""Live feedback during a guided walk: which devices seem to be in the room that is being walked."""

from collections.abc import Iterable

from ..preprocessing.activity import measure
from ..preprocessing.grid import Grid
from ..preprocessing.scene import set_scenes
from ..types.records import Visit, Windows
from .inference import infer

MIN_CHANCE = 0.9
"""A device is shown once it is this likely to be in the room. Showing none is better than showing the next room's."""
MIN_RESPONSES = 4
"""Windows in which it must itself have seen movement."""


def responses(windows: Iterable[Windows], since: float) -> dict[str, float]:
    """Return the devices that are very likely in the room that has been walked since then, with that probability.

    Pass all of the walk so far. The strength of a response would not do: near the receiver every device responds.
    """
    activity = measure(Grid(windows), {})
    if not (scenes := set_scenes([activity])):
        return {}
    visit = Visit(since, float(activity.starts[-1] + activity.seconds[-1]), "here", guided=True)
    chances = infer(scenes, {}, [visit], [visit.room], complete=False).chances[:, 0]
    shown = zip(activity.devices, chances.tolist(), activity.moving, strict=True)
    return {device: chance for device, chance, moving in shown if chance >= MIN_CHANCE and moving >= MIN_RESPONSES}
