"""The `topics-neural` clusterer."""

import numpy as np
import pytest

import sentclust
from sentclust_plugins.clusterers.topics import tuning
from sentclust_plugins.common.embeddings.embedder import Embedder
from support.tiny_encoder import HIDDEN_SIZE, build_tiny_encoder
from support.topics import make_topic_corpus

ENGLISH = [["bank", "loan", "cash", "debt"], ["coach", "match", "goal", "team"]]
ARABIC = [["بنك", "قرض", "نقود", "ديون"], ["مدرب", "مباراة", "هدف", "فريق"]]


@pytest.fixture
def run_neural(tmp_path):
    directory = build_tiny_encoder(tmp_path / "encoder")
    cluster = f"topics-neural:english={directory},multilingual={directory},cache=false"
    return lambda texts, **options: sentclust.run(
        texts, preset="topics-neural", cluster=cluster, **options
    )


@pytest.fixture
def encoded_texts(monkeypatch):
    """Replace the encoder by one that knows the two subjects, and record what it encodes."""
    seen = set()

    def embed_unit(self, texts, max_windows=None):
        seen.update(texts)
        vectors = np.zeros((len(texts), HIDDEN_SIZE), np.float32)
        for row, text in enumerate(texts):
            is_sport = text.split()[0] in ENGLISH[1] + ARABIC[1] or text.startswith("c1")
            vectors[row, int(is_sport)] = 0.5
            vectors[row, 2 + text.isascii()] = 0.8  # The language outweighs the subject.
            vectors[row, 4 + len(text) % 20] = 0.1
        return vectors

    monkeypatch.setattr(Embedder, "embed_unit", embed_unit)
    return seen


def pair_words(subjects):
    return [f"{a} {b}" for words in subjects for a in words for b in words]


def test_one_subject_in_two_languages_is_one_topic(run_neural, encoded_texts):
    texts = pair_words(ENGLISH) + pair_words(ARABIC)
    labels = ([0] * 16 + [1] * 16) * 2
    assert run_neural(texts, labels=labels, k=2).scores["accuracy"] == 1


def test_encoder_assigns_rows_that_share_no_term(run_neural, encoded_texts):
    texts = [f"c{label}only{index}" for label in (0, 1) for index in range(10)]
    assert run_neural(texts, labels=[0] * 10 + [1] * 10, k=2).scores["accuracy"] == 1


def test_english_model_does_not_assign_arabic(run_neural, encoded_texts):
    model = run_neural(pair_words(ENGLISH), k=2).model
    assert (model.predict(["بنك قرض", "bank"]).labels >= 0).tolist() == [False, True]


def test_large_corpus_is_encoded_only_in_a_sample(run_neural, encoded_texts, monkeypatch):
    monkeypatch.setattr(tuning, "MAX_ENCODED_DOCUMENTS", 100)
    monkeypatch.setattr(tuning, "GRAPH_SAMPLE_SIZE", 60)
    texts, labels = make_topic_corpus(150, 150)
    result = run_neural(texts, labels=labels, k=2)
    assert result.scores["accuracy"] == 1
    assert np.array_equal(result.model.predict(texts).labels, result.labels)
    assert len(encoded_texts) == 60


def test_saved_model_repeats_run_and_refuses_another_encoder(run_neural, tmp_path):
    texts = pair_words([["good", "great", "film"], ["bad", "awful", "it"]])
    result = run_neural(texts, k=2)
    result.model.save(tmp_path / "model")
    assert np.array_equal(sentclust.load(tmp_path / "model").predict(texts).labels, result.labels)
    build_tiny_encoder(tmp_path / "encoder", seed=1)
    with pytest.raises(sentclust.SentclustError, match="fingerprint"):
        sentclust.load(tmp_path / "model").predict(texts)
