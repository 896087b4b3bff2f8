"""The `topics` clusterer with k given, and its rule for new documents."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sentclust
from sentclust_plugins.clusterers.topics.embedding import (
    build_neighbour_graph,
    factorize_similarities,
)
from support.topics import make_topic_corpus, run_topics


def test_factorization_reproduces_a_low_rank_matrix():
    factors = np.random.default_rng(0).normal(size=(700, 5)).astype(np.float32)
    similarities = factors @ factors.T / 700
    points = factorize_similarities(similarities, 12, seed=0)
    np.testing.assert_allclose(points @ points.T, similarities, atol=1e-4)


def test_neighbour_graph_skips_the_diagonal_and_clips_negative_cosines():
    similarities = np.array([[1, 0.5, -0.2], [0.5, 1, -0.1], [-0.2, -0.1, 1]], np.float32)
    graph = build_neighbour_graph(similarities, 1)
    assert graph.toarray().tolist() == [[0, 0.5, 0], [0.5, 0, 0], [0, 0, 0]]


@pytest.mark.parametrize("sizes", [(600, 100, 40, 25), (20,) * 150, (2500, 1500, 500)])
def test_recovers_planted_topics(sizes):
    texts, labels = make_topic_corpus(*sizes)
    assert run_topics(texts, labels=labels, k=len(sizes)).scores["accuracy"] > 0.98


def test_clusters_three_documents():
    assert run_topics(["good", "bad", "good"]).labels.tolist() == [0, 1, 0]


def test_refuses_fewer_distinct_vectors_than_clusters():
    with pytest.raises(sentclust.SentclustError, match="2 distinct documents for 3 clusters"):
        run_topics(["cat", "the cat", "dog", "a dog"], k=3)


@given(
    st.sets(
        st.frozensets(st.sampled_from("bcdfghjk"), min_size=1, max_size=3), min_size=9, max_size=14
    ),
    st.integers(2, 9),
)
def test_every_cluster_has_a_document_and_predict_repeats_run(documents, k):
    texts = sorted(" ".join(3 * letter for letter in sorted(words)) for words in documents)
    options = {"weight": "binary", "filter": [], "cluster": "topics:trials=3", "evaluate": []}
    result = run_topics(texts, k=k, **options)
    assert result.sizes.all()
    assert np.array_equal(result.model.predict(texts).labels, result.labels)


def test_prediction_does_not_depend_on_the_batch():
    texts, _ = make_topic_corpus(80, 40, 40)
    result = run_topics(texts, k=5)
    single_labels = [result.model.predict([text]).labels[0] for text in texts[::8]]
    assert single_labels == result.labels[::8].tolist()


def test_row_order_and_thread_count_do_not_change_labels():
    texts, _ = make_topic_corpus(1700, 900, 600)
    forward, backward = run_topics(texts, k=6, jobs=1), run_topics(texts[::-1], k=6, jobs=2)
    assert np.array_equal(forward.labels, backward.labels[::-1])


def test_duplicates_do_not_become_a_topic():
    texts, labels = make_topic_corpus(30, 30, 30)
    result = run_topics(texts + texts[:1] * 200, labels=labels + labels[:1] * 200, k=3)
    assert result.scores["accuracy"] == 1


def test_repeated_text_with_unique_words_gets_a_topic():
    texts = [f"{topic}{index}" for topic in ("bank loan a", "match coach b") for index in range(8)]
    assert run_topics(texts + ["red kettle"] * 12_000, k=3).sizes.tolist() == [12_000, 8, 8]


def test_duplicates_do_not_displace_other_texts_from_the_sample():
    texts = [f"{topic}{index}" for topic in ("bank loan a", "match coach b") for index in range(4)]
    assert run_topics(texts + ["red kettle"] * 60_000, k=3).sizes.tolist() == [60_000, 4, 4]


@pytest.mark.parametrize(
    ("text", "is_assigned"),
    [
        ("zebra", False),
        ("Die bank hat gestern wieder einmal ihre Zinsen für alle Kunden deutlich erhöht", False),
        ("رفع bank أسعار الفائدة على كل القروض في هذا الشهر من جديد", False),
        ("It was the bank that they had blamed for all of the trouble in the village", True),
        ("bank holiday schedule", True),
    ],
)
def test_text_in_an_unseen_language_is_unassigned(text, is_assigned):
    templates = ["It was the {} that they had for all of the {}", "The {} in the {}"]
    topics = [("bank", "loan", "rate"), ("coach", "match", "goal")]
    texts = [t.format(a, b) for t in templates for words in topics for a in words for b in words]
    assert (run_topics(texts, k=2).model.predict([text]).labels[0] >= 0) == is_assigned


def test_small_model_assigns_new_text_with_many_unseen_words():
    texts = [
        "Password reset link expired", "My password reset link fails", "Password expired again",
        "Courier lost parcel", "Courier lost my parcel tracking", "Parcel tracking fails",
    ]  # fmt: skip
    new_text = "Joanna from accounting forgot the intranet password yesterday morning"
    result = run_topics(texts, k=2)
    assert result.model.predict([new_text]).labels[0] == result.labels[0]


def test_model_has_no_term_that_only_one_document_uses():
    texts, _ = make_topic_corpus(6, 6)
    texts[0] += " hunter2secret"
    assert "hunter2secret" not in run_topics(texts, k=2).model.vectorizer.terms


def test_corpus_with_no_shared_word_is_refused():
    with pytest.raises(sentclust.SentclustError, match="as when no two share one"):
        run_topics([f"word{letter}x" for letter in "abcdefghijkl"], k=2)
