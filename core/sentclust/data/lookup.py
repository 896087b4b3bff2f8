"""Looking words up in a model's terms.

A join would hash all of a model's terms again for every batch, which costs far more than the rest
of predicting one document.
"""

import weakref
from collections.abc import Callable
from functools import wraps
from itertools import repeat
from typing import TYPE_CHECKING

import numpy as np

from sentclust.data.arrays import Ints

if TYPE_CHECKING:
    import polars as pl


def cache_by_identity[T, R](function: Callable[[T], R]) -> Callable[[T], R]:
    """Cache `function(value)` for the lifetime of `value`, such as a series that is not mutated."""
    results: dict[int, R] = {}

    @wraps(function)
    def get_result(value: T) -> R:
        if id(value) not in results:
            results[id(value)] = function(value)
            weakref.finalize(value, results.pop, id(value), None)
        return results[id(value)]

    return get_result


@cache_by_identity
def _index_terms(terms: pl.Series) -> dict[str, int]:
    return dict(zip(terms.to_list(), range(len(terms)), strict=True))


def find_term_indices(words: pl.Series, terms: pl.Series) -> Ints:
    """Return the int32 index in `terms` of each of `words`, or -1."""
    indices = map(_index_terms(terms).get, words.to_list(), repeat(-1))
    return np.fromiter(indices, np.int32, len(words))
