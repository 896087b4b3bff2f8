"""The gain of `--learn-from`: accuracy on the other rows, with and without a few random labels."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from corpora import MAX_SAMPLE_SIZE, DataDirectory

import sentclust
from scoring import Scores
from scoring.sentiment import BALANCED_SHARE, get_classes
from scoring.topics import compute_matched_accuracy
from sentclust import Bools, Result

SENTIMENT_LABEL_COUNT, SENTIMENT_DRAW_COUNT = 50, 5
TOPIC_LABEL_COUNT, TOPIC_DRAW_COUNT = 100, 3


def score_sentiment_answers(data: DataDirectory, name: str, preset: str) -> Scores:
    """Score `-k 2` on the balanced sample of the set `name`."""
    sample = _limit_rows(data.load_sample(name, BALANCED_SHARE))
    expected = sample["label"].to_numpy()
    baseline = sentclust.run(sample["text"], preset=preset, k=2)
    draws = []
    for result, is_hidden in _fit_draws(
        sample, preset, SENTIMENT_LABEL_COUNT, SENTIMENT_DRAW_COUNT
    ):
        before, after = ((get_classes(r) == expected)[is_hidden].mean() for r in (baseline, result))
        draws.append((before, after, _get_validation_accuracy(result)))
    return _average_draws(draws)


def score_topic_answers(data: DataDirectory, name: str, preset: str) -> Scores:
    """Score the topics by their best matching without labels, and by name with labels."""
    sample = _limit_rows(data.load_corpus(name))
    expected = sample["label"].to_numpy()
    baseline = sentclust.run(sample["text"], preset=preset, k=sample["label"].n_unique())
    draws = []
    for result, is_hidden in _fit_draws(sample, preset, TOPIC_LABEL_COUNT, TOPIC_DRAW_COUNT):
        before = compute_matched_accuracy(expected[is_hidden], baseline.labels[is_hidden])
        after = (np.array(result.names) == expected)[is_hidden].mean()
        draws.append((before, after, _get_validation_accuracy(result)))
    return _average_draws(draws)


def _limit_rows(corpus: pl.DataFrame) -> pl.DataFrame:
    """Return up to `MAX_SAMPLE_SIZE` random rows of `corpus`, in their order."""
    return corpus[np.sort(np.random.default_rng(0).permutation(len(corpus))[:MAX_SAMPLE_SIZE])]


def _fit_draws(
    sample: pl.DataFrame, preset: str, label_count: int, draw_count: int
) -> Iterator[tuple[Result, Bools]]:
    """Yield `draw_count` fits on `label_count` random labels, each with the other rows' mask."""
    for seed in range(draw_count):
        is_hidden = np.random.default_rng(seed).permutation(len(sample)) >= label_count
        answers = sample["label"].clone().scatter(np.flatnonzero(is_hidden), None).to_list()
        k = sample["label"].n_unique()
        yield sentclust.run(sample["text"], preset=preset, k=k, learn_from=answers), is_hidden


def _get_validation_accuracy(result: Result) -> float:
    assert result.cross_validation is not None
    return result.cross_validation.accuracy


def _average_draws(draws: list[tuple[float, float, float]]) -> Scores:
    headings = ("No labels", "With labels", "Cross-validated")
    return dict(zip(headings, np.mean(draws, axis=0), strict=True))
