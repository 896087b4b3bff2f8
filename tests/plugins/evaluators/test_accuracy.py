"""The `accuracy` evaluator."""

from collections import Counter
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sentclust
from support.outcomes import CLUSTER_CLASS_PAIRS, score_clustering

EQUATION_2 = "accuracy:unassigned=largest"


@given(CLUSTER_CLASS_PAIRS)
def test_matches_exhaustive_search_over_matchings(pairs):
    clusters, labels = zip(*pairs, strict=True)
    max_correct_count = max(
        sum(matching[cluster] == label for cluster, label in pairs)
        for matching in permutations(range(4))
    )
    expected = max_correct_count / len(pairs)
    assert score_clustering("accuracy", clusters, labels) == pytest.approx(expected)


def test_unassigned_documents_join_largest_cluster_whatever_their_class():
    # Cluster 1 is xx and cluster 0 is y. Adding xyy to cluster 1 gains one correct document.
    clusters, labels = [0, 1, 1, -1, -1, -1], list("yxxxyy")
    assert score_clustering("accuracy", clusters, labels) == pytest.approx(3 / 6)
    assert score_clustering(EQUATION_2, clusters, labels) == pytest.approx(4 / 6)


@given(st.lists(st.tuples(st.integers(-1, 1), st.integers(0, 1)), min_size=1, max_size=30))
def test_unassigned_largest_is_equation_2_with_lower_bound_one_half(pairs):
    clusters, labels = zip(*pairs, strict=True)
    largest_cluster = max((0, 1), key=clusters.count)
    cells = Counter(
        (largest_cluster if cluster < 0 else cluster, label) for cluster, label in pairs
    )
    a, b, c, d = cells[0, 0], cells[1, 0], cells[0, 1], cells[1, 1]
    score = score_clustering(EQUATION_2, clusters, labels, cluster_names=("a", "b"))
    assert score == pytest.approx(max(a + d, b + c) / (a + b + c + d))
    assert score >= 0.5


def test_ignores_unlabelled_documents():
    texts = ["cat dog", "dog cat", "oil gas", "gas oil", "oil gas gas"]
    result = sentclust.run(texts, labels=["pet", "pet", "fuel", None, ""], preset="plain")
    assert result.scores["accuracy"] == 1
    assert result.baselines["accuracy"] == pytest.approx(2 / 3)
