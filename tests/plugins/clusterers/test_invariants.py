"""Properties that every general-purpose clusterer must have."""

from types import SimpleNamespace

import numpy as np
import pytest

import sentclust
from sentclust import SentclustError, Task
from sentclust.runtime.threads import limit_threads
from sentclust_plugins.clusterers import (
    hierarchical,
    kmeans,
    medoids,
    nc_nmf,
    partitional,
    pca_kmeans,
    spectral,
)
from sentclust_plugins.common.numerics import similarity
from support.vectors import (
    is_same_partition,
    make_random_rows,
    make_topic_rows,
    make_vectors,
)

CLUSTERERS = [
    hierarchical.Upgma(),
    hierarchical.Slink(),
    hierarchical.Clink(),
    hierarchical.AggloI2(),
    hierarchical.AggloH1(),
    medoids.Pam(),
    medoids.Clarans(),
    spectral.SpectUn(),
    spectral.SpectRw(),
    spectral.SpectSy(),
    kmeans.KMeans(),
    pca_kmeans.PcaKMeans(),
    nc_nmf.NcNmf(),
    partitional.DirectI2(),
    partitional.DirectH1(),
    partitional.RbrH1(),
    partitional.DirectI2(optimizer="greedy"),
    partitional.RbrH1(optimizer="greedy"),
    kmeans.KMeans(optimizer="lloyd"),
    nc_nmf.NcNmf(optimizer="multiplicative"),
]
each_clusterer = pytest.mark.parametrize("method", CLUSTERERS, ids=lambda m: type(m).__name__)


def test_methods_reuse_cached_cosines_without_modifying_them(monkeypatch):
    vectors = make_vectors(make_random_rows(0, 60))
    before = similarity.get_cosines(vectors).copy()
    monkeypatch.setattr(similarity, "_build_cosine_writer", None)
    for method in CLUSTERERS:
        method.cluster(vectors, Task(3))
    assert similarity.get_neighbours(vectors, 5).indices.shape == (60, 5)
    assert (similarity.get_cosines(vectors) == before).all()


@each_clusterer
@pytest.mark.parametrize("layout", ["sparse", "dense"])
@pytest.mark.parametrize("common_weight", [0, 0.3])
def test_recovers_separated_groups(method, layout, common_weight):
    rows, groups = make_topic_rows([90, 70, 80], common_weight)
    assert is_same_partition(method.cluster(make_vectors(rows, layout), Task(3)).labels, groups)


@each_clusterer
@pytest.mark.parametrize("layout", ["sparse", "dense"])
@pytest.mark.parametrize(
    "rows",
    [
        [[1, 2]],
        np.eye(3),
        [[1, 0], [-1, 0], [0, 1], [0, -1]],
        -make_random_rows(0, 5),
        make_random_rows(1, 7, low=-1),
        make_random_rows(2, 4).repeat([1, 30, 2, 250], axis=0),
        np.eye(3).repeat(80, axis=0),
        np.eye(4).repeat([1500, 1, 1, 1], axis=0),
        [[1, 0], [2, 0], [3, 0], [0, 1], [0, 1], [0, 2]],
    ],
    ids=[
        "one",
        "unrelated",
        "opposite",
        "negative",
        "signed",
        "duplicates",
        "only-duplicates",
        "rare-rows",
        "parallel",
    ],
)
def test_returns_k_clusters_for_every_k(method, layout, rows):
    vectors = make_vectors(rows, layout)
    for k in range(1, len(np.unique(rows, axis=0)) + 1):
        labels = method.cluster(vectors, Task(k)).labels
        assert set(labels) == set(range(k))
        assert (labels == labels[vectors.first_duplicate_indices]).all()


@each_clusterer
@pytest.mark.parametrize("layout", ["sparse", "dense"])
def test_labels_do_not_depend_on_thread_count(method, layout):
    rows, actual = make_random_rows(0, 400, 80, 0.1), []
    for threads in (1, 3):
        with limit_threads(threads):
            actual.append(method.cluster(make_vectors(rows, layout), Task(4)).labels)
    assert (actual[0] == actual[1]).all()


@each_clusterer
def test_ties_do_not_follow_row_order(method):
    # Only pairs of documents share a term, so a split into halves would reflect the row order.
    rows = np.column_stack([np.eye(150).repeat(2, axis=0), np.eye(300)])
    labels = method.cluster(make_vectors(rows), Task(2)).labels
    assert 0.35 < np.mean(labels == (np.arange(300) < 150)) < 0.65


@pytest.mark.parametrize("name", ["upgma", "agglo-h1", "pam"])
def test_quadratic_method_is_rejected_before_allocation(name, monkeypatch):
    monkeypatch.setattr(
        "psutil.virtual_memory", lambda: SimpleNamespace(available=16 * 10**9, total=16 * 10**9)
    )
    monkeypatch.setattr(similarity, "get_cosines", None)
    with pytest.raises(SentclustError, match=rf"{name} needs .* GB"):
        sentclust.run([f"text {i}" for i in range(80_000)], cluster=name)


@pytest.mark.parametrize(
    "method",
    [
        *CLUSTERERS,
        partitional.Direct("e1"),
        partitional.Bisecting("g1p"),
        hierarchical.Agglomerative("e1"),
    ],
    ids=lambda method: type(method).__name__,
)
@pytest.mark.parametrize(("mean", "scale"), [(0, 1), (-9, 1), (0, 1e25), (0, 1e-25)])
def test_recovers_signed_dense_groups_at_any_mean_and_scale(method, mean, scale):
    rng, groups = np.random.default_rng(0), np.arange(160) % 4
    rows = rng.normal(0, 1, (4, 20))[groups] + rng.normal(0, 0.2, (160, 20))
    vectors = make_vectors((rows - rows.mean(axis=0) + mean) * scale, "dense")
    assert is_same_partition(method.cluster(vectors, Task(4)).labels, groups)
