"""What released collectors stored opens whole."""

import io
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from csi_collector.service import Service
from csi_collector.storage import pages as page_format
from csi_collector.storage import spool
from csi_rooms_measure.batch import Batch
from csi_rooms_measure.windows import WINDOW

RELEASED = Path(__file__).parents[3] / "shared/released/0484189/collector"
FIRST_COLUMNS = [name for name in WINDOW.names if name != "walk"]


async def test_a_first_version_spool_is_served_with_its_walks_marked(tmp_path, monkeypatch):
    rows = np.zeros(3, [(name, WINDOW[name]) for name in FIRST_COLUMNS])
    rows["start"], rows["seconds"], rows["count"] = [1000, 1010, 1012], [10, 2, 2], [5, 6, 7]
    with monkeypatch.context() as first_version:
        first_version.setattr(spool, "VERSION", 1)
        record = page_format.encode(
            Batch([("radio", "02:00:00:00:00:01", "rssi", "", "")], rows), run="a", offset=0, step=30
        )
        Service(tmp_path, 10**6, 0).archive.spool.append([record])
    served = (await Service(tmp_path, 10**6, 0).page("")).batch.rows
    assert served.dtype == WINDOW
    assert served[["start", "count", "walk"]].tolist() == [(1000, 5, 0), (1010, 6, 1), (1012, 7, 1)]


@pytest.mark.skipif(not RELEASED.exists(), reason="the released collector's data folder is not beside this checkout")
async def test_the_released_data_folder_opens_whole(tmp_path):
    data = shutil.copytree(RELEASED, tmp_path / "data", copy_function=shutil.copyfile)
    service = Service(data, 10**8, 0)
    assert service.id == json.loads((data / "id.json").read_text())["id"]
    assert service.settings.watch.to_json()["devices"] == json.loads((data / "watch.json").read_text())["devices"]
    stored = np.concatenate([np.load(io.BytesIO(entry.record))["rows"] for entry in service.archive.spool.read("")])
    service.clock.runs = {run: known._replace(confirmed=True) for run, known in service.clock.runs.items()}
    pages = [await service.page("")]
    while pages[-1].more:
        pages.append(await service.page(pages[-1].cursor))
    served = np.concatenate([page.batch.rows for page in pages])
    for name in set(FIRST_COLUMNS) - {"link"}:
        np.testing.assert_array_equal(served[name], stored[name])
    assert set(served[["seconds", "walk"]].tolist()) == {(10, 0), (2, 1)}
    assert not any(page.gap for page in pages)
    assert not service.problems.current()
