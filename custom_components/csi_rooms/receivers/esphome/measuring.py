"""The nodes' arithmetic, which runs in the executor: from all sessions' bytes to pages, reports and leases."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ...engine import Features, Link, Windows
from ...history.page import Page
from ...measure.batch import Batch
from ...measure.features import Spec
from ...measure.pipeline import live_windows
from ..report import Signal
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

    page: Page | None = None
    live: Windows | None = None
    heard: set[str] = field(default_factory=set)
    reports: dict[Session, NodeReport] = field(default_factory=dict)
    closed: list[Session] = field(default_factory=list)
    """The ended sessions that hold nothing more."""


def _windows(batch: Batch) -> Windows:
    return Windows(tuple(Link(*name) for name in batch.links), batch.rows)


class Measuring:
    """Holds what outlasts a session. Use one thread at a time."""

    def __init__(self, papers: Spec | None) -> None:
        self._papers = papers
        self._selection = Selection()
        self._epoch_offset = 0.0

    def run(self, job: Job) -> Outcome:
        """Measure what has arrived, and do what the job asks."""
        # Noted before reading, since the event loop may add a session's last bytes and end it meanwhile.
        outcome = Outcome(closed=[session for session in job.sessions if session.ended])
        batches = self._follow_clock(job)
        self._measure(job, outcome)
        until = job.now + self._epoch_offset
        for session in job.sessions:
            if session in outcome.closed:
                batches += session.pipeline.take(until, unfinished=True)
            elif job.take:
                batches += session.pipeline.take(until - SETTLE_SECONDS)
        if batch := Batch.join(batches):
            features = tuple(Features(Link(*name), *record) for name, record in batch.records)
            outcome.page = Page(_windows(batch), features)
        if job.live_seconds:
            pipelines = (session.pipeline for session in job.sessions)
            outcome.live = _windows(live_windows(pipelines, until, job.live_seconds))
        if job.review:
            outcome.reports = {session: self._report(session, job) for session in job.sessions}
        return outcome

    def _follow_clock(self, job: Job) -> list[Batch]:
        """No window may straddle a jump of the system's clock, so one ends them all."""
        batches = []
        if abs(job.epoch - job.now - self._epoch_offset) > MAX_CLOCK_ERROR_SECONDS:
            for session in job.sessions:
                batches += session.pipeline.take(job.now + self._epoch_offset, unfinished=True)
                session.pipeline.restart()
            self._epoch_offset = job.epoch - job.now
        return batches

    def _measure(self, job: Job, outcome: Outcome) -> None:
        watched, selection, choose = set(job.watched), self._selection, job.review
        for session in job.sessions:
            levels = session.read(watched)
            outcome.heard.update(levels)
            levels.pop(session.mac, None)  # A node's own link competes with nothing.
            if session.retuned:
                selection.forget(session.mac)
            choose |= selection.hear(session.mac, levels, job.now)
        if choose:
            selection.choose(watched, job.now)
        for session in job.sessions:
            devices = watched & {session.mac, *selection.chosen(session.mac)}
            session.measure(devices, job.now, self._epoch_offset, walk=job.walk, papers=self._papers)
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
