import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA, FastICA
from sklearn.metrics import adjusted_rand_score, silhouette_score

from csi_rooms_engine.baseline import papers, papers_table
from csi_rooms_engine.baseline.ica import fast_ica, pca
from csi_rooms_engine.baseline.kmeans import kmeans, silhouette
from csi_rooms_engine.baseline.papers_table import Table
from csi_rooms_engine.types.records import Features, Link
from csi_rooms_engine.types.results import Status

START = 1_800_000_000


def mixture():
    rng = np.random.default_rng(0)
    sources = np.column_stack([rng.laplace(size=(2000, 3)), rng.uniform(-2, 2, (2000, 2))])
    mixed = sources @ rng.normal(size=(5, 80)) + 0.05 * rng.normal(size=(2000, 80))
    return sources, mixed - mixed.mean(0)


def best_matches(ours, theirs):
    return np.abs(np.corrcoef(ours.T, theirs.T)[: ours.shape[1], ours.shape[1] :]).max(0)


def test_fast_ica_finds_scikit_learns_sources():
    sources, mixed = mixture()
    ours = fast_ica(mixed.astype(np.float32), 5, np.random.default_rng(1))
    assert best_matches(ours, FastICA(5, random_state=0).fit_transform(mixed)).min() > 0.999
    assert best_matches(ours, sources).min() > 0.99
    np.testing.assert_allclose(np.cov(ours.T, bias=True), np.eye(5), atol=1e-3)


def test_pca_gives_scikit_learns_scores():
    _, mixed = mixture()
    ours = pca(mixed, 4, np.random.default_rng(1))
    np.testing.assert_allclose(np.abs(ours), np.abs(PCA(4).fit_transform(mixed)), atol=1e-6)


def test_kmeans_and_silhouette_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    points = np.repeat(12 * np.eye(5, 6), [1, 5, 20, 40, 40], axis=0) + rng.normal(size=(106, 6))
    labels = kmeans(points, 5, rng)
    assert adjusted_rand_score(labels, KMeans(5, n_init=10, random_state=0).fit_predict(points)) == 1
    assert silhouette(points, labels) == pytest.approx(silhouette_score(points, labels))


def home(rooms=3, each=3, windows=300, shares=None, width=lambda device: 12):
    """Devices named by room and number, whose features rise while someone is in their room."""
    rng = np.random.default_rng(0)
    where = rng.choice(rooms, windows, p=shares)
    starts = (START + 30 * np.arange(windows)).astype(np.uint32)
    return [
        Features(
            Link("pi", f"{room}-{number}", "bfi", ""),
            starts,
            (0.1 + 0.02 * rng.random((windows, width(number))) + 0.3 * (where == room)[:, None]).astype(np.float16),
        )
        for room in range(rooms)
        for number in range(each)
    ]


def ari(result):
    return adjusted_rand_score([name[0] for name in result.placements], [p.group for p in result.placements.values()])


@pytest.mark.parametrize("rooms", [3, None])
@pytest.mark.parametrize("method", papers.METHODS)
def test_clear_rooms_are_found(method, rooms):
    assert ari(papers.place(home(), method=method, rooms=rooms)) == 1


def test_group_ids_persist():
    memory = {"groups": {"0-0": 7, "2-1": 3}, "moved_at": {"a": 1.0}}
    result = papers.place(home(), memory=memory)
    assert [result.placements[name].group for name in ("0-2", "1-2", "2-2")] == [7, 8, 3]
    assert result.memory["moved_at"] == memory["moved_at"]


def test_ica_sampling_finds_rarely_used_rooms_that_random_sampling_misses():
    features = home(4, shares=[0.94, 0.02, 0.02, 0.02])
    scores = {
        method: np.mean([ari(papers.place(features, method=method, rooms=4, samples=1, seed=s)) for s in range(3)])
        for method in ("ica", "random")
    }
    assert scores["ica"] == 1
    assert scores["random"] < 0.7


