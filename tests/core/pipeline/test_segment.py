"""The executor of the aspect stages."""

import attrs
import numpy as np
import polars as pl
import pytest

import sentclust
from sentclust import Detections, Scorer, SentclustError
from sentclust.config.resolve import resolve_pipeline
from sentclust.pipeline import segment
from sentclust.runtime.threads import limit_threads
from sentclust_plugins.detectors.catalogue.method import CatalogueDetector
from sentclust_plugins.scorers.lexicon import LexiconScorer


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(segment, "MIN_SAMPLE_SIZE", 20)
    monkeypatch.setattr(segment, "SAMPLE_BYTES", 1)
    monkeypatch.setattr(segment, "BATCH_BYTES", 400)


@pytest.mark.usefixtures("small_batches")
def test_background_batches_equal_serial_batches(reviews):
    with limit_threads(1):
        expected = sentclust.run(reviews, aspects="auto").mentions
    with limit_threads(3):
        assert sentclust.run(reviews, aspects="auto").mentions.equals(expected)
    assert len(expected) > 50
    assert expected.equals(expected.sort("row", "start", maintain_order=True))


@pytest.mark.usefixtures("small_batches")
def test_error_in_background_names_the_method(monkeypatch, reviews):
    monkeypatch.setattr(CatalogueDetector, "learn", lambda *_: 1 / 0)
    with limit_threads(2), pytest.raises(SentclustError, match="catalogue-terms failed"):
        sentclust.run(reviews, aspects="auto")


def test_default_bind_passes_each_documents_score_to_score(monkeypatch):
    monkeypatch.setattr(LexiconScorer, "bind", Scorer.bind)
    monkeypatch.setattr(
        LexiconScorer,
        "score",
        lambda _, segments, found, scores: scores[segments.rows[found.segments]],
    )
    pipeline = resolve_pipeline({"aspects": {"bed": ["bed"]}})
    finder = segment.MentionFinder(pipeline, pl.Series(["a bed", "the bed"]), np.ones(2, bool))
    mentions = finder.find_mentions(np.array([0, 1]), np.array([0.25, 0.75]), np.array([1, 0]))
    assert mentions.rows.tolist() == [0, 1]
    assert mentions.scores.tolist() == [0.25, 0.75]
    assert mentions.ends.tolist() == [len("the bed"), len("a bed")]


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        ("aspects", 1, "aspects in"),
        ("segments", -1, "segments in"),
        ("stops", 10**6, "inside their segments"),
        ("starts", 10**6, "inside their segments"),
    ],
)
def test_rejects_detection_out_of_range(monkeypatch, reviews, field, value, message):
    valid = Detections(*np.array([[0], [0], [0], [1], [0]]), np.ones(1))
    invalid = attrs.evolve(valid, **{field: np.array([value])})
    monkeypatch.setattr(CatalogueDetector, "detect", lambda *_: invalid)
    with pytest.raises(SentclustError, match=message):
        sentclust.run(reviews, aspects={"bed": ["bed"]})
