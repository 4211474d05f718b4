"""Finds the Wi-Fi MAC of devices that register none, or another one, and the IP address at which to ping each MAC.

It only reads what Home Assistant already holds, and sends nothing over the network.
"""

import logging
from base64 import b64decode
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from ipaddress import IPv4Address
from typing import NamedTuple

from homeassistant.components import dhcp
from homeassistant.config_entries import ConfigEntry, ConfigEntryState
from homeassistant.const import CONF_HOST, CONF_IP_ADDRESS, STATE_HOME, STATE_UNAVAILABLE, Platform
from homeassistant.core import HomeAssistant
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.loader import Integration, async_get_integrations

from .physical import registered_macs

_LOGGER = logging.getLogger(__name__)

# From the Matter specification's General Diagnostics cluster: its NetworkInterfaces attribute, and that one's fields.
_MATTER_INTERFACES = "0/51/0"
_OPERATIONAL, _HARDWARE_ADDRESS, _IPV4_ADDRESSES, _TYPE = "1", "4", "5", "7"
_WIFI = 1


@dataclass(frozen=True, slots=True)
class Addresses:
    """What is known of the network now."""

    ips: dict[str, str]
    """The local IPv4 address of each MAC."""
    macs: dict[str, str]
    """By device id: its MAC on the network, where the registry lacks that."""


class _Clue(NamedTuple):
    """What an integration knows of where one of its devices is on the network."""

    device: dr.DeviceEntry
    host: str = ""
    mac: str | None = None


class _Network:
    """Which MAC has which IP address and host name, from DHCP discovery and from routers' device trackers."""

    def __init__(self, hass: HomeAssistant) -> None:
        leases = dhcp.async_discovered_service_info(hass) if "dhcp" in hass.config.components else []
        self._holders = _by_host((lease.macaddress, lease.ip, lease.hostname) for lease in leases)
        # DHCP discovery never forgets a lease, so a router's word on who is connected now replaces it.
        connected = _by_host(
            (state.attributes["mac"], state.attributes.get("ip"), state.attributes.get("host_name"))
            for state in hass.states.async_all(Platform.DEVICE_TRACKER)
            if state.state == STATE_HOME and state.attributes.get("mac")
        )
        self.macs: set[str] = set().union(*self._holders.values(), *connected.values())
        self._holders = {host: macs for host, macs in self._holders.items() if host not in connected} | connected
        self.ips = {mac: host for host in self._holders if is_local(host) and (mac := self.mac_at(host))}

    def mac_at(self, host: str) -> str | None:
        """The MAC at an IP address or host name, if there is just one."""
        macs = self._holders.get(_host_key(host), set())
        return next(iter(macs)) if len(macs) == 1 else None


def _by_host(clients: Iterable[tuple[str, str | None, str | None]]) -> dict[str, set[str]]:
    holders = defaultdict(set)
    for mac, *hosts in clients:
        for host in filter(None, hosts):
            holders[_host_key(host)].add(dr.format_mac(mac))
    return holders


def _host_key(host: str) -> str:
    """An IP address as it is, and a name without its domain, as DHCP has it."""
    name = host.partition(".")[0].lower()
    return host if name.isdigit() else name


def is_local(host: str) -> bool:
    """Whether this is an IPv4 address that a device in the home can have."""
    try:
        address = IPv4Address(host)
    except ValueError:
        return False
    return address.is_private and not (address.is_loopback or address.is_link_local or address.is_unspecified)


def _identified(entry: ConfigEntry, devices: list[dr.DeviceEntry]) -> dict[str, dr.DeviceEntry]:
    return {key[1]: device for device in devices for key in device.identifiers if key[0] == entry.domain}


def _cast(entry: ConfigEntry, devices: list[dr.DeviceEntry]) -> Iterator[_Clue]:
    """Cast's discovery has each speaker's address. A speaker group borrows that of a member."""
    by_id = _identified(entry, devices)
    if browser := entry.runtime_data.browser:
        for info in list(browser.devices.values()):
            if info.cast_type != "group" and (device := by_id.get(info.uuid.hex)):
                yield _Clue(device, info.host)


def _matter(entry: ConfigEntry, devices: list[dr.DeviceEntry]) -> Iterator[_Clue]:
    """A Matter node reports its own interfaces. Devices behind a bridge have other identifiers, and are left out."""
    by_node = {key.partition("-")[2]: device for key, device in _identified(entry, devices).items()}
    for node in entry.runtime_data.adapter.matter_client.get_nodes():
        if device := by_node.get(f"{node.node_id:016X}-MatterNodeDevice"):
            for interface in node.node_data.attributes.get(_MATTER_INTERFACES) or ():
                mac = b64decode(interface.get(_HARDWARE_ADDRESS, ""))
                # Some nodes also list their idle set-up access point, with a MAC of zeros.
                if interface.get(_OPERATIONAL) and interface.get(_TYPE) == _WIFI and any(mac):
                    ips = [str(IPv4Address(b64decode(ip))) for ip in interface.get(_IPV4_ADDRESSES, ())]
                    yield _Clue(device, next(iter(ips), ""), mac.hex(":"))


