"""The nodes' arithmetic, which runs in the executor: from all sessions' bytes to pages, reports and leases."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from ...engine import Windows
from ...history.page import Page
from ...measure.features import Spec
from ..report import Signal
from .joint import JointPipeline, read_all
from .selection import Selection
from .session import Session
from .stream import MAX_ADDRESSES, MAX_HOLD_SECONDS, Status

MAX_CLOCK_ERROR_SECONDS = 1.0
"""If the system's clock moves by more than this against the steady one, it has been set."""
SETTLE_SECONDS = MAX_HOLD_SECONDS + 0.5
"""By this long after a window's end its frames have arrived. A later one only adds a second piece to that window."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Job:
    """What to do in one pass."""

    sessions: Sequence[Session]
    watched: Sequence[str]
    now: float
    """In steady seconds."""
    epoch: float
    """The same moment by the system's clock."""
    walk: bool = False
    review: bool = False
    """Choose each node's devices anew, and report on the nodes."""
    take: bool = False
    """Hand over the finished windows."""
    live_seconds: int = 0


@dataclass(frozen=True, slots=True)
class NodeReport:
    """How one node is doing, and what to ask of it next."""

    status: Status | None
    newer_version: int | None
    frozen: bool
    damaged_packets: int
    hears: Mapping[str, Signal]
    to_ask: Sequence[str]


@dataclass(slots=True)
class Outcome:
    """What one pass gave."""

    pages: list[Page] = field(default_factory=list)
    live: Windows | None = None
    heard: set[str] = field(default_factory=set)
    reports: dict[Session, NodeReport] = field(default_factory=dict)
    closed: list[Session] = field(default_factory=list)
    """The ended sessions that hold nothing more."""


class Measuring:
    """Holds what outlasts a session. Use one thread at a time."""

    def __init__(self, papers: Spec | None) -> None:
        self._pipeline = JointPipeline(papers)
        self._selection = Selection()
        self._epoch_offset = 0.0

    def run(self, job: Job) -> Outcome:
        """Measure what has arrived, and do what the job asks."""
        # Noted before reading, since the event loop may add a session's last bytes and end it meanwhile.
        outcome = Outcome(closed=[session for session in job.sessions if session.ended])
        jumped = abs(job.epoch - job.now - self._epoch_offset) > MAX_CLOCK_ERROR_SECONDS
        if jumped:  # No window may straddle a jump of the system's clock.
            self._take(job, outcome, unfinished=True)
            self._pipeline.restart()
            self._epoch_offset = job.epoch - job.now
        self._measure(job, outcome)
        all_ended = len(outcome.closed) == len(job.sessions)
        if job.take or all_ended:
            self._take(job, outcome, unfinished=all_ended)
        if job.live_seconds:
            outcome.live = self._pipeline.live(job.now + self._epoch_offset, job.live_seconds)
        if job.review:
            outcome.reports = {session: self._report(session, job) for session in job.sessions}
        return outcome

    def _take(self, job: Job, outcome: Outcome, *, unfinished: bool) -> None:
        if page := self._pipeline.take(job.now + self._epoch_offset - SETTLE_SECONDS, unfinished=unfinished):
            outcome.pages.append(page)

    def _measure(self, job: Job, outcome: Outcome) -> None:
        watched, selection, choose = set(job.watched), self._selection, job.review
        arrivals = read_all(job.sessions)
        levels: dict[Session, dict[str, float]] = {session: {} for session in job.sessions}
        for session, device, frames, level_dbm in (sender for some in arrivals for sender in some.senders):
            if device in watched:
                session.note(device, frames, level_dbm)
                levels[session][device] = level_dbm
        for session, heard in levels.items():
            outcome.heard.update(heard)
            heard.pop(session.mac, None)  # A node's own link competes with nothing.
            if session.retuned:
                selection.forget(session.mac)
            choose |= selection.hear(session.mac, heard, job.now)
        if choose:
            selection.choose(watched, job.now)
        wanted: dict[Session, Collection[str]] = {
            session: watched & {session.mac, *selection.chosen(session.mac)} for session in job.sessions
        }
        self._pipeline.add(arrivals, wanted, job.now, self._epoch_offset, job.walk)
        for session in outcome.closed:
            selection.forget(session.mac)

    def _report(self, session: Session, job: Job) -> NodeReport:
        return NodeReport(
            session.status,
            session.parser.newer_version,
            session.frozen,
            session.parser.damaged,
            session.signals([session.mac, *self._selection.chosen(session.mac)], job.now),
            self._selection.to_ask(session.mac, job.watched, MAX_ADDRESSES),
        )
