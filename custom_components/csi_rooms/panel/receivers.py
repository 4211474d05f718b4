"""The panel's Receivers view: each radio, what it hears, a live trace, and why the other devices are not heard."""

import asyncio
import math
import time
from collections.abc import Callable, Sequence
from typing import Any

from homeassistant.components.websocket_api import async_register_command
from homeassistant.components.websocket_api.connection import ActiveConnection
from homeassistant.components.websocket_api.decorators import require_admin, websocket_command
from homeassistant.const import Platform
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import entity_registry as er

from ..const import CONF_PING, DOMAIN, PING_NONE
from ..devices.physical import PhysicalDevice
from ..receivers.associations import Association, async_get_associations
from ..receivers.causes import Cause, Silence, explain
from ..receivers.esphome.port import async_get_node_device
from ..receivers.esphome.roster import SWITCH_KEY
from ..receivers.protocol import MIN_FRAMES_PER_SECOND, PingState, Reception
from ..receivers.report import Radio
from ..receivers.trace import Trace
from ..runtime import Runtime, async_find_runtime
from .views import View

TRACE_AT_SECONDS = 0.6
"""How far into each second to trace the one before. Nodes hold their frames back for up to half a second."""
VIEW_SECONDS = 2
"""The lists are worked out this often, and sent if they have changed."""


@callback
def async_register_receiver_commands(hass: HomeAssistant) -> None:
    """Register the view's one command."""
    async_register_command(hass, _subscribe)


@require_admin
@websocket_command({"type": f"{DOMAIN}/receivers/subscribe"})
@callback
def _subscribe(hass: HomeAssistant, connection: ActiveConnection, msg: dict[str, Any]) -> None:
    connection.send_result(msg["id"])
    follow = _async_follow(hass, lambda event: connection.send_event(msg["id"], event))
    connection.subscriptions[msg["id"]] = hass.async_create_background_task(follow, f"{DOMAIN} receivers view").cancel


async def _async_follow(hass: HomeAssistant, send: Callable[[View], None]) -> None:
    """Send events until cancelled. It outlives a reload of the entry."""
    trace, sent, viewed_at = Trace(), None, -math.inf
    while True:
        runtime, second = async_find_runtime(hass), int(time.time()) - 1
        if hass.loop.time() - viewed_at > VIEW_SECONDS - 0.5:
            viewed_at = hass.loop.time()
            if (view := receivers_view(runtime) if runtime else {"receivers": [], "unheard": []}) != sent:
                send(sent := view)
        live = await runtime.receivers.async_live() if runtime else None
        values = await hass.async_add_executor_job(trace.advance, live, second) if live else {}
        send({"trace": {"time": second, "values": values}})
        await asyncio.sleep(1 + TRACE_AT_SECONDS - time.time() % 1)


def receivers_view(runtime: Runtime) -> View:
    """Describe every radio, and every device that should be heard and is not."""
    radios, associations = runtime.receivers.radios(), async_get_associations(runtime.hass)
    unheard = [
        {"device_id": device.id, "name": device.name, "cause": cause.key, "placeholders": cause.placeholders}
        for device in runtime.inventory
        if (cause := _cause(runtime, device, radios, associations))
    ]
    return {"receivers": [_radio_view(runtime, radio) for radio in radios], "unheard": unheard}


def _radio_view(runtime: Runtime, radio: Radio) -> View:
    node = radio.mac and async_get_node_device(runtime.hass, radio.mac)
    strongest_first = sorted(radio.hears.items(), key=lambda item: (-(item[1].level_dbm or 0), item[0]))
    return {
        "id": radio.id,
        "kind": radio.kind,
        "name": radio.name,
        "collector": radio.collector,
        "state": radio.state,
        "device_id": node.id if node else None,
        "switch": er.async_get(runtime.hass).async_get_entity_id(Platform.SWITCH, DOMAIN, f"{SWITCH_KEY}:{radio.mac}"),
        "channel": radio.channel,
        "width": radio.width_mhz,
        "frames_per_second": round(radio.frames_per_second, 1),
        "frames": radio.counts and radio.counts._asdict(),
        "restart_reason": radio.restart_reason,
        "problems": [
            {"key": problem.key, "placeholders": {"name": problem.title or radio.name, **problem.placeholders}}
            for problem in radio.problems
        ],
        "hears": [
            {
                "device_id": device.id,
                "name": device.name,
                "level": None if signal.level_dbm is None else round(signal.level_dbm),
                "frames_per_second": round(signal.frames_per_second, 1),
            }
            for mac, signal in strongest_first
            if signal.frames_per_second >= MIN_FRAMES_PER_SECOND and (device := runtime.inventory.by_mac(mac))
        ],
    }


def _cause(
    runtime: Runtime, device: PhysicalDevice, radios: Sequence[Radio], associations: dict[str, Association]
) -> Cause | None:
    """Return why a device is not heard, or None if it is, or is not meant to be."""
    inventory, receivers = runtime.inventory, runtime.receivers
    if device.channel_of or inventory.is_ignored(device):
        return None
    if not device.macs:
        return Cause("no_mac", {})
    receptions = [receivers.reception(mac) or Reception() for mac in device.macs]
    if any(reception.frames_per_second >= MIN_FRAMES_PER_SECOND for reception in receptions):
        return None
    # Of a device's addresses, the one that is on the network tells most.
    mac = max(
        device.macs,
        key=lambda mac: (receivers.ping_state(mac) is PingState.ANSWERED, bool(inventory.ip_of(device, mac))),
    )
    silence = Silence(
        ip=inventory.ip_of(device, mac),
        ping=receivers.ping_state(mac),
        on_battery=runtime.options[CONF_PING] != PING_NONE and not inventory.may_ping(device),
        too_soon=any(reception.too_soon for reception in receptions),
        association=associations.get(mac, Association()),
        integrations={entity.platform for entity in device.entities},
    )
    return explain(silence, radios)
