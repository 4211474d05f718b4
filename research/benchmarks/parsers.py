"""Times the capture parsers beside tshark and csiread, on one core and on captures from the simulator's writers.

    .venv/bin/uv pip install -r research/benchmarks/requirements.txt
    OPENBLAS_NUM_THREADS=1 .venv/bin/python research/benchmarks/parsers.py

Figures are frames per CPU second, from file to values, and nobody's start-up is counted. Each is a range over several
rounds. A round runs both sides in turn a few times, and takes the best time of each.
"""

import resource
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import csiread
import numpy as np

from csi_collector.decode import Decoder, read_file
from csi_rooms_simulator import encode

ROUTER = "02:00:00:00:01:00"
ANGLES_FIELD = "wlan.vht.compressed_beamforming_report.scidx"
ROUNDS, TURNS = 5, 4
RNG = np.random.default_rng(0)

type Rate = Callable[[], float]
"""Runs a parser once, and returns its frames per CPU second."""
type Writer = Callable[[encode.Times, str, encode.Levels], encode.Records]


def channel(frames: int, subcarriers: int, antennas: int = 1) -> encode.Channel:
    """Make a channel that is random, and nowhere near a null."""
    noise = RNG.standard_normal((frames, subcarriers, 2 * antennas), np.float32).view(np.complex64)
    return 1 + 0.3 * noise


def reports(times: encode.Times, device: str, levels: encode.Levels) -> encode.Records:
    """Write VHT reports, 3x1 at 40 MHz."""
    return encode.vht_reports(times, device, ROUTER, levels, channel(len(times), 108, 3))


def lines(times: encode.Times, device: str, levels: encode.Levels) -> encode.Records:
    """Write ESP32-CSI-Tool's lines of 128 values."""
    return encode.esp32_lines(times, device, levels, channel(len(times), 52))


def datagrams(times: encode.Times, device: str, levels: encode.Levels) -> encode.Records:
    """Write Nexmon's packets from a bcm43455c0 at 80 MHz."""
    return encode.nexmon_datagrams(times, device, levels, channel(len(times), 256))


def records(writer: Writer, frames: int, devices: int = 10) -> list[encode.Records]:
    """Write this many frames in all, ten a second from each device."""
    each = frames // devices
    times = 1.7e9 + (np.arange(each) + RNG.random((devices, each))) / 10
    return [writer(times[i], f"02:00:00:00:00:{i:02x}", RNG.normal(-55, 2, each)) for i in range(devices)]


def cpu_seconds(job: Callable[[], object]) -> float:
    """Time one run, child processes included."""

    def spent() -> float:
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start = spent()
    job()
    return spent() - start


def ours(path: Path, frames: int) -> float:
    """Measure our rate, with phi as well as psi, as tshark gives both."""

    def read() -> None:
        batches = read_file(path, Decoder(phases=True))
        assert sum(len(batch.times) for batch in batches if batch.link.kind != "rssi") == frames

    return frames / cpu_seconds(read)


def tshark(path: Path, frames: int = 5_000) -> float:
    """Measure its rate on the first frames. Versions before 4.4 do not unpack the angles, and lack this field."""

    def read(count: int) -> None:
        command = ["tshark", "-r", str(path), f"-c{count}", "-Tfields", f"-e{ANGLES_FIELD}"]
        assert subprocess.run(command, capture_output=True, check=True).stdout.count(b"\n") == count

    return frames / (cpu_seconds(partial(read, frames + 1)) - cpu_seconds(partial(read, 1)))


def has_tshark() -> bool:
    """Tell whether there is a tshark that unpacks angles."""
    command = ["tshark", "-G", "fields"]
    return bool(shutil.which("tshark")) and ANGLES_FIELD.encode() in subprocess.run(command, capture_output=True).stdout


def with_csiread(reader: Callable[[], csiread.ESP32 | csiread.Nexmon], frames: int) -> dict[str, Rate]:
    """Measure its rates to complex values, and on to amplitudes. Ours also sorts into links and takes out the gain."""

    def rate(amplitudes: bool) -> float:
        def read() -> None:
            (data := reader()).read()
            assert len(np.abs(data.csi) if amplitudes else data.csi) == frames

        return frames / cpu_seconds(read)

    return {"csiread, to complex values": partial(rate, False), "csiread, to amplitudes": partial(rate, True)}


def compare(name: str, own: Rate, peers: dict[str, Rate]) -> None:
    """Print each side's range of rates, and the range of the ratio within a round."""
    sides = {name: own} | peers
    rates = np.array([[[rate() for rate in sides.values()] for _ in range(TURNS)] for _ in range(ROUNDS)]).max(1)
    for side, theirs in zip(sides, rates.T, strict=True):
        ratios = rates[:, 0] / theirs
        ratio = f"   ours is {ratios.min():.1f} to {ratios.max():.1f} times that" * (side != name)
        print(f"{'  ' * (side != name) + side:<30}{theirs.min():>10,.0f} to {theirs.max():>9,.0f}{ratio}", flush=True)


def live() -> float:
    """Measure the share of a core that 500 reports a second from 50 devices take, in batches of a second."""
    parts, seconds = records(reports, 30_000, devices=50), 60
    batches = [
        (
            [record[encode.PCAP_RECORD_BYTES :] for part in parts for record in part.data[start : start + 10]],
            [moment for part in parts for moment in part.times[start : start + 10].tolist()],
        )
        for start in range(0, 10 * seconds, 10)
    ]
    decoder = Decoder([f"02:00:00:00:00:{i:02x}" for i in range(50)])
    return cpu_seconds(lambda: [decoder.feed_radiotap(*batch) for batch in batches]) / seconds


def main() -> None:
    """Print the table."""
    frames = 100_000
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "capture"
        own = partial(ours, path, frames)
        path.write_bytes(encode.NEXMON_HEADER + encode.interleave(records(datagrams, frames)))
        nexmon = partial(csiread.Nexmon, str(path), "43455c0", 80, if_report=False)
        compare("Nexmon, 80 MHz", own, with_csiread(nexmon, frames))
        path.write_bytes(encode.interleave(records(lines, frames)))
        compare("ESP32, 128 values", own, with_csiread(partial(csiread.ESP32, str(path), if_report=False), frames))
        path.write_bytes(encode.RADIOTAP_HEADER + encode.interleave(records(reports, frames)))
        if not (found := has_tshark()):
            print("There is no tshark 4.4 or later to compare with.")
        compare("reports, VHT 3x1 40 MHz", own, {"tshark": partial(tshark, path)} if found else {})
    print(f"live, 500 reports a second from 50 devices: {live():.2%} of a core")


if __name__ == "__main__":
    main()
