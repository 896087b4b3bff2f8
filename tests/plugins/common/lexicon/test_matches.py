"""The lexicon: its build, its look-up and its context rules."""

import runpy

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentclust import Tokens
from sentclust_plugins.common.lexicon import matches as matches_module
from sentclust_plugins.common.lexicon.clitics import find_base_form
from sentclust_plugins.common.lexicon.lexicon import Lexicon
from sentclust_plugins.common.lexicon.matches import match_lexicon
from sentclust_plugins.common.lexicon.scores import compute_salience, score_documents
from sentclust_plugins.filters.opinion_words import OpinionWords
from sentclust_plugins.tokenizers.mixed import Mixed
from support.paths import ROOT


def tokenize_texts(*texts):
    return Mixed().tokenize(pl.Series(texts))


def score_tokens(tokens, lexicon=None):
    matches = match_lexicon(tokens, lexicon)
    return score_documents(matches, matches.weights * compute_salience(matches)).scores


def score_text(text):
    return score_tokens(tokenize_texts(text))[0]


def test_generated_files_are_current():
    build = runpy.run_path(str(ROOT / "contrib/priors/build.py"))
    for name, content in build["format_files"]().items():
        committed = (build["OUTPUT_DIRECTORY"] / name).read_text("utf-8")
        assert committed.splitlines() == content.splitlines()


def test_score_matches_independent_calculation():
    lexicon = Lexicon.from_table(b"up\t3\t0\ndown\t-3\t0\nfar down\t-1\t0\n")
    # Salience is 1 + 0.5 at the start, and 1 + 0.5 exp(-3/12) + 0.3 (3/4)^3 for the last word.
    positive, negative, smoothing = 3 * 1.5, 3 * 1.515963, 1 + 3 * 4 / 20
    expected = np.log((positive + smoothing) / (negative + smoothing)) / 2
    scores = score_tokens(Tokens.from_lists([["up", "x", "x", "down"]]), lexicon)
    assert scores[0] == pytest.approx(expected, 1e-3)


@pytest.mark.parametrize(
    "text",
    [
        *("not bad", "not bad at all", "can't complain", "never had any problems", "nothing wrong"),
        *("I couldn't be happier", "Ugly, but it works great", "No, it is great", "10/10"),
        *("not only cheap but wonderful", "Although it is slow, I love it", "❤️", "👍🏽", "not 👍"),
        *("I have never had such a great meal", "never been so happy", "rarely crashes"),
        *("I would definitely recommend this", "I thought it was great", "I would say it is good"),
        *("not expensive and very good", "less noisy", "I could not be more impressed", "bug free"),
        *("never fails to impress", "nothing less than amazing", "not far from a lovely beach"),
        *("I don't think you will be disappointed", "if you like pizza you will love this"),
        *("did not feel rushed and the food was great", "zero complaints", "ما شفت احلى منه"),
        "never felt so welcome",
        *("stopped the leak", "no more pain", "my awful cough went away", "side effects: none"),
        *(
            "kills every bad smell",
            "الصداع اختفى",
            "خفف الألم",
            "I can't say that it ever felt flimsy",
        ),
        *("My old one kept breaking, this one is good", "at first it was slow, now it is good"),
        *(
            "better than the rest",
            "what's not to love?",
            "7elw kteer",
            "good for the money",
            "eased my stress and depression",
            "not a single scratch",
        ),
        *("الخدمة ممتازة", "وبالجميل", "روعته", "ما شاء الله", "والله زين", "مش وحش", "حلوووو"),
        *("الاكل زاكي كتير", "خوش مطعم", "مزيان بزاف", "لا يعلى عليه", "الفندق very nice"),
    ],
)
def test_scores_positive(text):
    assert score_text(text) > 0


