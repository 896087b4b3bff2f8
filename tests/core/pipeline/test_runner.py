"""What the runner guarantees for any corpus."""

import threading

import attrs
import numpy as np
import polars as pl
import pytest

import sentclust
from sentclust import Clusterer, Clustering, SentclustError, Tokenizer
from sentclust.config.resolve import resolve_pipeline
from sentclust.io.objects import build_corpus
from sentclust.pipeline.runner import Runner
from sentclust_plugins.clusterers.polarity import Polarity
from sentclust_plugins.clusterers.topics import Topics
from sentclust_plugins.tokenizers.mixed import Mixed

PRESETS = ["plain", "topics", "sentiment"]


@pytest.mark.parametrize("preset", PRESETS)
def test_empty_rows_are_unassigned_and_excluded_from_fit(reviews, preset):
    clean = sentclust.run(reviews, preset=preset, k=2)
    result = sentclust.run(["", None, *reviews, "...", "null"], preset=preset, k=2)
    assert result.labels.tolist() == [-1, -1, *clean.labels, -1, -1]
    np.testing.assert_array_equal(result.cluster_scores[2:-2], clean.cluster_scores)
    assert result.unassigned_count == 4
    assert result.table.row(0)[1:] == (None, None, None)


@pytest.mark.parametrize(
    ("texts", "settings", "stage"),
    [
        (["...", "--"], {}, "the tokenizer mixed"),
        (["the of", "and the"], {"filter": ["stopwords"]}, "the filter stopwords"),
        (["cat", "dog"], {"filter": ["min-df"]}, "the filter min-df"),
        (["cat dog", "dog cat cat"], {}, "the weighting tfidf"),
    ],
)
def test_empty_corpus_error_names_the_stage(texts, settings, stage):
    with pytest.raises(SentclustError, match=stage):
        sentclust.run(texts, preset="plain", **settings)


@pytest.mark.parametrize("preset", PRESETS)
def test_clusters_three_rows(preset):
    labels = sentclust.run(["good", "bad", "good"], preset=preset).labels
    assert labels[0] == labels[2] == 1 - labels[1]


def test_sentiment_accepts_one_distinct_document():
    assert sentclust.run(["awful"] * 5, k=2).names == ["negative"] * 5


@pytest.mark.parametrize("preset", ["plain", "topics"])
def test_rejects_one_distinct_document(preset):
    with pytest.raises(SentclustError, match="1 distinct document for 2 clusters"):
        sentclust.run(["ok"] * 5, preset=preset, k=2)


@attrs.frozen
class AlternatingClusterer(Clusterer):
    """Would split equal documents."""

    def cluster(self, vectors, task):
        return Clustering(np.arange(len(vectors)) % task.k)


@pytest.mark.parametrize(
    "settings", [{}, {"preset": "topics"}, {"cluster": AlternatingClusterer()}]
)
def test_equal_texts_share_a_cluster(reviews, settings):
    assert len(set(sentclust.run(["Great!"] * 50 + reviews[:20], **settings).labels[:50])) == 1


@pytest.mark.parametrize("preset", PRESETS)
def test_result_is_independent_of_row_order_and_threads(dataset, preset):
    texts, _ = dataset("d6_kitchen", pos=400, neg=400)
    order = np.random.default_rng(0).permutation(len(texts))
    one = sentclust.run(texts, preset=preset, jobs=1)
    other = sentclust.run([texts[i] for i in order], preset=preset, jobs=3)
    np.testing.assert_array_equal(one.labels[order], other.labels)
    np.testing.assert_array_equal(one.cluster_scores[order], other.cluster_scores)
    assert one.model.names == other.model.names


@pytest.mark.parametrize("preset", PRESETS)
def test_labels_never_reach_the_fit(reviews, preset):
    labelled = sentclust.run(reviews, labels=np.arange(len(reviews)) % 2, preset=preset)
    np.testing.assert_array_equal(labelled.labels, sentclust.run(reviews, preset=preset).labels)


@pytest.mark.parametrize("preset", PRESETS)
def test_long_document_is_not_a_singleton_cluster(reviews, preset):
    short = [text for text in reviews if text.isascii()]
    labels = sentclust.run([*short[:19], " ".join(short[19:] * 30)], preset=preset, k=2).labels
    assert np.count_nonzero(labels == labels[-1]) > 1


def test_warns_about_dominant_cluster_and_no_op_normalizer(reviews):
    english = [text for text in reviews if text.isascii()]
    warnings = sentclust.run(english, cluster="slink", normalize="byte").warnings
    assert any("One cluster holds 9" in warning for warning in warnings)
    assert any("byte changes nothing" in warning for warning in warnings)
    assert not sentclust.run(
        english, cluster="kmeans", normalize="cosine", name="keywords"
    ).warnings


