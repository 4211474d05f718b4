"""Wi-Fi channels, as people write them and as `iw` takes them."""

import re
from typing import NamedTuple

from csi_rooms_measure.errors import InputError

LOW_BAND_MHZ = range(2412, 2473, 5)
"""Channels 1 to 13."""
HIGH_BANDS_MHZ = (range(5955, 7116, 20), range(5745, 5886, 20), range(5180, 5721, 20))
"""The evenly spaced runs of channels at 6 and 5 GHz, highest first."""
DEFAULT_WIDTH_MHZ = 80
"""Above 2.4 GHz. It is what most access points use, and what most adapters can do."""
_SIDES = {"+": 1, "-": -1}


class Channel(NamedTuple):
    """A primary channel's frequency and the width around it, in MHz."""

    frequency: int
    width: int = 20
    side: int = 0
    """For 40 MHz at 2.4 GHz: 1 if the second half lies above the primary channel, and -1 if it lies below."""

    def __str__(self) -> str:
        if self.frequency < HIGH_BANDS_MHZ[-1].start:
            return f"{(self.frequency - 2407) // 5}" + {0: "", 1: "/40+", -1: "/40-"}[self.side]
        number = self.frequency if self.frequency >= HIGH_BANDS_MHZ[0].start else (self.frequency - 5000) // 5
        return f"{number}/{self.width}"

    def narrowing(self) -> list[Channel]:
        """List this channel and then each narrower one. A receiver hears all that is narrower than its own width."""
        widths = (80, 40, 20) if self.frequency >= HIGH_BANDS_MHZ[-1].start else (20,)
        return [self, *(Channel(self.frequency, width) for width in widths if width < self.width)]

    def for_iw(self) -> list[str]:
        """Return the words that follow `iw dev NAME set freq`."""
        if self.width == 20 or self.side:
            return [str(self.frequency), {0: "HT20", 1: "HT40+", -1: "HT40-"}[self.side]]
        low = next(band.start for band in HIGH_BANDS_MHZ if self.frequency >= band.start)
        centre = low + (self.frequency - low) // self.width * self.width + self.width // 2 - 10
        return [str(self.frequency), str(self.width), str(centre)]


def widest(frequency: int) -> list[Channel]:
    """List the channels to try on a frequency, if the access point's width is unknown.

    At 2.4 GHz an access point may put the second half of 40 MHz on either side, so there can be two.
    """
    if frequency >= HIGH_BANDS_MHZ[-1].start:
        return [Channel(frequency, DEFAULT_WIDTH_MHZ)]
    sides = [side for side in _SIDES.values() if frequency + 20 * side in LOW_BAND_MHZ]
    return [Channel(frequency, 40, side) for side in sides] or [Channel(frequency)]


def parse(text: str) -> list[Channel]:
    """Read 6, 6/20, 6/40+, 36/80 or, for 6 GHz, a frequency such as 5975/160. Returns the channels that it can mean."""
    spelling = r"([0-9]{1,4})(?:/(?:ht)?(20|40|80|160))?(?:mhz)?([+-])?"
    if match := re.fullmatch(spelling, text.lower().replace(" ", "")):
        number, width, side = int(match[1]), int(match[2] or 0), _SIDES.get(match[3])
        frequency = number if number > 2000 else 2407 + 5 * number if number < 14 else 5000 + 5 * number
        if frequency in LOW_BAND_MHZ and width == 20 and not side:
            return [Channel(frequency)]
        if frequency in LOW_BAND_MHZ and width in (0, 40):
            if meant := [channel for channel in widest(frequency) if side in (None, channel.side)]:
                return meant
            raise InputError(f"{text!r} reaches beyond channels 1 to 13; write it as {widest(frequency)[0]}")
        if any(frequency in band for band in HIGH_BANDS_MHZ) and not side:
            return [Channel(frequency, width or DEFAULT_WIDTH_MHZ)]
    raise InputError(f"{text!r} is not a Wi-Fi channel, such as 6, 6/40+, 36/80, or 5975/160 (in MHz) for 6 GHz")
