"""The `negation` filter."""

from itertools import permutations

import pytest

from sentclust_plugins.filters.arabic_stem import ArabicStem
from sentclust_plugins.filters.negation import Negation
from sentclust_plugins.filters.porter import Porter
from sentclust_plugins.filters.stopwords import Stopwords
from support.text import extract_spellings, extract_terms


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I don't love it", "i do not not_love it"),
        ("not a very good fit, nice", "not a not_very not_good not_fit nice"),
        ("never w x y z", "never not_w not_x not_y z"),
        ("not cheap but good", "not not_cheap but good"),
        ("not only good", "not only good"),
        ("no refund :( sad", "no not_refund :( sad"),
        ("not 😡", "not 😡"),
        ("no. good", "no good"),
        ("not bad not good", "not not_bad not not_good"),
        ("ليس جيدا لكن رخيص", "ليس not_جيدا لكن رخيص"),
        ("ومش حلو", "ومش not_حلو"),
    ],
)
def test_marks_words_in_scope(text, expected):
    assert extract_terms(text, Negation()) == expected.split()


def test_result_is_independent_of_filter_order():
    expected = ["noth", "not_sing", "not_وزير"]
    for filters in permutations([Negation(), Porter(), ArabicStem(), Stopwords()]):
        assert extract_terms("nothing was singing الوزير", *filters) == expected


def test_spells_marked_term_with_its_highest_frequency_negator():
    assert extract_spellings("no refund", Negation()) == ["no", "no refund"]
    assert extract_spellings("no refund, not refund, not refund", Negation())[1] == "not refund"
    assert extract_spellings("مش حلوة", Negation(), ArabicStem()) == ["مش", "مش حلوة"]
