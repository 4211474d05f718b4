"""Opening a serial port. Reading from one is tested with the other live sources."""

import asyncio
import fcntl
import termios

import pytest

from csi_collector.causes import CollectorError
from csi_collector.settings import Settings
from csi_collector.sources.streams import Serial
from tests.collector.process import until
from tests.collector.test_isolation import stop
from tests.collector.test_live import plugged_in


async def test_dtr_and_rts_are_released_together(tmp_path, monkeypatch):
    """A pseudo-terminal has no such lines, so the requests to the kernel are watched instead."""
    requests, ioctl = [], fcntl.ioctl

    def watched(descriptor, request, *arguments):
        if request in (termios.TIOCMBIC, termios.TIOCMBIS, termios.TIOCMSET):
            requests.append((request, arguments[0][0]))
        return ioctl(descriptor, request, *arguments)

    monkeypatch.setattr(fcntl, "ioctl", watched)
    with plugged_in(port := tmp_path / "ttyUSB0"):
        source = Serial("board", Settings(), str(port), 921600)
        running = asyncio.create_task(source.run())
        await until(lambda: asyncio.sleep(0, source.state == "running"))
        await stop(running)
    assert set(requests) == {(termios.TIOCMBIC, termios.TIOCM_DTR | termios.TIOCM_RTS)}


async def test_a_port_that_cannot_be_used_says_why(tmp_path):
    (tmp_path / "log").write_text("CSI_DATA")
    with plugged_in(taken := tmp_path / "ttyUSB0"), taken.open("rb", buffering=0) as other_program:
        fcntl.flock(other_program, fcntl.LOCK_EX)
        for name, key in ("ttyUSB0", "port_in_use"), ("log", "port_unusable"), ("absent", "port_gone"):
            with pytest.raises(CollectorError) as raised:
                await Serial("board", Settings(), str(tmp_path / name), 921600).listen()
            assert raised.value.key == key
    assert (tmp_path / "log").read_text() == "CSI_DATA"
