"""Puts a Wi-Fi adapter into monitor mode, tunes it, and gives it back as it was."""

import logging
import re
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Any, NamedTuple

from csi_rooms_measure.errors import InputError

from ..network import ToolError, ip, run
from .channels import Channel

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
        """Those that it can listen on, in MHz."""
        lines = re.findall(r"\* ([0-9]+)(?:\.0)? MHz \[[0-9]+\](.*)", await run("iw", f"phy#{self.radio}", "info"))
        return [int(frequency) for frequency, remark in lines if "disabled" not in remark]

    async def tune(self, wanted: Channel) -> Channel:
        """To this channel, as wide as the adapter allows."""
        for channel in wanted.narrowing():
            try:
                await run("iw", "dev", self.name, "set", "freq", *channel.for_iw())
                return channel
            except ToolError as error:
                refusal = error
        cause = "no_permission" if refusal.cause == "no_permission" else "wrong_channel"
        raise InputError(f"{self.name} cannot listen on channel {wanted}. {refusal}", cause)


async def list_wireless() -> dict[str, Wireless]:
    """By name. Empty on a machine without a wireless stack or without `iw`."""
    found = {}
    with suppress(ToolError):
        for radio, listing in re.findall(r"^phy#([0-9]+)\n((?:\t.*\n)*)", await run("iw", "dev"), re.M):
            for name, fields in re.findall(r"^\tInterface (\S+)\n((?:\t\t.*\n)*)", listing, re.M):
                mode = re.search(r"^\t\ttype (.+)", fields, re.M)
                channel, tuning = None, []
                if tuned := re.search(r"\((\d+) MHz\), width: (\d+) MHz.*center1: (\d+)", fields):
                    channel, tuning = Channel(int(tuned[1]), int(tuned[2])), list(tuned.groups())
                found[name] = Wireless(radio, mode[1] if mode else "", channel, "\t\tssid " in fields, tuning)
    return found


def _carries_traffic(link: dict[str, Any], wireless: Wireless | None) -> bool:
    addressed = any(address.get("scope") == "global" for address in link.get("addr_info", ()))
    return addressed or "master" in link or bool(wireless and wireless.joined)


@asynccontextmanager
async def monitoring(name: str, *, must_tune: bool) -> AsyncIterator[tuple[Adapter | None, Channel | None]]:
    """The adapter, unless it is in monitor mode already and not ours to tune; and the channel it is known to be on."""
    links, wireless = {link.get("ifname"): link for link in await ip("address")}, await list_wireless()
    if name not in links:
        others = f"Wi-Fi interfaces here: {', '.join(wireless)}." if wireless else "This machine has no Wi-Fi adapter."
        raise InputError(f"There is no interface {name}. Plug the adapter in. {others}", "interface_missing")
    ours, ready = wireless.get(name), links[name].get("link_type") == RADIOTAP
    sharing = [other for other, its in wireless.items() if ours and its.radio == ours.radio] or [name]
    busy = [other for other in sharing if _carries_traffic(links.get(other, {}), wireless.get(other))]
    if busy and (must_tune or not ready):
        through = "" if name in busy else f", through {busy[0]}"
        message = f"{name} carries this machine's own connection{through}, so it is left alone. Use a second adapter."
        raise InputError(message, "interface_in_use")
    if not ours and (must_tune or not ready):
        message = f"{name} cannot be put in monitor mode or tuned: it is no Wi-Fi adapter, or `iw` is not installed."
        raise InputError(message, "not_monitor_mode")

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
                raise InputError(f"Preparing {name} needs the NET_ADMIN capability.", error.cause) from None
            message = f"{name} refuses monitor mode; use an adapter that has it. {error}"
            raise InputError(message, "not_monitor_mode") from None
        yield Adapter(name, ours.radio) if ours and not busy else None, ours.channel if ours and ready else None


async def _take(name: str, mode: str, undo: AsyncExitStack) -> None:
    """NetworkManager must let go first, or it turns the interface back within seconds."""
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
    """An adapter that was unplugged needs no restoring."""
    try:
        await run(*command)
    except ToolError as error:
        LOGGER.debug("Not restored: %s", error)
