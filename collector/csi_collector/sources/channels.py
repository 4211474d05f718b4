"""Wi-Fi channels, as people write them and as `iw` takes them."""

import re
from typing import NamedTuple

from csi_rooms_measure.errors import InputError

BANDS = ((5955, 7115), (5745, 5885), (5180, 5720))
"""The lowest and highest frequency of each evenly spaced run of channels at 6 and 5 GHz, in MHz."""
DEFAULT_WIDTH = 80


class Channel(NamedTuple):
    """A primary channel's frequency and the width around it, in MHz."""

    frequency: int
    width: int = 20

    @classmethod
    def parse(cls, text: str) -> Channel:
        """Reads 6, 36/80 or, for 6 GHz, a frequency such as 5975/160. Without a width, it is the usual one."""
        if match := re.fullmatch(r"([0-9]{1,4})(?:/(20|40|80|160))?(?:mhz)?", text.lower().replace(" ", "")):
            number = int(match[1])
            frequency = number if number > 2000 else 2407 + 5 * number if number < 14 else 5000 + 5 * number
            if frequency in range(2412, 2473, 5):
                if match[2] not in (None, "20"):
                    raise InputError("on 2.4 GHz the collector listens 20 MHz wide: leave the width out")
                return cls(frequency)
            if any(frequency in range(low, high + 1, 20) for low, high in BANDS):
                return cls(frequency, int(match[2] or DEFAULT_WIDTH))
        raise InputError(f"{text!r} is not a Wi-Fi channel, such as 6, 36/80, or 5975/160 (in MHz) for 6 GHz")

    def __str__(self) -> str:
        if self.frequency < BANDS[-1][0]:
            return str((self.frequency - 2407) // 5)
        return f"{self.frequency if self.frequency >= BANDS[0][0] else (self.frequency - 5000) // 5}/{self.width}"

    def narrowing(self) -> list[Channel]:
        """This width, then each narrower one. A receiver hears all that is narrower than its own."""
        widths = (160, 80, 40, 20) if self.frequency >= BANDS[-1][0] else (20,)
        return [Channel(self.frequency, width) for width in widths if width <= self.width]

    def for_iw(self) -> list[str]:
        """The words after `set freq`."""
        if self.width == 20:
            return [str(self.frequency), "HT20"]
        low = next(low for low, _ in BANDS if self.frequency >= low)
        centre = low + (self.frequency - low) // self.width * self.width + self.width // 2 - 10
        return [str(self.frequency), str(self.width), str(centre)]
