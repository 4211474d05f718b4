"""Socket filters in classic BPF, which keep other people's packets in the kernel."""

import ctypes
import socket
import struct
from collections.abc import Collection
from ipaddress import IPv4Address
from itertools import batched
from typing import NamedTuple

MAX_FILTERED_DEVICES = 500
"""The kernel's default memory limit for a filter would not hold many more."""
MAX_PACKET_BYTES = 12_000
"""A little more than the longest 802.11 frame with its radiotap header."""

_SO_ATTACH_FILTER = 26  # from <asm-generic/socket.h>
# Opcodes from <linux/bpf_common.h>. A and X are the two registers.
_LOAD_BYTE, _LOAD_WORD, _LOAD_WORD_AFTER_X, _LOAD_HALF_AFTER_X, _X_FROM_IP_HEADER_LENGTH = 0x30, 0x20, 0x40, 0x48, 0xB1
_SHIFT_LEFT, _OR_X, _COPY_TO_X, _JUMP, _JUMP_IF_EQUAL, _RETURN = 0x64, 0x4C, 0x07, 0x05, 0x15, 0x06
_MAX_JUMP = 250


class Instruction(NamedTuple):
    """`struct sock_filter`. Jumps count the instructions to skip."""

    opcode: int
    operand: int = 0
    if_true: int = 0
    if_false: int = 0


_ACCEPT, _REJECT = Instruction(_RETURN, MAX_PACKET_BYTES), Instruction(_RETURN, 0)


def transmitters(macs: Collection[str]) -> list[Instruction]:
    """Pass radiotap frames whose transmitter ends like one of these. A frame too short to name one fails the load."""
    program = [
        Instruction(_LOAD_BYTE, 3),
        Instruction(_SHIFT_LEFT, 8),
        Instruction(_COPY_TO_X),
        Instruction(_LOAD_BYTE, 2),
        Instruction(_OR_X),
        Instruction(_COPY_TO_X),  # the length of the radiotap header
        Instruction(_LOAD_WORD_AFTER_X, 12),  # the last four bytes of the transmitter's address
    ]
    if len(macs) > MAX_FILTERED_DEVICES:
        return [*program, _ACCEPT]
    for group in batched(macs, _MAX_JUMP, strict=False):
        tails = [int(mac.replace(":", "")[4:], 16) for mac in group]
        program += [Instruction(_JUMP_IF_EQUAL, tail, if_true=len(tails) - place) for place, tail in enumerate(tails)]
        program += [Instruction(_JUMP, 1), _ACCEPT]
    return [*program, _REJECT]


def udp_from(sender: str, port: int) -> list[Instruction]:
    """Pass the IPv4 packets that are UDP from this address to this port."""
    return [
        Instruction(_LOAD_WORD, 12),
        Instruction(_JUMP_IF_EQUAL, int(IPv4Address(sender)), if_false=6),
        Instruction(_LOAD_BYTE, 9),
        Instruction(_JUMP_IF_EQUAL, socket.IPPROTO_UDP, if_false=4),
        Instruction(_X_FROM_IP_HEADER_LENGTH),
        Instruction(_LOAD_HALF_AFTER_X, 2),
        Instruction(_JUMP_IF_EQUAL, port, if_false=1),
        _ACCEPT,
        _REJECT,
    ]


def attach(receiver: socket.socket, program: list[Instruction]) -> None:
    """Replace a socket's filter."""
    code = b"".join(struct.pack("HBBI", one.opcode, one.if_true, one.if_false, one.operand) for one in program)
    pinned = ctypes.create_string_buffer(code)
    receiver.setsockopt(socket.SOL_SOCKET, _SO_ATTACH_FILTER, struct.pack("HP", len(program), ctypes.addressof(pinned)))
