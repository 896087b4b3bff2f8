"""The `polarity-neural` clusterer, on the default encoders with a few sentences."""

import numpy as np
import pytest

import sentclust
from sentclust.testing import check
from sentclust_plugins.clusterers.polarity_neural import NeuralPolarity, clusterer
from sentclust_plugins.common.embeddings.embedder import Embedder
from support.tiny_encoder import build_tiny_encoder

pytest.importorskip("ctranslate2")

POSITIVE_REVIEWS = [
    "Great kettle, I love it.",
    "I have read it three times and bought copies for all my friends.",
    "Not bad at all, it does everything I need.",
    "The staff went out of their way for us. Wonderful stay.",
    "Five years on, it still runs like new.",
]
NEGATIVE_REVIEWS = [
    "Terrible, a waste of money.",
    "It leaked on day one and went straight back to the shop.",
    "I wanted to love it, but it broke within a week.",
    "The room was dirty and nobody cared.",
    "I gave up after forty pages.",
]


@pytest.fixture
def encoded(monkeypatch):
    """The documents that an encoder is asked for, without the phrases of the axes."""
    documents, embed = [], Embedder.embed

    def record_texts(embedder, texts):
        if texts.name not in ("praise", "blame", "neutral"):
            documents.extend(texts)
        return embed(embedder, texts)

    monkeypatch.setattr(Embedder, "embed", record_texts)
    return documents


def run_neural(texts, **settings):
    return sentclust.run(texts, preset="sentiment-neural", **settings)


def test_passes_conformance_check(tmp_path):
    directory = str(build_tiny_encoder(tmp_path))
    check(NeuralPolarity(english=directory, multilingual=directory), preset="sentiment-neural")


def test_large_corpus_encodes_only_sample_and_doubtful_rows(encoded, monkeypatch):
    monkeypatch.setattr(clusterer, "_count_budget_rows", lambda mean_length: 0)
    plain = [f"{words} {i}" for words in ("great excellent", "awful terrible") for i in range(180)]
    mixed = [f"great awful {i}" for i in range(40)]
    result = run_neural(plain + mixed, cluster=NeuralPolarity(share=0.25))
    assert 75 < len(encoded) == len(set(encoded)) <= 100
    assert set(mixed) <= set(encoded)
    assert result.labels[:360].tolist() == [1] * 180 + [0] * 180
    later = result.model.predict(plain + mixed)
    assert np.array_equal(later.labels, result.labels)
    assert np.array_equal(later.cluster_scores, result.cluster_scores)


def test_max_margin_fits_budget():
    margins, costs = np.array([0.3, 0.1, 0.2, 0.4]), np.array([5, 10, 0, 5])
    limits = [clusterer._find_max_margin(margins, costs, budget) for budget in (9, 10, 15, 20)]
    assert limits == [0.1, 0.3, 0.4, np.inf]


def test_encoder_finds_opinions_without_lexicon_words():
    texts = [*NEGATIVE_REVIEWS, "I am so into this, it made my whole year", "No comment"]
    texts += ["The parcel was sent on Thursday.", "Which floor is the office on?"]
    assert run_neural(texts).labels[5:].tolist() == [1, 2, 2, 2]


def test_classifies_ten_rows():
    assert (run_neural(POSITIVE_REVIEWS + NEGATIVE_REVIEWS).labels == [1] * 5 + [0] * 5).sum() >= 9


def test_more_accurate_than_lexicon_on_real_reviews(dataset):
    texts, labels = dataset("d5_electronics", pos=100, neg=100)
    plain = sentclust.run(texts, labels=labels, k=2).scores["polarity-accuracy"]
    assert run_neural(texts, labels=labels, k=2).scores["polarity-accuracy"] > max(plain, 0.88)


@pytest.mark.parametrize(("texts", "side"), [(POSITIVE_REVIEWS, 1), (NEGATIVE_REVIEWS, 0)])
def test_one_class_is_not_split(texts, side):
    assert set(run_neural(texts).labels) == {side}


def test_labels_mixed_scripts_and_emoji(encoded):
    arabic = ["الأكل لذيذ والخدمة ممتازة", "تجربة سيئة ولن أعود أبدا"]
    result = run_neural(
        [
            *POSITIVE_REVIEWS,
            *NEGATIVE_REVIEWS,
            *arabic,
            "😍😍",
            "😡",
            "The parcel came on Monday 😡😡",
            "",
        ]
    )
    assert result.labels[10:].tolist() == [1, 0, 1, 0, 0, -1]
    assert "😡" not in encoded


def test_user_words_override_encoder():
    texts = [*POSITIVE_REVIEWS, *NEGATIVE_REVIEWS, "This album is sick."]
    assert run_neural(texts).labels[-1] == 0
    assert run_neural(texts, words={"positive": ["sick"]}).labels[-1] == 1
