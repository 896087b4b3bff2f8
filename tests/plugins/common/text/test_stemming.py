"""The stemmers that the stages share."""

from sentclust_plugins.common.text.stemming import stem_terms
from support.text import extract_terms


def test_stems_each_term_by_its_script():
    assert stem_terms(["running", "والوزير"]) == ["run", "وزير"]


def test_stems_compound_terms_word_by_word():
    assert stem_terms(["not_running shoes", "not_الوزير"]) == ["not_run shoe", "not_وزير"]


def test_preserves_function_words_symbols_and_other_scripts():
    terms = extract_terms("ليس والذي الله ولد s :) 10/10 привет")
    assert stem_terms(terms) == terms
