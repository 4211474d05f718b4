"""The placing network: for each two nodes, devices or named rooms, the log odds that they are in one room.

It keeps some numbers for each node at each moment, and some for each pair of nodes, and refines them in turn:

1. `_read`: each moment, beside the moments around it and the other devices, shows how near the movement is.
2. `_compare`: over all moments, how does one node respond when the movement is near the other?
3. `_reason`: each pair is weighed against the other pairs, so that a friend's friend is a friend, and a wrong label
   stands out.

Later rounds read each moment beside the node's likely room-mates, which tells its room from the one behind a wall.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..nn.network import Array, Network
from .inputs import Strip

ROUNDS, WIDTH, PAIR_WIDTH, COMPARISONS, HEADS = 3, 32, 32, 12, 2
BLOCK = 8
"""A strip's length is a multiple of this."""


class Round(NamedTuple):
    logits: Array
    """(nodes, nodes). For a device and a room they are against the device being in a room without a name."""
    doors: Array
    """The same, for a door between their rooms."""
    pairs: Array
    """(PAIR_WIDTH, nodes, nodes)."""


def run(net: Network, strips: Iterable[Strip], relations: Array, real: Array) -> tuple[list[Round], list[Array]]:
    """Each round's answers, and for each strip the log odds that someone is afoot in each node's room.

    `real` is 1 for each node, and 0 for padding.
    """
    others, is_device = real * (1 - net.xp.eye(len(real), dtype=real.dtype)), relations[0, 0, :, None]
    states = [Strip(net.relu(net.linear("input", features, WIDTH)), heard) for features, heard in strips]
    pairs, mates, rounds = net.linear("relations", relations, PAIR_WIDTH), None, list[Round]()
    for name in map(str, range(ROUNDS)):
        if rounds:
            mates = net.attention(net.linear(f"{name}.mates", pairs, HEADS), others)
        for number, state in enumerate(states):
            states[number] = _read(net, f"{name}.read", state, is_device, mates)
        pairs = pairs + net.linear(f"{name}.compared", _compare(net, f"{name}.compare", states), PAIR_WIDTH)
        for step in range(2):
            pairs = _reason(net, f"{name}.reason{step}", pairs, others)
        logits, doors = net.linear(f"{name}.answer", pairs, 2)
        rounds.append(Round(logits, (doors + doors.T) / 2, pairs))
    return rounds, [net.linear("afoot", state.features, 1)[0] for state in states]


def across_devices(net: Network, values: Array, heard: Array) -> Array:
    """From (12, nodes, columns): what the home as a whole shows, and what its most telling devices do."""
    weights = net.exp(values[:4]) * heard
    total = weights.sum(1) + 1e-3
    mean = (values[8:] * heard).sum(1) / (heard.sum(0) + 1e-3)
    return net.join((values[4:8] * weights).sum(1) / total, net.xp.log(total) / 2, mean)


def _around(net: Network, values: Array, reach: int) -> Array:
    """The mean over this many steps of time on each side."""
    steps, padded = values.shape[-1], net.xp.pad(values, ((0, 0), (0, 0), (reach, reach)))
    return sum(padded[..., at : at + steps] for at in range(2 * reach + 1) if at != reach) / (2 * reach) ** 0.5


def _read(net: Network, name: str, state: Strip, is_device: Array, mates: Array | None) -> Strip:
    features, heard = state
    told = net.linear(f"{name}.tell", features, 16) * heard
    blocks = told[12:].reshape(4, len(heard), -1, BLOCK).mean(-1)
    parts = [features, _around(net, told[:8], 1), _around(net, told[8:12], 3)]
    parts.append(net.xp.repeat(blocks + _around(net, blocks, 1) / 2, BLOCK, -1))
    if mates is not None:
        shown = (net.linear(f"{name}.show", features, 16) * heard).reshape(HEADS, -1, *heard.shape)
        parts.append((mates[:, None] @ shown).reshape(16, *heard.shape))
    home = across_devices(net, net.linear(f"{name}.pool", features, 12), heard * is_device)
    hidden = net.linear(f"{name}.own", net.join(*parts), WIDTH) + net.linear(f"{name}.home", home, WIDTH)[:, None]
    return Strip(features + net.linear(f"{name}.out", net.relu(hidden), WIDTH), heard)


def _compare(net: Network, name: str, states: Sequence[Strip]) -> Array:
    """The second node's means in moments that the first picks, how many such moments there are, and correlations."""
    total = sum((features * heard).sum(-1) for features, heard in states)
    centre = net.linear(f"{name}.follow", total / (sum(heard.sum(-1) for _, heard in states) + 1e-3), COMPARISONS)
    sums = 0
    for features, heard in states:
        picked = net.exp(net.linear(f"{name}.pick", features, COMPARISONS)) * heard
        shown = net.linear(f"{name}.show", features, COMPARISONS) * heard
        followed = (net.linear(f"{name}.follow", features, COMPARISONS) - centre[..., None]) * heard
        products = [picked @ shown.mT, picked @ heard.T, followed @ followed.mT, followed**2 @ heard.T]
        sums = sums + net.xp.stack(products)
    responses, moments, products, squares = sums + net.xp.array([0, 0.01, 0, 0.1], "float32")[:, None, None, None]
    return net.join(responses / moments, net.xp.log(moments) / 4, 2 * products / net.xp.sqrt(squares * squares.mT))


def _reason(net: Network, name: str, pairs: Array, others: Array) -> Array:
    scaled = pairs / net.xp.sqrt((pairs**2).mean(0) + 1e-3)
    told = net.linear(f"{name}.tell", scaled, 48)
    through = net.attention(told[:8], others) @ told[8:16]
    node = net.join((told[16:32] - 30 * (1 - others)).max(-1), net.xp.diagonal(scaled, 0, 1, 2))
    hidden = net.linear(f"{name}.own", net.join(scaled, told[32:].mT, through, through.mT), 48)
    hidden += net.linear(f"{name}.first", node, 48)[..., None] + net.linear(f"{name}.second", node, 48)[:, None]
    return pairs + net.linear(f"{name}.out", net.relu(hidden), PAIR_WIDTH)
