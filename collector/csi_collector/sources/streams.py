"""Sources that are a stream of bytes: standard input, a TCP connection and a serial port."""

import asyncio
import fcntl
import os
import socket
import struct
import termios
import tty

from csi_rooms_measure.errors import InputError
from csi_rooms_measure.frames import Frames

from ..settings import Settings
from .base import PAUSE, Source, readable

MOST_UNREAD = 1 << 20
FULL_READ = 4000
"""A read this large may have left more behind: a terminal hands over less than 4096 bytes at a time."""
DEFAULT_BAUD = 921_600
CONNECT_SECONDS = 10

# From <asm-generic/termbits.h>. Python's termios has only the standard rates, and ESP32-CSI-Tool advises 1552000.
TERMIOS2 = struct.Struct("4I20s2I")
TCGETS2, TCSETS2, BOTHER = 0x802C542A, 0x402C542B, 0o10000


class Stream(Source):
    """pcap, pcapng or ESP32 lines, told by their content."""

    def __init__(self, name: str, settings: Settings) -> None:
        super().__init__(name, settings)
        self._unread = bytearray()
        self._ended = False
        self._broken: InputError | None = None

    async def read(self, descriptor: int) -> None:
        """Until the stream ends. Raises InputError if its content cannot be used."""
        self._ended, self._broken = False, None
        self.connected()
        try:
            while not self._broken:
                await readable(descriptor)
                try:
                    data = os.read(descriptor, MOST_UNREAD)
                except BlockingIOError:
                    continue
                if not data:
                    break
                self._unread += data
                self.activity.input.add(len(data), self.settings.clock.steady())
                if len(self._unread) >= MOST_UNREAD:
                    self.tick()
                if len(data) < FULL_READ:
                    await asyncio.sleep(PAUSE)
        finally:
            self._ended = True
            self.tick()
        if self._broken:
            raise self._broken

    def decode(self) -> list[Frames]:
        """Feeds the decoder, and leaves any error for `read` to raise."""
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
    """Such as a router's `tcpdump -U -w -`. It cannot be opened again, so whatever feeds it must restart us."""

    kind = "stdin"

    async def listen(self) -> None:
        """Reads to the end, once."""
        try:
            await self.read(0)
            self.fail(InputError("Standard input ended. Start the capture and the collector again.", "stream_down"))
        except InputError as error:
            self.fail(error)
        except OSError:
            self.fail(InputError("Standard input is not a pipe. To read a file, use --replay.", "stream_down"))


class Tcp(Stream):
    """A serial-to-network bridge, or a router that serves its capture."""

    kind = "tcp"

    def __init__(self, name: str, settings: Settings, address: tuple[str, int]) -> None:
        super().__init__(name, settings)
        self._address = address

    async def listen(self) -> None:
        """Keep-alives notice a peer that lost its power, which would otherwise look like silence for ever."""
        reason = "it closed the connection"
        try:
            with await asyncio.to_thread(socket.create_connection, self._address, CONNECT_SECONDS) as connection:
                connection.setblocking(False)
                connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
                for option, value in (socket.TCP_KEEPIDLE, 15), (socket.TCP_KEEPINTVL, 5), (socket.TCP_KEEPCNT, 3):
                    connection.setsockopt(socket.IPPROTO_TCP, option, value)
                await self.read(connection.fileno())
        except OSError as error:
            reason = error.strerror or str(error)
        host, port = self._address
        raise InputError(f"No stream from {host}:{port}: {reason}. Check its address and its power.", "stream_down")


class Serial(Stream):
    """An ESP32 on USB. Nothing is ever written to it."""

    kind = "serial"

    def __init__(self, name: str, settings: Settings, path: str, baud: int) -> None:
        super().__init__(name, settings)
        if not 9600 <= baud <= 5_000_000:
            raise InputError(f"{baud} is not a baud rate that an ESP32 uses; try {DEFAULT_BAUD}")
        self._path, self.baud = path, baud
        self.details["baud"] = baud

    async def listen(self) -> None:
        """Takes the lock that other serial programs take, so as not to disturb a Zigbee stick chosen by mistake."""
        try:
            descriptor = os.open(self._path, os.O_RDONLY | os.O_NOCTTY | os.O_NONBLOCK)
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                tty.setraw(descriptor, termios.TCSANOW)
                mode = list(TERMIOS2.unpack(fcntl.ioctl(descriptor, TCGETS2, bytes(TERMIOS2.size))))
                mode[tty.CFLAG] = termios.CS8 | termios.CLOCAL | termios.CREAD | BOTHER
                fcntl.ioctl(descriptor, TCSETS2, TERMIOS2.pack(*mode[:-2], self.baud, self.baud))
                await self.read(descriptor)
            finally:
                os.close(descriptor)
        except PermissionError:
            message = f"No permission to read {self._path}. Join its group, or pass the device to the container."
            raise InputError(message, "no_permission") from None
        except BlockingIOError:
            raise InputError(f"Another program is using {self._path}. Is it the ESP32's port?") from None
        except termios.error:
            raise InputError(f"{self._path} is not a serial port. To read a file, use --replay.") from None
        except OSError:
            pass
        message = f"{self._path} is not there. Plug the board in; a name in /dev/serial/by-id survives replugging."
        raise InputError(message, "port_gone")
