"""Finds one room's lights and speakers with few taps. It knows nothing of Home Assistant.

The candidates that are likely to be here are not scanned at all, and those that are likely to be elsewhere only if
something turns out to be missing. A tap is late and sometimes a slip, so it only makes a candidate a suspect. The
suspects then flash together, and the person says how many of them they see, which is the one thing that they can tell
of a light in another room. A wrong count is settled by halving.
"""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple, Protocol

MAX_RESCANS = 2
"""A light that is still missing after this many is one that we cannot switch."""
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


class Answer(NamedTuple):
    """What a person says of some lights that flash together."""

    seen: int
    missing: bool = False
    """Another light or speaker in the room took no part."""


class Person(Protocol):
    """Whoever is in the room."""

    async def watch(
        self, candidates: Sequence[Candidate], *, until_tap: bool, slow: Container[Candidate] = ()
    ) -> list[Candidate]:
        """Flashes the candidates one after another, and returns those at which the person tapped."""

    async def count(self, candidates: Sequence[Candidate], *, final: bool) -> Answer:
        """Flashes the candidates together until the person has answered. The final question asks what is missing."""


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
        shown = [own for own in order if Likelihood.HERE < own.likelihood < Likelihood.ELSEWHERE]
        suspects = [own for own in order if own.likelihood is Likelihood.HERE]
        suspects += await self.person.watch(shown, until_tap=False)
        # A light with a misleading name has not flashed yet, which makes it likelier than one that was overlooked.
        rest = sorted(order, key=lambda own: own in shown)
        fruitless = 0
        while await self._settle(suspects) and fruitless < MAX_RESCANS:
            # A tap for a light that is not here may have been a late one for the light before.
            late = [before for before, own in pairwise(shown) if own in suspects and own in self.rejected]
            shown = [own for own in dict.fromkeys([*late, *rest]) if own not in self.found and own not in self.rejected]
            # A tap ends a rescan, since mostly just one is missing. The next goes on from there.
            suspects = await self.person.watch(shown, until_tap=True, slow=late)
            after = shown.index(suspects[0]) + 1 if suspects else 0
            rest = [*shown[after:], *shown[:after]]
            fruitless += not suspects

    async def _settle(self, suspects: list[Candidate]) -> bool:
        """Finds which suspects are here. Returns whether the person misses another."""
        for speaker in (own for own in suspects if own.speaker):
            await self._halve([speaker], (await self.person.count([speaker], final=False)).seen)
        lights = [own for own in suspects if not own.speaker]
        while len(lights) > MAX_TOGETHER:
            some, lights = lights[:MAX_TOGETHER], lights[MAX_TOGETHER:]
            await self._halve(some, (await self.person.count(some, final=False)).seen)
        # Those that are already found flash along, or the person would miss them.
        known = [own for own in (*self.placed, *self.found) if not own.speaker]
        answer = await self.person.count([*known, *lights], final=True)
        seen = answer.seen - len(known)
        # One that was placed may be elsewhere after all, and two entities may be one lamp: a relay and its bulb.
        if seen < 0 or (self.placed and seen < len(lights)):
            seen = (await self.person.count(lights, final=False)).seen if lights else 0
        await self._halve(lights, seen)
        return answer.missing

    async def _halve(self, suspects: list[Candidate], seen: int) -> None:
        """Finds which `seen` of the suspects are here. The least likely come last, and are asked about first."""
        if seen >= len(suspects):
            self.found += suspects
        elif seen <= 0:
            self.rejected += suspects
        else:
            doubtful = sum(own.likelihood is not Likelihood.HERE for own in suspects) or len(suspects)
            cut = len(suspects) - max(1, doubtful // 2)
            seen_last = (await self.person.count(suspects[cut:], final=False)).seen
            await self._halve(suspects[cut:], seen_last)
            await self._halve(suspects[:cut], seen - seen_last)
