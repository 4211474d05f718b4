"""What all sources share: a decoder, a pipeline, and trying again after a failure."""

import asyncio
import logging
from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Any, ClassVar, Literal

from csi_rooms_measure.errors import InputError
from csi_rooms_measure.frames import Frames
from csi_rooms_measure.pipeline import Pipeline

from ..activity import Activity
from ..causes import CollectorError
from ..decode import Decoder
from ..problems import Problems
from ..settings import Settings
from ..watch import Watch

LOGGER = logging.getLogger(__name__)
READ_PAUSE_SECONDS = 0.05
"""For this long input gathers in the kernel between reads. Waking for each frame would cost more than decoding it."""
MAX_LATENESS_SECONDS = 1.0
"""How long to wait for a live frame before its window is finished."""
MIN_RETRY_SECONDS, MAX_RETRY_SECONDS = 0.5, 15.0
"""A replugged board is back at once, and one that stays away costs next to nothing."""


class Source(ABC):
    """One receiver. All of it runs on the event loop."""

    kind: ClassVar[str]
    reconnects: ClassVar[bool] = True
    """False for input that can be read only once."""

    def __init__(self, name: str, settings: Settings) -> None:
        self.name, self.settings = name, settings
        self.state: Literal["waiting", "running", "down", "finished"] = "waiting"
        self.error: InputError | None = None
        self.problems = Problems(name)
        """Errors of our own making, which cost this source some frames and leave the others alone."""
        self.details: dict[str, Any] = {}
        self.decoder = Decoder(())
        self.pipeline = Pipeline(name)
        self.horizon = 0.0
        """The steady time up to which frames have arrived. Windows that end later are still open."""
        self.activity = Activity(settings.clock.steady())
        self._watch: Watch | None = None

    @abstractmethod
    async def listen(self) -> None:
        """Connect, call `connected`, and read until the input is finished. Raises InputError if it fails."""

    @abstractmethod
    def decode(self) -> list[Frames]:
        """Decode what has been read since the last call."""

    async def run(self) -> None:
        """Listen until cancelled, connecting again after each failure of any kind."""
        delay, clock = MIN_RETRY_SECONDS, self.settings.clock
        while True:
            began = clock.steady()
            with self.problems.contained():
                try:
                    await self.listen()
                    return
                except InputError as error:
                    self.fail(error)
            self.state = "down"
            if not self.reconnects:
                self.error = self.error or CollectorError("internal_error", error=self.kind)
                return
            lasted = clock.steady() - began > MAX_RETRY_SECONDS
            delay = MIN_RETRY_SECONDS if lasted else min(delay * 1.5, MAX_RETRY_SECONDS)
            await asyncio.sleep(delay)

    def connected(self) -> None:
        """Start afresh with a new connection, keeping only the counts."""
        self.decoder = Decoder((), clock=self.settings.clock.steady, tally=self.decoder.tally)
        self.state, self.error, self._watch = "running", None, None
        self.activity.since = self.settings.clock.steady()
        self.follow_settings()
        LOGGER.info("%s: listening", self.name)

    def fail(self, error: InputError) -> None:
        """Note why the source is down, and log it once."""
        if str(error) != str(self.error):
            LOGGER.warning("%s: %s", self.name, error)
        self.state, self.error = "down", error

    def follow_settings(self) -> None:
        """Take up a change in what Home Assistant asks for."""
        if (watch := self.settings.watch) is not self._watch:
            if self._watch is None or not self._watch.devices:
                self.activity.since = self.settings.clock.steady()
            self._watch = watch
            self.activity.keep(watch.devices)
            self.rewatch(watch)

    def rewatch(self, watch: Watch) -> None:
        """Keep these devices from now on."""
        self.decoder.watch(watch.devices)
        self.decoder.phases = bool(watch.papers and watch.papers.needs_phases)

    def tick(self) -> None:
        """Measure what has arrived. Doing so about once a second, for all frames at once, is what keeps it cheap."""
        now = self.settings.clock.steady()
        self.follow_settings()
        frozen_before = self.decoder.tally.skipped["frozen_csi"]
        if heard := self.decode():
            self.activity.skipped_when_heard = self.decoder.tally.skipped.copy()
        self.activity.frozen.add(self.decoder.tally.skipped["frozen_csi"] - frozen_before, now)
        self.activity.hear(heard, now)
        self.measure(heard)
        self.horizon = now - MAX_LATENESS_SECONDS

    def measure(self, heard: list[Frames], shift: float = 0.0) -> None:
        """Measure frames that are this many seconds behind the steady clock, into windows in Home Assistant's time."""
        settings = self.settings
        if later := shift + settings.clock.offset:
            heard = [replace(frames, times=frames.times + later) for frames in heard]
        self.pipeline.add(
            heard, settings.clock.now(), walk=settings.walk_seconds_left > 0, papers=settings.watch.papers
        )


async def readable(descriptor: int) -> None:
    """Return once a read would not block."""
    loop, ready = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(descriptor, ready.set)
    try:
        await ready.wait()
    finally:
        loop.remove_reader(descriptor)
