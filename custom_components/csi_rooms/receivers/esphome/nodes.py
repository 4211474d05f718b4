"""All of the home's ESPHome nodes, as one receiver: it leases them, and delivers their windows to the history."""

import asyncio
import math
import time
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import CALLBACK_TYPE, HomeAssistant, callback
from homeassistant.helpers.debounce import Debouncer
from homeassistant.helpers.event import async_track_time_interval

from ...const import CONF_METHOD, DOMAIN, LOGGER, METHOD_AUTO
from ...engine import Windows
from ...history.archive import History
from ...measure.features import Spec
from ...measure.ping import PINGS_PER_SECOND, WALK_PINGS_PER_SECOND
from ...store import HomeStore
from ..protocol import FIRST_HEARING_SECONDS, Reception, Target, Trouble
from ..report import Problem, Radio, RadioState
from .measuring import Job, Measuring, Outcome
from .roster import Roster

SOURCE_ID = "esphome"
"""What the history files all nodes' windows under."""
REVIEW_INTERVAL = timedelta(seconds=5)
"""Measuring costs about the same for five seconds of frames as for one. The live view asks for more by itself."""
REVIEW_COOLDOWN_SECONDS = 0.2
"""Gathers the changes of nodes that connect together into one review."""
TAKE_SECONDS = 60
"""Windows wait this long before they go to the history, unless someone asks for them."""
WALK_SAVE_SECONDS = 30
"""Nodes keep nothing, so a walk's windows are written this often: a crash then costs less than one room."""
NOTIFY_SECONDS = 15
"""Rates change all the time, and every notification recomputes all entities."""
MAX_FRAMES_PER_SECOND = 200
"""From all nodes in ordinary life. With its share of headers and acknowledgements, a frame is 170 bytes on the air."""


