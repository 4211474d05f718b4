"""How a tour of the big house has gone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from .furnishing import Fitting

MIN_RIGHT_SHARE = 0.98
MAX_SECONDS = 15 * 60
MAX_TAPS_PER_LIGHT = 2


@dataclass(frozen=True)
class Score:
    """Counts of devices, and what placing them cost the person."""

    lights: int
    right_lights: int
    satellites: int
    right_satellites: int
    right_others: int
    wrong: list[str]
    seconds: float
    taps: int

    @classmethod
    def of(cls, fittings: Sequence[Fitting], areas: Mapping[str, str | None], seconds: float, taps: int) -> Score:
        """`areas` has the name of each device's area, by the device's name."""
        kinds = [own.device.kind for own in fittings]
        right = [own.device.kind for own in fittings if own.room and areas[own.device.name] == own.room]
        wrong = [own.device.name for own in fittings if areas[own.device.name] not in (None, own.room)]
        lights, satellites = right.count("light"), right.count("satellite")
        others = len(right) - lights - satellites
        return cls(kinds.count("light"), lights, kinds.count("satellite"), satellites, others, wrong, seconds, taps)

    @property
    def right(self) -> bool:
        """Whether nearly all lights and every satellite are in the right area, and nothing is in a wrong one."""
        enough = self.right_lights >= MIN_RIGHT_SHARE * self.lights and self.right_satellites == self.satellites
        return enough and not self.wrong

    @property
    def passed(self) -> bool:
        """Whether it is right, and was little work."""
        return self.right and self.seconds <= MAX_SECONDS and self.taps <= MAX_TAPS_PER_LIGHT * self.lights

    def __str__(self) -> str:
        return (
            f"In the right area: {self.right_lights} of {self.lights} lights, {self.right_satellites} of "
            f"{self.satellites} satellites and {self.right_others} other devices. In a wrong one: "
            f"{', '.join(self.wrong) or 'none'}. It took {self.seconds / 60:.1f} minutes, and "
            f"{self.taps / self.lights:.2f} taps a light."
        )
