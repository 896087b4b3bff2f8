"""Matching words and phrases in their inflected forms."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentclust import Tokens
from sentclust_plugins.detectors.catalogue.domains import normalize_terms
from sentclust_plugins.detectors.catalogue.phrases import PhraseMatcher
from support.aspects import make_segments

PHRASES = ["room", "room service", "bed bug", "battery", "rate", "crash", "park", "parking", "غرفة"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("room service", ["room service"]),
        ("room, service", ["room"]),
        ("rooms with bed bugs", ["room", "bed bug"]),
        ("batteries", ["battery"]),
        ("crashed crashing", ["crash", "crash"]),
        ("rated", []),
        ("parking", ["parking"]),
        ("وبالغرفة غرفتنا", ["غرفة", "غرفة"]),
        ("", []),
    ],
)
def test_matches_longest_phrase_in_any_form(text, expected):
    matcher = PhraseMatcher(normalize_terms(PHRASES), {"crash", "park"})
    matches = matcher.find_matches(make_segments([text, "x"]).tokens)
    assert [PHRASES[index] for index in matches.phrases] == expected


def test_follows_both_forms_of_a_word():
    phrases = ["room key", "rooms division", "room", "rooms"]
    texts = ["rooms key", "rooms division", "rooms", "room division"]
    assert PhraseMatcher(phrases).find_matches(make_segments(texts).tokens).phrases.tolist() == [
        0,
        1,
        3,
        2,
    ]


WORD_LISTS = st.lists(st.sampled_from("abc"), min_size=1, max_size=3).map(" ".join)


@given(st.lists(WORD_LISTS, unique=True), st.lists(st.sampled_from("abcd"), min_size=1))
def test_equals_naive_search(phrases, words):
    expected, covered_until = [], 0
    for start in range(len(words)):
        stops = range(start + 1, len(words) + 1)
        stop = max((stop for stop in stops if " ".join(words[start:stop]) in phrases), default=0)
        if stop > covered_until:
            expected.append((start, covered_until := stop))
    matches = PhraseMatcher(phrases).find_matches(Tokens.from_lists([words]))
    assert list(zip(matches.starts, matches.stops, strict=True)) == expected
