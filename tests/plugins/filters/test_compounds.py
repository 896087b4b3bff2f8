"""Vocabulary extension, alone and in chains of token filters."""

from hypothesis import given
from hypothesis import strategies as st

from sentclust import Tokens
from sentclust_plugins.filters.arabic_stem import ArabicStem
from sentclust_plugins.filters.negation import Negation
from sentclust_plugins.filters.ngrams import Ngrams
from sentclust_plugins.filters.porter import Porter
from sentclust_plugins.filters.smart_stopwords import SmartStopwords
from sentclust_plugins.filters.stopwords import Stopwords
from support.text import extract_terms, tokenize_texts

FILTERS = [Porter(), ArabicStem(), Stopwords(), SmartStopwords(), Negation(), Ngrams(), Ngrams(3)]
WORDS = "not no the was very good runs running but only , . :( ليس الوزير وزير في جيدا"
TEXTS = st.lists(st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join), max_size=5)


@given(TEXTS, st.lists(st.sampled_from(FILTERS), max_size=4))
def test_filter_chains_process_documents_independently(texts, filters):
    tokens = tokenize_texts(texts, *filters)
    assert tokens.to_lists() == [extract_terms(text, *filters) for text in texts]
    assert tokens.vocabulary.is_unique().all()
    assert len(tokens.spellings) == len(tokens.vocabulary)


def test_new_term_merges_with_equal_existing_term():
    tokens = Tokens.from_lists([["new york", "new", "york"], ["not_good", "not", "good"]])
    for token_filter in (Ngrams(), Negation()):
        assert token_filter.apply(tokens).vocabulary.is_unique().all()
