"""The running collector: its sources, its pinger, its spool and what it remembers."""

import asyncio
import secrets
from collections.abc import Callable
from pathlib import Path

from csi_rooms_measure.batch import Batch
from csi_rooms_measure.errors import InputError
from csi_rooms_measure.features import Spec
from csi_rooms_measure.pipeline import LIVE_SECONDS, live_windows
from csi_rooms_measure.windows import WALK_WINDOW_SECONDS

from .clock import Clock
from .ping import Pinger
from .problems import Problems
from .settings import MAX_WALK_LEASE_SECONDS, Settings
from .sources.base import READ_PAUSE_SECONDS, Source
from .storage.archive import Archive, Page
from .storage.documents import Document
from .storage.spool import Spool
from .threads import run_to_completion
from .watch import Watch

STORE_INTERVAL_SECONDS = 130
"""Between writes when nobody fetches. Each write costs whole blocks and a journal entry, which wear an SD card."""


class Service:
    """The parts of a running collector. Add sources, then call `run`."""

    def __init__(self, data: Path, spool_bytes: int, ping_rate: float) -> None:
        self.problems = Problems()
        self._documents = {name: Document(data / f"{name}.json", self.problems) for name in ("id", "clock", "watch")}
        self.id = self._documents["id"].load(lambda stored: str(stored["id"]), secrets.token_hex(6))
        self.clock = self._documents["clock"].load(Clock.from_json, Clock())
        self.settings = Settings(self.clock, self._documents["watch"].load(Watch.from_json, Watch()))
        self.archive = Archive(Spool(data / "spool", spool_bytes, self.problems), self.clock)
        self.pinger = Pinger(self.settings, ping_rate, self.problems)
        self.sources: list[Source] = []
        self._ticked = self._stored = self.clock.steady()
        self._saving = asyncio.Lock()

    async def run(self) -> None:
        """Run until cancelled, and then store all windows, finished or not."""
        self.pinger.enabled &= any(source.kind != "replay" for source in self.sources)
        try:
            async with asyncio.TaskGroup() as tasks:
                for source in self.sources:
                    tasks.create_task(source.run())
                tasks.create_task(self.pinger.run())
                tasks.create_task(self._keep_storing())
                while True:
                    await asyncio.sleep(1 + 2 * READ_PAUSE_SECONDS - (self.clock.now() % 1))
                    self._tick()
        finally:
            self._tick()
            self._seal(self.clock.offset, unfinished=True)
            await self._store()

    async def hear_time(self, theirs: float) -> None:
        """Follow the clock of whoever is asking."""
        before = self.clock.runs[self.clock.run]
        self._steer(lambda: self.clock.hear(theirs))
        if self.clock.runs[self.clock.run] != before:
            await self.save()

    async def watch(self, watch: Watch) -> None:
        """Keep these devices from now on, also after a restart."""
        if watch != self.settings.watch:
            self.settings.watch = watch
            for source in self.sources:
                if source.kind != "replay":
                    with source.problems.contained():
                        source.follow_settings()
            await self.save()

    def walk(self, seconds: object) -> None:
        """Start, prolong or end a guided walk."""
        if not isinstance(seconds, int | float) or not 0 <= seconds <= MAX_WALK_LEASE_SECONDS:
            raise InputError(f'"seconds" must be a number from 0 to {MAX_WALK_LEASE_SECONDS}')
        self.settings.walk_until = self.clock.steady() + seconds

    async def page(self, cursor: str) -> Page:
        """Return the windows after a cursor. They are stored first, so that a kill cannot lose what was handed out."""
        self._seal(self.clock.offset)
        await self._store()
        return await self.archive.page(cursor)

    def live(self, seconds: float) -> Batch:
        """Return the 1 s windows of the last few whole seconds."""
        if not 1 <= seconds <= LIVE_SECONDS:
            raise InputError(f'"seconds" must be a number from 1 to {LIVE_SECONDS}')
        return live_windows((source.pipeline for source in self.sources), self._ticked + self.clock.offset, seconds)

    async def save(self) -> None:
        """Write whichever of the small files has changed."""
        async with self._saving:
            contents = {"id": {"id": self.id}, "clock": self.clock.to_json(), "watch": self.settings.watch.to_json()}
            for name, data in contents.items():
                await run_to_completion(self._documents[name].save, data)

    def _tick(self) -> None:
        self._steer(self.clock.follow_system)
        self._ticked = self.clock.steady()
        for source in self.sources:
            with source.problems.contained():
                source.tick()

    def _steer(self, change: Callable[[], None]) -> None:
        """Make a change to the clock, so that no window straddles a jump."""
        before = self.clock.offset
        change()
        if self.clock.offset != before:
            self._seal(before, unfinished=True)
            for source in self.sources:
                source.pipeline.restart()

    def _seal(self, offset: float, *, unfinished: bool = False) -> None:
        """Move windows from the sources to the archive's queue. `offset` is the clock's that they were made with."""
        batches = []
        for source in self.sources:
            with source.problems.contained():
                batches += source.pipeline.take(source.horizon + offset, unfinished=unfinished)
        self.archive.add(batches, offset, (self.settings.watch.papers or Spec()).step)

    async def _store(self) -> None:
        self._stored = self.clock.steady()
        await self.archive.write()

    async def _keep_storing(self) -> None:
        saved = self.clock.steady()
        while True:
            replaying = any(source.kind == "replay" and source.state == "running" for source in self.sources)
            await asyncio.sleep(READ_PAUSE_SECONDS if replaying else 1)
            interval = WALK_WINDOW_SECONDS if self.settings.walk_seconds_left else STORE_INTERVAL_SECONDS
            if self.clock.steady() - self._stored > interval or any(source.pipeline.full for source in self.sources):
                self._seal(self.clock.offset)
                await self._store()
            if (
                self.clock.steady() - saved > STORE_INTERVAL_SECONDS
            ):  # after a full disk, or a jump of the system's clock
                saved = self.clock.steady()
                await self.save()
