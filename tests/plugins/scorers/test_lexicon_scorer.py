"""The sentiment of a mention, from its clause and its review."""

import numpy as np
import pytest

from sentclust import Detections
from sentclust_plugins.scorers.lexicon import LexiconScorer
from support.aspects import find_opinions, make_segments

SEEDS = {"food": ["food", "الأكل"], "service": ["service", "الخدمة"], "price": ["price"]}
FILLER = " We drove there on Monday. We drove home on Friday. We took the same road both times."


@pytest.mark.parametrize(
    "text",
    [
        "Great food, awful service",
        "The food was excellent but the service was not good",
        "excellent food and then really terrible service",
        "The service was slow but the food was absolutely wonderful. Loved it, highly recommended!",
        "الأكل ممتاز والخدمة سيئة",
        "الأكل ممتاز، الخدمة ليست جيدة",
    ],
)
def test_opposite_opinions_in_one_review(text):
    assert find_opinions([text], SEEDS) == [{"food": "positive", "service": "negative"}]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The price is high", "negative"),
        ("The price is low", "positive"),
        ("The price is not high", "positive"),
    ],
)
def test_modifier_takes_its_polarity_from_the_aspect(text, expected):
    assert find_opinions([text], SEEDS) == [{"price": expected}]


def test_praise_outweighs_the_lean_of_the_term_itself():
    assert find_opinions(["Good blender for the money."]) == [{"Price": "positive"}]


def test_plain_statement_in_a_long_review_is_neutral():
    text = f"A terrible, awful trip.{FILLER} The food came at eight.{FILLER}"
    assert find_opinions([text], SEEDS) == [{"food": "neutral"}]


def test_review_decides_a_short_clause_without_an_opinion():
    segments = make_segments(["That food"] * 3)
    detections = Detections.from_mask(np.ones((3, 1), bool))
    scores = LexiconScorer().score(segments, detections, np.array([0.0, 0.5, 1.0]))
    expected = 1 / (1 + np.exp(-2.5 * np.tanh(0.8 / 2.5)))
    assert scores == pytest.approx([1 - expected, 0.5, expected])
