"""Greedy merging of clusters, against SciPy."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cut_tree, linkage

from sentclust_plugins.common.numerics.merging import (
    compute_angle_cost,
    compute_ward_cost,
    merge_clusters,
)
from support.vectors import is_same_partition, make_random_rows, seeds


@given(seeds, st.integers(2, 30))
def test_ward_merges_match_scipy(seed, n):
    rows = make_random_rows(seed, n, density=1).astype(np.float64)
    expected = cut_tree(linkage(rows, "ward")).T
    for k, labels in merge_clusters(rows @ rows.T, np.ones(n, int), 1, compute_ward_cost).items():
        assert is_same_partition(labels, expected[n - k]) and set(labels) == set(range(k))


def test_angle_cost_merges_parts_of_large_group_before_small_groups():
    sizes = np.array([100, 100, 2, 2])
    sums = sizes[:, None] * np.array([[1, 0.0], [1, 0.2], [0.6, 1], [-0.1, 1]])
    by_angle, by_ward = (
        merge_clusters(sums @ sums.T, sizes, 3, cost)[3].tolist()
        for cost in (compute_angle_cost, compute_ward_cost)
    )
    assert (by_angle, by_ward) == ([0, 0, 1, 2], [0, 1, 2, 2])