@pytest.mark.parametrize(
    "text",
    [
        *("not good", "I don't love it", "I dont love it", "not really worth the money", "1 star"),
        *("It looks nice but it broke", "no refund :(", "late😡😡", "battery dies quickly"),
        *("I expected it to be great", "It could have been great", "not very well made"),
        *("I don't think it is very good", "it doesn't seem to be durable", "no longer reliable"),
        *("far from perfect", "less than helpful", "anything but clean", "seldom helpful"),
        *("never been so disappointed", "never good", "not so good", "so never good", "too fast"),
        *("I thought it was going to be great", "could be more engaging", "failed to impress"),
        *("broke in less than a week", "too late to be useful", "undervalued", "morale is low"),
        *("ليس جيدا", "الأكل مش حلو", "مو زين", "ماعجبنيش", "ماينفع", "لا أنصح به", "والسيئة"),
        *("المكان جميل لكن الخدمة سيئة", "حسبي الله", "غير نظيف"),
        *(
            "did not stop the leak",
            "gave me a rash",
            "it used to be great",
            "my old one was lovely",
        ),
        *("it caught fire", "it arrived after three weeks", "how hard can it be?", "msh 7elw"),
        *(
            "I wish it were more helpful",
            "nobody at the table enjoyed it",
            "it never seems to work",
        ),
        "I can't say that any part of it was enjoyable",
    ],
)
def test_scores_negative(text):
    assert score_text(text) < 0


@pytest.mark.parametrize("text", ["a hard drive", "the love story", "الذي", "فكرة", "موجودة", ""])
def test_look_alikes_are_no_opinion(text):
    assert score_text(text) == 0


def test_boosters_and_softeners():
    assert score_text("very good") > score_text("it good") > score_text("slightly good") > 0
    assert score_text("جيد جدا") > score_text("جيد هنا") > 0


def test_negation_stops_at_a_clause_and_spares_emoji():
    matches = match_lexicon(tokenize_texts("not cheap, lovely", "not lovely", "no 😍", "no 😡"))
    last = np.flatnonzero(np.diff(matches.document_indices, append=9))
    assert np.sign(matches.weights[last]).tolist() == [1, -1, 1, -1]


def test_finds_base_forms():
    known = {"جميل", "حب", "ينفع"}
    assert find_base_form("وبالجميله", known) == ("جميل", False)
    assert find_base_form("والحب", known) == ("حب", False)
    assert find_base_form("مينفعش", known) == find_base_form("ماينفع", known) == ("ينفع", True)
    assert find_base_form("حبات", known) is None


@given(
    st.sets(st.text("abc", min_size=1, max_size=3).map(" ".join), min_size=1),
    st.lists(st.sampled_from("abcx"), max_size=15),
)
def test_matches_are_the_entries_inside_no_other(phrases, words):
    lexicon = Lexicon.from_table("".join(f"{text}\t1\t0\n" for text in phrases).encode())
    matches = match_lexicon(Tokens.from_lists([words]), lexicon)
    ends = range(len(words) + 1)
    spans = [(a, b) for a in ends for b in ends if " ".join(words[a:b]) in phrases]
    outer = [(a, b) for a, b in spans if sum(c <= a and b <= d for c, d in spans) == 1]
    assert list(zip(matches.starts, matches.stops, strict=True)) == outer


WORDS = (
    "not very good bad but if although slightly waste of money , . 😡 مش حلو جدا box "
    "never so a think less pain stopped gone none : faster is it used to unlike awful"
)


@given(
    st.lists(
        st.lists(st.sampled_from(WORDS.split()), max_size=8).map(" ".join), min_size=1, max_size=6
    )
)
def test_score_is_independent_of_other_documents(texts):
    assert score_tokens(tokenize_texts(*texts)).tolist() == [score_text(text) for text in texts]


def test_score_is_independent_of_block_size(monkeypatch):
    words = tokenize_texts(*["not good, but very cheap", "", "a waste of money " * 9, "lovely"] * 5)
    expected = score_tokens(words)
    monkeypatch.setattr(matches_module, "_BLOCK_TOKENS", 7)
    assert score_tokens(words).tolist() == expected.tolist()


def test_filter_drops_verdicts_and_keeps_subjects():
    words = tokenize_texts(
        "very good battery, terrible noise 😡 refund", "والخدمة رائعة جدا والتوصيل سيء"
    )
    assert OpinionWords().apply(words).to_lists() == [
        ["battery", "noise", "refund"],
        ["والخدمه", "والتوصيل"],
    ]
