"""What the client and the server make of hostile messages. The fuzzing is in tests/fuzz."""

import io
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from csi_collector.watch import Watch
from csi_rooms_measure.errors import InputError
from custom_components.csi_rooms.receivers.collector.errors import BadResponseError
from custom_components.csi_rooms.receivers.collector.models import decode_page
from tests.collector.traffic import macs
from tests.fuzz.wire_targets import members, zipped


def test_a_page_that_would_unpack_or_unpickle_is_refused():
    parts = members()
    assert decode_page(zipped(parts)).windows.links[1].receiver == "abc/radio"
    np.save(pickled := io.BytesIO(), np.array([print], object))
    for body in zipped(parts, zipfile.ZIP_DEFLATED), zipped(parts | {"rows.npy": pickled.getvalue()}):
        with pytest.raises(BadResponseError):
            decode_page(body)


KEYS = st.sampled_from(["devices", "mac", "ip", "ping", "papers", "seconds", "step", "statistics", "angle"])
LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from([*macs(2), "192.0.2.1", "std", ""])
JSON = st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner), max_leaves=6)
DEVICES = st.fixed_dictionaries({"mac": st.sampled_from(macs(2)), "ip": JSON, "ping": JSON})


@given(JSON | st.fixed_dictionaries({"devices": st.lists(DEVICES | JSON, max_size=2), "papers": JSON}))
def test_any_watch_list_is_refused_or_can_be_stored(data):
    try:
        watch = Watch.from_json(data)
    except InputError:
        return
    assert Watch.from_json(watch.to_json()) == watch
