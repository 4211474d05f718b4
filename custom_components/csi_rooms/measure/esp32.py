"""Turns an ESP32's CSI into frames, whether it came from a log, a serial port or an ESPHome node."""

from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from .amplitude import normalise
from .arrays import Integers, Mask, Values, by_value
from .frames import Frames
from .links import MAX_DEVICES, Heard, Links

CLASSIC_LENGTHS = (128, 256, 376, 380, 384, 612)
"""How many values, two for each bin, the ESP32, S2, S3 and C3 give. The first 128 are the L-LTF."""
MIN_FROZEN_RUN = 8
"""A device's CSI is frozen once this many frames in a row are identical. An aggregate's frames share theirs too."""
JUNK_BINS = 2
"""Some chips fill the first bins with junk."""


class Field(NamedTuple):
    """A training field of an 802.11 preamble, from which the chip estimates the channel."""

    bins: int
    inner: int
    outer: int
    """Subcarriers `inner` to `outer` are used on each side of the centre. In either order, none is a junk bin."""


_FIELDS = {
    53: [Field(53, 2, 24)],
    57: [Field(57, 2, 26)],
    64: [Field(64, 2, 26)],
    114: [Field(57, 2, 26)],
    117: [Field(117, 2, 56)],
    128: [Field(128, 2, 58), Field(64, 2, 26)],
    234: [Field(117, 2, 56)],
    245: [Field(245, 2, 120)],
    256: [Field(256, 2, 122), Field(128, 2, 58)],
    490: [Field(245, 2, 120)],
    512: [Field(256, 2, 122)],
}
"""By the number of bins in a measurement, the training fields that it can start with."""


def pack_settings(
    *,
    classic: Mask,
    channel: Integers,
    mode: Integers,
    wide: Integers | int = 0,
    stbc: Integers | int = 0,
    secondary: Integers | int = 0,
    antenna: Integers | int = 0,
) -> Integers:
    """Return each frame's setting as one number, for `Heard.settings`.

    `classic` marks the chips before the C5 and C6. On those, the other arguments are `wifi_pkt_rx_ctrl_t`'s channel,
    sig_mode, cwb, stbc, secondary_channel and ant. On the C5 and C6, `mode` is cur_bb_format and the rest are ignored.
    """
    details = (wide << 16 | stbc << 24 | secondary << 32 | antenna << 40 | 1 << 48) * classic
    return np.asarray(channel | mode << 8 | details, np.int64)


@lru_cache(1024)
def describe(setting: int) -> str:
    """Put a number from `pack_settings` into words. They name stored links, so they must never change."""
    channel, mode, wide, stbc, secondary, antenna, classic = setting.to_bytes(8, "little")[:7]
    if not classic:
        return f"channel {channel}, format {mode}"
    frame = ("legacy", "HT", "HT", "VHT")[mode] + ("40" if wide else "20") * bool(mode) + " STBC" * bool(stbc)
    return f"channel {channel}{('', '+', '-')[secondary]}, {frame}" + ", second antenna" * antenna


