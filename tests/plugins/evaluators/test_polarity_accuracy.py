"""The `polarity-accuracy` evaluator."""

import pytest

import sentclust
from support.outcomes import score_clustering


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["neg", "pos", "pos", "pos"], 2 / 4),
        (["pos", "neg", "neg", "neg"], 1 / 4),
        (["Negative", "Positive", "neutral", "Positive"], 2 / 3),
        (["سلبي", "إيجابي", "سلبي", "سلبي"], 3 / 4),
        (["0", "1", "0", "1"], 3 / 4),
        (["-1", "1", "0", "0"], 1),
        (["2", "4", "3", "5"], 2 / 3),
        (["1 star", "4.5", "2/5", "★★★"], 1),
        (["1", "2", "1", "2"], None),
        (["1", "9", "3", "10"], None),
        (["sport", "tech", "sport", "tech"], None),
    ],
)
def test_compares_cluster_names_with_parsed_labels(labels, expected):
    score = score_clustering("polarity-accuracy", [0, 1, 0, -1], labels, ("negative", "positive"))
    assert score == (expected and pytest.approx(expected))


def test_baseline_of_star_ratings_is_majority_polarity():
    result = sentclust.run(["great", "good", "fine", "love it", "awful"], labels=[5, 4, 3, 5, 1])
    assert result.baselines["polarity-accuracy"] == 3 / 5


@pytest.mark.parametrize(
    ("evaluator", "expected"),
    [
        ("polarity-accuracy", 3 / 7),
        ("negative-recall", 1 / 2),
        ("positive-recall", 1 / 4),
        ("neutral-recall", 1),
    ],
)
def test_scores_three_classes_by_name(evaluator, expected):
    labels, names = ["1", "2", "4", "5", "5", "5", "3"], ("negative", "positive", "neutral")
    score = score_clustering(evaluator, [0, 1, 1, 0, 2, -1, 2], labels, names)
    assert score == pytest.approx(expected)


def test_neutral_recall_needs_neutral_cluster():
    names = ("negative", "positive")
    assert score_clustering("neutral-recall", [0, 1], ["neg", "neutral"], names) is None
