"""Puts a Wi-Fi adapter into monitor mode, tunes it, and gives it back as it was."""

import logging
import re
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Any, NamedTuple

from ..causes import CollectorError
from ..network import ToolError, ip, run
from .channels import LOW_BAND_MHZ, Channel

LOGGER = logging.getLogger(__name__)
RADIOTAP = "ieee802.11/radiotap"


class Wireless(NamedTuple):
    """One interface as `iw dev` lists it."""

    radio: str
    mode: str
    channel: Channel | None
    joined: bool
    tuning: list[str]
    """The words after `set freq` that bring this channel back."""


class Adapter(NamedTuple):
    """An interface in monitor mode whose radio is ours to tune."""

    name: str
    radio: str

    async def frequencies(self) -> list[int]:
        """List the frequencies that it can listen on, in MHz."""
        lines = re.findall(r"\* ([0-9]+)(?:\.0)? MHz \[[0-9]+\](.*)", await run("iw", f"phy#{self.radio}", "info"))
        return [int(frequency) for frequency, remark in lines if "disabled" not in remark]

    async def tune(self, wanted: Channel) -> Channel:
        """Tune to this channel, as wide as the adapter allows, and return what was set."""
        for channel in wanted.narrowing():
            try:
                await run("iw", "dev", self.name, "set", "freq", *channel.for_iw())
                return channel
            except ToolError as error:
                refusal = error
        if refusal.cause == "no_permission":
            raise refusal
        raise CollectorError("channel_refused", interface=self.name, channel=wanted, error=refusal)


async def list_wireless() -> dict[str, Wireless]:
    """List the Wi-Fi interfaces by name. There are none on a machine without a wireless stack or without `iw`."""
    found = {}
    with suppress(ToolError):
        for radio, listing in re.findall(r"^phy#([0-9]+)\n((?:\t.*\n)*)", await run("iw", "dev"), re.M):
            for name, fields in re.findall(r"^\tInterface (\S+)\n((?:\t\t.*\n)*)", listing, re.M):
                mode = re.search(r"^\t\ttype (.+)", fields, re.M)
                channel, tuning = None, []
                if tuned := re.search(r"\((\d+) MHz\), width: (\d+) MHz.*center1: (\d+)", fields):
                    frequency, width, centre = map(int, tuned.groups())
                    side = (centre - frequency) // 10 if frequency in LOW_BAND_MHZ and width == 40 else 0
                    channel, tuning = Channel(frequency, width, side), list(tuned.groups())
                found[name] = Wireless(radio, mode[1] if mode else "", channel, "\t\tssid " in fields, tuning)
    return found


def _carries_traffic(link: dict[str, Any], wireless: Wireless | None) -> bool:
    addressed = any(address.get("scope") == "global" for address in link.get("addr_info", ()))
    return addressed or "master" in link or bool(wireless and wireless.joined)


@asynccontextmanager
async def monitoring(name: str, *, must_tune: bool) -> AsyncIterator[tuple[Adapter | None, Channel | None]]:
    """Hold an interface in monitor mode.

    Gives the adapter, unless it was in monitor mode already and is not ours to tune, and its channel if that is known.
    """
    links, wireless = {link.get("ifname"): link for link in await ip("address")}, await list_wireless()
    if name not in links:
        if not wireless:
            raise CollectorError("no_adapter", interface=name)
        raise CollectorError("interface_missing", interface=name, others=", ".join(wireless))
    ours, ready = wireless.get(name), links[name].get("link_type") == RADIOTAP
    sharing = [other for other, its in wireless.items() if ours and its.radio == ours.radio] or [name]
    busy = [other for other in sharing if _carries_traffic(links.get(other, {}), wireless.get(other))]
    if busy and (must_tune or not ready):
        raise CollectorError("interface_in_use", interface=name, busy=busy[0])
    if not ours and (must_tune or not ready):
        raise CollectorError("not_an_adapter", interface=name)

    async with AsyncExitStack() as undo:
        try:
            if "UP" not in links[name]["flags"]:
                undo.push_async_callback(_try, "ip", "link", "set", "dev", name, "down")
            if ours and not ready:
                await _take(name, ours.mode, undo)
            elif ours and ours.tuning and not busy:
                undo.push_async_callback(_try, "iw", "dev", name, "set", "freq", *ours.tuning)
            if not ready or "UP" not in links[name]["flags"]:
                await run("ip", "link", "set", "dev", name, "up")
        except ToolError as error:
            if error.cause == "no_permission":
                raise
            raise CollectorError("monitor_mode_refused", interface=name, error=error) from None
        yield Adapter(name, ours.radio) if ours and not busy else None, ours.channel if ours and ready else None


async def _take(name: str, mode: str, undo: AsyncExitStack) -> None:
    """Switch to monitor mode. NetworkManager must let go first, or it turns the interface back within seconds."""
    with suppress(ToolError):
        if not (await run("nmcli", "--get-values", "GENERAL.STATE", "device", "show", name)).startswith("10 "):
            undo.push_async_callback(_try, "nmcli", "device", "set", name, "managed", "yes")
            await run("nmcli", "device", "set", name, "managed", "no")
    undo.push_async_callback(_try, "ip", "link", "set", "dev", name, "up")
    await run("ip", "link", "set", "dev", name, "down")
    undo.push_async_callback(_try, "iw", "dev", name, "set", "type", mode.lower())
    undo.push_async_callback(_try, "ip", "link", "set", "dev", name, "down")
    await run("iw", "dev", name, "set", "type", "monitor")


async def _try(*command: str) -> None:
    """Run a command that may fail, since an adapter that was unplugged needs no restoring."""
    try:
        await run(*command)
    except ToolError as error:
        LOGGER.debug("Not restored: %s", error)
