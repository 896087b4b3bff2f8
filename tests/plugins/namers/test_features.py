"""The `features` namer."""

from math import sqrt

import numpy as np
import polars as pl
import pytest

from sentclust import Clustering
from sentclust.config.resolve import resolve_pipeline
from sentclust.pipeline.vectorize import StageExecutor
from sentclust_plugins.namers.features import Features


def vectorize_texts(texts, weight):
    pipeline = resolve_pipeline({"preset": "plain", "weight": weight})
    return StageExecutor(pl.Series(texts)).compute_vectors(pipeline)[0]


def test_details_match_formulas():
    vectors = vectorize_texts(["apple", "apple pear", "plum"], "binary")
    pair, singleton, empty = Features().name(vectors, Clustering(np.array([0, 0, 1])), 3)
    assert pair.details == {
        "ISim": pytest.approx((1 + sqrt(0.5)) / 2),
        "ISdev": pytest.approx(0, abs=1e-6),
        "ESim": 0,
        "ESdev": 0,
        "descriptive": "apple 85.4%, pear 14.6%",
        "discriminating": "-plum 50.0%, +apple 42.7%, +pear 7.3%",
    }
    assert (singleton.details["ISim"], singleton.details["ISdev"]) == (1, 0)
    assert not empty.details


def test_similarities_match_pairwise_cosines():
    texts = ["apple apple pear", "apple fig", "pear plum", "fig fig", "plum apple", "plum lime"]
    vectors = vectorize_texts(texts, "tf")
    rows = vectors.unit.matrix.toarray()
    cosines = rows[:4] @ rows.T
    inside, outside = cosines[:, :4].mean(axis=1), cosines[:, 4:].mean(axis=1)
    expected = [inside.mean(), inside.std(ddof=1), outside.mean(), outside.std(ddof=1)]

    details = Features().name(vectors, Clustering(np.array([0, 0, 0, 0, 1, 1])), 2)[0].details

    actual = [details[key] for key in ("ISim", "ISdev", "ESim", "ESdev")]
    assert actual == pytest.approx(expected, abs=1e-6)