class Nodes:
    """A `Receiver` for however many nodes there are, none included."""

    id = SOURCE_ID
    title = "ESPHome"

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        store: HomeStore,
        history: History,
        on_change: Callable[[], None],
        deliver: Callable[[Windows], None],
    ) -> None:
        self._hass = hass
        self._history = history
        self._on_change = on_change
        self._deliver = deliver
        self._measuring = Measuring(None if entry.options.get(CONF_METHOD, METHOD_AUTO) == METHOD_AUTO else Spec())
        self._running = asyncio.Lock()
        self._review_soon = Debouncer(
            hass, LOGGER, cooldown=REVIEW_COOLDOWN_SECONDS, immediate=False, function=self._async_review
        )
        self._cancel_timer: CALLBACK_TYPE | None = None
        self._named_at: dict[str, float] = {}
        self._last_heard: dict[str, float] = {}
        self._rates: dict[str, float] = {}
        self._notified_of: object = ({}, [], set())
        self._walk_until = self._notified_at = self._joined_at = -math.inf
        self._taken_at = self._saved_at = hass.loop.time()
        self.measuring_macs: set[str] = set()
        """The nodes that delivered frames at the last review."""
        self.roster = Roster(hass, entry, store, self._review_soon.async_schedule_call)

    @property
    def in_use(self) -> bool:
        """Whether there is a node that is switched on."""
        return any(node.enabled for node in self.roster.nodes.values())

    @property
    def working(self) -> bool:
        """Whether any node delivers frames."""
        return any(node.measuring for node in self.roster.nodes.values())

    @property
    def listening(self) -> bool:
        """Whether any node listens for other devices than itself."""
        return any(node.state is RadioState.LISTENING for node in self.roster.nodes.values())

    @property
    def trouble(self) -> Trouble | None:
        """Why no node works. Single nodes come and go without that being trouble."""
        states = {node.state for node in self.roster.nodes.values()} - {RadioState.OFF}
        if states and states <= {RadioState.OFFLINE, RadioState.INCOMPATIBLE}:
            return Trouble.UNREACHABLE if RadioState.OFFLINE in states else Trouble.INCOMPATIBLE
        return None

    @property
    def problems(self) -> list[Problem]:
        """What Repairs should report."""
        return [problem for node in self.roster.nodes.values() for problem in node.problems]

    def radios(self) -> list[Radio]:
        """Describe each node."""
        return [node.radio() for node in self.roster.nodes.values()]

    def reception(self, mac: str) -> Reception | None:
        """Return how the best node hears a device, if any is working."""
        if not self.measuring_macs:
            return None
        now = self._hass.loop.time()
        too_soon = now - max(self._named_at.get(mac, now), self._joined_at) < FIRST_HEARING_SECONDS
        return Reception(self._rates.get(mac, 0.0), self._last_heard.get(mac), too_soon)

    def diagnostics(self) -> dict[str, object]:
        """Return each node's last report, without an address or a name."""
        nodes = []
        for node in self.roster.nodes.values():
            details: dict[str, object] = {"receiver_state": node.state}
            if report := node.report:
                details |= {"devices_heard": len(report.hears), "damaged_packets": report.damaged_packets}
                details |= {"newer_version": report.newer_version, "frozen": report.frozen}
                status = report.status._asdict() if report.status else {}
                details |= {key: value for key, value in status.items() if key not in ("address", "access_point")}
            nodes.append(details)
        return {"nodes": nodes}

    async def async_start(self) -> None:
        """Start to look for nodes."""
        self.roster.async_start()
        self._cancel_timer = async_track_time_interval(
            self._hass, self._async_tick, REVIEW_INTERVAL, name=f"{DOMAIN} nodes", cancel_on_shutdown=True
        )
        await self.roster.async_scan()

    @callback
    def async_watch(self, targets: Sequence[Target]) -> None:
        """Listen for these devices from now on, and for no others."""
        now = self._hass.loop.time()
        self._named_at = {target.mac: self._named_at.get(target.mac, now) for target in targets}
        self._last_heard = {mac: at for mac, at in self._last_heard.items() if mac in self._named_at}
        if self.roster.sessions:
            self._review_soon.async_schedule_call()

    async def async_fetch_now(self) -> None:
        """Return once the history has every finished window."""
        await self._async_run(review=True, take=True)

    async def async_walk(self, seconds: int) -> None:
        """Measure short windows for this long from now, and deliver those so far. Zero ends that."""
        walking, now = self._walking, self._hass.loop.time()
        await self._async_run(take=True)  # What has arrived so far is measured as what it was.
        self._walk_until = now + seconds
        if walking != self._walking:
            await self._async_run(review=True)
        if walking and self.roster.nodes and (not seconds or now - self._saved_at >= WALK_SAVE_SECONDS):
            self._saved_at = now
            await self._history.async_flush()

    async def async_live(self, seconds: int) -> Windows | None:
        """Return the last finished seconds, as windows of one second."""
        return (await self._async_run(live_seconds=seconds)).live if self.working else None

    async def async_shutdown(self) -> None:
        """End the leases, and hand over the windows that are still open."""
        if self._cancel_timer:
            self._cancel_timer()
            self._cancel_timer = None
        self._review_soon.async_shutdown()
        await self.roster.async_stop()
        await self._async_run()

    @property
    def _walking(self) -> bool:
        return self._hass.loop.time() < self._walk_until

    async def _async_tick(self, _now: datetime) -> None:
        await self.roster.async_scan()
        await self._async_review()

    async def _async_review(self) -> None:
        await self._async_run(review=True, take=self._hass.loop.time() - self._taken_at >= TAKE_SECONDS)

    async def _async_run(self, *, review: bool = False, take: bool = False, live_seconds: int = 0) -> Outcome:
        # A thread cannot be cancelled, so the pass must be seen through even if our caller is.
        return await asyncio.shield(self._hass.async_create_task(self._async_run_alone(review, take, live_seconds)))

    async def _async_run_alone(self, review: bool, take: bool, live_seconds: int) -> Outcome:
        async with self._running:
            job = Job(
                sessions=tuple(self.roster.sessions),
                watched=tuple(self._named_at),
                now=self._hass.loop.time(),
                epoch=time.time(),
                walk=self._walking,
                review=review,
                take=take,
                live_seconds=live_seconds,
            )
            outcome = await self._hass.async_add_executor_job(self._measuring.run, job) if job.sessions else Outcome()
            self._last_heard.update(dict.fromkeys(outcome.heard, job.epoch))
            for session in outcome.closed:
                self.roster.sessions.remove(session)
            if review:
                self._async_lease(outcome)
                self._async_sum_up(job.now)
            if take:
                self._taken_at = job.now
            for page in outcome.pages:
                await self._history.async_add(SOURCE_ID, page)
                self._deliver(page.windows)
            if take and self._history.write_error and not self._walking:
                await self._history.async_flush()  # Until a write succeeds, the history drops the nodes' windows.
            return outcome

    @callback
    def _async_lease(self, outcome: Outcome) -> None:
        if self._walking:
            interval = 1 / WALK_PINGS_PER_SECOND
        else:
            links = sum(len(report.hears) for report in outcome.reports.values())
            interval = round(max(1 / PINGS_PER_SECOND, links / MAX_FRAMES_PER_SECOND), 1)
        for session, report in outcome.reports.items():
            if node := self.roster.nodes.get(session.mac):
                if node.enabled and (report.status or report.newer_version):
                    node.report = report
                if node.session is session:
                    own_link_interval = interval if node.mac in self._named_at else None
                    addresses = (mac for mac in report.to_ask if mac in self._named_at)
                    node.async_lease(dict.fromkeys(addresses, interval), own_link_interval)

    @callback
    def _async_sum_up(self, now: float) -> None:
        """Work out each device's best rate, and notify if more than rates has changed, or it is time to."""
        nodes = self.roster.nodes.values()
        measuring = {node.mac for node in nodes if node.measuring}
        if measuring and not self.measuring_macs:
            self._joined_at = now
        self.measuring_macs, self._rates = measuring, {}
        for node in nodes:
            for mac, signal in node.report.hears.items() if node.report and node.measuring else ():
                self._rates[mac] = max(self._rates.get(mac, 0.0), signal.frames_per_second)
        summary = {node.mac: node.state for node in nodes}, self.problems, set(self._rates)
        if summary != self._notified_of or (measuring and now - self._notified_at >= NOTIFY_SECONDS):
            self._notified_of, self._notified_at = summary, now
            self._on_change()
