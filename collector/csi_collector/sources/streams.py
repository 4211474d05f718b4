"""Sources that are a stream of bytes: standard input, a TCP connection and a serial port."""

import asyncio
import errno
import os
import socket
import termios
from contextlib import closing, suppress

from serialx import PinState, SerialException
from serialx.platforms.serial_linux import LinuxSerial

from csi_rooms_measure.errors import InputError
from csi_rooms_measure.frames import Frames

from ..causes import CollectorError
from ..settings import Settings
from ..threads import run_to_completion
from .base import READ_PAUSE_SECONDS, Source, readable

MAX_UNREAD_BYTES = 1 << 20
"""Bounds the memory that input takes between two ticks."""
FULL_READ_BYTES = 4000
"""A read this large may have left more behind: a terminal hands over less than 4096 bytes at a time."""
DEFAULT_BAUD = 921_600
"""The rate that both common CSI firmwares advise."""
MIN_BAUD, MAX_BAUD = 9600, 5_000_000
CONNECT_TIMEOUT_SECONDS = 10
KEEP_ALIVE = {socket.TCP_KEEPIDLE: 15, socket.TCP_KEEPINTVL: 5, socket.TCP_KEEPCNT: 3}
"""Notices within half a minute a peer that lost its power, which would otherwise look like silence for ever."""


class Stream(Source):
    """A source of pcap, pcapng or ESP32 lines, which are told apart by their content."""

    def __init__(self, name: str, settings: Settings) -> None:
        super().__init__(name, settings)
        self._unread = bytearray()
        self._ended = False
        self._broken: InputError | None = None

    async def read(self, descriptor: int) -> None:
        """Collect bytes until the stream ends. Raises InputError if its content cannot be used."""
        self._ended, self._broken = False, None
        self.connected()
        try:
            while not self._broken:
                await readable(descriptor)
                try:
                    data = os.read(descriptor, MAX_UNREAD_BYTES)
                except BlockingIOError:
                    continue
                if not data:
                    break
                self._unread += data
                self.activity.input.add(len(data), self.settings.clock.steady())
                if len(self._unread) >= MAX_UNREAD_BYTES:
                    self.tick()
                if len(data) < FULL_READ_BYTES:
                    await asyncio.sleep(READ_PAUSE_SECONDS)
        finally:
            self._ended = True
            self.tick()
        if self._broken:
            raise self._broken

    def decode(self) -> list[Frames]:
        """Feed the decoder, and leave any error for `read` to raise."""
        data, ended = bytes(self._unread), self._ended
        self._unread, self._ended = bytearray(), False
        heard: list[Frames] = []
        try:
            if data and not self._broken:
                heard += self.decoder.feed(data)
            if ended and not self._broken:
                heard += self.decoder.close()
        except InputError as error:
            self._broken = error
            self.fail(error)
        return heard


class StandardInput(Stream):
    """A pipe, such as from a router's `tcpdump -U -w -`. It cannot be opened again once it has ended."""

    kind = "stdin"
    reconnects = False

    async def listen(self) -> None:
        """Read to the end."""
        try:
            await self.read(0)
        except OSError:
            raise CollectorError("input_not_a_pipe") from None
        raise CollectorError("input_ended")


class Tcp(Stream):
    """A serial-to-network bridge, or a router that serves its capture."""

    kind = "tcp"

    def __init__(self, name: str, settings: Settings, address: tuple[str, int]) -> None:
        super().__init__(name, settings)
        self._address = address

    async def listen(self) -> None:
        """Connect, and read until the connection ends."""
        host, port = self._address
        try:
            connection = await asyncio.to_thread(socket.create_connection, self._address, CONNECT_TIMEOUT_SECONDS)
            with connection:
                connection.setblocking(False)
                connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
                for option, value in KEEP_ALIVE.items():
                    connection.setsockopt(socket.IPPROTO_TCP, option, value)
                await self.read(connection.fileno())
        except OSError as error:
            raise CollectorError("no_stream", address=f"{host}:{port}", error=error.strerror or error) from None
        raise CollectorError("stream_closed", address=f"{host}:{port}")


class Serial(Stream):
    """An ESP32 on USB. Nothing is ever written to it."""

    kind = "serial"

    def __init__(self, name: str, settings: Settings, path: str, baud: int) -> None:
        super().__init__(name, settings)
        if not MIN_BAUD <= baud <= MAX_BAUD:
            raise InputError(f"{baud} is not a baud rate that an ESP32 uses; try {DEFAULT_BAUD}")
        self._path, self.baud = path, baud
        self.details["baud"] = baud

    async def listen(self) -> None:
        """Open the port, and read until the board is unplugged.

        DTR and RTS are released, because boards wire them to reset and to the boot pin. The port is locked, as other
        serial programs lock theirs, so that a Zigbee stick that was chosen by mistake is not disturbed.
        """
        port = LinuxSerial(self._path, self.baud, dtr_on_open=PinState.LOW, rts_on_open=PinState.LOW, exclusive=True)
        with closing(port):
            try:
                await run_to_completion(port.open)
            except (OSError, termios.error, SerialException) as error:
                raise self._explain(error) from None
            with suppress(OSError):
                await self.read(port.fileno())
        raise CollectorError("port_gone", port=self._path)

    def _explain(self, error: Exception) -> CollectorError:
        number = error.errno if isinstance(error, OSError) else None
        if number in (errno.ENOENT, errno.ENODEV, errno.ENXIO):
            return CollectorError("port_gone", port=self._path)
        if number in (errno.EACCES, errno.EPERM):
            return CollectorError("port_not_permitted", port=self._path)
        if number == errno.EBUSY:
            return CollectorError("port_in_use", port=self._path)
        return CollectorError("port_unusable", port=self._path, error=error.args[-1])
