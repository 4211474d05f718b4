"""The placing network: for each two nodes, devices or named rooms, the log odds that they are in one room.

It keeps some numbers for each node at each moment, and some for each pair of nodes, and refines them in turn:

1. `_read`: each moment, beside the moments around it and the other devices, shows how near the movement is.
2. `_compare`: over all moments, how does one node respond when the movement is near the other?
3. `_reason`: each pair is weighed against the other pairs, so that a friend's friend is a friend, and a wrong label
   stands out.

Later rounds read each moment beside the node's likely room-mates, which tells its room from the one behind a wall.
The sizes of the layers are free choices: larger ones fitted no better. Small constants keep divisors above zero.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..nn.network import Array, Network
from .inputs import STRIP_FEATURES, Relation, Strip

FEATURES = {"input": STRIP_FEATURES, "relations": Relation._fields}
ROUNDS, REASONING_STEPS = 3, 2
WIDTH, PAIR_WIDTH, PAIR_HIDDEN_WIDTH = 32, 32, 48
COMPARISONS, MATE_HEADS, MATE_WIDTH = 12, 2, 16
BLOCK_COLUMNS = 8
"""The longest context is read in blocks of this many columns, so a strip's length is a multiple of it."""


class Round(NamedTuple):
    """What the network believes after a round."""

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
    others, is_device = real * (1 - net.xp.eye(len(real), dtype=real.dtype)), devices_of(relations)[:, None]
    states = [Strip(net.relu(net.linear("input", features, WIDTH)), heard) for features, heard in strips]
    pairs, mates, rounds = net.linear("relations", relations, PAIR_WIDTH), None, list[Round]()
    for name in map(str, range(ROUNDS)):
        if rounds:
            mates = net.attention(net.linear(f"{name}.mates", pairs, MATE_HEADS), others)
        for number, state in enumerate(states):
            states[number] = _read(net, f"{name}.read", state, is_device, mates)
        pairs = pairs + net.linear(f"{name}.compared", _compare(net, f"{name}.compare", states), PAIR_WIDTH)
        for step in range(REASONING_STEPS):
            pairs = _reason(net, f"{name}.reason{step}", pairs, others)
        logits, doors = net.linear(f"{name}.answer", pairs, 2)
        rounds.append(Round(logits, (doors + doors.T) / 2, pairs))
    return rounds, [net.linear("afoot", state.features, 1)[0] for state in states]


def devices_of(relations: Array) -> Array:
    """(nodes,): 1 for each device, and 0 for rooms and padding."""
    return Relation(*relations).second_is_device[0]  # type: ignore[index]


def across_devices(net: Network, name: str, features: Array, heard: Array) -> Array:
    """(12, columns): what the most telling devices show, how telling they are, and the mean over all devices."""
    logits, telling, plain = net.split(name, features, 4, 4, 4)
    weights = net.exp(logits) * heard
    total = weights.sum(1) + 1e-3
    mean = (plain * heard).sum(1) / (heard.sum(0) + 1e-3)
    return net.join((telling * weights).sum(1) / total, net.xp.log(total) / 2, mean)


def _around(net: Network, values: Array, reach: int) -> Array:
    """The sum over this many steps of time on each side, scaled to keep the variance of noise."""
    steps, padded = values.shape[-1], net.xp.pad(values, ((0, 0), (0, 0), (reach, reach)))
    return sum(padded[..., at : at + steps] for at in range(2 * reach + 1) if at != reach) / (2 * reach) ** 0.5


def _read(net: Network, name: str, state: Strip, is_device: Array, mates: Array | None) -> Strip:
    features, heard = state
    near, wider, widest = (part * heard for part in net.split(f"{name}.context", features, 8, 4, 4))
    blocks = widest.reshape(len(widest), len(heard), -1, BLOCK_COLUMNS).mean(-1)
    parts = [features, _around(net, near, 1), _around(net, wider, 3)]
    parts.append(net.xp.repeat(blocks + _around(net, blocks, 1) / 2, BLOCK_COLUMNS, -1))
    if mates is not None:
        values = (net.linear(f"{name}.values", features, MATE_WIDTH) * heard).reshape(MATE_HEADS, -1, *heard.shape)
        parts.append((mates[:, None] @ values).reshape(MATE_WIDTH, *heard.shape))
    home = across_devices(net, f"{name}.pool", features, heard * is_device)
    hidden = net.linear(f"{name}.own", net.join(*parts), WIDTH) + net.linear(f"{name}.home", home, WIDTH)[:, None]
    return Strip(features + net.linear(f"{name}.out", net.relu(hidden), WIDTH), heard)


def _compare(net: Network, name: str, states: Sequence[Strip]) -> Array:
    """The second node's means in the moments that the first attends to, how many those are, and their correlations."""
    total = sum((features * heard).sum(-1) for features, heard in states)
    mean = total / (sum(heard.sum(-1) for _, heard in states) + 1e-3)
    centre = net.linear(f"{name}.correlate", mean, COMPARISONS)[..., None]
    responses, moments, products, squares = 0, 0.01, 0, 0.1
    for features, heard in states:
        weights = net.exp(net.linear(f"{name}.attention", features, COMPARISONS)) * heard
        values = net.linear(f"{name}.values", features, COMPARISONS) * heard
        centred = (net.linear(f"{name}.correlate", features, COMPARISONS) - centre) * heard
        responses, moments = responses + weights @ values.mT, moments + weights @ heard.T
        products, squares = products + centred @ centred.mT, squares + centred**2 @ heard.T
    correlations = products / net.xp.sqrt(squares * net.xp.swapaxes(squares, -1, -2))
    return net.join(responses / moments, net.xp.log(moments) / 4, 2 * correlations)


def _reason(net: Network, name: str, pairs: Array, others: Array) -> Array:
    """Reads each pair beside its mirror image, the paths through a third node, and each node's strongest pair."""
    scaled = net.normalise(pairs)
    logits, values, rivals, mirrored = net.split(f"{name}.context", scaled, 8, 8, 16, 16)
    through = net.attention(logits, others) @ values
    strongest = (rivals - 30 * (1 - others)).max(-1)  # 30 is enough to keep padding from ever being the largest
    node = net.join(strongest, net.xp.diagonal(scaled, 0, 1, 2))
    hidden = net.linear(f"{name}.own", net.join(scaled, mirrored.mT, through, through.mT), PAIR_HIDDEN_WIDTH)
    first, second = (net.linear(f"{name}.{which}", node, PAIR_HIDDEN_WIDTH) for which in ("first", "second"))
    hidden += first[..., None] + second[:, None]
    return pairs + net.linear(f"{name}.out", net.relu(hidden), PAIR_WIDTH)
