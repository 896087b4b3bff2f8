"""The `min-df` filter."""

import numpy as np

from sentclust import Statistics
from sentclust_plugins.filters.min_df import MinDF
from support.text import vectorize_fruit_texts


def test_dropping_columns_preserves_other_weights():
    unpruned, pruned = (
        vectorize_fruit_texts(weight="bm25"),
        vectorize_fruit_texts(weight="bm25", filter=["min-df"]),
    )
    assert pruned[2] == {term: weight for term, weight in unpruned[2].items() if term != "fig"}


def test_threshold_applies_only_from_given_row_count():
    assert "fig" in vectorize_fruit_texts(filter=["min-df:from-rows=4"])[0]
    assert "fig" not in vectorize_fruit_texts(filter=["min-df:from-rows=3"])[0]


def test_term_limit_keeps_highest_document_frequencies():
    statistics = Statistics(9, 30, np.array([3.0, 1, 5, 2, 3]), np.full(5, 6.0))
    assert MinDF(most=2).keep(statistics).tolist() == [True, False, True, False, False]
    assert MinDF(most=9).keep(statistics).tolist() == [True, False, True, True, True]
