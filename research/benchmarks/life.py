"""Life after the walk: the engine and the integration's policy, with memory, through 30 simulated days.

    python -m research.benchmarks.life                    # every event, on 12 homes
    python -m research.benchmarks.life lamp roam --days 5 --log

The engine runs seven times in the days after each event, and on the last day. The history is thinned and pruned as
the integration's is. Simulated days are cached in the temporary folder.
"""

import argparse
import json
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, cast

from csi_rooms_simulator.events import EVENTS, Event
from csi_rooms_simulator.household import HOUR_SECONDS, LIFE_START, Household
from custom_components.csi_rooms.assignment.policy import Action, Evidence, Owner, decide
from custom_components.csi_rooms.engine import Memory
from custom_components.csi_rooms.engine.auto import place
from custom_components.csi_rooms.engine.preprocessing.thinning import TIERS, thin
from custom_components.csi_rooms.history.retention import KEPT_SECONDS
from custom_components.csi_rooms.history.segments import join

EVENT_HOUR = 49
"""An hour into the third day, so that 15 hours with people about follow."""
RUNS_BEFORE = (0, 20, EVENT_HOUR)
RUNS_AFTER = (1, 3, 9, 12, 22, 53, 127)
"""Hours after an event, and again after unplugged devices come back. They fall at all times of day."""
COLUMNS = (
    "right at the end",
    "wrong at the end",
    "written wrongly",
    "right ones taken away",
    "movers with an area",
    "gone in 3 h",
    "right in 12 h",
)
PERIOD_HOURS = TIERS[-1].period_seconds // HOUR_SECONDS


class Change(NamedTuple):
    """A device's area was written or withdrawn."""

    hour: int
    device: str
    old: str | None
    new: str | None
    truth: str


