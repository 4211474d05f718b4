"""A pytest plugin that keeps pings off the developer's network: the addresses in fixtures are made up.

It turns pinging off for this process and all that it starts. As a second line, it refuses any ICMP socket in the
network namespace that pytest began in, and fails the test that asked for one.
"""

import socket
from pathlib import Path

import pytest

NO_PINGS = "CSI_ROOMS_NO_PINGS"
ICMP = (socket.IPPROTO_ICMP, socket.IPPROTO_ICMPV6)
SOCKET = socket.socket  # Home Assistant's plugin swaps the name for a subclass during tests.
refused = []


def current_namespace():
    link = Path("/proc/thread-self/ns/net")
    return link.readlink() if link.is_symlink() else None


def pytest_configure(config):
    first_namespace, create = current_namespace(), SOCKET.__init__

    def create_guarded(self, family=-1, type=-1, proto=-1, fileno=None):  # noqa: A002
        if family in (socket.AF_INET, socket.AF_INET6) and proto in ICMP and current_namespace() == first_namespace:
            refused.append(family)
            raise RuntimeError("tests may ping only inside a network namespace of their own")
        create(self, family, type, proto, fileno)

    patch = pytest.MonkeyPatch()
    patch.setenv(NO_PINGS, "1")
    patch.setattr(SOCKET, "__init__", create_guarded)
    config.add_cleanup(patch.undo)


@pytest.fixture(autouse=True)
def _no_stray_pings():
    """Fails the test even if the code under it has swallowed the refusal."""
    yield
    attempts, refused[:] = len(refused), []
    assert not attempts, "the test tried to ping outside a network namespace of its own"
