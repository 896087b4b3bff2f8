"""Selecting the text and label columns."""

import polars as pl
import pytest

from sentclust import UsageError
from sentclust.io.columns import build_corpus_from_table, find_rating_column
from sentclust.io.options import ReadOptions


def build_frame_corpus(options=None, **table):
    return build_corpus_from_table(pl.DataFrame(table), ReadOptions(**options or {}), "frame")


@pytest.mark.parametrize("name", ["Review", "review_text", "BODY", "النص", "reviewText"])
def test_text_name_outranks_longer_column(name):
    corpus = build_frame_corpus(**{"hotel": ["a long account of the hotel"], name: ["good"]})
    assert (corpus.source["text"], corpus.warnings) == (name, ())


def test_finds_nearly_empty_text_column():
    texts = [None, "so good"] + [None] * 5000
    assert (
        build_frame_corpus(item=["a blue kettle"] * len(texts), comment=texts).source["text"]
        == "comment"
    )


def test_joins_requested_columns_ignoring_case():
    table = {"Title": ["Not bad", None, "Why?"], "Body": ["good", "fine", "bad"]}
    corpus = build_frame_corpus({"text": ("title", "BODY")}, **table)
    assert corpus.documents.to_list() == ["Not bad .\ngood", "fine", "Why?\nbad"]
    with pytest.raises(UsageError, match=r"'bdy' is not a column\. Choose from: 'Title', 'Body'"):
        build_frame_corpus({"text": ("bdy",)}, **table)
    with pytest.raises(UsageError, match="both"):
        build_frame_corpus({"text": ("body",), "label": "body"}, **table)


@pytest.mark.parametrize(
    ("given_labels", "labels"),
    [
        (["4", " 4.0", "4.5", "", None], ["4", "4", "4.5", None, None]),
        ([4.0, float("nan")], ["4", None]),
        (["Pos", "pos ", "pos", "NEG"], ["pos", "pos", "pos", "NEG"]),
        ([None, None], [None, None]),
    ],
)
def test_normalizes_labels(given_labels, labels):
    corpus = build_frame_corpus({"label": "stars"}, text=["ok"] * len(labels), stars=given_labels)
    assert corpus.labels.to_list() == labels


def test_selects_free_text_without_known_name():
    corpus = build_frame_corpus(
        url=["https://example.org/a/long/path"], voc=["it was good"], review=[5]
    )
    assert (corpus.source["text"], corpus.warnings) == ("voc", ())
    assert "--text" in build_frame_corpus(id=[1], label=["pos"]).warnings[0]


def test_short_answers_to_question_need_no_warning():
    corpus = build_frame_corpus(
        **{"id": range(4), "Any comments?": ["no", "ok", "too slow", "none"]}
    )
    assert (corpus.source["text"], corpus.warnings) == ("Any comments?", ())


def test_finds_rating_column():
    table = pl.DataFrame({"score": [88, 12], "floor": [1, 5], "Star Rating": ["5.0", "1"]})
    assert find_rating_column(table) == "Star Rating"
    assert find_rating_column(table.drop("Star Rating")) is None
