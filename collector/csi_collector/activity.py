"""How much a source hears, and from whom."""

import math
from collections import Counter
from collections.abc import Container
from dataclasses import dataclass, field

from csi_rooms_measure.frames import Frames
from csi_rooms_measure.rate import Rate


@dataclass(slots=True)
class HeardDevice:
    """One device, as one source hears it."""

    rate: Rate = field(default_factory=Rate)
    kinds: set[str] = field(default_factory=set)


class Activity:
    """A source's recent past, in steady time."""

    def __init__(self, now: float) -> None:
        self.since = now
        """When the source last began to listen for the devices that are named now."""
        self.began = now
        """When rates began to be counted."""
        self.devices: dict[str, HeardDevice] = {}
        self.used = Rate()
        """Frames of named devices."""
        self.input = Rate()
        """Frames or bytes of any kind."""
        self.lost = Rate()
        """Frames that the kernel had no room for."""
        self.frozen = Rate()
        """Frames whose CSI only repeated the one before."""
        self.last_channel_state = -math.inf
        """When something richer than a signal level last arrived."""
        self.skipped_when_heard = Counter[str]()
        """The decoder's counts when a named device was last heard: what was skipped since explains a silence."""

    def hear(self, heard: list[Frames], now: float) -> None:
        """Count frames once each, although a report also gives a signal level."""
        by_kind: dict[str, Counter[str]] = {}
        for frames in heard:
            by_kind.setdefault(frames.link.device, Counter())[frames.link.kind] += len(frames.times)
            if frames.link.kind != "rssi":
                self.last_channel_state = now
        total = 0
        for mac, kinds in by_kind.items():
            device = self.devices.get(mac) or self.devices.setdefault(mac, HeardDevice())
            device.rate.add(count := max(kinds.values()), now)
            device.kinds.update(kinds)
            total += count
        self.used.add(total, now)

    def keep(self, macs: Container[str]) -> None:
        """Forget devices that are no longer named."""
        self.devices = {mac: device for mac, device in self.devices.items() if mac in macs}