@attrs.frozen
class FailingTokenizer(Tokenizer):
    """Fails if any work is done."""

    def split(self, text):
        pytest.fail("the corpus was tokenized")


def test_rejects_quadratic_method_before_tokenizing(monkeypatch):
    monkeypatch.setattr("sentclust.config.validation._get_free_bytes", lambda: 8 * 10**9)
    with pytest.raises(SentclustError, match=r"upgma needs [\d.]+ GB .* 80,000 .*--cluster direct"):
        sentclust.run(
            [f"w{i}" for i in range(80_000)], tokenizer=FailingTokenizer(), cluster="upgma"
        )


@attrs.frozen
class SampledClusterer(Clusterer):
    """Groups by whether a document is long, from a sample."""

    sample = 20

    def cluster(self, vectors, task):
        assert len(vectors) <= self.sample
        return self.assign(vectors, {"cut": np.median(vectors.counts.lengths)})

    def assign(self, vectors, state):
        return Clustering((vectors.counts.lengths > state["cut"]).astype(int), state=state)


def test_large_corpus_is_sampled_and_assigned_in_batches(reviews, monkeypatch):
    monkeypatch.setattr("sentclust.pipeline.assign.BATCH_BYTES", 1000)
    result = sentclust.run(reviews, cluster=SampledClusterer())
    assert len(result.fit.rows) == 20
    assert result.unassigned_count < 10
    assert result.labels.tolist() == [result.model.predict([text]).labels[0] for text in reviews]


@pytest.mark.parametrize("is_declared", [False, True])
def test_only_thread_safe_methods_run_in_background(reviews, monkeypatch, is_declared):
    monkeypatch.setattr("sentclust.pipeline.assign.BATCH_BYTES", 1000)
    threads = set()

    @attrs.frozen
    class RecordingClusterer(SampledClusterer):
        is_thread_safe = is_declared

        def assign(self, vectors, state):
            threads.add(threading.current_thread())
            return super().assign(vectors, state)

    expected = sentclust.run(reviews, cluster=RecordingClusterer(), jobs=1).labels
    assert threads == {threading.current_thread()}
    labels = sentclust.run(reviews, cluster=RecordingClusterer(), jobs=2).labels
    assert labels.tolist() == expected.tolist()
    assert (len(threads) > 1) == is_declared


def test_sentiment_and_topics_share_tokenization(reviews, monkeypatch):
    seen = []

    @attrs.frozen
    class RecordingTokenizer(Mixed):
        def tokenize(self, texts, tags=False):
            seen.extend(texts)
            return Mixed().tokenize(texts, tags)

    monkeypatch.setattr(Polarity, "sample", 30)
    monkeypatch.setattr(Topics, "sample", 20)
    result = sentclust.run(reviews, tokenizer=RecordingTokenizer(), topics=2)
    document_count = sum(text in reviews for text in seen)  # Keywords are tokenized too.
    assert document_count == 30 + len(reviews)  # The larger fit; the smaller one and the rest.
    seen.clear()
    assert result.model.predict(reviews).table.equals(result.table)
    assert seen == reviews


def test_runner_cache_does_not_change_scores(reviews):
    calls = []

    @attrs.frozen
    class RecordingTokenizer(Tokenizer):
        def split(self, text):
            calls.append(text)
            return text.split()

    corpus = build_corpus(reviews, labels=np.arange(len(reviews)) % 3)
    cells = [
        {"tokenizer": RecordingTokenizer(), "weight": weight} for weight in ("tf", "dph", "tf")
    ]
    runner = Runner(corpus)
    shared = [runner.score_pipeline(resolve_pipeline(cell))[0] for cell in cells]
    assert len(calls) == len(reviews)
    assert shared == [sentclust.run(corpus, **cell).scores for cell in cells]


@pytest.mark.parametrize(
    ("rows", "weight"),
    [("5 1\n1 4\n6 2", "tf"), ("0.5 0\n0 -1\n1 0", "tf"), ("2 0\n0 1\n1 0", "tfidf")],
)
def test_a_dense_matrix_is_weighted_only_if_it_holds_counts(tmp_path, rows, weight):
    (path := tmp_path / "dense.mat").write_text(f"3 2\n{rows}\n")
    result = sentclust.run(path)
    assert (result.pipeline.weight.name, result.labels.tolist()) == (weight, [0, 1, 0])


def test_distinct_document_error_names_text_column():
    with pytest.raises(SentclustError, match="for 2 clusters in the column 'comment'"):
        sentclust.run(pl.DataFrame({"comment": ["ok"] * 5}), preset="topics")


def test_corpus_without_tokens_names_tokenizer():
    with pytest.raises(SentclustError, match="after the tokenizer"):
        sentclust.run(["", "..."], preset="topics")
