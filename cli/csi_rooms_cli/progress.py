"""One progress bar over all the files that a command reads."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from csi_collector.decode import Decoder, read_file
from csi_rooms_measure.frames import Frames

LONG_BYTES = 32 << 20
"""Less than this is read before a bar could be seen."""

type Read = Callable[[Path, Decoder], Iterator[Frames]]


@contextmanager
def reading(paths: Sequence[Path]) -> Iterator[Read]:
    """Give a `read_file` that moves a bar on standard error, if that is a terminal and the files are long."""
    total = sum(path.stat().st_size for path in paths)
    if total < LONG_BYTES or not sys.stderr.isatty():
        yield read_file
        return

    from rich import progress  # slow to import
    from rich.console import Console

    name = progress.TextColumn("{task.description}", markup=False)
    columns = name, progress.BarColumn(), progress.DownloadColumn(), progress.TimeRemainingColumn()
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task, done = bar.add_task("", total=total), dict[Path, int]()

        def read(path: Path, decoder: Decoder) -> Iterator[Frames]:
            def advance(position: int, _size: int) -> None:
                done[path] = position
                bar.update(task, completed=sum(done.values()), description=path.name)

            return read_file(path, decoder, progress=advance)

        yield read
