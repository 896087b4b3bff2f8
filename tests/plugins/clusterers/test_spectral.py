"""The spectral methods against dense eigenvectors, and on disconnected graphs."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.linalg import eigh

from sentclust import Task
from sentclust.runtime.diagnostics import Diagnostics, record_diagnostics
from sentclust_plugins.clusterers.spectral import SpectRw, SpectSy, SpectUn
from support.vectors import (
    is_same_partition,
    make_random_rows,
    make_topic_rows,
    make_vectors,
    normalize_rows,
    seeds,
)

each_variant = pytest.mark.parametrize("variant", [SpectUn, SpectRw, SpectSy])


def compute_naive_embedding(variant, rows, k):
    cosines = normalize_rows(rows) @ normalize_rows(rows).T
    np.fill_diagonal(cosines, -1)
    is_neighbour = cosines >= np.sort(cosines)[:, [-20]]
    weights = np.where(is_neighbour | is_neighbour.T, np.maximum(cosines, 0), 0)
    degrees = np.diag(weights.sum(axis=1))
    points = eigh(degrees - weights, None if variant is SpectUn else degrees)[1][:, :k]
    return normalize_rows(np.sqrt(degrees) @ points) if variant is SpectSy else points


def assert_same_embedding(variant, rows, k):
    members, points = variant().embed_vectors(make_vectors(rows), k)
    expected = compute_naive_embedding(variant, rows, k)[members]
    assert len(members) == len(rows)
    # Products of rows, because the signs and the rotation of eigenvectors are arbitrary.
    products = expected @ expected.T
    np.testing.assert_allclose(points @ points.T, products, atol=1e-3 * products.max())


@each_variant
@settings(max_examples=8)
@given(seeds, st.sampled_from([30, 260]), st.integers(2, 6))
def test_embedding_matches_dense_eigenvectors(variant, seed, n, k):
    assert_same_embedding(variant, make_random_rows(seed, n, density=1, low=-1), k)


@each_variant
def test_embedding_is_exact_with_fewer_components_than_k(variant):
    assert_same_embedding(variant, make_topic_rows([230, 60, 40])[0], 5)


@each_variant
def test_separates_weakly_connected_groups(variant):
    rows, groups = make_topic_rows([100, 100, 100, 1], 0)
    rows[-1, :24] = rows[[0, 100, 200], :24].sum(axis=0) * 1e-3
    labels = variant().cluster(make_vectors(rows), Task(3)).labels
    assert is_same_partition(labels[:-1], groups[:-1])


@each_variant
def test_small_components_do_not_become_clusters(variant):
    rows, groups = make_topic_rows([100, 100, 2, 1, 1])
    rows[0] += rows[100] * 0.9
    diagnostics = Diagnostics()
    with record_diagnostics(diagnostics):
        labels = variant().cluster(make_vectors(rows), Task(2)).labels
    assert is_same_partition(labels[1:200], groups[1:200])
    assert labels.min() == 0
    assert (
        "4 connected components" in diagnostics.warnings[0]
        and "other 4 documents" in diagnostics.warnings[0]
    )


@each_variant
def test_components_are_not_split_when_they_exceed_k(variant):
    rows, groups = make_topic_rows([60, 50, 40, 30])
    labels = variant().cluster(make_vectors(rows), Task(2)).labels
    assert labels[0] != labels[60]
    assert len(set(zip(groups, labels, strict=True))) == 4
