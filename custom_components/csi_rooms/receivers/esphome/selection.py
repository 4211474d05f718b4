"""Decides which devices each node passes on. A node's stream is Wi-Fi traffic too, so it gets only those it hears well.

A node is asked for every device that it is not known to hear badly: one that it does not hear at all costs nothing.
What is known expires, so that a node tries such a device again from time to time, and notices if it has come closer.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

MAX_NODES_PER_DEVICE = 3
"""The engine counts up to three receivers for a device. When one of them is lost, the next best takes its place."""
MIN_LEVEL_DBM = -85.0
"""Close to an ESP32's noise floor, amplitudes are mostly noise. A device's best node is kept at any level."""
HYSTERESIS_DB = 6.0
"""A node keeps a device until another hears it this much better. People moving about shift a level by a few dB."""
RETRY_SECONDS = 900.0
"""How long a level counts for. Trying a device again takes a few seconds, so this costs about 1% of its traffic."""
MAX_LAG_SECONDS = 30.0
"""A node that has not heard one of its devices for this long, while another has, has lost it: it may have roamed."""
SMOOTHING = 0.3
"""The weight of the newest level in the running mean."""


@dataclass(slots=True)
class _Level:
    dbm: float
    heard_at: float


class Selection:
    """The levels at which nodes hear devices, and the choice that follows. Nodes and devices go by their MACs."""

    def __init__(self) -> None:
        self._levels: defaultdict[str, dict[str, _Level]] = defaultdict(dict)
        self._chosen: defaultdict[str, set[str]] = defaultdict(set)
        self._last_heard: dict[str, float] = {}
        self._asked_in: defaultdict[str, dict[str, int]] = defaultdict(dict)
        self._turn = 0

    def hear(self, node: str, levels: Mapping[str, float], now: float) -> bool:
        """Note the mean level, in dBm, at which a node has just heard these devices. Tell whether any is new to it."""
        known = self._levels[node]
        any_new = not levels.keys() <= known.keys()
        for device, dbm in levels.items():
            before = known[device].dbm if device in known else dbm
            known[device] = _Level(before + SMOOTHING * (dbm - before), now)
            self._last_heard[device] = now
        return any_new

    def forget(self, node: str) -> None:
        """Forget what a node has heard, because it is gone or is on another channel. Other nodes take its devices."""
        self._levels.pop(node, None)
        self._chosen.pop(node, None)

    def choose(self, devices: Collection[str], now: float) -> None:
        """Give each of these devices to the nodes that hear it best."""
        scores: defaultdict[str, list[tuple[float, str]]] = defaultdict(list)
        for node, known in self._levels.items():
            for device, level in list(known.items()):
                chosen = device in self._chosen[node]
                lost = chosen and self._last_heard[device] - level.heard_at > MAX_LAG_SECONDS
                if lost or device not in devices or now - level.heard_at > RETRY_SECONDS:
                    del known[device]
                else:
                    scores[device].append((level.dbm + HYSTERESIS_DB * chosen, node))
        self._chosen.clear()
        for device, candidates in scores.items():
            for rank, (score, node) in enumerate(sorted(candidates, reverse=True)[:MAX_NODES_PER_DEVICE]):
                if rank == 0 or score >= MIN_LEVEL_DBM:
                    self._chosen[node].add(device)

    def chosen(self, node: str) -> Collection[str]:
        """Return the devices whose frames from this node are to be measured."""
        return self._chosen[node]

    def to_ask(self, node: str, devices: Sequence[str], capacity: int) -> list[str]:
        """Return the addresses for a node's lease. Untried devices that do not fit take turns, call by call."""
        known = self._levels[node]
        untried = [device for device in devices if device not in known and device != node]
        chosen = sorted(self._chosen[node], key=lambda device: -known[device].dbm)
        # An eighth of a full list stays free for trying, or a node could never find a device that it hears better.
        chosen = chosen[: capacity - min(len(untried), capacity // 8)]
        asked_in = self._asked_in[node]
        tried = sorted(untried, key=lambda device: asked_in.get(device, 0))[: capacity - len(chosen)]
        self._turn += 1
        asked_in.update(dict.fromkeys(tried, self._turn))
        return sorted(chosen + tried)
