"""Operations on string series that are also fast on a few strings.

A polars query wakes its thread pool, which takes longer than Python needs for a short document.
"""

import re
from typing import TYPE_CHECKING

import numpy as np

from sentclust.data.arrays import Bools, Ints, split_row_blocks

if TYPE_CHECKING:
    import polars as pl

_MAX_PYTHON_WORD_COUNT = 128
_MAX_PYTHON_TEXT_COUNT = 4


def take_strings(strings: pl.Series, indices: Ints) -> pl.Series:
    """Return `strings[indices]`."""
    import polars as pl

    if len(indices) > _MAX_PYTHON_WORD_COUNT:
        return strings[indices]
    source = strings.to_list() if len(strings) <= _MAX_PYTHON_WORD_COUNT else strings
    return pl.Series([source[index] for index in indices.tolist()], dtype=pl.String)


def count_bytes(texts: pl.Series) -> Ints:
    """Return the UTF-8 length of each of `texts`, which has no null."""
    if len(texts) > _MAX_PYTHON_TEXT_COUNT:
        return texts.str.len_bytes().to_numpy().astype(np.int64)
    return np.array([len(text.encode()) for text in texts.to_list()], np.int64)


def split_text_blocks(texts: pl.Series, size: int) -> list[pl.Series]:
    """Return consecutive slices of `texts` of about `size` bytes. An empty series gives none."""
    offsets = np.append(0, np.cumsum(count_bytes(texts) + 1))
    return [texts.slice(start, stop - start) for start, stop in split_row_blocks(offsets, size)]


def search_texts(texts: pl.Series, pattern: str) -> Bools:
    """Return a mask of the `texts` that contain `pattern`, which both `re` and polars accept."""
    if len(texts) > _MAX_PYTHON_TEXT_COUNT:
        return texts.str.contains(pattern).to_numpy()
    return np.array([bool(re.search(pattern, text)) for text in texts.to_list()], np.bool_)


def argsort_rows(*columns: pl.Series) -> Ints:
    """Return the order of the rows of `columns`, comparing one column after another."""
    import polars as pl

    if len(columns[0]) > _MAX_PYTHON_WORD_COUNT:
        frame = pl.DataFrame({str(index): column for index, column in enumerate(columns)})
        return frame.select_seq(pl.arg_sort_by(frame.columns)).to_series().to_numpy()
    rows = list(zip(*(column.to_list() for column in columns), strict=True))
    return np.array(sorted(range(len(rows)), key=rows.__getitem__), np.int64)
