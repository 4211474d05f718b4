"""Which node passes on which device."""

from hypothesis import given, settings
from hypothesis import strategies as st

from custom_components.csi_rooms.receivers.esphome.selection import MAX_NODES_PER_DEVICE, RETRY_SECONDS, Selection
from tests.receivers.bench import LAMP, Bench

NODES = [f"02:00:00:00:ff:{number:02x}" for number in range(1, 7)]


def choose(selection, levels, now=0):
    """Returns the nodes that are given the lamp after they have heard it at these levels."""
    for node, level in levels.items():
        selection.hear(node, {LAMP: level}, now)
    selection.choose([LAMP], now)
    return "".join(node for node in "abcdef" if LAMP in selection.chosen(node))


def test_a_device_goes_to_the_nodes_that_hear_it_best_and_the_rest_try_again_later():
    selection = Selection()
    assert choose(selection, {"a": -70, "b": -40, "c": -50, "d": -60, "e": -65, "f": -80}) == "bcd"
    assert selection.to_ask("a", [LAMP], 128) == []
    choose(selection, {"b": -40, "c": -50, "d": -60, "e": -65}, RETRY_SECONDS + 1)
    assert selection.to_ask("a", [LAMP], 128) == [LAMP]
    assert choose(selection, {"a": -45}, RETRY_SECONDS + 2) == "abc"


def test_a_faint_device_keeps_only_its_best_node():
    assert choose(Selection(), {"a": -92, "b": -88, "c": -90}) == "b"


def test_a_slightly_better_node_changes_nothing():
    selection = Selection()
    choose(selection, dict.fromkeys("abc", -60))
    assert choose(selection, {"e": -56}) == "abc"


def test_a_device_that_roams_is_taken_up_by_the_nodes_on_its_new_channel():
    selection = Selection()
    choose(selection, dict.fromkeys("abc", -40))
    assert choose(selection, {"e": -70}, 40) == "e"


@settings(max_examples=20)
@given(st.integers(1, 700), st.integers(0, 100))
def test_every_device_is_tried_however_many_there_are(count, heard_percent):
    devices, selection, tried = [f"{number:03}" for number in range(count)], Selection(), set()
    audible = set(devices[: count * heard_percent // 100])
    for _ in range(60):
        asked = selection.to_ask("a", devices, 128)
        assert len(asked) <= 128
        tried.update(asked)
        selection.hear("a", dict.fromkeys(audible.intersection(asked), -60), 0)
        selection.choose(set(devices), 0)
    assert tried == set(devices)


def test_only_the_chosen_links_are_measured_and_another_node_stands_in_for_one_that_is_lost():
    bench = Bench()
    levels = {node: {LAMP: -40 - 8 * rank} for rank, node in enumerate(NODES)}
    for node in NODES:
        bench.connect(node)
    bench.hear(20, levels)
    assert [node for node in NODES if LAMP in bench.reports[node].to_ask] == NODES[:MAX_NODES_PER_DEVICE]
    bench.disconnect(NODES[0])
    del levels[NODES[0]]
    bench.hear(20, levels)
    assert {link.receiver for link in bench.windows().links} == {f"esphome/{node}" for node in NODES[:4]}
