"""The built-in English tagger, and the `adj-adv` filter that depends on it."""

import gzip
from collections import Counter

import polars as pl
import pytest

from sentclust import Tag, UsageError
from sentclust_plugins.common.text.spelling import normalize
from sentclust_plugins.filters.adj_adv import AdjAdv
from sentclust_plugins.tokenizers.english import English
from support.text import (
    tokenize_texts,
)


def extract_modifiers(*texts):
    return tokenize_texts(texts, AdjAdv(), tags=True).to_lists()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The plot was really dull, and the acting wasn't good.", "really dull not good"),
        ("Great phone. TERRIBLE battery!", "great terrible"),
        ("I was very disappointed", "very disappointed"),
        ("They will clean the room. It is clean.", "clean"),
        ("There is a shop, so we went there.", "so there"),
        ("a blorptious film, blorpingly made", "blorptious blorpingly"),
        ("sooo goood 😍", "so good"),
        ("", ""),
    ],
)
def test_finds_adjectives_and_adverbs(text, expected):
    assert extract_modifiers(text) == [expected.split()]


def test_tags_only_when_requested():
    texts = pl.Series(["She quickly sold 3 cars to Zorblax :)"])
    assert English().tokenize(texts).tags is None
    names = " ".join(Tag(tag).name for tag in English().tokenize(texts, tags=True).tags)
    assert names == "PRON ADV VERB NUM NOUN PART PROPN SYM"


def test_context_stops_at_document_boundary():
    texts = ["it was very", "closed", "we saw the", "running water", "as", "good", "about", "10"]
    assert extract_modifiers(*texts) == [extract_modifiers(text)[0] for text in texts]


@pytest.mark.parametrize(
    "texts", [["الفيلم جميل جدا"], ["a long and truly good film " * 50] * 3 + ["فيلم جميل"] * 2]
)
def test_arabic_text_raises_error_that_suggests_stanza(texts):
    with pytest.raises(UsageError, match="--tokenizer stanza"):
        extract_modifiers(*texts)


def test_accepts_isolated_arabic_word():
    assert extract_modifiers("the حمص was good", "a bad day") == [["good"], ["bad"]]


def read_treebank(path):
    """Yield each sentence's text and (term, universal tag, Penn tag) triples from CoNLL-U."""
    for block in gzip.decompress(path.read_bytes()).decode().strip().split("\n\n"):
        lines = block.splitlines()
        text_line = next(line for line in lines if line.startswith("# text = "))
        rows = [line.split("\t") for line in lines if line.partition("\t")[0].isdigit()]
        words = [(normalize(row[1]), row[3], row[4]) for row in rows]
        yield text_line.removeprefix("# text = "), words


def compute_f1(predicted, expected):
    """Return the micro-averaged F1 between two lists of per-sentence word lists."""
    overlaps = (Counter(a) & Counter(b) for a, b in zip(predicted, expected, strict=True))
    match_count = sum(overlap.total() for overlap in overlaps)
    return 2 * match_count / (sum(map(len, predicted)) + sum(map(len, expected)))


def test_f1_on_english_web_treebank(shared):
    treebank = read_treebank(shared / "data/treebanks/en_ewt-ud-test.conllu.gz")
    texts, sentences = zip(*treebank, strict=True)
    universal_modifiers = [
        [term for term, tag, _ in words if tag in ("ADJ", "ADV")] for words in sentences
    ]
    penn_modifiers = [
        [term for term, _, tag in words if tag.startswith(("JJ", "RB", "WRB"))]
        for words in sentences
    ]
    tokens = English().tokenize(pl.Series(texts), tags=True)
    tagged_modifiers = tokens.keep((tokens.tags == Tag.ADJ) | (tokens.tags == Tag.ADV))
    assert compute_f1(tagged_modifiers.to_lists(), universal_modifiers) >= 0.87
    assert compute_f1(AdjAdv().apply(tokens).to_lists(), penn_modifiers) >= 0.87
