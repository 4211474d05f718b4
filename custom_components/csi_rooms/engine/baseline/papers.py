"""The papers' method, kept as the baseline: sample windows, lay each device's end to end, and run k-means.

After Ishida, Murakami and Otsuki: random sampling from IEEE GLOBECOM 2022, ICA and PCA sampling from IEEE CCNC 2025.
The papers stop at groups. Choosing the number of rooms, naming the groups and the confidence are our additions.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from ..rooms.groups import number
from ..types.records import Features
from ..types.results import Memory, Placement, Result, Status
from .ica import fast_ica, pca
from .kmeans import kmeans, silhouette
from .papers_table import Table

METHODS = ("ica", "pca", "random")
COMPONENTS, SITUATIONS = 12, 6
"""The 2025 paper's numbers of independent components, and of clusters of windows."""
SAMPLES = 4
"""The papers' N_samp: windows drawn from each situation."""

MAX_ROOMS = 16
"""The most groups that are tried when the number of rooms is not given."""
DRAWS = 10
"""The first draw gives the groups. The others only show how far to trust them."""
WRITE_CONFIDENCE = 0.9
"""By the rule of succession in `_name`, this takes eight known devices that are all named rightly."""

type Labels = NDArray[np.intp]


def place(
    features: Iterable[Features],
    *,
    method: str = "ica",
    known: Mapping[str, str] | None = None,
    rooms: int | None = None,
    samples: int = SAMPLES,
    seed: int = 0,
    memory: Memory | None = None,
) -> Result:
    """Groups the devices, and names the groups after the known devices in them.

    `features` is read once, a piece at a time. Of the previous result's `memory`, only the group ids are used.
    """
    known, memory = known or {}, memory or Memory()
    table = Table.gather(features)
    placements = {link.device: Placement(Status.TOO_QUIET) for link in table.heard}
    ids: dict[str, int] = {}
    if table.devices:
        rng = np.random.default_rng(seed)
        situations = find_situations(table, method, rng)
        draws: list[Labels] = []
        for _ in range(DRAWS):
            draws.append(group(table, sample(situations, samples, rng), rooms, rng))
            rooms = rooms or int(draws[0].max()) + 1
        placements |= _name(table.devices, draws, known)
        groups = [list(compress(table.devices, draws[0] == label)) for label in np.unique(draws[0])]
        ids = number(groups, memory.get("groups", {}))
    placements |= {link.device: Placement(Status.ACCESS_POINT) for link in table.heard if link.peer == link.device}
    for device in placements.keys() & known.keys():
        placements[device] = Placement(Status.KNOWN, room=known[device], confidence=1.0)
    numbered = {device: replace(placements[device], group=ids.get(device)) for device in sorted(placements)}
    return Result(numbered, memory | Memory(groups=ids))


def find_situations(table: Table, method: str, rng: np.random.Generator) -> Labels:
    """A label for each window, shared by those in which the whole home looks alike. Random sampling has one label."""
    if method == "random":
        return np.zeros(len(table.starts), np.intp)
    reduce = {"ica": fast_ica, "pca": pca}[method]
    return kmeans(reduce(table.side_by_side(), COMPONENTS, rng), SITUATIONS, rng)


def sample(situations: Labels, samples: int, rng: np.random.Generator) -> NDArray[np.intp]:
    """SITUATIONS * samples windows, equally many from each situation. One that has too few gives all that it has."""
    count = situations.max() + 1
    each = SITUATIONS * samples // count
    return np.concatenate([rng.permutation(np.flatnonzero(situations == label))[:each] for label in range(count)])


def group(table: Table, windows: NDArray[np.intp], rooms: int | None, rng: np.random.Generator) -> Labels:
    """A label for each of the table's devices. Unless told the number of rooms, it takes the best silhouette."""
    vectors = table.end_to_end(windows)
    sizes, axes = np.linalg.eigh(vectors @ vectors.T)
    points = axes * np.sqrt(sizes.clip(0))  # the same distances, in no more dimensions than devices
    if rooms:
        return kmeans(points, rooms, rng)
    counts = range(2, min(len(points) - 1, MAX_ROOMS) + 1) or [len(points)]
    return max((kmeans(points, count, rng) for count in counts), key=lambda labels: silhouette(points, labels))


def _name(devices: Sequence[str], draws: Sequence[Labels], known: Mapping[str, str]) -> dict[str, Placement]:
    """Placements as if no device were known itself: each is named by the other known devices in its group.

    Draws can agree with each other and be wrong, since k-means takes a link's strength for its place. So confidence
    is their agreement times the method's record in this home: how often it names the known devices rightly, by
    Laplace's rule of succession. It takes at least eight known devices, all named rightly, to assign anything.
    """
    together = np.array([labels[:, None] == labels for labels in draws]) & ~np.eye(len(devices), dtype=bool)
    votes = [_votes([known.get(device) for device in devices], together[:, index]) for index in range(len(devices))]
    checks = [vote.get(known[one], 0.0) for one, vote in zip(devices, votes, strict=True) if one in known and vote]
    record = (sum(checks) + 1) / (len(checks) + 2)

    placements = {}
    for index, (device, vote) in enumerate(zip(devices, votes, strict=True)):
        often = together[:, index].mean(0)
        own = np.flatnonzero(together[0, index])
        mates = tuple(devices[mate] for mate in own[np.argsort(-often[own], kind="stable")])
        if known.keys().isdisjoint(mates):
            steadiness = float(often[own].mean() if len(own) else 1 - often.max())
            placements[device] = Placement(
                Status.UNNAMED, confidence=steadiness * record, mates=mates, evidence=("passive",)
            )
            continue
        candidates = tuple(sorted(vote, key=lambda room: (-vote[room], room)))
        confidence = vote[candidates[0]] * record
        chances = {room: vote[room] * record for room in candidates}
        status = Status.PLACED if confidence >= WRITE_CONFIDENCE else Status.BETWEEN_ROOMS
        placements[device] = Placement(
            status,
            room=candidates[0],
            confidence=confidence,
            candidates=candidates[:3],
            mates=mates,
            evidence=("known", "passive"),
            chances=chances,
            threshold=WRITE_CONFIDENCE,
        )
    return placements


def _votes(rooms: Sequence[str | None], together: NDArray[np.bool_]) -> dict[str, float]:
    """Each room's share of a device's known group-mates, averaged over the draws in (draws, devices)."""
    votes: dict[str, float] = {}
    for mates in together:
        named = Counter(room for mate in np.flatnonzero(mates) if (room := rooms[mate]) is not None)
        for room, count in named.items():
            votes[room] = votes.get(room, 0.0) + count / named.total() / len(together)
    return votes
