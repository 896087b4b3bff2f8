"""Principal components against a dense SVD."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from sentclust import Task
from sentclust_plugins.clusterers.pca_kmeans import PcaKMeans, compute_principal_components
from support.vectors import (
    is_same_partition,
    make_random_rows,
    make_topic_rows,
    make_vectors,
    normalize_rows,
    seeds,
)


@settings(max_examples=12)
@given(seeds, st.sampled_from([20, 300]), st.integers(1, 12), st.sampled_from(["sparse", "dense"]))
def test_principal_components_match_the_svd(seed, n, count, layout):
    rows = make_random_rows(seed, n, low=-0.3) * 0.8 ** np.arange(12)
    u, s, _ = np.linalg.svd(
        normalize_rows(rows) - normalize_rows(rows).mean(axis=0), full_matrices=False
    )
    expected, actual = (
        (u * s)[:, :count],
        compute_principal_components(make_vectors(rows, layout), count),
    )
    np.testing.assert_allclose(actual @ actual.T, expected @ expected.T, atol=2e-3)


def test_pca_clips_dimensions_to_width():
    rows, groups = make_topic_rows([150, 150])
    assert is_same_partition(PcaKMeans(500).cluster(make_vectors(rows), Task(2)).labels, groups)
