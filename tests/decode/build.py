"""Builds captures slowly and plainly, with nothing in common with the decoder or the simulator's writers."""

import struct
import zlib
from dataclasses import dataclass

import numpy as np

from csi_collector.decode import Decoder

PLUG, BULB, ROUTER = "5c:00:00:00:00:01", "5c:00:00:00:00:a2", "60:aa:bb:cc:dd:0e"
START = 1_700_000_000

SUBCARRIERS = {
    "VHT": {20: (52, 30, 16), 40: (108, 58, 30), 80: (234, 122, 62), 160: (468, 244, 124)},
    "HE": {20: (64, 20), 40: (122, 32), 80: (250, 64), 160: (500, 128)},
}
VHT_TAILS = {20: (30, 16, 10), 40: (58, 30, 16), 80: (122, 62, 32), 160: (244, 124, 64)}
LAST_UNIT = {20: 8, 40: 17, 80: 36, 160: 73}


def mac(text):
    return bytes.fromhex(text.replace(":", ""))


@dataclass
class Report:
    standard: str = "VHT"
    rows: int = 3
    columns: int = 1
    width: int = 20
    grouping: int = 0
    codebook: int = 1
    multi_user: bool = False
    units: tuple | None = None
    """First unit, last unit, and the subcarriers between them."""
    seed: int = 0

    def __post_init__(self):
        phi, psi = [[(4, 2), (6, 4)], [(7, 5), (9, 7)]][self.multi_user][self.codebook]
        self.angles = []
        for column in range(1, min(self.columns, self.rows - 1) + 1):
            self.angles += [("phi", phi)] * (self.rows - column) + [("psi", psi)] * (self.rows - column)
        count = self.units[2] if self.units else SUBCARRIERS[self.standard][self.width][self.grouping]
        limits = [2**bits for _, bits in self.angles]
        self.codes = np.random.default_rng(self.seed).integers(0, limits, (count, len(limits))).tolist()

    def radians(self, name):
        turn = np.pi / 2 if name == "psi" else 2 * np.pi
        return [
            [
                (code + 0.5) * turn / 2**bits
                for code, (angle, bits) in zip(row, self.angles, strict=True)
                if angle == name
            ]
            for row in self.codes
        ]

    def head(self, first=1, remaining=0, token=5):
        common = self.columns - 1 | self.rows - 1 << 3 | [20, 40, 80, 160].index(self.width) << 6
        common |= self.grouping << 8 | remaining << 12 | first << 15
        if self.standard == "VHT":
            return b"\x15\0" + (common | self.codebook << 10 | self.multi_user << 11 | token << 18).to_bytes(
                3, "little"
            )
        low, high, *_ = self.units or (0, LAST_UNIT[self.width])
        control = common | self.codebook << 9 | self.multi_user << 10 | low << 16 | high << 23 | token << 30
        return b"\x1e\0" + control.to_bytes(5, "little")

    def payload(self):
        number = position = 0
        for row in self.codes:
            for code, (_, bits) in zip(row, self.angles, strict=True):
                number |= code << position
                position += bits
        tail = VHT_TAILS[self.width][self.grouping] if self.standard == "VHT" else len(self.codes)
        tail_bytes = b"\xff" * ((tail * self.columns + 1) // 2 * self.multi_user)
        return b"\x30" * self.columns + number.to_bytes((position + 7) // 8, "little") + tail_bytes

    def body(self):
        return self.head() + self.payload()

    def segments(self, count):
        payload = self.payload()
        size = -(-len(payload) // count)
        return [self.head(i == 0, count - 1 - i) + payload[i * size : (i + 1) * size] for i in range(count)]


def frame(body=b"", *, control=0x00E0, sender=PLUG, receiver=ROUTER, network=ROUTER):
    header = struct.pack("<HH", control, 0) + mac(receiver) + mac(sender) + mac(network) + b"\0\0"
    return header + b"HTC!" * (control >> 15) + body


def data_frame(sender=PLUG):
    return frame(b"payload", control=0x0108, sender=sender)


def radiotap(wifi, *, level=-50, fcs=True, flags=0, rate=12, frequency=5180, timer=False, antennas=0):
    """With `timer`, fields need padding; with `antennas`, further namespaces give other levels."""
    words = [0b101110 | timer, *[0b1000_0010_0000] * antennas]
    header = b"".join(struct.pack("<I", word | 0xA000_0000 * (i < antennas)) for i, word in enumerate(words))
    if timer:
        header += bytes(-(4 + len(header)) % 8) + b"\x77" * 8
    header += struct.pack("<BBHHb", flags | 0x10 * fcs, rate, frequency, 0x140, level) + b"\xa0\x01" * antennas
    return struct.pack("<HH", 0, 4 + len(header)) + header + wifi + struct.pack("<I", zlib.crc32(wifi)) * fcs


def pcap(packets, *, link_type=127, order="<", nanoseconds=False, snap=65535, step=0.25):
    parts = [struct.pack(order + "IHHiIII", 0xA1B23C4D if nanoseconds else 0xA1B2C3D4, 2, 4, 0, 0, snap, link_type)]
    ticks = 10**9 if nanoseconds else 10**6
    for index, packet in enumerate(packets):
        stamp = divmod(START * ticks + round(index * step * ticks), ticks)
        parts += [struct.pack(order + "IIII", *stamp, len(packet[:snap]), len(packet)), packet[:snap]]
    return b"".join(parts)


def block(kind, body, order="<"):
    body += bytes(-len(body) % 4)
    return struct.pack(order + "II", kind, len(body) + 12) + body + struct.pack(order + "I", len(body) + 12)


def section(order="<"):
    return block(0x0A0D0D0A, struct.pack(order + "IHHq", 0x1A2B3C4D, 1, 0, -1), order)


def interface(link_type=127, resolution=6, offset=0, order="<"):
    options = struct.pack(order + "HH8sHHB3xHHqI", 2, 5, b"wlan0", 9, 1, resolution, 14, 8, offset, 0)
    return block(1, struct.pack(order + "HHI", link_type, 0, 0) + options, order)


def packet_block(packet, ticks, number=0, order="<"):
    head = struct.pack(order + "IIIII", number, *divmod(ticks, 2**32), len(packet), len(packet))
    return block(6, head + packet, order)


def pcapng(packets, *, link_type=127, order="<"):
    blocks = [packet_block(packet, START * 10**9 + i * 250_000_000, 0, order) for i, packet in enumerate(packets)]
    return section(order) + interface(link_type, 9, 0, order) + block(5, b"statistics", order) + b"".join(blocks)


def spectrum(bins, used, seed=0, *, centred=False, scale=40):
    """(bins, 2) whole numbers that are zero outside the subcarriers in `used`."""
    rng, pairs = np.random.default_rng(seed), np.zeros((bins, 2), int)
    pairs[np.array(used) + bins // 2 * centred] = rng.integers(scale // 4, scale, (len(used), 2))
    return pairs * rng.choice([-1, 1], pairs.shape)


def either_side(inner, outer):
    return [*range(-outer, 1 - inner), *range(inner, outer + 1)]


def amplitudes(pairs, bins):
    values = np.hypot(*pairs[bins].T)
    return values / values.mean()


def esp32_line(pairs, layout="tool", *, device=PLUG, counter=1000, wall="0.5", mode=0, stbc=0, channel=6):
    values = [int(value) for value in np.ravel(pairs)]
    common = f"{device},-61,11,{mode},0,0,0,0,0,{stbc},0,0,-95,0,{channel},0,{counter},0,110,0"
    commas, spaces = ",".join(map(str, values)), " ".join(map(str, values))
    return {
        "tool": f"CSI_DATA,PASSIVE,{common.upper()},0,{wall},384,[{spaces} ]\n" if len(values) == 128 else "",
        "csi": f'CSI_DATA,7,{common},{len(values)},1,"[{commas}]"\n',
        "old csi": f"CSI_DATA,7,{common},{len(values)},1,[ {spaces} ]\n",
        "radar": f'CSI_DATA,7,5120,0,unknown,{common},30,4,{len(values)},0,"[{commas}]"\n',
        "c5": f'CSI_DATA,7,{device},-61,11,159,22,5,{channel},{counter},47,{mode},{len(values)},0,"[{commas}]"\n',
    }[layout].encode()


def nexmon_payload(pairs, header="level", chip=0x0065, *, device=PLUG, control=0x88, core=0):
    """For the two chips with floating point, the pairs must be even: they are sent halved, with an exponent of 1."""
    mantissa, exponent = {0xDEAD: (9, 5), 0x0003: (9, 5), 0x006A: (12, 6)}.get(chip, (0, 0))
    samples = b""
    for index, (real, imaginary) in enumerate(pairs.tolist()):
        if not mantissa:
            samples += struct.pack("<hh", real, imaginary)
            continue
        power = 1 if index % 2 else -1
        real, imaginary = (int(abs(part) / 2**power) | (part < 0) << mantissa - 1 for part in (real, imaginary))
        samples += struct.pack("<I", power % 2**exponent | imaginary << exponent | real << exponent + mantissa)
    head = {
        "original": b"\x11" * 4 + mac(device) + b"\xff\xff",
        "level": b"\x11\x11" + struct.pack("<bB", -61, control) + mac(device) + b"\0\0",
        "plus": b"\x11" * 4 + mac(ROUTER) + mac(device) + mac(ROUTER) + struct.pack("<HHh10x", control, 0, -61),
    }[header]
    return head + struct.pack("<HHH", core, 0xE02A, chip) + samples


def udp(payload, *, port=5500, link_type=1, trailing=0):
    link = {1: bytes(12) + b"\x08\0", 101: b"", 113: bytes(14) + b"\x08\0", 276: b"\x08\0" + bytes(18)}[link_type]
    ip = struct.pack(">BxH5xB10x", 0x45, 28 + len(payload), 17)
    return link + ip + struct.pack(">HHHH", port, port, 8 + len(payload), 0) + payload + b"\xee" * trailing


def decode(data, cuts=(), **options):
    """Every frame, and the decoder, after feeding the bytes in pieces."""
    decoder, edges = Decoder(**options), [0, *sorted(cuts), len(data)]
    frames = [batch for i in range(len(edges) - 1) for batch in decoder.feed(data[edges[i] : edges[i + 1]])]
    return frames + decoder.close(), decoder


def of_kind(frames, kind):
    return [batch for batch in frames if batch.link.kind == kind]


def by_link(frames):
    """Plain data that is equal for equal frames, however they were batched."""
    links = {}
    for batch in frames:
        rows = zip(batch.times.tolist(), map(np.ndarray.tobytes, batch.values), map(str, batch.levels), strict=True)
        links.setdefault(batch.link, []).extend(rows)
    return links
