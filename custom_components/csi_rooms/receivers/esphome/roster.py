"""Finds nodes as they appear, and keeps those that are switched on connected."""

import asyncio
import math
from collections.abc import Callable
from dataclasses import replace

from homeassistant.config_entries import SIGNAL_CONFIG_ENTRY_CHANGED, ConfigEntry, ConfigEntryChange
from homeassistant.core import CALLBACK_TYPE, HomeAssistant, callback
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.dispatcher import async_dispatcher_connect

from ...const import DOMAIN
from ...store import HomeStore
from . import port
from .node import Node
from .session import Session

SWITCH_KEY = "use_node"
"""The key of the entity that switches a node on and off. Its unique id is this, a colon and the node's MAC."""
SCAN_SECONDS = 30
"""Core sends no event when a port appears, and a scan also lists the machine's own serial ports."""
EAGER_SECONDS = 120
"""For this long after a node is lost or ESPHome's entries change, every chance to scan is taken."""


class Roster:
    """The nodes that have been seen since the integration was loaded, and still have an ESPHome device."""

    def __init__(
        self, hass: HomeAssistant, entry: ConfigEntry, store: HomeStore, on_change: Callable[[], None]
    ) -> None:
        """`on_change` is called when a node is found, forgotten, connected, first heard or lost."""
        self._hass = hass
        self._entry = entry
        self._store = store
        self._on_change = on_change
        self._scanned_at = self._eager_until = -math.inf
        self._connecting: dict[str, asyncio.Task[None]] = {}
        self._unsubscribe: CALLBACK_TYPE | None = None
        self.nodes: dict[str, Node] = {}
        """By MAC address."""
        self.sessions: list[Session] = []
        """Every connection that may still hold frames. Whoever empties an ended one removes it."""

    def known_macs(self) -> set[str]:
        """Return the addresses of all nodes. One that has been away since before a restart is known by its switch."""
        entities = er.async_entries_for_config_entry(er.async_get(self._hass), self._entry.entry_id)
        unique_ids = (entity.unique_id.partition(":") for entity in entities)
        return {*self.nodes, *(mac for key, _, mac in unique_ids if key == SWITCH_KEY)}

    @callback
    def async_start(self) -> None:
        """Let scans find nodes from now on."""
        self._unsubscribe = async_dispatcher_connect(self._hass, SIGNAL_CONFIG_ENTRY_CHANGED, self._async_entry_changed)
        self.async_scan_eagerly()

    @callback
    def _async_entry_changed(self, _change: ConfigEntryChange, entry: ConfigEntry) -> None:
        if entry.domain == port.ESPHOME_DOMAIN:
            self.async_scan_eagerly()

    @callback
    def async_scan_eagerly(self) -> None:
        """Expect a node to appear soon."""
        self._eager_until = self._hass.loop.time() + EAGER_SECONDS

    async def async_scan(self) -> None:
        """Look for nodes if that is due, and start to connect to those that are not connected."""
        now = self._hass.loop.time()
        if now >= self._eager_until and now - self._scanned_at < SCAN_SECONDS:
            return
        self._scanned_at = now
        urls = await port.async_find_ports(self._hass)
        if self._unsubscribe is None:  # It has been stopped meanwhile, or was never started.
            return
        before = set(self.nodes)
        for mac in before - urls.keys():
            if port.async_get_node_device(self._hass, mac) is None:
                self.nodes.pop(mac).async_disconnect()
        for mac, url in urls.items():
            if (node := self.nodes.get(mac)) is None:
                node = self.nodes[mac] = Node(self._hass, mac, self._async_node_changed)
                node.enabled = mac not in self._store.state.disabled_nodes
            if node.enabled and node.session is None and mac not in self._connecting:
                self._connecting[mac] = self._entry.async_create_background_task(
                    self._hass, self._async_connect(node, url), f"{DOMAIN} connect to a node", eager_start=False
                )
        if before != self.nodes.keys():
            self._on_change()

    async def _async_connect(self, node: Node, url: str) -> None:
        try:
            session = await node.async_connect(url)
        finally:
            self._connecting.pop(node.mac, None)
        if session:
            self.sessions.append(session)
            if not node.enabled or self.nodes.get(node.mac) is not node:
                node.async_disconnect()
            self._on_change()

    @callback
    def _async_node_changed(self) -> None:
        self.async_scan_eagerly()
        self._on_change()

    async def async_set_enabled(self, mac: str, enabled: bool) -> None:
        """Switch a node on or off, once that is saved. One that is switched on again forgets its crashes."""
        await self._store.async_commit(
            lambda state: replace(
                state, disabled_nodes=tuple(sorted({*state.disabled_nodes, mac} - ({mac} if enabled else set())))
            )
        )
        if (node := self.nodes.get(mac)) and node.enabled != enabled:
            node.enabled = node.retry = enabled
            node.report = None
            node.async_disconnect()
            self._async_node_changed()
        await self.async_scan()

    async def async_stop(self) -> None:
        """End every lease and connection."""
        if self._unsubscribe:
            self._unsubscribe()
            self._unsubscribe = None
        tasks = list(self._connecting.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        for node in self.nodes.values():
            node.async_disconnect()
