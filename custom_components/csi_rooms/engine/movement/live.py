"""The movement network: from the last few seconds, the log odds that someone is afoot in each room.

Movement by the receiver disturbs every link, and movement in a room on the way disturbs every device behind it. The
placing network has seen who responds along with whom, so each device is read beside those that could explain it away.
"""

from collections.abc import Sequence

import numpy as np

from ..nn.network import Array, Network
from ..preprocessing.activity import Activity, Scale
from ..preprocessing.grid import Floats
from ..rooms.inputs import disturbances, traits, usual_parts
from ..rooms.placing import across_devices
from ..types.records import Windows

AGES = (0, 2, 4, 10)
"""Seconds ago. What was heard between each two of these is read apart. The last stretch is only for context."""
LAYERS, WIDTH, HEADS = 3, 32, 4


class Gauge:
    """Puts live windows on the scales of a home's history."""

    def __init__(self, activity: Activity) -> None:
        rows = {device: row for row, device in enumerate(activity.devices)}
        scales = {link: scale for link, scale in activity.scales.items() if link.device in rows}
        self._numbers = {link: number for number, link in enumerate(scales)}
        self._scale = Scale(*np.array(list(scales.values())).T[..., None])
        self._cells = np.array([(link.kind == "rssi", rows[link.device]) for link in scales], np.intp).T
        self._usual = usual_parts(activity)
        self._traits = traits(activity, self._usual)

    def read(self, windows: Windows, ends: Floats) -> tuple[Floats, Floats]:
        """For these sorted moments: (features, devices, moments), and 1 where a device was heard just before."""
        links = np.array([self._numbers.get(link, -1) for link in windows.links], np.intp)[windows.rows["link"]]
        rows, links = windows.rows[links >= 0], links[links >= 0]
        edges, places = np.unique(ends - np.array(AGES)[:, None], return_inverse=True)
        sums = np.zeros((3, len(self._numbers), len(edges) + 1))
        dips = np.nan_to_num(rows["level"] - np.ravel(self._scale.level)[links])
        for total, values in zip(sums, (1.0, rows["variance"], dips), strict=True):
            np.add.at(total, (links, edges.searchsorted(rows["start"], "right")), values * rows["count"].astype(float))
        stretches = -np.diff(sums.cumsum(2)[..., places.reshape(len(AGES), -1)], axis=2)
        features = [disturbances(self._parts(*stretch), self._usual) for stretch in stretches.transpose(2, 0, 1, 3)]
        heard = np.max([own[:2] for own in features[:-1]], axis=(0, 1))
        return np.concatenate([*features, self._traits.repeat(len(ends), 2)], dtype=np.float32), heard

    def _parts(self, counts: Floats, variances: Floats, dips: Floats) -> Floats:
        """From sums over each link's frames, (3, devices, moments) as in `Activity`."""
        says, counts = self._scale.weight * (counts > 0), np.maximum(counts, 1)
        activity = self._scale.activity(variances / counts, counts, self._scale.hum)
        sums = np.zeros((2, self._usual.shape[1], 3, counts.shape[1]))
        np.add.at(sums, tuple(self._cells), np.stack([says, says * activity, says * dips / counts], 1))
        means = sums / np.where(sums[:, :, :1] > 0, sums[:, :, :1], np.nan)
        return np.array([means[0, :, 1], means[1, :, 1], means[1, :, 2]])


def heed(net: Network, pairs: Array, members: Array, real: Array) -> list[Array]:
    """For each layer, (HEADS, devices, devices): whom each device is read beside.

    `pairs` is the placing network's, and `members` is (rooms, devices): 1 where a device is in the room.
    """
    scaled = pairs / net.xp.sqrt((pairs**2).mean(0) + 1e-3)
    hidden = net.relu(net.linear("pairs", net.join(scaled, scaled.mT, 3 * (members.T @ members)[None]), WIDTH))
    return [net.attention(net.linear(f"{layer}.heed", hidden, HEADS), real) for layer in range(LAYERS)]


def run(net: Network, features: Array, heard: Array, heeded: Sequence[Array], members: Array) -> Array:
    """(rooms, moments)."""
    state = net.relu(net.linear("input", features, WIDTH))
    for layer, weights in enumerate(heeded):
        told = net.linear(f"{layer}.tell", state, 7 * HEADS).reshape(HEADS, 7, *heard.shape)
        loud = net.exp(told[:, :1]) * (heard + 0.01)
        total = weights[:, None] @ loud + 1e-3
        others = net.xp.concatenate([weights[:, None] @ (told[:, 1:] * loud) / total, net.xp.log(total) / 2], 1)
        home = across_devices(net, net.linear(f"{layer}.pool", state, 12), heard)
        hidden = net.linear(f"{layer}.own", net.join(state, others.reshape(-1, *heard.shape)), WIDTH)
        hidden += net.linear(f"{layer}.home", home, WIDTH)[:, None]
        state = state + net.linear(f"{layer}.out", net.relu(hidden), WIDTH)
    logits, say = net.linear("answer", state, 2)
    return members @ (logits * net.exp(say)) / (members @ net.exp(say) + 1e-6)
