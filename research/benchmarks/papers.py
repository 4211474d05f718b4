"""Reruns the experiments of Ishida et al. (2022, 2025) in simulated flats, with `auto` on the same recordings.

Prints Markdown tables of the mean adjusted Rand index, and draws docs/images/papers-*.png. Every recording is a pcap
of beamforming reports that goes through the real decoder. All methods are told the number of rooms.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from csi_rooms_cli.captures import Captures
from csi_rooms_cli.scores import adjusted_rand_index, score
from csi_rooms_engine import auto
from csi_rooms_engine.baseline import papers
from csi_rooms_engine.baseline.papers_table import Table
from csi_rooms_engine.types.records import Features, Windows
from csi_rooms_measure.features import ANGLES, STATISTICS, Spec
from csi_rooms_simulator.capture import capture, header
from csi_rooms_simulator.home import Home, random_home
from csi_rooms_simulator.tracks import DAY, Walker

START = 1_800_000_000
FIRST_SEED = 7_000_000
"""Far from the seeds that `auto` is fitted on."""
DEVICES = (3, 3, 2)
DRAWS = 10
RECORDING, SPACING = 300, 600
"""Seconds in one of the short recordings, and from the start of one to the next."""
WALKERS = np.array([-1, 0, 1, 2] * 2)
"""The walker's room in each short recording, or -1 for nobody."""
SITUATIONS = {"nobody": [-1], "room 1": [0], "room 2": [1], "room 3": [2], "anywhere": [0, 1, 2]}
COUNTS, LENGTHS, SAMPLES = (1, 2, 4, 10, 15, 30), (2, 5, 10, 30, 60), (1, 2, 4, 8, 16)
TITLES = {
    "features": "Statistic",
    "walker": "Where the walker is",
    "count": "Windows from each recording",
    "length": "Seconds in a window",
    "sampling": "N_samp",
}
COLOURS = {"auto": "#009e73", "sin and cos phi": "#e69f00", "PCA": "#e69f00", "random": "#999999"}

type Point = tuple[str, str, object, float]
"""An experiment, a series in it, a setting, and one flat's ARI there."""
type Results = dict[str, dict[str, dict[object, list[float]]]]


def write_capture(path: Path, home: Home, spans: Iterable[tuple[int, int]]) -> Captures:
    """What a sniffer beside the access point would save in these spans of time."""
    with path.open("wb") as file:
        file.write(header(home))
        for span in spans:
            file.writelines(capture(home, *span))
    return Captures([path])


def baseline(home: Home, table: Table, draws: Iterable[NDArray[np.intp]], rng: np.random.Generator) -> float:
    """The mean ARI of k-means over these draws of windows."""
    truth = [home.rooms[device] for device in table.devices]
    labels = [papers.group(table, windows, len(DEVICES), rng).tolist() for windows in draws]
    return float(np.mean([adjusted_rand_index(truth, groups) for groups in labels]))


def ours(home: Home, windows: Iterable[Windows]) -> float:
    """The ARI of `auto`, without known devices or visits."""
    return score(auto.place(windows, rooms=len(DEVICES)).placements, home.rooms)["ari"] or 0.0


