"""The UDP packets of Nexmon's firmware."""

import asyncio
import socket
from contextlib import ExitStack

from csi_rooms_measure.frames import Frames

from ..causes import CollectorError
from ..settings import Settings
from . import bpf
from .packets import Packets, open_socket

FIRMWARE_ADDRESS = "10.10.10.10"
"""The sender that Nexmon's firmware writes into every packet, which it addresses to the broadcast address."""
_HEARS_BROADCASTS = ("255.255.255.255", "0.0.0.0")
_UDP_HEADER_BYTES = 8


class Nexmon(Packets):
    """Listens on the address that it was given, and no other.

    The firmware's packets arrive on an interface that usually has no address, where the kernel's reverse-path filter
    (`rp_filter`) drops them before they reach a UDP socket. So they are taken from a packet socket, ahead of that
    filter, and the UDP socket is left with those that another machine forwards.
    """

    kind = "nexmon"

    def __init__(self, name: str, settings: Settings, address: tuple[str, int]) -> None:
        super().__init__(name, settings)
        self._address = address
        self.lacks_net_raw = False
        """The packet socket was needed, and refused."""

    def feed(self, packets: list[bytes], times: list[float]) -> list[Frames]:
        """Decode UDP payloads, each of which is one frame's CSI for one antenna."""
        return self.decoder.feed_nexmon(packets, times)

    async def listen(self) -> None:
        """Read until a socket fails."""
        try:
            with open_socket(socket.AF_INET, socket.SOCK_DGRAM) as udp, ExitStack() as stack:
                udp.bind(self._address)
                host, self.details["port"] = udp.getsockname()
                direct = self._open_packet_socket(self.details["port"], stack) if host in _HEARS_BROADCASTS else None
                self.connected()
                async with asyncio.TaskGroup() as tasks:
                    tasks.create_task(self.read(udp, _unless_from_firmware if direct else None))
                    if direct:
                        tasks.create_task(self.read(direct, _udp_payload))
        except* OSError as group:
            host, port = self._address
            raise CollectorError("cannot_listen", address=f"{host}:{port}", error=group.exceptions[0]) from None

    def _open_packet_socket(self, port: int, stack: ExitStack) -> socket.socket | None:
        try:
            direct = open_socket(socket.AF_PACKET, socket.SOCK_DGRAM, socket.htons(socket.ETHERTYPE_IP))
        except PermissionError:
            self.lacks_net_raw = True
            return None
        bpf.attach(stack.enter_context(direct), bpf.udp_from(FIRMWARE_ADDRESS, port))
        return direct


def _unless_from_firmware(payload: bytes, sender: str) -> bytes | None:
    return None if sender == FIRMWARE_ADDRESS else payload


def _udp_payload(packet: bytes, _interface: str) -> bytes:
    """Cut the payload out of an IPv4 packet. Some firmware adds bytes after the datagram."""
    udp = 4 * (packet[0] & 15)
    return packet[udp + _UDP_HEADER_BYTES : udp + int.from_bytes(packet[udp + 4 : udp + 6])]
