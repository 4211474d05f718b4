"""The movement network: from the last few seconds, the log odds that someone is afoot in each room.

Movement by the receiver disturbs every link, and movement in a room on the way disturbs every device behind it. The
placing network has seen who responds along with whom, so each device is read beside those that could explain it away.
"""

from collections.abc import Sequence

from ..nn.network import Array, Network
from ..rooms.placing import across_devices
from . import gauge

FEATURES = {"input": gauge.FEATURES}
LAYERS, WIDTH, HEADS, HEAD_WIDTH = 3, 32, 4, 6
UNHEARD_WEIGHT = 0.01
"""Of a device that has just been silent, against one that was heard. Its older windows still tell a little."""


def attend(net: Network, pairs: Array, members: Array, real: Array) -> list[Array]:
    """For each layer, (HEADS, devices, devices): the attention that each device pays to the others.

    `pairs` is the placing network's, and `members` is (rooms, devices): 1 where a device is in the room.
    """
    scaled = net.normalise(pairs)
    hidden = net.relu(net.linear("pairs", net.join(scaled, scaled.mT, 3 * (members.T @ members)[None]), WIDTH))
    return [net.attention(net.linear(f"{layer}.attention", hidden, HEADS), real) for layer in range(LAYERS)]


def run(net: Network, features: Array, heard: Array, attention: Sequence[Array], members: Array) -> Array:
    """(rooms, moments): the weighted mean of what each room's devices say."""
    state = net.relu(net.linear("input", features, WIDTH))
    for layer, weights in enumerate(attention):
        heads = net.linear(f"{layer}.values", state, HEADS * (1 + HEAD_WIDTH)).reshape(HEADS, -1, *heard.shape)
        log_salience, values = net.xp.split(heads, [1], 1)
        salience = net.exp(log_salience) * (heard + UNHEARD_WEIGHT)
        total = weights[:, None] @ salience + 1e-3
        others = net.xp.concatenate([weights[:, None] @ (values * salience) / total, net.xp.log(total) / 2], 1)
        home = across_devices(net, f"{layer}.pool", state, heard)
        hidden = net.linear(f"{layer}.own", net.join(state, others.reshape(-1, *heard.shape)), WIDTH)
        hidden += net.linear(f"{layer}.home", home, WIDTH)[:, None]
        state = state + net.linear(f"{layer}.out", net.relu(hidden), WIDTH)
    logits, log_weights = net.linear("answer", state, 2)
    return members @ (logits * net.exp(log_weights)) / (members @ net.exp(log_weights) + 1e-6)
