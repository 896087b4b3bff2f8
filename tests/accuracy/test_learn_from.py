"""`learn_from` on public corpora, scored on the rows whose answer was not given."""

import numpy as np
import pytest

import sentclust


def draw_answers(labels, known_count):
    """Return a mask of the unknown rows, and `labels` with None at those rows."""
    is_unknown = np.random.default_rng(0).permutation(len(labels)) >= known_count
    return is_unknown, np.where(is_unknown, None, labels).tolist()


@pytest.mark.parametrize(
    ("name", "known_count", "min_accuracy", "min_gain"),
    [
        ("en_sent_drugs", 50, 0.76, -0.005),
        ("d6_kitchen", 50, 0.88, -0.005),
        ("en_sent_horror_games", 400, 0.84, 0.01),
    ],
)
def test_sentiment_accuracy(dataset, name, known_count, min_accuracy, min_gain):
    texts, labels = dataset(name, pos=800, neg=800)
    is_unknown, answers = draw_answers(labels, known_count)
    before, after = (
        (sentclust.run(texts, k=2, learn_from=given).labels == (np.array(labels) == "pos"))
        for given in (None, answers)
    )
    assert after[is_unknown].mean() >= max(min_accuracy, before[is_unknown].mean() + min_gain)


def test_cross_validation_estimates_accuracy_on_other_rows(dataset):
    texts, labels = dataset("en_sent_drugs", pos=800, neg=800)
    is_unknown, answers = draw_answers(labels, 800)
    result = sentclust.run(texts, k=2, learn_from=answers)
    accuracy = (result.labels == (np.array(labels) == "pos"))[is_unknown].mean()
    assert result.cross_validation.accuracy == pytest.approx(accuracy, abs=0.04)
