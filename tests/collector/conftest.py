import os
import shutil
from contextlib import ExitStack

import aiohttp
import pytest

from tests.collector.lab import namespace


@pytest.fixture
async def session(socket_enabled):
    async with aiohttp.ClientSession() as session:
        yield session


@pytest.fixture
def lab(socket_enabled, monkeypatch):
    """The test runs in a network namespace of its own."""
    with ExitStack() as stack:
        if not shutil.which("ip") or not os.access("/dev/net/tun", os.W_OK):
            pytest.skip("needs iproute2 and /dev/net/tun")
        try:
            inside = stack.enter_context(namespace())
        except PermissionError:
            pytest.skip("needs permission to make a network namespace: run as root")
        monkeypatch.delenv("CSI_ROOMS_NO_PINGS", raising=False)
        yield inside
