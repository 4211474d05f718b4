"""A network of its own for nodes and for Home Assistant's `esphome` integration.

A node listens on every interface with no key, the integration sends multicast, and CSI Rooms pings. In a Linux network
namespace that has only loopback, none of that can reach a real network.
"""

import asyncio
import os
import socket
import subprocess
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from pathlib import Path

_THIS_THREAD = "/proc/thread-self/ns/net"


def become_root() -> None:
    """Move the process into a user namespace, in which anyone may call `enter_own_network`. It must have one thread."""
    user, group = os.geteuid(), os.getegid()
    if user == 0:
        return
    os.unshare(os.CLONE_NEWUSER)
    for name, text in {"setgroups": "deny", "uid_map": f"0 {user} 1", "gid_map": f"0 {group} 1"}.items():
        Path("/proc/self", name).write_text(text)


def enter_own_network() -> None:
    """Move this thread, with the sockets, threads and processes that it makes from now on, into a new namespace."""
    os.unshare(os.CLONE_NEWNET)
    # Zeroconf does not start without multicast and a default route.
    commands = "link set lo up multicast on\nroute add default dev lo\n"
    subprocess.run(["ip", "-batch", "-"], input=commands, text=True, check=True)


@contextmanager
def own_network() -> Iterator[None]:
    """Do as `enter_own_network`, and come back at the end. That needs the real root user."""
    with Path(_THIS_THREAD).open("rb") as outside:
        try:
            enter_own_network()
            yield
        finally:
            os.setns(outside, os.CLONE_NEWNET)


def require_own_network() -> None:
    """Raise RuntimeError if this thread could reach a real network."""
    routes = Path("/proc/thread-self/net/route").read_text().splitlines()[1:]
    if {route.split()[0] for route in routes} != {"lo"}:
        raise RuntimeError("Host nodes run only in a network namespace of their own. Use own_network().")


@asynccontextmanager
async def forwarding(listener: socket.socket, port: int) -> AsyncIterator[None]:
    """Pass connections from a socket that was opened outside the namespace to this port inside, for a browser."""

    async def copy(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(ConnectionError):
            while data := await reader.read(1 << 16):
                writer.write(data)
                await writer.drain()

    async def connect(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(ConnectionError):
            inner_reader, inner_writer = await asyncio.open_connection("127.0.0.1", port)
            await asyncio.gather(copy(reader, inner_writer), copy(inner_reader, writer))

    server = await asyncio.start_server(connect, sock=listener)
    try:
        yield
    finally:
        server.close()
        server.abort_clients()
