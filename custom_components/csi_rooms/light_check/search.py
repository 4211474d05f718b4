"""Finds one room's lights and speakers with few taps. It knows nothing of Home Assistant.

The candidates that are likely to be here are not scanned at all, and those that are likely to be elsewhere only if
something turns out to be missing. A tap is late and sometimes a slip, so it only makes a candidate a suspect. The
suspects then flash together, and the person says how many of them they see, which is the one thing that they can tell
of a light in another room. If they see too few, the suspects flash in turn, and they point out the odd ones.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import batched
from typing import NamedTuple, Protocol

RESCAN_TOGETHER = 4
"""When one light is sought among many, this many flash at once. A hub switches as many within a second."""
MAX_FRUITLESS_RESCANS = 2
"""A light that is still missing after a quick rescan and a slow one is one that we cannot switch."""
MAX_TOGETHER = 8
"""More lights than this are hard to count."""


class Likelihood(IntEnum):
    """Where a candidate is expected, in the order of scanning."""

    HERE = 0
    MAYBE_HERE = 1
    UNKNOWN = 2
    ELSEWHERE = 3


@dataclass(frozen=True, slots=True)
class Candidate:
    """A light or a speaker that may be in the room."""

    id: str
    likelihood: Likelihood
    speaker: bool = False


type Batch = tuple[Candidate, ...]
"""Candidates that flash at the same time."""


class Answer(NamedTuple):
    """What a person says of some lights that flash together."""

    seen: int
    missing: bool = False
    """Another light or speaker in the room took no part."""


class Person(Protocol):
    """Whoever is in the room."""

    async def watch(self, batches: Sequence[Batch], *, until_tap: bool = False, slowly: bool = False) -> list[Batch]:
        """Flashes the batches one after another, and returns those at which the person tapped."""

    async def count(self, candidates: Sequence[Candidate], *, final: bool) -> Answer:
        """Flashes the candidates together until the person has answered. The final question asks what is missing."""

    async def point_out(self, candidates: Sequence[Candidate], absent: int) -> list[Candidate]:
        """Flashes the candidates in turn, again and again, until the person has named those that are not here."""


@dataclass(slots=True)
class Search:
    """The search of one room."""

    candidates: Sequence[Candidate]
    person: Person
    placed: Sequence[Candidate] = ()
    """The lights that a person has already put in this room."""
    found: list[Candidate] = field(default_factory=list)
    """Confirmed to be here."""
    rejected: list[Candidate] = field(default_factory=list)
    """Confirmed not to be."""

    async def run(self) -> None:
        """Returns once the person has said that nothing is missing, or nothing more can be tried."""
        order = sorted(self.candidates, key=lambda own: (own.speaker, own.likelihood))
        scanned = [own for own in order if Likelihood.HERE < own.likelihood < Likelihood.ELSEWHERE]
        suspects = [own for own in order if own.likelihood is Likelihood.HERE]
        suspects += [own for (own,) in await self.person.watch([(own,) for own in scanned])]
        # A light with a misleading name has not flashed yet, which makes it likelier than one that was overlooked.
        queue = deque(sorted(order, key=lambda own: (own.speaker, own in scanned)))
        fruitless = 0
        while await self._settle(suspects) and fruitless < MAX_FRUITLESS_RESCANS:
            # A light that lags behind its own report gets its tap too late, unless the scan is slow.
            suspects = await self._rescan(queue, slowly=fruitless > 0)
            fruitless = 0 if suspects else fruitless + 1

    async def _rescan(self, queue: deque[Candidate], *, slowly: bool) -> list[Candidate]:
        """Goes once round the queue, until a light has been tapped for twice: in its batch, and then alone."""
        left = [own for own in queue if own not in self.found and own not in self.rejected]
        batches = [
            *batched((own for own in left if not own.speaker), RESCAN_TOGETHER, strict=False),
            *((own,) for own in left if own.speaker),
        ]
        while tapped := await self.person.watch(batches, until_tap=True, slowly=slowly):
            batch = tapped[0]
            batches = batches[batches.index(batch) + 1 :]
            alone = [batch] if len(batch) == 1 else await self.person.watch([(own,) for own in batch], slowly=slowly)
            if alone:
                queue.rotate(-queue.index(batch[-1]) - 1)  # If another is missing, the search goes on from here.
                return [own for (own,) in alone]
        return []

    async def _settle(self, suspects: list[Candidate]) -> bool:
        """Finds which suspects are here. Returns whether the person misses another."""
        for speaker in (own for own in suspects if own.speaker):
            await self._sort_out([speaker], (await self.person.count([speaker], final=False)).seen)
        lights = [own for own in suspects if not own.speaker]
        while len(lights) > MAX_TOGETHER:
            some, lights = lights[:MAX_TOGETHER], lights[MAX_TOGETHER:]
            await self._sort_out(some, (await self.person.count(some, final=False)).seen)
        # Those that are already found flash along, or the person would miss them.
        known = [own for own in (*self.placed, *self.found) if not own.speaker]
        answer = await self.person.count([*known, *lights], final=True)
        seen = answer.seen - len(known)
        # One that was placed may be elsewhere after all, and two entities may be one lamp: a relay and its bulb.
        if seen < 0 or (self.placed and seen < len(lights)):
            seen = (await self.person.count(lights, final=False)).seen if lights else 0
        await self._sort_out(lights, seen)
        return answer.missing

    async def _sort_out(self, suspects: list[Candidate], seen: int) -> None:
        """Finds which `seen` of the suspects are here."""
        if 0 < seen < len(suspects):
            # A tap is wrong more often than a name, so those that were tapped for come first.
            order = sorted(suspects, key=lambda own: own.likelihood is Likelihood.HERE)
            absent = await self.person.point_out(order, len(suspects) - seen)
        else:
            absent = [] if seen else suspects
        self.rejected += absent
        self.found += [own for own in suspects if own not in absent]