def _tuya(entry: ConfigEntry, devices: list[dr.DeviceEntry]) -> Iterator[_Clue]:
    """Tuya's cloud knows only the home's public address, but its older, 20-character ids end in the MAC."""
    for key, device in _identified(entry, devices).items():
        if len(key) == 20:
            yield _Clue(device, mac=dr.format_mac(key[-12:]))


def _configured(entry: ConfigEntry, devices: list[dr.DeviceEntry]) -> Iterator[_Clue]:
    """The host that an entry connects to is that of its one device which is not reached through another."""
    host = entry.data.get(CONF_HOST) or entry.data.get(CONF_IP_ADDRESS)
    direct = [device for device in devices if device.via_device_id is None and device.entry_type is None]
    if isinstance(host, str) and len(direct) == 1:
        yield _Clue(direct[0], host)


_READERS: dict[str, Callable[[ConfigEntry, list[dr.DeviceEntry]], Iterator[_Clue]]] = {
    "cast": _cast,
    "matter": _matter,
    "tuya": _tuya,
    "wyoming": _configured,
}


def _clues(hass: HomeAssistant, entry: ConfigEntry, integration: Integration | Exception) -> list[_Clue]:
    devices = dr.async_entries_for_config_entry(dr.async_get(hass), entry.entry_id)
    if (read := _READERS.get(entry.domain)) is None:
        # The host of a hub or a service says nothing of where the devices that it serves are.
        is_device = isinstance(integration, Integration) and integration.integration_type == "device"
        if not is_device and not any(device.via_device_id for device in devices):
            return []
        read = _configured
    try:
        return list(read(entry, devices))
    except AttributeError, LookupError, TypeError, ValueError:
        # These are other integrations' own objects, which any release may change.
        _LOGGER.debug("Cannot read the addresses of %s devices", entry.domain, exc_info=True)
        return []


def _is_offline(hass: HomeAssistant, device: dr.DeviceEntry) -> bool:
    entities = er.async_entries_for_device(er.async_get(hass), device.id)
    return {state.state for entity in entities if (state := hass.states.get(entity.entity_id))} == {STATE_UNAVAILABLE}


def _is_tracker(hass: HomeAssistant, device: dr.DeviceEntry) -> bool:
    """Whether this is a router's entry for one of its clients."""
    entities = er.async_entries_for_device(er.async_get(hass), device.id, include_disabled_entities=True)
    return any(entity.domain == Platform.DEVICE_TRACKER for entity in entities)


def _is_contradicted(hass: HomeAssistant, network: _Network, hosts: Mapping[str, str], clue: _Clue, mac: str) -> bool:
    """Whether anything says that this MAC is not the one at the clue's host. `hosts` is where MACs are connected to."""
    if registered_macs(clue.device) & network.macs or network.mac_at(clue.host) not in (None, mac):
        return True
    # A repeater answers with its own MAC for the devices behind it, and DHCP discovery never forgets a lease.
    if is_local(clue.host) and {hosts.get(mac), network.ips.get(mac)} - {None, clue.host}:
        return True
    owners = dr.async_get(hass).async_get_devices(connections={(dr.CONNECTION_NETWORK_MAC, mac)})
    return hosts.get(mac) != clue.host and not all(_is_tracker(hass, owner) for owner in owners)


async def async_find_addresses(hass: HomeAssistant, earlier: Mapping[str, str] | None = None) -> Addresses:
    """Matches devices to MACs, leaving out every match that could be another device's.

    `earlier` has the matches of the last call. Each stands until something contradicts it.
    """
    entries = [entry for entry in hass.config_entries.async_entries() if entry.state is ConfigEntryState.LOADED]
    integrations = await async_get_integrations(hass, {entry.domain for entry in entries})
    network = _Network(hass)
    clues = [(entry.domain, clue) for entry in entries for clue in _clues(hass, entry, integrations[entry.domain])]
    hosts = {mac: clue.host for _, clue in clues for mac in registered_macs(clue.device) if is_local(clue.host)}
    # One integration with two devices at an address has a gateway there, or one computer that serves two rooms.
    sharers = Counter((domain, _host_key(clue.host)) for domain, clue in clues)

    ips = hosts | network.ips
    macs = {key: mac for key, mac in (earlier or {}).items() if dr.async_get(hass).async_get(key)}
    for domain, clue in clues:
        device, host, mac = clue
        if mac is None:
            if _is_offline(hass, device):  # An address that a device has let go of may since have gone to another.
                continue
            earlier_mac = macs.pop(device.id, None)
            mac = network.mac_at(host) or earlier_mac
            if not mac or sharers[domain, _host_key(host)] > 1 or _is_contradicted(hass, network, hosts, clue, mac):
                continue
        elif domain == "tuya" and mac not in network.macs:  # Only the network can confirm that an id holds a MAC.
            continue
        if mac not in registered_macs(device):
            macs[device.id] = mac
        if is_local(host):
            ips[mac] = host
    return Addresses(ips, macs)
