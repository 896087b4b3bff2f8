"""Sentence and clause boundaries, and their character offsets."""

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentclust_plugins.segmenters import sentences
from sentclust_plugins.segmenters.clauses import Clauses
from sentclust_plugins.segmenters.sentences import Sentences

FRAGMENTS = [
    " but ",
    ". ",
    "\n",
    "<br />",
    "\x1f",
    "😡",
    "والأكل ",
    "é",
    " and the bed was ",
    "x",
    " ",
]


def split_text(segmenter, text):
    return segmenter.segment(pl.Series([text])).texts.to_list()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Food was great. Service was slow.", ["Food was great.", "Service was slow."]),
        ("Dr. Lee paid 3.50 at shop.com today", ["Dr. Lee paid 3.50 at shop.com today"]),
        ("good.The end", ["good", "The end"]),
        ("fine<br /><br />slow", ["fine", "slow"]),
        ("- dirty room\n- slow lift", ["dirty room", "slow lift"]),
        ("dirty room\nslow lift\nold bed", ["dirty room", "slow lift", "old bed"]),
        ("word " * 12 + "of\nthe paragraph", ["word " * 12 + "of\nthe paragraph"]),
        ("هل هذا فندق؟ لا أظن", ["هل هذا فندق؟", "لا أظن"]),
        ("small, but clean", ["small, but clean"]),
        (" ... ", []),
    ],
)
def test_sentence_boundaries(text, expected):
    assert split_text(Sentences(), text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("small, but clean", ["small", "but clean"]),
        ("nothing but trouble", ["nothing but trouble"]),
        ("food was great service was slow", ["food was great", "service was slow"]),
        ("I liked it and the bed was soft", ["I liked it", "the bed was soft"]),
        ("the food and the service were great", ["the food and the service were great"]),
        ("The room was small, dark and cold", ["The room was small, dark and cold"]),
        ("Although it is old, we liked it", ["Although it is old", "we liked it"]),
        ("الغرفة صغيرة لكن الموقع جميل", ["الغرفة صغيرة", "لكن الموقع جميل"]),
        ("الأكل لذيذ والخدمة بطيئة", ["الأكل لذيذ", "والخدمة بطيئة"]),
        ("كان الأكل والخدمة ممتازين", ["كان الأكل والخدمة ممتازين"]),
    ],
)
def test_clause_boundaries(text, expected):
    assert split_text(Clauses(), text) == expected


@pytest.mark.parametrize("word", ["word", "كلمة"])
def test_splits_long_unpunctuated_text_without_losing_words(word):
    segments = split_text(Clauses(), f"{word} " * 500)
    assert max(map(len, segments)) <= 320
    assert " ".join(segments).split() == [word] * 500


@given(st.lists(st.lists(st.sampled_from(FRAGMENTS), max_size=90).map("".join), min_size=1))
def test_offsets_locate_each_segment(texts):
    segments = Clauses().segment(pl.Series(texts))
    spans = zip(segments.rows, segments.starts, segments.ends, strict=True)
    assert [texts[row][start:end] for row, start, end in spans] == segments.texts.to_list()
    assert segments.texts.str.join().item().count("x") == "".join(texts).count("x")


def test_block_size_changes_nothing(monkeypatch, reviews):
    texts = pl.Series(["", *reviews, ""])
    expected = Clauses().segment(texts)
    monkeypatch.setattr(sentences, "_BLOCK_BYTES", 500)
    actual = Clauses().segment(texts)
    assert actual.document_count == len(texts)
    assert actual.rows.tolist() == expected.rows.tolist()
    assert actual.texts.equals(expected.texts)