def bins_to_read(classic: Mask, lengths: Integers) -> Integers:
    """Return how many leading bins to use of measurements with this many values, two for each bin.

    Classic chips start with the L-LTF, which every frame has: 64 bins, or 52 once esp-radar has removed the nulls.
    """
    legacy_bins = np.where(np.isin(lengths, CLASSIC_LENGTHS), 64, np.minimum(lengths // 2, 52))
    return np.where(classic, legacy_bins, lengths // 2)


class _Layouts(NamedTuple):
    """The ways in which a chip may have laid out a measurement of one length."""

    used_bins: list[Integers]
    """For each layout, the bins to use, lowest frequency first."""
    suffixes: list[str]
    """For each layout, what it adds to a link's setting."""
    weights: Values
    """(bins, layouts + 1). Amplitudes times this give how badly each layout fits, and last the total strength."""


@lru_cache(64)
def _layouts(bins: int) -> _Layouts:
    """A layout fits well if the bins that it takes for nulls are weak."""
    used_bins, suffixes, columns = [], [], []
    for size, inner, outer in _FIELDS.get(bins, ()):
        for centre in (size // 2, 0):
            used = (np.r_[-outer : 1 - inner, inner : outer + 1] + centre) % size
            nulls = (np.r_[-(size // 2) : -outer - 2, 0, outer + 3 : (size + 1) // 2] + centre) % size
            nulls = nulls[(nulls >= JUNK_BINS) | (len(nulls) == 1)]  # a short field's only null may be a junk bin
            misfit = np.bincount(nulls, minlength=bins) / len(nulls)
            if size == bins and len(_FIELDS[bins]) > 1:
                # Two short fields have all the nulls of one long field, so a small penalty lets them win the tie.
                misfit[used] += 0.1 / len(used)
            used_bins.append(used)
            suffixes.append(f", {len(used)} of {bins} bins" + ", centred" * bool(centre))
            columns.append(misfit)
    if not used_bins:  # the firmware has removed the nulls
        used_bins, columns = [np.arange(JUNK_BINS, bins)], [np.zeros(bins)]
        suffixes = [f", {bins - JUNK_BINS} of {bins} bins"]
    strength = np.bincount(np.concatenate(used_bins), minlength=bins)
    return _Layouts(used_bins, suffixes, np.column_stack([*columns, strength]).astype(np.float32))


class Esp32:
    """Sorts one board's measurements into links. `rows` are always ascending positions in `heard`."""

    def __init__(self, links: Links) -> None:
        self._links = links
        self._runs: dict[int, tuple[int, int]] = {}  # by device: its last CSI's digest, and how often in a row it came

    def frames(self, heard: Heard, rows: Integers, amplitudes: Values) -> list[Frames]:
        """Return the `esp32` and `rssi` frames of measurements that have the same number of bins.

        `amplitudes` is (rows, bins): in the chip's own order and at any gain, with as many bins as `bins_to_read` says.
        The chips' manuals disagree with their recordings on the order, so each measurement's own nulls decide.
        """
        links, layouts = self._links, _layouts(amplitudes.shape[1])
        scores = amplitudes @ layouts.weights
        usable = links.sift(np.ones(len(rows), bool), scores[:, -1] <= 0, "no_signal", heard.devices[rows])
        frozen = usable & self._frozen(heard.devices[rows], amplitudes)
        usable = links.sift(usable, frozen, "frozen_csi", heard.devices[rows])
        positions = np.empty(len(heard.devices), np.int64)
        positions[rows] = np.arange(len(rows))

        def measure(used_bins: Integers, order: Integers) -> tuple[Values, None]:
            values = amplitudes[positions[order]].take(used_bins, axis=1)
            normalise(values)
            return values[:, :, None], None

        frames, usable_rows = [], rows[usable]
        for layout, group in by_value(scores[usable, :-1].argmin(1)):
            name = partial(_name_setting, layouts.suffixes[layout])
            frames += links.sort("esp32", heard, usable_rows[group], name, partial(measure, layouts.used_bins[layout]))
        return links.with_levels(frames) + self.level_frames(heard, rows[frozen])

    def level_frames(self, heard: Heard, rows: Integers) -> list[Frames]:
        """Return the `rssi` frames of measurements without usable CSI, such as those of 802.11b frames."""
        rows, name = rows[~np.isnan(heard.levels[rows])], partial(_name_setting, ", level only")
        return self._links.sort("rssi", heard, rows, name, lambda order: (heard.levels[order, None, None], None))

    def _frozen(self, devices: Integers, amplitudes: Values) -> Mask:
        """Mark the runs in which a device's CSI repeats exactly, as some builds for the C5 make it (esp-idf 18493).

        Such a link would pass for a perfectly still one.
        """
        if not len(devices):
            return np.zeros(0, bool)
        order = devices.argsort(kind="stable")
        devices, digests = devices[order], np.einsum("ij->i", amplitudes.view(np.int32))[order]
        firsts = np.flatnonzero(np.r_[True, devices[1:] != devices[:-1]])
        new_run = np.r_[True, digests[1:] != digests[:-1]]
        new_run[firsts] = True
        runs = new_run.cumsum() - 1
        lengths = np.bincount(runs)
        names, lasts = devices[firsts].tolist(), np.r_[firsts[1:], len(devices)] - 1
        earlier_digests, earlier_lengths = np.array([self._runs.get(name, (0, 0)) for name in names]).T
        lengths[runs[firsts]] += earlier_lengths * (earlier_digests == digests[firsts])
        if len(self._runs) > MAX_DEVICES:
            self._runs.clear()
        self._runs.update(
            zip(names, zip(digests[lasts].tolist(), lengths[runs[lasts]].tolist(), strict=True), strict=True)
        )
        frozen = np.empty(len(order), bool)
        frozen[order] = lengths[runs] >= MIN_FROZEN_RUN
        return frozen


def _name_setting(suffix: str, setting: int) -> str:
    return describe(setting) + suffix
