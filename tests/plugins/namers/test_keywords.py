"""The `keywords` namer."""

import attrs
import numpy as np
import polars as pl
import pytest

from sentclust import Clustering, Name, Vectors
from sentclust.config.resolve import resolve_pipeline
from sentclust.pipeline.vectorize import StageExecutor
from sentclust_plugins.namers import phrases
from sentclust_plugins.namers.features import Features
from sentclust_plugins.namers.keywords import Keywords

RUNNING = [
    "The running was in the park",
    "She is running and he runs in the rain",
    "A run in the park, then more running",
]
CITY = [
    "We flew to New York for the museum",
    "A new museum opened in New York",
    "The museum of New York has Wi-Fi",
]


def vectorize_texts(texts, **settings):
    return StageExecutor(pl.Series(texts)).compute_vectors(
        resolve_pipeline({"preset": "plain", **settings})
    )[0]


def name_groups(*groups, k=None, given_names=None, **settings):
    vectors = vectorize_texts([text for group in groups for text in group], **settings)
    labels = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    return Keywords().name(vectors, Clustering(labels, names=given_names or {}), k or len(groups))


@pytest.mark.parametrize("filters", [[], ["porter"], ["stopwords", "porter"], ["ngrams"]])
def test_keywords_have_one_form_per_word_and_no_stop_word(filters):
    keywords = name_groups(RUNNING, CITY, filter=filters)[0].keywords
    assert sorted(keywords) == ["park", "rain", "running"]


def test_word_that_mostly_occurs_in_a_phrase_is_shown_as_the_phrase():
    name = name_groups(RUNNING, CITY)[1]
    assert set(name.keywords[:2]) == {"museum", "New York"}
    assert "York" not in name.keywords


def test_phrase_may_contain_a_stop_word_but_not_a_sentence_boundary():
    texts = [f"Value for money. Breakfast {end}" for end in ("early", "late", "cold")]
    assert set(name_groups(texts, CITY)[0].keywords[:2]) == {"Value for money", "breakfast"}


def test_arabic_name_keeps_its_spelling_and_drops_the_conjunction():
    texts = ["الطعام والخدمة في المطعم", "السعر والخدمة", "الخدمة من النادل", "الخدمة في المطعم"]
    name = name_groups(texts, CITY, filter=["arabic-stem"])[0]
    assert name.text.startswith("الخدمة، ")
    assert not {"في", "من", "والخدمة"} & set(name.keywords)


def test_chinese_phrase_is_shown_whole():
    names = name_groups(["银行利率上升", "银行利率下降", "银行利率不变"], CITY, tokenizer="mixed")
    assert names[0].keywords[0] == "银行利率"


def test_evidence_has_every_form():
    evidence = name_groups(RUNNING, CITY, filter=["porter"])[0].evidence
    assert {"run", "runs", "running"} <= set(evidence)


def test_equal_and_empty_clusters_get_distinct_names():
    names = name_groups(["apple"], ["apple"], ["pear"] * 2, k=5)
    assert [name.text for name in names] == ["apple", "apple (2)", "pear", "empty", "empty (2)"]


def test_single_cluster_is_named_by_its_commonest_words():
    assert name_groups(RUNNING)[0].keywords[:2] == ("running", "park")


def test_given_names_are_kept_and_not_repeated():
    names = name_groups(["apple"] * 2, ["pear"], given_names={1: Name("apple", position=0)})
    assert [name.text for name in names] == ["apple (2)", "apple"]
    assert (names[1].keywords, names[1].position) == (("pear",), 0)


def test_name_covers_the_majority_of_its_cluster():
    cities = ["seattle", "boston", "denver"] * 4
    cluster = [f"{city}, room" for city in cities] + ["room"] * 50 + ["bed"] * 38
    other = ["room"] * 58 + ["bed"] * 36 + ["beach"] * 6
    name = name_groups(cluster, other)[0]
    assert set(name.keywords[:3]) == set(cities)
    assert name.text.startswith("room, bed")


def test_name_says_when_no_words_cover_its_cluster():
    cluster = [f"word{index}" for index in range(20)] * 2
    assert name_groups(cluster, CITY)[0].text.startswith("mixed: word")


@pytest.mark.parametrize(
    "identifier", ["4111111111111111", "AB1234567", "jane.roe@example.com", "@united"]
)
def test_name_has_no_identifier(identifier):
    texts = [f"{identifier} refund", f"refund {identifier}", f"{identifier} refund"]
    assert name_groups(texts, CITY, tokenizer="mixed")[0].text == "refund"


def test_name_has_no_word_that_only_one_document_uses():
    names = name_groups(["refund Zabrowski Zabrowski", "refund"], ["Roequist"])
    assert [name.text for name in names] == ["refund", ""]


@pytest.mark.parametrize("namer", [Keywords(), Features()])
def test_accepts_matrix_files_dense_vectors_and_unassigned_rows(namer):
    vectors = vectorize_texts(["apple", "12", "pear"])
    counts = attrs.evolve(vectors.counts, texts=None, words=None)
    dense = Vectors(np.eye(3, 7, dtype=np.float32), counts)
    names = namer.name(dense, Clustering(np.array([0, 1, -1])), 2)
    assert [name.text for name in names] == ["apple", "12"]


def test_long_document_does_not_fill_token_sample():
    lengths = np.full(6, 10 * phrases.SAMPLE_TOKEN_COUNT)
    rows = phrases._sample_rows(lengths, np.zeros(6, int), 1)
    assert len(rows) == phrases.MIN_SAMPLE_DOCUMENTS
