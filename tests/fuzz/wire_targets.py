"""The wire format: whatever arrives, the client gives a sound page or BadResponseError."""

import io
import zipfile

import numpy as np

from csi_collector.storage import pages
from csi_rooms_measure.batch import Batch
from csi_rooms_measure.features import Record
from csi_rooms_measure.windows import WINDOW
from tests.fuzz.target import Target

SEPARATOR = b"<next>"


def members():
    """The files inside a valid page."""
    rows = np.zeros(3, WINDOW)
    rows["link"], rows["seconds"], rows["start"] = [0, 1, 1], 10, [10, 10, 20]
    links = [("radio", f"02:00:00:00:00:0{number}", "bfi", "80 MHz", "") for number in range(2)]
    record = Record(np.array([30, 60], np.uint32), np.ones((2, 3), np.float16))
    page = pages.encode(Batch(links, rows, [(links[1], record)]), id="abc", cursor="c", more=False, gap=False)
    with zipfile.ZipFile(io.BytesIO(page)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(parts, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", compression) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


NAMES = list(members())


def seeds():
    """A page, and its bare files, which `run` packs with valid checksums so that damage reaches their content."""
    run([])  # imports Home Assistant before the fuzzer starts timing
    return [zipped(members()), SEPARATOR.join(members().values())]


def run(inputs):
    from custom_components.csi_rooms.receivers.collector.errors import BadResponseError
    from custom_components.csi_rooms.receivers.collector.models import decode_page

    for data in inputs:
        body = zipped(dict(zip(NAMES, data.split(SEPARATOR), strict=False))) if SEPARATOR in data else data
        try:
            page = decode_page(body)
        except BadResponseError:
            continue
        assert all(0 <= link < len(page.windows.links) for link in page.windows.rows["link"].tolist())
        assert page.windows.rows.nbytes + sum(piece.values.nbytes for piece in page.features) < len(body)
        assert all(piece.values.dtype.kind == "f" and len(piece.starts) == len(piece.values) for piece in page.features)


TARGETS = {"wire": Target(seeds, run)}
