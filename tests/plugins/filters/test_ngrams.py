"""The `ngrams` filter."""

from collections import Counter

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentclust import Counts, Gap, Tokens
from sentclust_plugins.filters import ngrams
from sentclust_plugins.filters.negation import Negation
from sentclust_plugins.filters.ngrams import Ngrams
from sentclust_plugins.filters.porter import Porter
from sentclust_plugins.filters.stopwords import Stopwords
from support.text import extract_spellings, extract_terms, tokenize_texts

WORDS = "not no the was very good runs running but only , . :( ليس الوزير وزير في جيدا"
TEXTS = st.lists(st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join), max_size=5)


def test_ngrams_cross_no_break_or_dropped_word():
    terms = extract_terms("battery life, screen of glass. sound quality", Stopwords(), Ngrams())
    assert [term for term in terms if " " in term] == ["battery life", "sound quality"]


def test_spells_ngrams_without_stems_or_repeated_negators():
    assert extract_spellings("Batteries lasting", Porter(), Ngrams())[-1] == "batteries lasting"
    spellings = extract_spellings("not very good", Negation(), Ngrams(3))
    assert spellings[-3:] == ["not good", "not very good", "not very good"]


@given(TEXTS, st.integers(2, 4), st.sampled_from([1, 3, 18]))
def test_matches_naive_implementation(texts, n, block_bits):
    tokens = tokenize_texts(texts, Stopwords())
    gaps, expected = iter(tokens.gaps), []
    for words in tokens.to_lists():
        window = []
        expected.append([])
        for word in words:
            window = [*window[1 - n :], word] if next(gaps) == Gap.NONE else [word]
            expected[-1] += [" ".join(window[-length:]) for length in range(1, len(window) + 1)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ngrams, "_TOKENS_PER_BLOCK", 1 << block_bits)
        assert Ngrams(n).apply(tokens).to_lists() == expected


@given(TEXTS, TEXTS, st.integers(2, 3), st.booleans())
def test_counts_in_model_terms_equal_those_of_all_ngrams(texts, training_texts, n, is_repeated):
    filters = [Negation(), Ngrams()] if is_repeated else [Negation()]
    terms = tokenize_texts(training_texts + texts[:1], *filters, Ngrams(n)).vocabulary
    tokens = tokenize_texts(texts, *filters)
    expected = Counts.from_tokens(Ngrams(n).apply(tokens), (terms, terms))
    actual = Counts.from_tokens(Ngrams(n).apply_for_terms(tokens, terms), (terms, terms))
    assert actual.matrix.toarray().tolist() == expected.matrix.toarray().tolist()
    assert actual.lengths.tolist() == expected.lengths.tolist()


@pytest.mark.parametrize(
    ("words", "terms", "expected"),
    [
        (["", "very", "good"], ["", " very", "good"], [1, 1, 1]),
        (["no", "good"], ["潮 good", "good"], [0, 1]),
    ],
)
def test_unknown_ngram_is_counted_in_no_column(words, terms, expected):
    terms = pl.Series(terms)
    tokens = Ngrams().apply_for_terms(Tokens.from_lists([words]), terms)
    assert Counts.from_tokens(tokens, (terms, terms)).matrix.toarray().tolist() == [expected]


@given(TEXTS, st.integers(2, 3), st.integers(2, 3))
def test_only_rare_ngrams_become_the_placeholder(texts, n, min_count):
    tokens = tokenize_texts(texts, Negation())
    documents = Ngrams(n).apply(tokens).to_lists()
    counts = Counter(term for terms in documents for term in terms)
    rare_terms = {term for term in counts if term.count(" ") == n - 1 and counts[term] < min_count}
    replacements = dict.fromkeys(rare_terms, Ngrams.PLACEHOLDER_TERM)
    expected = [[replacements.get(term, term) for term in terms] for terms in documents]
    assert Ngrams(n).apply_for_frequent(tokens, min_count).to_lists() == expected
