"""The default ranking for `-k auto`."""

from math import log

import numpy as np
import pytest

from sentclust import compute_surprise, list_k_candidates
from sentclust.plugin.k_ranking import compute_silhouette
from support.topics import make_topic_corpus, run_topics


@pytest.mark.parametrize(
    ("cluster", "k"), [("direct-i2", 2), ("direct-i2", 7), ("upgma", 7), ("upgma", 56)]
)
def test_finds_the_planted_k_and_reports_other_candidates(cluster, k):
    scores = run_topics(make_topic_corpus(*[30] * k)[0], cluster=cluster).fit.k_scores
    assert next(iter(scores)) == k
    assert len(scores) > 3


def test_surprise_matches_worked_examples():
    expected = 0.8 * log(1.6) + 0.2 * log(0.4)
    assert compute_surprise(np.array([[4.0, 1], [1, 4]])) == pytest.approx(expected)
    assert compute_surprise(np.array([[1.0, 4], [4, 1]])) == 0
    assert compute_surprise(np.zeros((2, 2))) == 0


def test_silhouette_matches_worked_examples():
    mean_cosines = np.array([[0.4, 0.1, 0.2], [0.5, 0.25, -0.1]])
    assert compute_silhouette(mean_cosines, np.array([0, 0])) == pytest.approx(0.5)
    assert compute_silhouette(mean_cosines, np.array([0, 1])) == pytest.approx(0)


def test_candidates_grow_geometrically_up_to_what_the_rows_support():
    assert list_k_candidates(8, 20, 1000) == [8, 9, 10, 12, 14, 16, 19, 20]
    assert list_k_candidates(2, 150, 25) == [2, 3, 4, 5]
    assert list_k_candidates(2, 150, 2000)[-1] == 100
