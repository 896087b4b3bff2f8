"""The contingency-table evaluators, against independently computed values."""

from math import log

import pytest
from hypothesis import given
from sklearn import metrics

from support.outcomes import CLUSTER_CLASS_PAIRS, EXAMPLE_CLUSTERS, EXAMPLE_LABELS, score_clustering


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("accuracy", 5 / 8),
        ("balanced-accuracy", (3 / 5 + 2 / 3) / 2),
        ("purity", 5 / 8),
        ("f-measure", 5 / 8 * 6 / 9 + 3 / 8 * 4 / 6),
        ("entropy", (3 * log(4 / 3) + log(4) + 2 * log(3 / 2) + log(3)) / 8 / log(2)),
    ],
)
def test_score_matches_formula_with_unassigned_document(name, expected):
    assert score_clustering(name, EXAMPLE_CLUSTERS, EXAMPLE_LABELS) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("name", "reference"),
    [("nmi", metrics.normalized_mutual_info_score), ("ari", metrics.adjusted_rand_score)],
)
@given(CLUSTER_CLASS_PAIRS)
def test_score_matches_scikit_learn(name, reference, pairs):
    clusters, labels = zip(*pairs, strict=True)
    expected = reference(labels, clusters)
    assert score_clustering(name, clusters, labels) == pytest.approx(expected, abs=1e-9)
