"""`Tokens` and `Counts` against naive versions."""

from collections import Counter

import attrs
import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentclust import Counts, Gap, Statistics, Tokens

DOCUMENTS = st.lists(st.lists(st.sampled_from(["a", "ab", "b", "ba", "c"]), max_size=9), max_size=7)


def to_dicts(counts):
    rows = counts.matrix.toarray()
    return [{term: n for term, n in zip(counts.terms, row, strict=True) if n} for row in rows]


def get_initials(words):
    return [word[0] for word in words]


@given(DOCUMENTS, st.integers(0, 99))
def test_keep_propagates_strongest_gap(documents, seed):
    tokens, random = Tokens.from_lists(documents), np.random.default_rng(seed)
    gaps = np.maximum(tokens.gaps, random.choice([0, 0, 1, 2, 3], len(tokens.ids))).astype("u1")
    mask = random.random(len(gaps)) < 0.5
    expected, strongest = [], 0
    for gap, kept in zip(gaps, mask, strict=True):
        strongest = max(strongest, gap, Gap.NONE if kept else Gap.WORD)
        if kept:
            expected.append(strongest)
            strongest = 0
    result, marks = attrs.evolve(tokens, gaps=gaps, tags=gaps).keep(mask), iter(mask)
    assert result.to_lists() == [[word for word in words if next(marks)] for words in documents]
    assert result.gaps.tolist() == expected
    assert result.tags.tolist() == gaps[mask].tolist()


@given(DOCUMENTS)
def test_stem_merges_words_under_modal_spelling(documents):
    stemmed = Tokens.from_lists(documents).apply_stemmer(get_initials)
    uses = Counter(word for words in documents for word in words)
    assert stemmed.to_lists() == [get_initials(words) for words in documents]
    for stem, spelling in zip(stemmed.vocabulary, stemmed.spellings, strict=True):
        assert uses[spelling] == max(n for word, n in uses.items() if word[0] == stem)


@pytest.mark.parametrize("filler", [0, 2000])
def test_a_word_list_is_stemmed_like_the_tokens(filler):
    others = [chr(0x4E00 + n) for n in range(filler)]
    tokens = Tokens.from_lists([["ab", "ba"], others]).apply_stemmer(get_initials)
    assert tokens.without(["ax"]).to_lists() == [["b"], others]


@given(DOCUMENTS)
def test_counts_and_their_statistics(documents):
    counts = Counts.from_tokens(Tokens.from_lists(documents))
    statistics = Statistics.from_counts(counts)
    assert to_dicts(counts) == [Counter(words) for words in documents]
    assert counts.matrix.has_sorted_indices
    assert statistics.df.tolist() == [sum(t in words for words in documents) for t in counts.terms]
    assert statistics.cf.tolist() == [sum(w.count(t) for w in documents) for t in counts.terms]


def test_counts_whose_keys_need_64_bits():
    counts = Counts.from_tokens(Tokens.from_lists([[str(n)] for n in range(70_000)]))
    assert np.array_equal(counts.matrix.indices, np.arange(70_000))
    assert np.array_equal(counts.matrix.indptr, np.arange(70_001))


@given(DOCUMENTS, st.permutations(["a", "ba", "c", "unseen"]))
def test_align_terms(documents, terms):
    counts = Counts.from_tokens(Tokens.from_lists(documents))
    expected = [Counter(word for word in words if word in terms) for words in documents]
    moved = counts.align_terms(pl.Series(terms), pl.Series(terms))
    assert (
        to_dicts(moved) == to_dicts(counts.keep(counts.terms.is_in(terms).to_numpy())) == expected
    )
    assert moved.lengths.tolist() == [len(words) for words in documents]


@pytest.mark.parametrize(
    "changes", [{"ids": [0, 2]}, {"ids": [-1, 0]}, {"gaps": [3]}, {"offsets": [0, 3, 2]}]
)
def test_rejects_arrays_that_kernels_would_overrun(changes):
    with pytest.raises(ValueError, match="must"):
        attrs.evolve(Tokens.from_lists([["a", "b"]]), **changes)


def test_rejects_mask_of_other_length():
    with pytest.raises(ValueError, match="shape"):
        Tokens.from_lists([["a", "b"]]).keep(np.ones(1, bool))


def test_counts_more_rows_and_columns_than_fit_one_key():
    vocabulary = pl.int_range(1 << 20, eager=True).cast(pl.String)
    ids = np.random.default_rng(0).integers(0, len(vocabulary), 9000).repeat(2)
    tokens = Tokens(vocabulary, vocabulary, ids, np.arange(0, 18001, 2), np.zeros(len(ids)))
    matrix = Counts.from_tokens(tokens).matrix
    assert matrix.indices.tolist() == ids[::2].tolist()
    assert matrix.indptr.tolist() == list(range(9001))
    assert set(matrix.data) == {2}
