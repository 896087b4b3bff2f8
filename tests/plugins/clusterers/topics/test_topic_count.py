"""`-k auto` with the `topics` clusterer."""

import numpy as np
import pytest

from sentclust_plugins.clusterers.topics.topic_count import compute_replication
from support.topics import make_topic_corpus, run_topics


@pytest.mark.parametrize(("k", "size"), [(2, 30), (7, 30), (30, 40), (65, 30)])
def test_finds_the_planted_k_and_reports_other_candidates(k, size):
    scores = run_topics(make_topic_corpus(*[size] * k)[0]).fit.k_scores
    assert next(iter(scores)) == k
    assert len(scores) > 3


def test_does_not_split_a_large_topic():
    assert run_topics(make_topic_corpus(600, 100, 50)[0]).sizes.tolist() == [600, 100, 50]


def test_candidates_do_not_exceed_the_maximum():
    texts, _ = make_topic_corpus(*[30] * 7)
    assert max(run_topics(texts, cluster="topics:most=4").fit.k_scores) == 4


def test_accepts_three_similar_documents():
    assert len(run_topics(["phone screen", "screen screen phone", "phone phone"]).sizes) == 2


def test_replication_matches_a_worked_example():
    assert compute_replication(np.array([0, 0, 1, 1]), np.array([1, 0, 0, 0]), 2) == 0.75
