"""k-means against dense arithmetic."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.cluster import KMeans as ReferenceKMeans

from sentclust import Offset, Task, Vectors
from sentclust_plugins.clusterers.kmeans import KMeans
from sentclust_plugins.clusterers.kmeans.points import Points
from support.vectors import (
    is_same_partition,
    make_random_rows,
    make_vectors,
    seeds,
)


def compute_squared_error(rows, labels):
    return sum(np.sum(labels == c) * rows[labels == c].var(axis=0).sum() for c in set(labels))


def make_row_centred_vectors(rows):
    """Return `rows` minus their row means, in the offset layout."""
    plain = make_vectors(rows)
    return Vectors(plain.matrix, plain.counts, Offset(rows.mean(axis=1), np.ones(rows.shape[1])))


@settings(max_examples=25)
@given(seeds, st.integers(1, 5), st.sampled_from(["sparse", "dense", "offset"]))
def test_kmeans_result_is_local_optimum(seed, k, layout):
    rows = make_random_rows(seed, 25, low=-0.3) * np.arange(1, 26)[:, None]
    vectors = make_row_centred_vectors(rows) if layout == "offset" else make_vectors(rows, layout)
    if layout == "offset":
        rows = rows - rows.mean(axis=1, keepdims=True)
    labels = KMeans().cluster(vectors, Task(k, seed)).labels
    moved = (np.where(np.arange(25) == i, c, labels) for i in range(25) for c in range(k))
    assert (
        min(compute_squared_error(rows, m) for m in moved)
        > compute_squared_error(rows, labels) - 1e-3
    )
    assert (
        KMeans().assign(vectors, KMeans().compute_centroids(vectors, labels, k)).labels == labels
    ).all()


@pytest.mark.parametrize("layout", ["sparse", "dense"])
@pytest.mark.parametrize(("shift", "scale"), [(0, 1), (1e4, 1), (0, 1e-12), (0, 1e12)])
def test_kmeans_is_invariant_to_shift_and_scale(layout, shift, scale):
    rows = np.array([[1, 1], [2, 2], [10, 10], [11, 11]]) * scale + shift
    assert is_same_partition(
        KMeans().cluster(make_vectors(rows, layout), Task(2)).labels, [0, 0, 1, 1]
    )


def test_kmeans_converges_on_rows_outside_sample(monkeypatch):
    monkeypatch.setattr("sentclust_plugins.clusterers.kmeans.tuning.MIN_SAMPLE_SIZE", 30)
    monkeypatch.setattr("sentclust_plugins.clusterers.kmeans.tuning.SAMPLE_ROWS_PER_CLUSTER", 1)
    rows = make_random_rows(0, 300, density=1)
    labels = KMeans().cluster(make_vectors(rows, "sparse"), Task(4)).labels
    means = np.array([rows[labels == cluster].mean(axis=0) for cluster in range(4)])
    assert (np.square(rows[:, None] - means).sum(axis=2).argmin(axis=1) == labels).all()


def test_kmeans_does_not_densify_offset():
    rows = make_random_rows(0, 1500, 4000, 0.002)
    vectors = make_row_centred_vectors(rows)
    KMeans().prepare()
    tracemalloc.start()
    KMeans().cluster(vectors, Task(2))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < rows.nbytes / 4


@pytest.mark.parametrize("iteration_count", [1, 2, 100])
def test_lloyd_iterations_match_scikit_learn(iteration_count):
    rows = make_random_rows(0, 200, density=1, low=-1)
    initial_labels = np.arange(200, dtype=np.int32) % 4
    means = np.array([rows[initial_labels == cluster].mean(axis=0) for cluster in range(4)])
    points = Points.from_matrix(make_vectors(rows).matrix, np.zeros(200), np.zeros(200))
    # scikit-learn assigns once more after its last iteration.
    actual = points.run_lloyd(initial_labels[None], 4, iteration_count + 1).labels
    reference = ReferenceKMeans(4, init=means, max_iter=iteration_count, tol=0).fit(rows)
    assert actual.tolist() == reference.labels_.tolist()


def test_lloyd_stops_at_fixed_point_that_hartigan_improves():
    rows = make_random_rows(0, 150, 100, 0.1)
    vectors, method = make_row_centred_vectors(rows), KMeans(optimizer="lloyd")
    labels = method.cluster(vectors, Task(5)).labels
    assert (
        method.assign(vectors, method.compute_centroids(vectors, labels, 5)).labels == labels
    ).all()
    rows = rows - rows.mean(axis=1, keepdims=True)
    hartigan_labels = KMeans().cluster(vectors, Task(5)).labels
    assert compute_squared_error(rows, hartigan_labels) < compute_squared_error(rows, labels)
