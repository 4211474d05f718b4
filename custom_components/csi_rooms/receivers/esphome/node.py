"""One node: its connection, its lease, and what it last reported."""

import math
from collections.abc import Callable
from contextlib import suppress

from homeassistant.core import HomeAssistant, callback

from ...const import LOGGER
from ..report import FrameCounts, Problem, Radio, RadioState
from . import port
from .measuring import NodeReport
from .session import MAX_PAUSE_SECONDS, Chunk, Session, receiver_id
from .stream import State, encode_request

LEASE_SECONDS = 60
"""A node stops listening this long after our last request, so it is left in peace even if Home Assistant dies."""
RENEW_SECONDS = LEASE_SECONDS / 3
"""Two renewals may be late before a lease ends."""
SILENCE_TIMEOUT_SECONDS = 15.0
"""A leased node reports every 2 s. A lost connection takes core's keep-alive a minute and a half to notice."""

_STATES = {
    State.IDLE: RadioState.LISTENING,
    State.LISTENING: RadioState.LISTENING,
    State.OWN_LINK: RadioState.LISTENING,  # Its lease names no device, but it would listen for any.
    State.FALLBACK: RadioState.OWN_LINK,
    State.RADIO_FAILED: RadioState.OFFLINE,
    State.HALTED: RadioState.OFFLINE,
}
_PROBLEM_KEYS = {State.FALLBACK: "node_fallback", State.HALTED: "node_halted", State.RADIO_FAILED: "node_radio_failed"}


class Node:
    """An ESPHome node with the `csi_rooms` component, whether or not it is connected now."""

    def __init__(self, hass: HomeAssistant, mac: str, on_change: Callable[[], None]) -> None:
        """`on_change` is called when a connection has brought its first bytes, and when it has ended."""
        self._hass = hass
        self._on_change = on_change
        self._port: port.Port | None = None
        self._last_data = -math.inf
        self._request, self._requested_at = b"", -math.inf
        self.mac = mac
        self.enabled = True
        self.retry = False
        """Whether the next request tells it to forget its crashes."""
        self.session: Session | None = None
        """That of the present connection."""
        self.report: NodeReport | None = None
        """The latest, which may be from an earlier connection."""

    @property
    def name(self) -> str:
        """The name of its ESPHome device."""
        return port.async_get_node_name(self._hass, self.mac)

    @property
    def state(self) -> RadioState:
        """What it is doing."""
        if not self.enabled:
            return RadioState.OFF
        if self.report and self.report.newer_version:
            return RadioState.INCOMPATIBLE
        if self.session is None:
            return RadioState.OFFLINE
        if self.session.status is None or self.report is None or self.report.status is None:
            return RadioState.STARTING
        return _STATES[self.report.status.state]

    @property
    def measuring(self) -> bool:
        """Whether it delivers frames."""
        return self.state in (RadioState.LISTENING, RadioState.OWN_LINK)

    @property
    def problems(self) -> list[Problem]:
        """What Repairs should report. A problem stays while the node is away, since crashing is one cause of that."""
        if not self.enabled or (report := self.report) is None:
            return []
        if report.newer_version:
            key = "node_newer"
        elif report.status and report.status.state in _PROBLEM_KEYS:
            key = _PROBLEM_KEYS[report.status.state]
        elif report.frozen:
            key = "node_frozen"
        else:
            return []
        error = f"{report.status.error:#x}" if report.status else ""
        return [Problem(key, f"{key}:{self.mac}", {"node": self.name, "error": error}, title=self.name)]

    def radio(self) -> Radio:
        """Describe it for the panel."""
        status = self.report.status if self.report and self.session else None
        hears = self.report.hears if self.report and self.measuring else {}
        return Radio(
            id=receiver_id(self.mac),
            kind="node",
            name=self.name,
            state=self.state,
            mac=self.mac,
            channel=(status and status.channel) or None,
            width_mhz=(status and status.width_mhz) or None,
            frames_per_second=sum(signal.frames_per_second for signal in hears.values()),
            counts=FrameCounts(status.seen, status.passed, status.dropped) if status else None,
            restart_reason=status.reset_reason.name.lower() if status else None,
            problems=self.problems,
            hears=hears,
        )

    async def async_connect(self, url: str) -> Session | None:
        """Open its port, and return the new session. A failure is only logged: the next scan tries again."""
        loop = self._hass.loop
        session = Session(self.mac, loop.time())
        silent = True

        def received(data: bytes) -> None:
            nonlocal silent
            self._last_data = loop.time()
            session.inbox.append(Chunk(data, self._last_data))
            if silent:
                silent = False
                self._on_change()

        def closed() -> None:
            session.ended = True
            if self.session is session:
                LOGGER.debug("Lost the node %s", self.name)
                self._port = self.session = None
                self._on_change()

        try:
            opened = await port.async_open_port(url, received, closed)
        except port.PORT_ERRORS as error:
            LOGGER.debug("Cannot open the port of the node %s: %r", self.name, error)
            return None
        if session.ended:
            return None
        LOGGER.debug("Connected to the node %s", self.name)
        self._port, self.session = opened, session
        self._last_data, self._request = loop.time(), b""
        return session

    @callback
    def async_lease(self, intervals: dict[str, float], own_link_interval: float | None) -> None:
        """Ask for these devices' frames, unless that has just been done. A node that has gone silent is let go."""
        now = self._hass.loop.time()
        if self.state is not RadioState.INCOMPATIBLE and now - self._last_data > SILENCE_TIMEOUT_SECONDS:
            LOGGER.debug("The node %s has gone silent", self.name)
            self.async_disconnect()
            self._on_change()
            return
        request = encode_request(LEASE_SECONDS, intervals, own_link_interval=own_link_interval, retry=self.retry)
        paused = now - self._last_data > MAX_PAUSE_SECONDS
        if paused or request != self._request or now - self._requested_at >= RENEW_SECONDS:
            self._request, self._requested_at, self.retry = request, now, False
            self._write(request)

    @callback
    def async_disconnect(self) -> None:
        """End its lease and close its port."""
        if self._port and self.session:
            self._write(encode_request(0, {}))
            opened, self.session.ended = self._port, True
            self._port = self.session = None
            opened.close()

    def _write(self, data: bytes) -> None:
        if self._port:
            with suppress(*port.PORT_ERRORS):  # The port then reports that it has closed, or the node goes silent.
                self._port.write(data)
