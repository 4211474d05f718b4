"""A simulated home: devices, receivers, and the bodies that move between them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from .plan import Plan, Points, random_plan
from .radio import Building, Channel, Listener, Physics, random_physics
from .solid import SolidBuilding
from .tracks import Track, random_habits, resident

type Radio = Literal["bfi", "esp32", "rssi"]

LEVEL_AT_1_M = -28
NOISE_LEVEL = -92
DRIFT_SECONDS = (23, 171, 1930)
_HISS = np.random.default_rng(0).standard_normal(1 << 17, np.float32).view(np.complex64)
"""Each frame's noise is a stretch of this, which is faster than drawing it."""


@dataclass
class Device:
    """A transmitter. It stands on `spot`, unless it has been moved or has a carrier."""

    mac: str
    spot: Points
    rate: float = 1.0
    """Frames a second."""
    antennas: int = 3
    """How many of the access point's antennas its beamforming reports cover."""
    reports: bool = True
    """Whether it sends beamforming reports. If not, a sniffer gets only its signal level."""
    best_snr: float = 30.0
    """In dB: its transmitter's own limit."""
    power: float = 0.0
    """In dB, relative to the usual."""
    jitter: float = 0.0
    """In dB: how much its power differs from frame to frame."""
    drift: float = 0.0
    """In dB: how much its power wanders over some minutes."""
    peer: Points | None = None
    """The other end of its link, if that is not the first receiver: in a mesh, its own access point."""
    moves: list[tuple[float, Points]] = field(default_factory=list)
    """When it was put down, and where."""
    carrier: Track | None = None
    outages: list[tuple[float, float]] = field(default_factory=list)
    access_point: int = 0
    """Which of the home's `access_points` it has joined."""
    doze: float = 0.0
    """Seconds between its wakings, if it sleeps. It then answers in bunches."""


@dataclass(frozen=True)
class Signal:
    """What one receiver hears of one device."""

    mac: str
    radio: Radio
    times: NDArray[np.float64]
    channel: Channel
    """(frames, subcarriers, antennas), with noise, scaled to a mean power near 1."""
    levels: NDArray[np.float32]
    """In whole dBm."""