@dataclass
class Story:
    """One household with the integration running in it."""

    household: Household
    event_hour: int = EVENT_HOUR
    hour: int = 0
    areas: dict[str, str] = field(default_factory=dict)
    changes: list[Change] = field(default_factory=list)
    memory: Memory = field(default_factory=Memory)
    history: dict[int, Any] = field(default_factory=dict)
    """The windows of each recent hour, and of each thinned period by its first hour."""

    def fork(self) -> Story:
        """Return a story that goes on from here by itself."""
        other = copy(self)
        other.areas, other.changes, other.history = dict(self.areas), list(self.changes), dict(self.history)
        return other

    def live(self, event: Event, runs: Iterable[int]) -> Story:
        """Live up to each of these hours in turn, and regroup then."""
        for hour in runs:
            self._record(event, hour)
            self._regroup(event.rooms(self.household, hour - 1 - self.event_hour))
        return self

    def _record(self, event: Event, until: int) -> None:
        oldest = (until - KEPT_SECONDS // HOUR_SECONDS) // PERIOD_HOURS * PERIOD_HOURS
        self.history = {hour: windows for hour, windows in self.history.items() if hour >= oldest}
        for hour in range(max(self.hour, oldest), until):
            since = hour - self.event_hour
            heard: Any = (event if since >= 0 else EVENTS["nothing"]).hear(self.household, hour, since)
            (self.history[hour],) = thin([join(heard)], TIERS[0], HOUR_SECONDS)
            first = hour + 1 - PERIOD_HOURS - TIERS[-1].after_seconds // HOUR_SECONDS
            if first >= max(oldest, 0) and first % PERIOD_HOURS == 0:
                period = join([self.history.pop(old) for old in range(first, first + PERIOD_HOURS)])
                (self.history[first],) = thin([period], TIERS[-1], TIERS[-1].period_seconds)
        self.hour = until

    def _regroup(self, truth: dict[str, str]) -> None:
        walk = cast(Any, self.household.walk)
        windows = [*walk.windows, *(self.history[hour] for hour in sorted(self.history))]
        result = place(windows, held=self.areas, visits=walk.visits, complete=True, memory=self.memory)
        self.memory = json.loads(json.dumps(result.memory))
        written = {change.device: LIFE_START + change.hour * HOUR_SECONDS for change in self.changes}
        for device in truth:
            area = self.areas.get(device)
            evidence = Evidence(
                owner=Owner.US if area else Owner.NOBODY,
                area_id=area,
                open_areas=frozenset({area}),
                written_at=written.get(device, 0),
                placement=result.placements.get(device),
            )
            if (decision := decide(evidence)).action is Action.WRITE:
                self.changes.append(Change(self.hour, device, area, decision.area_id, truth[device]))
                self.areas.pop(device, None)
                self.areas |= {device: decision.area_id} if decision.area_id else {}

    def area_at(self, device: str, hour: int) -> str | None:
        """Return the area that a device had after the run of this hour."""
        return [None, *(one.new for one in self.changes if one.device == device and one.hour <= hour)][-1]


def schedule(event: Event, days: int, every: int) -> list[int]:
    """Return the hours of the runs after an event, with one more `every` so many hours if that is not 0."""
    since = {event.away_hours, *(event.away_hours + hours for hours in RUNS_AFTER)}
    hours = {days * 24, *(EVENT_HOUR + own for own in since if own)}
    hours |= {*range(EVENT_HOUR + every, days * 24, every)} if every else set()
    return sorted(hour for hour in hours if hour <= days * 24)


def score(story: Story, event: Event) -> Counter[str]:
    """Count what became of the areas after the event."""
    home, moment = story.household, story.event_hour + event.away_hours
    truth, later = event.rooms(home, story.hour), [one for one in story.changes if one.hour > story.event_hour]
    counts = Counter(
        {
            "right at the end": sum(story.areas.get(device) == room for device, room in truth.items()),
            "wrong at the end": sum(area != truth[device] for device, area in story.areas.items()),
            "written wrongly": sum(one.new not in (None, one.truth) for one in later),
            "right ones taken away": sum(one.old == one.truth for one in later),
        }
    )
    for device in home.pair[: event.movers]:
        if story.area_at(device, moment) == home.rooms[device]:
            counts["movers with an area"] += 1
            counts["gone in 3 h"] += story.area_at(device, moment + 3) != home.rooms[device]
            counts["right in 12 h"] += story.area_at(device, moment + 12) == truth[device]
    return counts


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("events", nargs="*", choices=list(EVENTS), default=list(EVENTS))
    parser.add_argument("--homes", type=int, default=12)
    parser.add_argument("--first", type=int, default=40_000, help="the first home's seed")
    parser.add_argument("--days", type=int, default=30)
    parser.add_argument("--every", type=int, default=0, metavar="HOURS", help="also run this often after the event")
    parser.add_argument("--log", action="store_true", help="print each mistake, and what became of each mover")
    args = parser.parse_args(arguments)
    (cache := Path(tempfile.gettempdir(), "csi-rooms-life")).mkdir(exist_ok=True)

    totals = {name: Counter[str]() for name in args.events}
    for seed in range(args.first, args.first + args.homes):
        before = Story(Household(seed, cache)).live(EVENTS["nothing"], RUNS_BEFORE)
        for name in args.events:
            story = before.fork().live(event := EVENTS[name], schedule(event, args.days, args.every))
            totals[name].update(score(story, event))
            if args.log:
                print(seed, name, dict(score(story, event)), flush=True)
            for one in story.changes if args.log else ():
                if one.old or one.new != one.truth or one.device in story.household.pair[: event.movers]:
                    print(
                        f"{seed} {name} {one.hour - EVENT_HOUR:+} h {one.device[-2:]}", *one[2:], sep="; ", flush=True
                    )
    print("| event |", " | ".join(COLUMNS), "|\n" + "|---" * (len(COLUMNS) + 1) + "|")
    for name, counts in totals.items():
        print(f"| {EVENTS[name].title} |", " | ".join(str(counts.get(column, "")) for column in COLUMNS), "|")
    print(f"{time.process_time():.0f} s of CPU time")


if __name__ == "__main__":
    main()