def test_mixed_widths_kinds_gaps_and_second_links():
    features = home(width=lambda number: (6, 36, 27)[number])
    first, second, third = features[:3]
    features[0] = Features(first.link, first.starts[:240], first.values[:240])
    features[1] = Features(second.link, second.starts[:150], second.values[:150])
    features.append(Features(second.link._replace(setting="wider"), second.starts[150:], second.values[150:, :9]))
    features[2] = Features(third.link._replace(kind="rssi"), third.starts, third.values[:, :3] * 20)
    assert ari(papers.place(features, rooms=3)) == 1


def test_signal_level_is_ignored_where_there_are_angles():
    features = home()
    noise = np.random.default_rng(0).random((len(features), 300, 3)).astype(np.float16)
    levels = [Features(f.link._replace(kind="rssi"), f.starts, n) for f, n in zip(features, noise, strict=True)]
    assert papers.place(features + levels) == papers.place(features)


def test_devices_that_cannot_be_grouped_say_why():
    features = home()
    starts, values = features[0].starts, features[0].values
    features += [
        Features(Link("pi", "silent", "bfi", ""), starts[:0], values[:0]),
        Features(Link("pi", "brief", "bfi", ""), starts[:3], values[:3]),
        Features(Link("pi", "router", "rssi", "", "router"), starts, values),
    ]
    placements = papers.place(features).placements
    assert [(placements[name].status, placements[name].group) for name in ("silent", "brief", "router")] == [
        (Status.TOO_QUIET, None),
        (Status.TOO_QUIET, None),
        (Status.ACCESS_POINT, None),
    ]
    assert papers.place([]).placements == {}


def test_it_assigns_only_once_it_has_named_the_known_devices_rightly():
    features = home(4, 4)
    right = {f"{room}-{number}": f"room {room}" for room in range(3) for number in range(3)}
    placements = papers.place(features, known=right, rooms=4).placements
    assert {name: p.room for name, p in placements.items() if p.assign} == {f"{r}-3": f"room {r}" for r in range(3)}
    assert placements["3-0"].status is Status.UNNAMED
    assert placements["0-0"].status is Status.KNOWN

    few = papers.place(features, known={"0-0": "room 0"}, rooms=4).placements
    assert (few["0-1"].room, few["0-1"].assign) == ("room 0", False)
    merged = papers.place(features, known=right, rooms=2).placements
    assert not any(p.assign for p in merged.values())


def test_thinning_keeps_the_same_windows_in_any_order(monkeypatch):
    monkeypatch.setattr(papers_table, "MAX_VALUES", 10_000)
    pieces = [
        Features(f.link, f.starts[at : at + 50], f.values[at : at + 50]) for f in home() for at in range(0, 300, 50)
    ]
    table = Table.gather(pieces)
    assert 7_000 < table.side_by_side().size <= 10_000
    assert papers.place(pieces, rooms=3) == papers.place(reversed(pieces), rooms=3)
    assert ari(papers.place(pieces, rooms=3)) == 1


@settings(max_examples=40)
@given(st.integers(0, 999), st.integers(1, 5), st.sampled_from(papers.METHODS), st.none() | st.integers(1, 9))
def test_scraps_of_data_give_every_device_an_answer(seed, devices, method, rooms):
    rng = np.random.default_rng(seed)
    features = []
    for device in range(devices):
        starts = np.flatnonzero(rng.random(rng.integers(1, 9)) < 0.8).astype(np.uint32)
        values = rng.random((len(starts), rng.integers(1, 7))) * rng.integers(2)
        features.append(Features(Link("pi", str(device), "bfi", ""), starts, values.astype(np.float16)))
    with np.errstate(divide="raise", invalid="raise"):
        placements = papers.place(features, method=method, rooms=rooms, known={"0": "Hall"}).placements
    assert len(placements) == devices
    assert all(0 <= p.confidence <= 1 and not p.assign for p in placements.values())
