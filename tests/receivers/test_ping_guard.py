"""The guard itself. These tests open sockets and send nothing."""

import os
import socket
import subprocess
import sys

import pytest

from tests import ping_guard


@pytest.mark.parametrize("kind", [socket.SOCK_DGRAM, socket.SOCK_RAW])
def test_an_icmp_socket_is_refused_outside_a_namespace(socket_enabled, kind):
    with pytest.raises(RuntimeError, match="namespace"):
        socket.socket(socket.AF_INET, kind, socket.IPPROTO_ICMP)
    assert ping_guard.refused.pop()


def test_pinging_is_off_here_and_in_child_processes():
    child = subprocess.run([sys.executable, "-c", f"import os; os.environ[{ping_guard.NO_PINGS!r}]"], check=False)
    assert (os.environ[ping_guard.NO_PINGS], child.returncode) == ("1", 0)
