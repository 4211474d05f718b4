"""What the movement network reads: the last few seconds of each link, on the scales of the home's history."""

import numpy as np
from scipy.sparse import csr_array

from ..preprocessing.activity import Activity, Part
from ..preprocessing.scale import Scale
from ..rooms.link_features import Disturbance, Measurement, disturbance, mean_parts, measurement
from ..types.arrays import Floats
from ..types.records import Windows

AGES_SECONDS = (0, 2, 4, 10)
"""What was heard between each two of these ages is read apart. The last stretch is only for context."""
FEATURES = (
    *(f"{name}_{age}_s_ago" for age in AGES_SECONDS[:-1] for name in Disturbance._fields),
    *Measurement._fields,
)


class Gauge:
    """Turns live windows into features."""

    def __init__(self, activity: Activity) -> None:
        rows = {device: row for row, device in enumerate(activity.devices)}
        scales = {link: scale for link, scale in activity.scales.items() if link.device in rows}
        self._numbers = {link: number for number, link in enumerate(scales)}
        self._scale = Scale(*np.array(list(scales.values())).T[..., None])
        self._means = mean_parts(activity)
        self._measurement = np.array(measurement(activity, self._means))

        own = np.arange(len(rows))[:, None] == [rows[link.device] for link in scales]
        is_level = np.array([link.kind == "rssi" for link in scales])
        self._blends = csr_array(np.vstack([own & ~is_level, own & is_level]), dtype=np.float32)
        """(2 * devices, links): 1 where a link counts towards a device's shape, and then towards its level."""

    def read(self, windows: Windows, ends: Floats) -> tuple[Floats, Floats]:
        """For these sorted moments: (`FEATURES`, devices, moments), and 1 where a device was heard just before."""
        links = np.array([self._numbers.get(link, -1) for link in windows.links], np.intp)[windows.rows["link"]]
        rows, links = windows.rows[links >= 0], links[links >= 0]
        edges, places = np.unique(ends - np.array(AGES_SECONDS)[:, None], return_inverse=True)
        shape, counts = (len(self._numbers), len(edges) + 1), rows["count"].astype(float)
        cells = links * shape[1] + edges.searchsorted(rows["start"], "right")
        dips = np.nan_to_num(rows["level"] - np.ravel(self._scale.level)[links])
        sums = [np.bincount(cells, counts * values, np.prod(shape)) for values in (1.0, rows["variance"], dips)]
        totals = np.reshape(sums, (-1, *shape)).cumsum(2)[..., places.reshape(len(AGES_SECONDS), -1)]
        stretches = -np.diff(totals, axis=2).transpose(2, 0, 1, 3)
        read = [disturbance(self._parts(*stretch), self._means) for stretch in stretches]
        heard = np.max([(own.shape_heard, own.level_heard) for own in read[:-1]], axis=(0, 1))
        return np.concatenate([*read, self._measurement.repeat(len(ends), 2)], dtype=np.float32), heard

    def _parts(self, counts: Floats, variances: Floats, dips: Floats) -> Floats:
        """From (links, moments) sums over frames: (`Part`, devices, moments), as in `Activity.parts`."""
        weights, counts = self._scale.weight * (counts > 0), np.maximum(counts, 1)
        activity = self._scale.activity(variances / counts, counts, self._scale.latest_floor)
        total, activity, dips = (
            (self._blends @ values).reshape(2, -1, counts.shape[1])
            for values in (weights, weights * activity, weights * dips / counts)
        )
        total = np.where(total > 0, total, np.nan)
        return np.concatenate([activity / total, (dips / total)[[Part.LEVEL]]])