def short_recordings(seed: int, path: Path) -> Iterator[Point]:
    """The 2022 paper: five-minute recordings at 10 frames a second, with nobody or with a walker in one room."""
    home, rng = random_home(seed, DEVICES), np.random.default_rng(seed)
    starts = (START + SPACING * np.arange(len(WALKERS))).tolist()
    for device in home.devices:
        device.rate = 10
    for start, room in zip(starts, WALKERS.tolist(), strict=True):
        if room >= 0:
            walker = Walker(home.plan, room, start, rng)
            walker.wander(RECORDING)
            home.bodies.append(walker.track())
    captures = write_capture(path, home, [(start, start + RECORDING) for start in starts])
    windows, everything = list(captures.windows()), np.arange(len(WALKERS))

    def sampled(table: Table, count: int, recordings: NDArray[np.intp] = everything) -> float:
        own = [np.flatnonzero((table.starts - START) // SPACING == recording) for recording in recordings]
        draws = (np.concatenate([rng.permutation(rows)[:count] for rows in own]) for _ in range(DRAWS))
        return baseline(home, table, draws, rng)

    def heard(count: int, recordings: NDArray[np.intp] = everything) -> float:
        """`auto` on the first `count` windows of each recording: as many seconds as the baseline draws."""
        places = [np.divmod(chunk.rows["start"] - START, SPACING) for chunk in windows]
        masks = [np.isin(recording, recordings) & (second < 10 * count) for recording, second in places]
        return ours(home, [Windows(chunk.links, chunk.rows[mask]) for chunk, mask in zip(windows, masks, strict=True)])

    for angle, series in zip(ANGLES, ("psi", "sin and cos phi"), strict=True):
        records = list(captures.features(Spec(tuple(STATISTICS), angle, 10, 10)))
        for index, name in enumerate(STATISTICS):
            one = (Features(r.link, r.starts, np.hsplit(r.values, len(STATISTICS))[index]) for r in records)
            yield "features", series, name, sampled(Table.gather(one), 4)
    yield "features", "auto", None, heard(4)

    tables = {length: Table.gather(captures.features(Spec(seconds=length, step=length))) for length in LENGTHS}
    for name, rooms in SITUATIONS.items():
        recordings = np.flatnonzero(np.isin(WALKERS, rooms))
        yield "walker", "baseline", name, sampled(tables[10], 10, recordings)
        yield "walker", "auto", name, heard(10, recordings)
    for count in COUNTS:
        yield "count", "baseline", count, sampled(tables[10], count)
        yield "count", "auto", count, heard(count)
    for length, table in tables.items():
        yield "length", "baseline", length, sampled(table, 4)
    yield "length", "auto", None, heard(4)


def lived_in_day(seed: int, path: Path) -> Iterator[Point]:
    """The 2025 paper: 24 hours with four residents, here at one frame a second."""
    home, rng = random_home(seed, DEVICES), np.random.default_rng(seed)
    home.live_in(4, START, START + DAY)
    captures = write_capture(path, home, [(START, START + DAY)])
    table = Table.gather(captures.features(Spec()))
    for method, series in zip(papers.METHODS, ("ICA", "PCA", "random"), strict=True):
        situations = papers.find_situations(table, method, rng)
        for samples in SAMPLES:
            draws = (papers.sample(situations, samples, rng) for _ in range(DRAWS))
            yield "sampling", series, samples, baseline(home, table, draws, rng)
    yield "sampling", "auto", None, ours(home, captures.windows())


def mean_and_error(values: Sequence[float]) -> tuple[float, float]:
    """The mean over the flats, and its standard error."""
    return float(np.mean(values)), float(np.std(values, ddof=1) / np.sqrt(len(values)))


def print_table(title: str, lines: dict[str, dict[object, list[float]]]) -> None:
    """A series with the one setting None does not depend on the setting, and stands in the first column."""
    settings = list(next(iter(lines.values())))
    print(f"\n| {title} | {' | '.join(map(str, settings))} |\n{'|---' * (len(settings) + 1)}|")
    for series, points in lines.items():
        cells = ["{:.2f} ± {:.2f}".format(*mean_and_error(values)) for values in points.values()]
        print(f"| {series} | {' | '.join(cells + [''] * (len(settings) - len(cells)))} |")


def plot(results: Results, experiments: Sequence[str], path: Path) -> None:
    """One panel for each experiment, with standard errors."""
    figure = Figure(figsize=(1 + 3.6 * len(experiments), 2.8), layout="constrained")
    panels = figure.subplots(1, len(experiments), sharey=True, squeeze=False)[0]
    panels[0].set(ylabel="ARI (simulated)", ylim=(-0.1, 1.05))
    for panel, experiment in zip(panels, experiments, strict=True):
        for series, points in results[experiment].items():
            means, errors = zip(*map(mean_and_error, points.values()), strict=True)
            colour, joined = COLOURS.get(series, "#0072b2"), isinstance(next(iter(points)), int)
            if None in points:
                panel.axhline(means[0], color=colour, label=series)
                panel.axhspan(means[0] - errors[0], means[0] + errors[0], color=colour, alpha=0.15, linewidth=0)
            else:
                style = "o-" if joined else "o"
                panel.errorbar(list(map(str, points)), means, errors, fmt=style, ms=4, color=colour, label=series)
        panel.set_xlabel(TITLES[experiment])
        panel.spines[["top", "right"]].set_visible(False)
        panel.tick_params(labelsize=9)
        panel.legend(frameon=False, fontsize=9, ncols=4, loc="lower center", bbox_to_anchor=(0.5, 1), columnspacing=1)
    figure.savefig(path, dpi=100)


def main() -> None:
    """Runs every experiment in every flat."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--flats", type=int, default=10, choices=range(2, 1000), metavar="N")
    parser.add_argument("--images", type=Path, default=Path(__file__).parents[2] / "docs" / "images")
    args = parser.parse_args()
    results: Results = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    with TemporaryDirectory() as folder:
        for seed in range(FIRST_SEED, FIRST_SEED + args.flats):
            for study in (short_recordings, lived_in_day):
                for experiment, series, setting, ari in study(seed, Path(folder) / "capture.pcap"):
                    results[experiment][series][setting].append(ari)
    for experiment, lines in results.items():
        print_table(TITLES[experiment], lines)
    args.images.mkdir(parents=True, exist_ok=True)
    plot(results, ["features", "walker"], args.images / "papers-features.png")
    plot(results, ["count", "length"], args.images / "papers-windows.png")
    plot(results, ["sampling"], args.images / "papers-sampling.png")


if __name__ == "__main__":
    main()
