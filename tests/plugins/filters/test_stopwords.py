"""The `stopwords` filter."""

from itertools import permutations

import pytest

from sentclust_plugins.filters.arabic_stem import ArabicStem
from sentclust_plugins.filters.porter import Porter
from sentclust_plugins.filters.stopwords import Stopwords
from support.text import extract_terms


def test_keeps_negators_and_opinion_words():
    assert extract_terms("It is not the best, and I don't like it", Stopwords()) == [
        *("not", "best", "not", "like")
    ]
    kept_words = "لا لم لن ليس غير مش ما ولا جيد أفضل فهم no never without good well too"
    assert extract_terms(kept_words, Stopwords()) == extract_terms(kept_words)


def test_drops_spelling_variants_and_dialect_words():
    assert extract_terms("إلى الى إلَى فی وفي وأنّه اللي عشان هيك", Stopwords()) == []


@pytest.mark.parametrize("filters", list(permutations([Stopwords(), Porter(), ArabicStem()])))
def test_result_is_independent_of_stemmer_order(filters):
    text = "This was because nothing runs لديها الذين الكتاب العلي"
    assert extract_terms(text, *filters) == ["noth", "run", "كتاب", "العلي"]
