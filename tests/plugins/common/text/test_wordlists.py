"""The built-in word lists."""

from sentclust_plugins.common.text.wordlists import (
    load_function_words,
    load_negators,
    load_word_list,
)
from sentclust_plugins.filters.smart_stopwords import SmartStopwords
from support.text import extract_terms


def test_smart_list_equals_published_list(shared):
    words = (shared / "data/words/smart_stopwords.txt").read_text()
    assert extract_terms(words, SmartStopwords()) == []
    assert load_word_list("smart") == set(extract_terms(words))


def test_negators_include_conjunction_forms_and_are_not_function_words():
    assert {"not", "لا", "ولا"} <= load_negators()
    assert load_negators().isdisjoint(load_function_words())
