"""The array operations that stand in for slower ones of NumPy and polars, against those."""

import numpy as np
import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from sentclust import concatenate_ranges, count_ids, take_values, unique_inverse
from sentclust.data.lookup import find_term_indices

WORDS = st.lists(st.text("abه\0", max_size=30))


@given(st.lists(st.integers(0, 9) | st.integers(0, 2**63 - 1)))
def test_unique_inverse(keys):
    values, inverse = unique_inverse(np.array(keys, np.int64))
    assert values.tolist() == sorted(set(keys))
    assert values[inverse].tolist() == keys


def test_concatenate_ranges():
    assert concatenate_ranges(np.array([5, 9, 0]), np.array([2, 0, 3])).tolist() == [5, 6, 0, 1, 2]


@given(WORDS, WORDS)
def test_find_term_indices(words, terms):
    terms = list(dict.fromkeys(terms + words[::2]))
    found = find_term_indices(pl.Series(words, dtype=pl.String), pl.Series(terms, dtype=pl.String))
    assert found.tolist() == [terms.index(word) if word in terms else -1 for word in words]


def test_takes_last_value_for_ids_out_of_range():
    ids = np.array([1, 0, -1, 7], np.int32)
    assert take_values(np.array([5, 6, 7], np.int32), ids).tolist() == [6, 5, 7, 7]
    assert count_ids(ids, 3).tolist() == [1, 1, 0]
