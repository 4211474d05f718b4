"""A network namespace of our own, with a tap device that looks like a Wi-Fi adapter in monitor mode."""

import fcntl
import os
import struct
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager

TUNSETIFF, TUNSETLINK = 0x400454CA, 0x400454CD
TAP_FLAGS = 0x0002 | 0x1000 | 0x0100  # tap, no packet information, several queues
ETHERNET, RADIOTAP = 1, 803


def ip(words: str) -> str:
    return subprocess.run(["ip", *words.split()], check=True, capture_output=True, text=True).stdout


@contextmanager
def namespace() -> Iterator[int]:
    """Moves this thread, and so the sockets and processes that it makes, into a new one. Gives its descriptor."""
    outside = os.open("/proc/thread-self/ns/net", os.O_RDONLY)
    try:
        os.unshare(os.CLONE_NEWNET)
        inside = os.open("/proc/thread-self/ns/net", os.O_RDONLY)
        try:
            ip("link set lo up")
            yield inside
        finally:
            os.setns(outside, os.CLONE_NEWNET)
            os.close(inside)
    finally:
        os.close(outside)


@contextmanager
def tap(name: str, link_type: int = RADIOTAP) -> Iterator[int]:
    """What is written to the descriptor arrives on the interface, which must be down to take a link type."""
    descriptor = os.open("/dev/net/tun", os.O_RDWR)
    try:
        fcntl.ioctl(descriptor, TUNSETIFF, struct.pack("16sH22x", name.encode(), TAP_FLAGS))
        fcntl.ioctl(descriptor, TUNSETLINK, link_type)
        yield descriptor
    finally:
        os.close(descriptor)
