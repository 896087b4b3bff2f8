"""PAM and CLARANS against naive evaluation of every swap."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentclust import Task
from sentclust_plugins.clusterers.medoids import Clarans, Pam
from sentclust_plugins.clusterers.medoids.pam import compute_swap_gains
from sentclust_plugins.common.numerics import similarity
from support.vectors import make_random_rows, make_vectors, normalize_rows, seeds


def compute_naive_gains(cosines, medoids):
    """Return the gain of the best swap of each document for one of `medoids`."""
    cosines = cosines.astype(np.float64)
    remaining_cosines = [
        cosines[np.delete(medoids, m)].max(axis=0, initial=-2) for m in range(len(medoids))
    ]
    totals = np.max(
        [np.maximum(cosines, remaining).sum(axis=1) for remaining in remaining_cosines], axis=0
    )
    totals[medoids] = -np.inf
    return totals - cosines[medoids].max(axis=0).sum()


@given(seeds, st.integers(8, 150), st.integers(1, 8))
def test_swap_gains_match_naive_gains(seed, n, k):
    cosines = similarity.get_cosines(make_vectors(make_random_rows(seed, n, density=0.2, low=-1)))
    medoids = np.random.default_rng(seed).choice(n, k, replace=False)
    expected = compute_naive_gains(cosines, medoids)
    np.testing.assert_allclose(compute_swap_gains(cosines, medoids), expected, atol=1e-9)


@given(seeds, st.integers(12, 300), st.integers(1, 12), st.sampled_from([0, 16]))
def test_pam_result_is_local_optimum(seed, n, k, kicks):
    vectors = make_vectors(make_random_rows(seed, n, 30, 0.15, low=-0.3))
    medoids = Pam(kicks).find_medoids(vectors, Task(k, seed))
    assert len(set(medoids)) == k
    assert compute_naive_gains(similarity.get_cosines(vectors), medoids).max() < 1e-6


@pytest.mark.parametrize("seed", range(5))
def test_pam_finds_global_optimum_of_small_corpus(seed):
    rows = make_random_rows(seed, 25)
    cosines = normalize_rows(rows) @ normalize_rows(rows).T
    best = max(cosines[list(chosen)].max(axis=0).sum() for chosen in combinations(range(25), 3))
    assert Pam().cluster(make_vectors(rows), Task(3)).scores.sum() == pytest.approx(best)


@given(seeds, st.integers(1, 4))
def test_clarans_reaches_local_optimum_with_large_maxneighbor(seed, k):
    vectors = make_vectors(make_random_rows(seed, 20, low=-1))
    medoids = Clarans(maxneighbor=3000).find_medoids(vectors, Task(k, seed))
    assert compute_naive_gains(similarity.get_cosines(vectors), medoids).max() < 1e-6


def test_clarans_runs_without_cached_cosines(monkeypatch):
    rows = make_random_rows(0, 200)
    expected = Clarans().cluster(make_vectors(rows), Task(4)).labels
    monkeypatch.setattr(similarity, "MAX_CACHED_ROWS", 10)
    monkeypatch.setattr(similarity, "get_cosines", None)
    assert (Clarans().cluster(make_vectors(rows), Task(4)).labels == expected).all()


@pytest.mark.parametrize("method", [Pam(), Clarans()])
def test_row_orthogonal_to_all_medoids_joins_nearest_centroid(method):
    rows = np.eye(4)[[0, 0, 0, 0, 1, 1, 1, 1, 2, 3]]
    rows[0, 2] = rows[4, 3] = 0.1
    actual = method.cluster(make_vectors(rows), Task(2))
    first, second = actual.labels[[0, 4]]
    assert first != second
    assert actual.labels[8:].tolist() == [first, second]
    assert method.assign(make_vectors(rows[9:]), actual.state).labels == [second]
