import pytest
from homeassistant.components import usb
from homeassistant.setup import async_setup_component

from tests.collector.conftest import lab  # noqa: F401
from tests.integration.conftest import idle_collector, rig  # noqa: F401
from tests.receivers.scripted import ScriptedNode


@pytest.fixture
async def add_node(rig):  # noqa: F811
    """Starts a scripted node, and offers its port as core's ESPHome integration would."""
    nodes = []
    assert await async_setup_component(rig.hass, "usb", {})
    usb.async_register_serial_port_scanner(rig.hass, lambda hass: [node.port for node in nodes if node.port])

    async def add(name, **status):
        nodes.append(node := ScriptedNode(rig, name, f"02:00:00:00:ff:{len(nodes) + 1:02x}", **status))
        await node.start()
        return node

    yield add
    for node in nodes:
        await node.stop()
