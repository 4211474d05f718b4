import psutil
import pytest

from csi_rooms_cli.demo.instance import Device, Instance, RefusedError


async def test_stays_on_loopback_and_comes_back_from_a_kill(tmp_path, socket_enabled):
    devices = [
        Device("Lamp", "light", "02:00:00:00:00:01", "Den"),
        Device("Spot", "light", "02:00:00:00:00:02"),
        Device("Speaker", "satellite", "02:00:00:00:00:03", "Den"),
    ]
    async with Instance(tmp_path, devices) as home:
        before = await home.command("config/device_registry/list")
        await home.stop(kill=True)
        await home.start()
        assert [one["id"] for one in await home.command("config/device_registry/list")] == [one["id"] for one in before]

        await home.say("Speaker", "turn off the light")
        assert await home.lights_off() == {"Lamp"}
        with pytest.raises(RefusedError, match="unauthorized"):
            await home.command("config/area_registry/create", user="Guest", name="Attic")
        (process,) = (child for child in psutil.Process().children() if str(tmp_path) in child.cmdline())
        assert {one.laddr.ip for one in process.net_connections()} == {"127.0.0.1"}
    assert not process.is_running()
