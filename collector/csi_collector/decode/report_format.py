"""The shape of a compressed beamforming report: its subcarriers, its angles, and where their bits lie.

IEEE 802.11-2020 9.4.1.48 to 9.4.1.51 (VHT) and 802.11ax-2021 9.4.1.64 to 9.4.1.66 (HE).
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from csi_rooms_measure.arrays import Integers

VHT, HE, EHT = 21, 30, 36
"""Action categories."""

_ANGLE_BITS = {(False, 0): (4, 2), (False, 1): (6, 4), (True, 0): (7, 5), (True, 1): (9, 7)}
"""The bits of phi and of psi, by whether the report is multi-user and by its codebook."""
_VHT_BANDS = {20: (1, 28, (7, 21)), 40: (2, 58, (11, 25, 53)), 80: (2, 122, (11, 39, 75, 103))}
"""The innermost and outermost subcarrier, and the pilots."""
_HE_EDGES = {20: 122, 40: 244, 80: 500}
"""The outermost subcarrier."""
_HE_UNITS = {
    20: (122, 96, 96, 68, 68, 40, 44, 16),
    40: (244, 216, 220, 192, 192, 164, 164, 136, 136, 108, 112, 84, 84, 56, 56, 28, 32, 4),
    80: (
        *(500, 472, 476, 448, 448, 420, 420, 392, 392, 364, 368, 340, 340, 312, 312, 284, 288, 260),
        *(260, 232, 232, 204, 204, 176, 180, 152, 152, 124, 124, 96, 100, 72, 72, 44, 44, 16),
    ),
}
"""How far below the centre each 26-tone resource unit of the lower half starts and ends."""


def vht_subcarriers(width: int, grouping: int = 1) -> Integers:
    """List the subcarriers that a VHT report of this width in MHz holds, lowest first."""
    if width == 160:
        return np.concatenate([vht_subcarriers(80, grouping) + centre for centre in (-128, 128)])
    inner, outer, pilots = _VHT_BANDS[width]
    upper = {inner, *range(outer, inner, -grouping)} - set(pilots if grouping == 1 else ())
    return np.array(sorted([*upper, *(-index for index in upper)]))


def he_subcarriers(width: int, grouping: int) -> Integers:
    """List the subcarriers that an HE report of the whole band holds, lowest first."""
    if width == 160:
        return np.concatenate([he_subcarriers(80, grouping) + centre for centre in (-512, 512)])
    upper = {*range(4, _HE_EDGES[width] + 1, grouping), *((2, 122) if width == 20 else ())}
    return np.array(sorted([*upper, *(-index for index in upper)]))


def _he_units(width: int) -> Integers:
    """Return (units, 2): the first and last subcarrier of each resource unit."""
    if width == 160:
        return np.concatenate([_he_units(80) - 512, _he_units(80) + 512])
    lower = -np.array(_HE_UNITS[width])
    return np.array([*lower, *(() if width == 40 else (-16, 16)), *-lower[::-1]]).reshape(-1, 2)


@dataclass(frozen=True)
class ReportFormat:
    """What a report's MIMO control field says about the bytes after it."""

    name: str
    rows: int
    """Nr: the sounder's antennas."""
    columns: int
    """Nc: the streams fed back."""
    subcarriers: int
    phi_bits: int
    psi_bits: int
    tail_bytes: int
    """What a multi-user report adds after its angles."""

    @cached_property
    def is_psi(self) -> NDArray[np.bool_]:
        """For each angle of a subcarrier, in the order sent."""
        counts = [self.rows - 1 - column for column in range(min(self.columns, self.rows - 1))]
        return np.array([psi for count in counts for psi in (False, True) for _ in range(count)])

    @cached_property
    def widths(self) -> Integers:
        """The bits in each angle of a subcarrier."""
        return np.where(self.is_psi, self.psi_bits, self.phi_bits)

    @cached_property
    def angle_bytes(self) -> int:
        """The length of the packed angles."""
        return -(-self.subcarriers * int(self.widths.sum()) // 8)

    def step(self, *, psi: bool) -> float:
        """Return the radians between two codes of psi, or of phi."""
        return float(np.pi / 2 / 2**self.psi_bits if psi else 2 * np.pi / 2**self.phi_bits)

    def radians(self, packed: NDArray[np.uint8], *, psi: bool) -> NDArray[np.float32]:
        """Return (reports, subcarriers, angles): psi or phi from (reports, angle_bytes) bytes."""
        ends = self.widths.cumsum()
        first_bits = np.add.outer(np.arange(self.subcarriers) * ends[-1], (ends - self.widths)[self.is_psi == psi])
        first_bytes, shifts = np.divmod(first_bits.ravel(), 8)
        masks = ((1 << (self.psi_bits if psi else self.phi_bits)) - 1 << shifts).astype(np.uint16)
        step = np.float32(self.step(psi=psi))
        scales = step / (1 << shifts).astype(np.float32)
        result = np.empty((len(packed), first_bits.size), np.float32)
        reports = max(1, 2**16 // first_bits.size)  # at a time, to stay in the processor's cache
        for start in range(0, len(packed), reports):
            part, out = packed[start : start + reports], result[start : start + reports]
            # Each byte with the next one above it: no angle reaches further.
            pairs = part.astype(np.uint16)
            pairs.ravel()[:-1] |= pairs.ravel()[1:] << 8
            codes = pairs.take(first_bytes, axis=1, mode="wrap")
            codes &= masks
            out[...] = codes
            out *= scales
            out += step / 2
        return result.reshape(len(packed), *first_bits.shape)

    def codes(self, phi: NDArray[np.float32], psi: NDArray[np.float32]) -> Integers:
        """Return (..., angles): the whole numbers that were sent for these radians, in the order sent."""
        codes = np.empty((*psi.shape[:-1], len(self.is_psi)), np.int64)
        codes[..., self.is_psi], codes[..., ~self.is_psi] = psi // self.step(psi=True), phi // self.step(psi=False)
        return codes


@lru_cache(1024)
def report_format(category: int, control: int) -> ReportFormat | None:
    """Return the format that a MIMO control field describes, or None if it is invalid."""
    columns, rows, width, part = (control & 7) + 1, (control >> 3 & 7) + 1, 20 << (control >> 6 & 3), ""
    if rows < max(2, columns):
        return None
    if category == VHT:
        grouping, codebook, multi_user = 1 << (control >> 8 & 3), control >> 10 & 1, bool(control >> 11 & 1)
        if grouping == 8:
            return None
        subcarriers, tail = len(vht_subcarriers(width, grouping)), len(vht_subcarriers(width, 2 * grouping))
    else:
        grouping, codebook, multi_user = 4 << 2 * (control >> 8 & 1), control >> 9 & 1, bool(control >> 10 & 1)
        first, last, units, grid = (
            control >> 16 & 127,
            control >> 23 & 127,
            _he_units(width),
            he_subcarriers(width, grouping),
        )
        if control >> 11 & 1 or not first <= last < len(units):
            return None
        # The fewest points of the grid that span the units.
        subcarriers = tail = int(grid.searchsorted(units[last, 1]) - grid.searchsorted(units[first, 0], "right") + 2)
        part = f" units {first}-{last}" if subcarriers < len(grid) else ""
    name = (
        f"{'VHT' if category == VHT else 'HE'} {'MU' if multi_user else 'SU'} {rows}x{columns} {width} MHz{part}"
        f" Ng {grouping} codebook {codebook}"
    )
    tail_bytes = -(-tail * columns // 2) * multi_user
    return ReportFormat(name, rows, columns, subcarriers, *_ANGLE_BITS[multi_user, codebook], tail_bytes)
