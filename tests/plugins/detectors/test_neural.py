"""The encoder's corrections of the catalogue's terms."""

import numpy as np
import pytest

from sentclust import AspectTask
from sentclust.testing import check
from sentclust_plugins.detectors import neural
from sentclust_plugins.detectors.neural import NeuralDetector, fit_relevance
from support.aspects import make_segments
from support.tiny_encoder import build_tiny_encoder


class SubjectEmbedder:
    """Embeds a text by whether it is about power."""

    def embed_unit(self, texts, max_windows):
        is_power = texts.str.contains("battery|juice").to_numpy()
        return np.eye(2, dtype=np.float32)[is_power.astype(int)]


def test_relevance_is_scaled_by_leave_one_out():
    generator = np.random.default_rng(0)
    vectors, targets = generator.normal(size=(30, 4)), np.zeros((30, 1))
    targets[vectors[:, 0] > 0] = 1
    centred, residuals = vectors - vectors.mean(axis=0), targets - targets.mean()

    def fit_ridge(rows):
        gram = centred[rows].T @ centred[rows] + neural.RIDGE_PENALTY * np.eye(4)
        return np.linalg.solve(gram, centred[rows].T @ residuals[rows])

    held_out = np.array([centred[row] @ fit_ridge(np.arange(30) != row) for row in range(30)])
    low, high = held_out[targets == 0].mean(), held_out[targets == 1].mean()
    expected = (centred @ fit_ridge(slice(None)) - low) / (high - low)
    weights = fit_relevance(vectors, targets)
    assert vectors @ weights[:-1] + weights[-1] == pytest.approx(expected)


@pytest.mark.parametrize(("copies", "expected"), [(20, [True, False]), (2, [False, True])])
def test_adds_and_drops_mentions_given_enough_examples(monkeypatch, copies, expected):
    monkeypatch.setattr(NeuralDetector, "get_embedder", lambda *arguments: SubjectEmbedder())
    monkeypatch.setattr(NeuralDetector, "record_encoders", lambda *arguments: {})
    texts = ["It ran out of juice", "A prison cell", *["The battery", "The strap"] * copies]
    segments, task = make_segments(texts), AspectTask(False, {"power": ("battery", "cell")})
    detector = NeuralDetector()
    detections = detector.detect(segments, task, detector.learn(segments, task))
    assert [0 in detections.segments, 1 in detections.segments] == expected


def test_conforms(tmp_path, monkeypatch):
    monkeypatch.setattr(neural, "MIN_EXAMPLE_COUNT", 2)
    directory = str(build_tiny_encoder(tmp_path / "encoder"))
    check(NeuralDetector(english=directory, multilingual=directory, cache=False))
