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
from ..decode import Decoder
from ..settings import Settings
from ..watch import Watch

LOGGER = logging.getLogger(__name__)
PAUSE = 0.05
"""Seconds for which input gathers in the kernel between reads. Waking for each frame would cost more than decoding."""
LATENESS = 1.0
"""Seconds to wait for a live frame before its window is finished."""
FIRST_RETRY, SLOWEST_RETRY = 0.5, 15.0


class Source(ABC):
    """One receiver. All of it runs on the event loop."""

    kind: ClassVar[str]

    def __init__(self, name: str, settings: Settings) -> None:
        self.name, self.settings = name, settings
        self.state: Literal["waiting", "running", "down", "finished"] = "waiting"
        self.error: InputError | None = None
        self.details: dict[str, Any] = {}
        self.decoder = Decoder(())
        self.pipeline = Pipeline(name)
        self.horizon = 0.0
        """The steady time up to which frames have arrived. Windows that end later are still open."""
        self.activity = Activity(settings.clock.steady())
        self._watch: Watch | None = None

    @abstractmethod
    async def listen(self) -> None:
        """Connects, calls `connected`, and reads until it is finished or raises InputError."""

    @abstractmethod
    def decode(self) -> list[Frames]:
        """Decodes what has been read since the last call."""

    async def run(self) -> None:
        """Listens until cancelled, connecting again after each failure."""
        delay, clock = FIRST_RETRY, self.settings.clock
        while True:
            began = clock.steady()
            try:
                await self.listen()
                return
            except InputError as error:
                self.fail(error)
            delay = FIRST_RETRY if clock.steady() - began > SLOWEST_RETRY else min(delay * 1.5, SLOWEST_RETRY)
            await asyncio.sleep(delay)

    def connected(self) -> None:
        """Starts afresh, but for the counts."""
        self.decoder = Decoder((), clock=self.settings.clock.steady, tally=self.decoder.tally)
        self.state, self.error, self._watch = "running", None, None
        self.activity.since = self.settings.clock.steady()
        self.follow_settings()
        LOGGER.info("%s: listening", self.name)

    def fail(self, error: InputError) -> None:
        """Notes why the source is down, and logs it once."""
        if str(error) != str(self.error):
            LOGGER.warning("%s: %s", self.name, error)
        self.state, self.error = "down", error

    def follow_settings(self) -> None:
        """Takes up a change in what Home Assistant asks for."""
        if (watch := self.settings.watch) is not self._watch:
            if self._watch is None or not self._watch.devices:
                self.activity.since = self.settings.clock.steady()
            self._watch = watch
            self.activity.keep(watch.devices)
            self.rewatch(watch)

    def rewatch(self, watch: Watch) -> None:
        """Keeps these devices from now on."""
        self.decoder.watch(watch.devices)
        self.decoder.phases = bool(watch.papers and watch.papers.needs_phases)

    def tick(self) -> None:
        """Measures what has arrived. Doing so about once a second, for all frames at once, is what keeps it cheap."""
        now = self.settings.clock.steady()
        self.follow_settings()
        if heard := self.decode():
            self.activity.skipped_when_heard = self.decoder.tally.skipped.copy()
        self.activity.hear(heard, now)
        self.measure(heard)
        self.horizon = now - LATENESS

    def measure(self, heard: list[Frames], shift: float = 0.0) -> None:
        """Measure frames that are this many seconds behind the steady clock, into windows in Home Assistant's time."""
        settings = self.settings
        if later := shift + settings.clock.offset:
            heard = [replace(frames, times=frames.times + later) for frames in heard]
        self.pipeline.add(
            heard, settings.clock.now(), walk=settings.walk_seconds_left > 0, papers=settings.watch.papers
        )


async def readable(descriptor: int) -> None:
    """Returns once a read would not block."""
    loop, ready = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(descriptor, ready.set)
    try:
        await ready.wait()
    finally:
        loop.remove_reader(descriptor)
