"""Cached cosines and neighbours, and the evaluators that use them."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import silhouette_score

from sentclust import Outcome
from sentclust.runtime.diagnostics import Diagnostics, record_diagnostics
from sentclust.runtime.threads import limit_threads
from sentclust_plugins.common.numerics import similarity
from sentclust_plugins.evaluators.knn_agreement import KnnAgreement
from sentclust_plugins.evaluators.silhouette import Silhouette
from support.vectors import (
    make_random_rows,
    make_topic_rows,
    make_vectors,
    normalize_rows,
    seeds,
)

LAYOUTS = ("sparse", "dense", "offset")


def compute_expected_unit_rows(rows, layout):
    return normalize_rows(rows - rows.mean(axis=0) if layout == "offset" else rows)


@given(seeds, st.integers(5, 200), st.sampled_from(LAYOUTS), st.sampled_from([0.02, 0.06, 0.5]))
def test_cosines_match_dense_product(seed, n, layout, density):
    rows = make_random_rows(seed, n, 40, density, low=-1)
    shuffled = compute_expected_unit_rows(rows, layout)[similarity.get_permutation(n)]
    actual = similarity.get_cosines(make_vectors(rows, layout))
    np.testing.assert_allclose(actual, shuffled @ shuffled.T, atol=1e-5)
    assert layout != "sparse" or (actual == actual.T).all()


@given(seeds, st.integers(2, 150), st.integers(1, 30))
def test_neighbours_match_sorted_cosines(seed, n, count):
    vectors = make_vectors(make_random_rows(seed, n, 30, 0.1, low=-1))
    actual, cosines = (
        similarity.get_neighbours(vectors, count),
        similarity.get_cosines(vectors).copy(),
    )
    np.fill_diagonal(cosines, -np.inf)
    assert (actual.cosines == -np.sort(-cosines)[:, : min(count, n - 1)]).all()
    assert (np.take_along_axis(cosines, actual.indices, 1) == actual.cosines).all()
    assert all(len(set(row)) == len(row) for row in actual.indices)


def test_streamed_neighbours_match_without_quadratic_memory(monkeypatch):
    rows = make_random_rows(0, 3000, 60, 0.05)
    stored, vectors = similarity.get_neighbours(make_vectors(rows), 20), make_vectors(rows)
    monkeypatch.setattr(similarity, "MAX_CACHED_ROWS", 100)
    tracemalloc.start()
    with limit_threads(2):
        streamed = similarity.get_neighbours(vectors, 20)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (streamed.indices == stored.indices).all()
    assert peak < 3000 * 3000


def make_outcome(vectors, labels):
    """Return an outcome with `labels` as both the clusters and the classes."""
    labels, names = np.asarray(labels), tuple(map(str, range(max(labels) + 1)))
    return Outcome(labels, names, labels, names, (vectors, np.arange(len(labels))))


def test_knn_agreement_matches_worked_example():
    angles = np.radians([0, 10, 30, 70, 80, 31])
    vectors = make_vectors(np.column_stack([np.cos(angles), np.sin(angles)]))
    outcome = make_outcome(vectors, [0, 0, 1, 1, 1, -1])
    assert KnnAgreement(r=1).score(outcome) == pytest.approx(4 / 5)
    assert KnnAgreement(r=2).score(outcome) == pytest.approx((0.5 + 0.5 + 0 + 1 + 1) / 5)
    assert KnnAgreement(r=20).score(outcome) == pytest.approx((1 + 1 + 2 + 2 + 2) / 20)
    assert KnnAgreement().score(make_outcome(vectors, [0, -1, -1, -1, -1, -1])) is None


def test_knn_agreement_is_at_chance_on_unrelated_documents_sorted_by_class():
    outcome = make_outcome(make_vectors(np.eye(400)), np.arange(400) // 200)
    assert KnnAgreement().score(outcome) == pytest.approx(0.5, abs=0.04)


@given(seeds, st.integers(2, 6), st.sampled_from(LAYOUTS))
def test_silhouette_matches_scikit_learn(seed, k, layout):
    rows, labels = (
        make_random_rows(seed, 20, low=-1),
        np.random.default_rng(seed).integers(-1, k, 20),
    )
    labels[:2] = 0, 1
    is_assigned = labels >= 0
    expected = silhouette_score(
        compute_expected_unit_rows(rows, layout)[is_assigned], labels[is_assigned], metric="cosine"
    )
    actual = Silhouette().score(make_outcome(make_vectors(rows, layout), labels))
    assert actual == pytest.approx(expected, abs=1e-5)


def test_silhouette_requires_two_clusters():
    assert Silhouette().score(make_outcome(make_vectors(np.eye(3)), [1, 1, -1])) is None


@pytest.mark.parametrize("evaluator", [Silhouette, KnnAgreement])
def test_sampled_score_is_close_and_warns(evaluator):
    rows, groups = make_topic_rows([300, 300], 1.0)
    outcome = make_outcome(make_vectors(rows), np.where(np.arange(600) % 7, groups, 1 - groups))
    diagnostics = Diagnostics()
    with record_diagnostics(diagnostics):
        exact = evaluator().score(outcome)
        assert not diagnostics.warnings
        assert evaluator(sample=300).score(outcome) == pytest.approx(exact, abs=0.06)
    assert "sample of 300 of 600" in diagnostics.warnings[0]
