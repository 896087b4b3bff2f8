"""String operations, whose Python and polars branches must agree."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentclust.data import strings
from sentclust_plugins.common.lexicon.matches import _FINAL_QUESTION_MARK

TEXTS = st.lists(st.text("aZ?؟! \n\x1c\x00\u00a0\uffff😀", max_size=4), min_size=1, max_size=8)


def compute_results(texts, max_python_count):
    series, ranks = pl.Series(texts), pl.Series(np.arange(len(texts))[::-1])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(strings, "_MAX_PYTHON_WORD_COUNT", max_python_count)
        patch.setattr(strings, "_MAX_PYTHON_TEXT_COUNT", max_python_count)
        return [
            strings.take_strings(series, ranks.to_numpy()).to_list(),
            strings.count_bytes(series).tolist(),
            strings.search_texts(series, _FINAL_QUESTION_MARK).tolist(),
            strings.argsort_rows(series, ranks).tolist(),
        ]


@given(TEXTS)
def test_results_are_independent_of_size_threshold(texts):
    assert compute_results(texts, 100) == compute_results(texts, 0)


def test_splits_texts_into_consecutive_blocks():
    blocks = strings.split_text_blocks(pl.Series(["ab", "cd", "", "efghijk", "l"]), 6)
    assert [block.to_list() for block in blocks] == [["ab", "cd"], ["", "efghijk"], ["l"]]
    assert strings.split_text_blocks(pl.Series([], dtype=pl.String), 6) == []
