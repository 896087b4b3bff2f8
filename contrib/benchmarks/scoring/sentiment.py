"""Sentiment by the clusters' names, beside VADER and the methods of Ma, Yuan and Wu (2017)."""

from itertools import product
from math import nan

import numpy as np
import polars as pl
from corpora import DataDirectory
from numpy.typing import NDArray
from sklearn.metrics import f1_score

import sentclust
from scoring import Scores
from sentclust import Corpus, Floats, Result
from sentclust.config.resolve import resolve_pipeline
from sentclust.pipeline.runner import Runner

BALANCED_SHARE = 0.5
SKEWED_SHARES = (0.8, 0.2)
MAX_ONE_SIDED_ROWS = 1000
CALIBRATION_BIN_COUNT = 10
VADER_NEUTRAL_RADIUS = 0.05
"""The compound score below which VADER's documentation calls a text neutral."""

type Classes = NDArray[np.str_]


def score_two_classes(data: DataDirectory, name: str, preset: str) -> Scores:
    """Score the default three outcomes and `-k 2` on a set that has no neutral label."""
    samples = [data.load_sample(name, share) for share in (BALANCED_SHARE, *SKEWED_SHARES)]
    predictions = [get_classes(sentclust.run(sample["text"], preset=preset)) for sample in samples]
    texts, expected = samples[0]["text"], samples[0]["label"].to_numpy()
    two_sided = sentclust.run(texts, preset=preset, k=2)
    vader_accuracy = nan
    if _is_english(name):
        vader_accuracy = float(np.mean((_compute_vader_scores(texts) >= 0) == (expected == "pos")))
    return {
        "Accuracy": np.mean(predictions[0] == expected),
        "Neutral": np.mean(predictions[0] == "neu"),
        "Share error": max(map(_compute_share_error, samples, predictions, strict=True)),
        "Accuracy, `-k 2`": np.mean(get_classes(two_sided) == expected),
        "ECE, `-k 2`": _compute_calibration_error(two_sided, expected),
        "VADER": vader_accuracy,
    }


def score_three_classes(data: DataDirectory, name: str, preset: str) -> Scores:
    """Score the default three outcomes on all of a set that has neutral labels."""
    corpus = data.load_corpus(name)
    expected = corpus["label"].to_numpy().astype(str)
    predicted = get_classes(sentclust.run(corpus["text"], preset=preset))
    errors = [
        abs(np.mean(predicted == side) - np.mean(expected == side)) for side in ("pos", "neg")
    ]
    vader_f1 = nan
    if _is_english(name):
        scores = _compute_vader_scores(corpus["text"])
        conditions = [scores >= VADER_NEUTRAL_RADIUS, scores <= -VADER_NEUTRAL_RADIUS]
        vader_f1 = f1_score(expected, np.select(conditions, ["pos", "neg"], "neu"), average="macro")
    return {
        "Macro F1": f1_score(expected, predicted, average="macro"),
        "Share error": max(errors),
        "VADER, macro F1": vader_f1,
    }


def score_skewed(data: DataDirectory, name: str, preset: str) -> Scores:
    """Score `-k 2` on samples with unequal classes, and on each class alone."""
    scores: Scores = {}
    for share in SKEWED_SHARES:
        sample = data.load_sample(name, share)
        predicted = get_classes(sentclust.run(sample["text"], preset=preset, k=2))
        scores[f"{share:.0%} positive: accuracy"] = np.mean(predicted == sample["label"].to_numpy())
        scores[f"{share:.0%}: share error"] = _compute_share_error(sample, predicted)
    for heading, share in (("Positive only", 1), ("Negative only", 0)):
        sample = data.load_sample(name, share).head(MAX_ONE_SIDED_ROWS)
        predicted = get_classes(sentclust.run(sample["text"], preset=preset, k=2))
        scores[heading] = np.mean(predicted == sample["label"].to_numpy())
    return scores


def score_paper_methods(data: DataDirectory, name: str, preset: str) -> Scores:
    """Score `-k 2` beside the best of the paper's leading settings, which the labels select."""
    sample = data.load_sample(name, BALANCED_SHARE)
    runner = Runner(Corpus(sample, sample["text"], sample["label"]))
    filter_lists = [[], ["adj-adv"]] if _is_english(name) else [[]]  # The tagger is English only.
    accuracies = []
    for filters, weight, cluster in product(
        filter_lists, ("bm25", "dph", "hlm"), ("direct-i2", "direct-h1")
    ):
        settings = {"filter": filters, "weight": weight, "cluster": cluster}
        scores, _ = runner.score_pipeline(resolve_pipeline(settings, {"evaluate": ["accuracy"]}))
        accuracies.append(scores["accuracy"])
    predicted = get_classes(sentclust.run(sample["text"], preset=preset, k=2))
    accuracy = np.mean(predicted == sample["label"].to_numpy())
    return {"Accuracy, `-k 2`": accuracy, "Paper's methods": max(accuracies)}


def get_classes(result: Result) -> Classes:
    """Return `pos`, `neg` or `neu` for each row of `result`. An unassigned row is `neu`."""
    return np.array([name or "neutral" for name in result.names]).astype("U3")


def _is_english(name: str) -> bool:
    return not name.startswith("ar_")


def _compute_share_error(sample: pl.DataFrame, predicted: Classes) -> float:
    """Return the error of the positive share among the rows that are not `predicted` neutral."""
    predicted_share = np.mean(predicted[predicted != "neu"] == "pos")
    return float(abs(predicted_share - np.mean(sample["label"].to_numpy() == "pos")))


def _compute_calibration_error(result: Result, expected: Classes) -> float:
    """Return the expected calibration error of the assigned rows' probability of `pos`."""
    is_assigned = result.labels >= 0
    probabilities = result.cluster_scores[is_assigned]
    bins = np.minimum(probabilities * CALIBRATION_BIN_COUNT, CALIBRATION_BIN_COUNT - 1).astype(int)
    residuals = probabilities - (expected[is_assigned] == "pos")
    return float(np.abs(np.bincount(bins, residuals)).sum() / len(probabilities))


def _compute_vader_scores(texts: pl.Series) -> Floats:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    analyzer = SentimentIntensityAnalyzer()
    return np.array([analyzer.polarity_scores(text)["compound"] for text in texts])
