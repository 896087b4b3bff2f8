"""The `sentiment` preset on public corpora. Each floor is about two points below today's figure."""

import numpy as np
import pytest
from sklearn.metrics import f1_score

import sentclust
from support.sentiment import classify_texts, compute_calibration_error, get_cluster_names


@pytest.mark.parametrize(
    ("name", "positive_count", "negative_count", "min_accuracy"),
    [
        ("d5_electronics", 1000, 1000, 0.88),
        ("d6_kitchen", 1000, 250, 0.89),
        ("d6_kitchen", 250, 1000, 0.89),
        ("d6_kitchen", 1000, 0, 0.95),
        ("en_sent_drugs", 897, 897, 0.78),
        ("en_sent_drugs", 1600, 400, 0.80),
        ("en_sent_employers", 400, 1600, 0.82),
        ("ar_sent_ajgt", 900, 900, 0.84),
        ("ar_sent_restaurants_qaym", 500, 500, 0.82),
    ],
)
def test_two_sides(dataset, name, positive_count, negative_count, min_accuracy):
    texts, labels = dataset(name, pos=positive_count, neg=negative_count)
    result, is_positive = sentclust.run(texts, k=2), np.array(labels) == "pos"
    assigned = result.labels >= 0
    assert (result.labels == is_positive).mean() >= min_accuracy
    assert (result.labels == 1).mean() == pytest.approx(is_positive.mean(), abs=0.1)
    error = compute_calibration_error(result.cluster_scores[assigned], is_positive[assigned])
    # Every employer review lists pros, which lifts the scores of a mostly negative file.
    assert error <= (0.15 if name == "en_sent_employers" else 0.1)


@pytest.mark.parametrize("name", ["en_sent3_tweets", "en_sent3_sentences"])
def test_three_classes(dataset, name):
    texts, labels = dataset(name)
    predicted = [(cluster_name or "neutral")[:3] for cluster_name in classify_texts(texts)]
    assert f1_score(labels, predicted, average="macro") >= 0.57


def test_few_reviews_are_neutral(dataset):
    assert classify_texts(dataset("d6_kitchen", pos=500, neg=500)[0]).count("neutral") < 50


@pytest.mark.parametrize(("name", "max_loss"), [("d6_kitchen", 0.02), ("ar_sent_ajgt", 0.035)])
def test_predict_repeats_run_and_generalises(dataset, name, max_loss):
    texts, labels = dataset(name)
    is_positive, half = np.array(labels) == "pos", len(texts) // 2
    result = sentclust.run(texts[:half], k=2)
    predicted = result.model.predict(texts)
    np.testing.assert_array_equal(predicted.cluster_scores[:half], result.cluster_scores)
    for row in range(0, len(texts), 250):
        assert result.model.predict([texts[row]]).cluster_scores[0] == predicted.cluster_scores[row]
    refitted_accuracy = (sentclust.run(texts[half:], k=2).labels == is_positive[half:]).mean()
    assert (predicted.labels == is_positive)[half:].mean() > refitted_accuracy - max_loss
    assert all(half not in array.shape for array in result.model.state.values())


@pytest.mark.parametrize("name", ["en_topic_bbc", "ar_news_cnn"])
def test_news_is_neutral_in_run_and_predict(dataset, name):
    news = dataset(name)[0][:300]
    tweets_model = sentclust.run(dataset("en_sent3_tweets")[0]).model
    for assignment in (sentclust.run(news), tweets_model.predict(news)):
        assert get_cluster_names(assignment).count("neutral") > 0.8 * len(news)
        assert any("next to no opinion" in warning for warning in assignment.warnings)


def test_news_clusters_are_named_by_keywords(dataset):
    result = sentclust.run(dataset("en_topic_bbc")[0][:400], weight="dph", cluster="direct-h1")
    assert not {"positive", "negative"} & {name.text for name in result.model.names}
    assert any("by topic" in warning for warning in result.warnings)