@dataclass
class Home:
    """Change it freely: append a track to `bodies`, or set a device's `rate`. Times are epoch seconds."""

    seed: int
    radio: Radio
    building: Building | SolidBuilding
    devices: list[Device]
    receivers: list[Points]
    bodies: list[Track] = field(default_factory=list)
    level_noise: float = 0.5
    """In dB."""
    interference: float = 0.0
    """How much the noise differs from frame to frame, in nepers."""
    access_points: list[Points] = field(default_factory=list)
    """Each is on a channel of its own."""
    nodes: dict[int, str] = field(default_factory=dict)
    """The receivers that are devices too. Each hears only its access point's channel, and has a link to that point."""

    @property
    def plan(self) -> Plan:
        return self.building.plan

    @property
    def rooms(self) -> dict[str, str]:
        """The room in which each device without a carrier ends up."""
        return {
            device.mac: self.plan.names[self.plan.room_of(device.moves[-1][1] if device.moves else device.spot)]
            for device in self.devices
            if device.carrier is None
        }

    def live_in(self, residents: int, start: float, end: float) -> list[Track]:
        """Adds residents who go about their lives, and returns their tracks."""
        rng = np.random.default_rng([self.seed, 1, len(self.bodies)])
        habits = random_habits(self.plan, rng)
        tracks = [resident(self.plan, habits, start, end, rng) for _ in range(residents)]
        self.bodies += tracks
        return tracks

    def signals(
        self, receiver: int, start: float, end: float, subcarriers: NDArray[np.integer], pooled: int = 1
    ) -> Iterator[Signal]:
        """Each device's frames in a span of time. A subcarrier has the noise of the mean of `pooled` real ones."""
        carrier = 5.2e9 if self.radio == "bfi" else 2.44e9
        listeners: dict[tuple[float, ...], Listener] = {}
        node = next((device for device in self.devices if device.mac == self.nodes.get(receiver)), None)
        for number, device in enumerate(self.devices):
            if node and device.access_point != node.access_point:
                continue
            seed = [self.seed, receiver, number, int(start * 1000)]
            rng = np.random.default_rng(seed)
            ticks = np.arange(np.ceil(start * device.rate), np.ceil(end * device.rate))
            times = (ticks + rng.uniform(0, 0.2, len(ticks)) + number * 0.618 % 0.8) / device.rate
            if device.doze:  # each reply waits for the next waking, and those of one bunch are under 3 ms apart
                wakings = np.ceil(times / device.doze) * device.doze
                times = wakings + 0.003 * (1 + (times - wakings) / device.doze)
            heard = rng.random(len(times)) > 0.03
            for began, ended in device.outages:
                heard &= (times < began) | (ended <= times)
            if not len(times := times[heard]):
                continue
            radio: Radio = "rssi" if self.radio == "bfi" and not device.reports else self.radio
            antennas = device.antennas if radio == "bfi" else 1
            spot = self.receivers[receiver] if receiver or device.peer is None else device.peer
            if device is node:  # a channel is the same in both directions
                spot = self.access_points[device.access_point]
            if (key := (antennas, *spot)) not in listeners:
                listeners[key] = self.building.listener(spot, antennas, subcarriers, carrier)
            channel = self._channel(device, listeners[key], times, [*seed, 1])

            power = np.vecdot(channel, channel).real / channel.shape[1]
            levels = LEVEL_AT_1_M + device.power + 10 * np.log10(power)
            heard = levels > NOISE_LEVEL
            channel, levels = channel.compress(heard, 0), levels[heard]
            channel *= power[heard, None] ** -0.5
            noise = np.sqrt((10 ** ((NOISE_LEVEL - levels) / 10) + 10 ** (-device.best_snr / 10)) / 2 / pooled)
            hiss = sliding_window_view(_HISS, channel.shape[1])
            hiss = hiss[rng.integers(len(hiss), size=len(channel))]
            hiss *= (noise * rng.lognormal(0, self.interference, len(noise))).astype(np.float32)[:, None]
            channel += hiss
            levels += rng.normal(0, np.hypot(self.level_noise, device.jitter), len(levels))
            if device.drift:
                levels += device.drift * np.sin(times[heard, None] / DRIFT_SECONDS + number**2).sum(1) / 1.2
            levels = np.round(levels).astype(np.float32)
            if len(levels):
                yield Signal(device.mac, radio, times[heard], channel.reshape(len(levels), -1, antennas), levels)

    def _channel(self, device: Device, listener: Listener, times: NDArray[np.float64], seed: list[int]) -> Channel:
        if device.carrier is not None:
            return listener.carried(device.carrier, times, seed)
        spots = [device.spot, *(spot for _, spot in device.moves)]
        stays = np.split(times, np.searchsorted(times, [moment for moment, _ in device.moves]))
        parts = zip(spots, stays, strict=True)
        return np.concatenate([listener.fixed(spot, self.bodies, stay, seed) for spot, stay in parts if len(stay)])


def mac_address(number: int) -> str:
    """A locally administered address, which no real device has from its maker."""
    return (0x02C510000000 + number).to_bytes(6).hex(":")


def random_home(
    seed: int, counts: Sequence[int], radio: Radio = "bfi", receivers: int = 1, physics: Physics | None = None
) -> Home:
    """An empty home with `counts[room]` devices in each room, listed room by room."""
    rng = np.random.default_rng([seed, 0])
    physics = physics or random_physics(rng)
    plan = random_plan(len(counts), physics.wall_loss, rng)
    on_walls, best_snr, uneven_power = rng.uniform(0, 0.9), rng.uniform(20, 38), rng.uniform(0, 4)
    devices: list[Device] = []
    for room, count in enumerate(counts):
        for spot in plan.spots(room, count, rng, 0.2):
            if rng.random() < on_walls:
                side, axis = rng.integers(2, size=2)
                spot[axis] = plan.boxes[room, side, axis] + rng.uniform(0.05, 0.4) * (1 - 2 * side)
            snr, power = rng.normal([best_snr, 0], [2, uneven_power]).tolist()
            devices.append(Device(mac_address(len(devices) + 1), spot, best_snr=snr, power=power))
    spots = [plan.spots(room, 1, rng, 0.2)[0] for room in np.resize(rng.permutation(len(counts)), receivers).tolist()]
    return Home(
        seed, radio, Building(plan, physics, rng), devices, spots, [], rng.uniform(0.25, 1.1), rng.uniform(0, 0.35)
    )
