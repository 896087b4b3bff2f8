"""Seeded topics."""

import numpy as np
import pytest

import sentclust
from sentclust_plugins.clusterers.topics.seeds import fit_threshold, propagate_anchors
from support.topics import make_topic_corpus, run_topics


def test_seeded_topics_keep_their_names_and_absent_seeds_cause_warnings():
    texts, _ = make_topic_corpus(60, 60, 60)
    words = {"last": ["c2w1", "c2w2", "unicorn"], "first": ["c0w5"], "absent": ["c0w1 zebra"]}
    result = run_topics(texts, words=words)
    assert set(result.names[:60]) == {"first"}
    assert set(result.names[120:]) == {"last"}
    assert not {"first", "last", "absent", None} & set(result.names[60:120])
    assert all(cluster.keywords for cluster in result.clusters)
    warnings = " ".join(result.warnings)
    assert "'unicorn'" in warnings
    assert "'absent'" in warnings
    assert "c2w1" not in warnings
    assert result.model.predict(texts).names == result.names


def test_unrelated_text_is_unassigned_when_every_topic_is_seeded(tmp_path):
    texts, _ = make_topic_corpus(60, 60, 60)
    result = run_topics(texts, k=2, words={"first": ["c0w1", "c0w2"], "second": ["c1w1", "c1w2"]})
    assert result.names == ["first"] * 60 + ["second"] * 60 + [None] * 60
    result.model.save(tmp_path / "model")
    new_texts, _ = make_topic_corpus(20, 20, 20, seed=1)
    names = sentclust.load(tmp_path / "model").predict(new_texts).names
    assert names == ["first"] * 20 + ["second"] * 20 + [None] * 20


def test_seeds_override_the_unsupervised_grouping():
    texts, _ = make_topic_corpus(60, 60)
    seeds = ["battery", "delivery"]
    texts = [f"{' '.join(text.split()[:15])} {seeds[row % 2]}" for row, text in enumerate(texts)]
    result = run_topics(texts, k=2, words={"power": ["batteries"], "post": ["delivery"]})
    assert result.names == ["power", "post"] * 60


def test_passing_mention_in_a_long_document_does_not_decide_its_topic():
    texts, _ = make_topic_corpus(60, 60)
    texts[-1] = " ".join(texts[-10:]) + " c0w1"
    result = run_topics(texts, k=2, words={"first": ["c0w1", "c0w2"]})
    assert set(result.names[:60]) == {"first"}
    assert result.names[-1] == result.names[-2] != "first"


def test_seeds_that_the_filters_drop_still_count():
    texts, _ = make_topic_corpus(30, 30)
    texts += ["Very dirty!", "A dirty c0w1", "The zebra"]
    words = {"cleanliness": ["dirty"], "wildlife": ["zebras"]}
    result = sentclust.run(texts, preset="subjects", words=words)
    assert result.names[-3:] == ["cleanliness", "cleanliness", "wildlife"]
    assert not any("seed" in warning for warning in result.warnings)


def test_anchors_propagate_from_a_few_known_rows():
    labels = np.repeat(np.arange(3), 30)
    points = np.eye(20)[labels] + np.random.default_rng(0).normal(0, 0.1, (90, 20))
    points = (points / np.linalg.norm(points, axis=1, keepdims=True)).astype(np.float32)
    anchors = np.zeros((90, 2), np.float32)
    anchors[:3, 0] = anchors[30:33, 1] = 1
    expected = [0] * 30 + [1] * 30 + [-1] * 30
    assert propagate_anchors(points @ points.T, anchors, seed=0).tolist() == expected


@pytest.mark.parametrize(
    ("is_member", "expected"), [([1, 0, 1], 0.3), ([1, 1, 1], 0.05), ([0, 0, 0], 2)]
)
def test_threshold_lies_midway_between_members_and_others(is_member, expected):
    threshold = fit_threshold(np.array([0.5, 0.1, 0.8]), np.array(is_member, bool))
    assert threshold == pytest.approx(expected)
