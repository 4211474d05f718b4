import shutil
from contextlib import ExitStack

import pytest

from csi_rooms_demo.nodes.build import ESPHOME, compile_node
from csi_rooms_demo.nodes.network import own_network


@pytest.fixture(scope="session")
def esphome():
    """The `esphome` command."""
    if not ESPHOME.exists():
        pytest.skip("needs ESPHome, which scripts/setup --nodes installs")
    return ESPHOME


@pytest.fixture
def network(socket_enabled):
    """Puts the test, and the processes that it starts, in a network namespace that has only loopback."""
    if not shutil.which("ip"):
        pytest.skip("needs iproute2")
    with ExitStack() as stack:
        try:
            stack.enter_context(own_network())
        except PermissionError:
            pytest.skip("needs the right to make a network namespace")
        yield


@pytest.fixture
def node_network(esphome, network):
    """All that a `HostNode` needs."""
    compile_node()
