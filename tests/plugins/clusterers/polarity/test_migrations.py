"""A model saved by release 0.1.0."""

import pytest

import sentclust
from support.paths import FIXTURES
from support.sentiment import get_cluster_names

RELEASED_SCORES = [0.9997432, 1.08e-05, 2.51e-05]
"""What release 0.1.0 predicts for the texts below."""


@pytest.fixture
def model():
    return sentclust.load(FIXTURES / "model-format-1/sentiment.model")


def test_keeps_its_k_words_and_scores(model):
    predicted = model.predict(["The battery is good.", "It is slow and it crackles.", "Bad lid"])
    assert [name.text for name in model.names] == ["negative", "positive"]
    assert get_cluster_names(predicted) == ["positive", "negative", "negative"]
    assert predicted.cluster_scores == pytest.approx(RELEASED_SCORES, abs=1e-6)


def test_gives_no_confident_score_without_evidence(model):
    assert model.predict(["No comment"]).cluster_scores[0] == pytest.approx(0.5, abs=0.15)
