"""The agglomerative methods against naive agglomeration, SciPy and CLUTO."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster import hierarchy

import sentclust
from sentclust import Task
from sentclust_plugins.clusterers import hierarchical
from sentclust_plugins.clusterers.hierarchical.linkage import cut_linkage, get_linkage
from sentclust_plugins.common.numerics import criteria
from support.vectors import is_same_partition, make_random_rows, make_vectors, normalize_rows, seeds

LINKAGES = {"upgma": "average", "slink": "single", "clink": "complete"}


def compute_merge_regrets(rows, tree, criterion):
    """Yield the relative gap between each merge's `criterion` value and the best possible one."""
    rows, n = normalize_rows(rows), len(rows)
    sums, sizes, total = dict(enumerate(rows)), dict.fromkeys(range(n), 1), rows.sum(axis=0)
    sign = -1 if criterion in criteria.MINIMIZED_CRITERIA else 1
    term_names = criteria.RATIO_CRITERIA.get(criterion, (criterion,))

    def compute_terms(cluster_sums, size):
        return np.array(
            [
                criteria.compute_terms(
                    p, (cluster_sums * cluster_sums).sum(1), size, cluster_sums @ total
                )
                for p in term_names
            ]
        )

    for step, merged in enumerate(tree[:, :2].astype(int).tolist()):
        nodes, cluster_sums, size = (
            list(sums),
            np.array([*sums.values()]),
            np.array([*sizes.values()]),
        )
        a, b = np.array(list(combinations(range(len(nodes)), 2))).T
        current = compute_terms(cluster_sums, size)
        after = (
            current.sum(1)[:, None]
            + compute_terms(cluster_sums[a] + cluster_sums[b], size[a] + size[b])
            - current[:, a]
            - current[:, b]
        )
        values = sign * (after[0] / after[1] if len(term_names) == 2 else after[0])
        (chosen,) = values[(a == nodes.index(merged[0])) & (b == nodes.index(merged[1]))]
        yield (values.max() - chosen) / abs(chosen)
        sums[n + step] = sum(sums.pop(node) for node in merged)
        sizes[n + step] = sum(sizes.pop(node) for node in merged)


@pytest.mark.parametrize("criterion", criteria.CRITERIA)
@settings(max_examples=15)
@given(seeds, st.integers(2, 60), st.sampled_from([0.05, 0.5]), st.sampled_from([0, -0.2]))
def test_every_merge_is_optimal(criterion, seed, n, density, low):
    rows = make_random_rows(seed, n, 20, density, low)
    tree = hierarchical.Agglomerative(criterion).cluster(make_vectors(rows), Task(1)).tree
    adapted = criteria.adapt_to_criterion(make_vectors(rows), criterion).sparse.toarray()
    assert max(compute_merge_regrets(adapted, tree, criterion)) < 1e-6


@pytest.mark.parametrize("scheme", LINKAGES)
@given(seeds, st.integers(2, 120), st.sampled_from(["sparse", "dense"]))
def test_linkage_matches_scipy(scheme, seed, n, layout):
    rows = make_random_rows(seed, n, density=1, low=-1)
    expected = hierarchy.linkage(normalize_rows(rows), LINKAGES[scheme], "cosine")
    tree = get_linkage(make_vectors(rows, layout), scheme)
    np.testing.assert_allclose(hierarchy.cophenet(tree), hierarchy.cophenet(expected), atol=1e-5)


@pytest.mark.parametrize("scheme", [*LINKAGES, *criteria.CRITERIA])
@given(seeds, st.integers(1, 20), st.sampled_from([0, -1]))
def test_linkage_is_valid_and_cuts_at_every_k(scheme, seed, n, low):
    rows = make_random_rows(seed, n, 6, 0.2, low)
    tree = get_linkage(make_vectors(np.vstack([rows, rows, -rows if low else rows])), scheme)
    assert hierarchy.is_valid_linkage(tree) and hierarchy.is_monotonic(tree)
    assert np.isfinite(tree).all() and tree[-1, 3] == 3 * n
    assert all(set(cut_linkage(tree, k)) == set(range(k)) for k in range(1, 3 * n + 1))


def test_i2_matches_worked_example():
    tree = get_linkage(make_vectors([[1, 0], [0, 1], [3, 4]]), "i2")
    decreases = [2 - np.hypot(0.6, 1.8), 3 - np.hypot(1.6, 1.8)]
    np.testing.assert_allclose(tree, [[1, 2, decreases[0], 2], [0, 3, decreases[1], 3]], atol=1e-6)


def test_complete_link_ties_give_balanced_clusters():
    labels = hierarchical.Clink().cluster(make_vectors(np.eye(100)), Task(2)).labels
    assert np.bincount(labels).min() > 25


def test_weighted_links_reuse_unweighted_linkage():
    vectors, task = make_vectors(make_random_rows(0, 10)), Task(2)
    assert hierarchical.AggloWslink().cluster(vectors, task).tree is get_linkage(vectors, "slink")
    assert hierarchical.AggloWclink().cluster(vectors, task).tree is get_linkage(vectors, "clink")


@pytest.mark.parametrize(
    ("matrix", "k", "scheme"),
    [("tr23", 6, scheme) for scheme in (*LINKAGES, "i2", "h1", "wslink", "wclink")]
    + [("re0", 13, "upgma"), ("re0", 13, "slink")],
)
def test_partition_matches_cluto(shared, matrix, k, scheme):
    result = sentclust.run(
        sentclust.read(shared / "cluto" / "matrices" / f"{matrix}.mat"),
        filter="min-df:from-rows=500",
        cluster=scheme if scheme in LINKAGES else f"agglo-{scheme}",
        k=k,
    )
    expected = np.loadtxt(shared / "cluto" / "expected" / f"{matrix}.agglo-{scheme}.clustering.{k}")
    assert is_same_partition(result.labels, expected)
