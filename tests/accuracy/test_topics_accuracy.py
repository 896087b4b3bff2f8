"""The `topics` preset on public corpora."""

import pytest

from support.topics import run_topics


@pytest.mark.parametrize(
    ("name", "min_accuracy"),
    [
        ("en_topic_bbc", 0.96),
        ("ar_news_skynews", 0.85),
        ("en_topic_stackoverflow", 0.82),
        ("en_topic_searchsnippets", 0.72),
        ("ar_topic_banking77", 0.39),
    ],
)
def test_accuracy_with_k_given(dataset, name, min_accuracy):
    texts, labels = dataset(name)
    assert run_topics(texts, labels=labels, k=len(set(labels))).scores["accuracy"] >= min_accuracy


@pytest.mark.parametrize(
    ("name", "min_k", "max_k"), [("ar_news_skynews", 4, 8), ("en_topic_banking77", 41, 150)]
)
def test_auto_k_follows_the_corpus(dataset, name, min_k, max_k):
    assert min_k <= len(run_topics(dataset(name)[0]).sizes) <= max_k


def test_auto_k_does_not_fragment_headlines(dataset):
    headlines = [" ".join(text.split()[:15]) for text in dataset("en_topic_bbc")[0]]
    assert max(len(run_topics(headlines, seed=seed).sizes) for seed in range(2)) <= 22
