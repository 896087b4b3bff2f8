"""The second stage: changing the tokens, then dropping columns of their counts."""

from typing import TYPE_CHECKING, ClassVar, Self

import attrs

from sentclust.data.arrays import Bools
from sentclust.data.statistics import Statistics
from sentclust.data.tokens import Tokens
from sentclust.plugin.markers import hookimpl
from sentclust.plugin.method import Method

if TYPE_CHECKING:
    import polars as pl


@attrs.frozen
class Filter(Method):
    """Subclass `TokenFilter` or `ColumnFilter`. Filters run in order, column filters last."""

    kind = "filter"

    @classmethod
    @hookimpl
    def sentclust_filter(cls) -> type[Self]:
        return cls


@attrs.frozen
class TokenFilter(Filter):
    """Changes, adds or removes tokens."""

    PLACEHOLDER_TERM: ClassVar[str] = "\0placeholder\0"
    """A term that gets no column. It is not the empty string, which `str.split` can return."""

    def apply(self, tokens: Tokens) -> Tokens:
        """Return the filtered `tokens`. A document's output must not depend on other documents."""
        raise NotImplementedError("it has no `apply` method")

    def apply_for_terms(self, tokens: Tokens, terms: pl.Series) -> Tokens:
        """Like `apply`, for a last token filter whose output is counted in a model's `terms`.

        To save time, it may replace any other word by `PLACEHOLDER_TERM`.
        """
        return self.apply(tokens)

    def apply_for_frequent(self, tokens: Tokens, min_count: int) -> Tokens:
        """Like `apply`, for a last token filter whose rare words will get no column.

        It may replace a word with fewer than `min_count` tokens by `PLACEHOLDER_TERM`.
        """
        return self.apply(tokens)


@attrs.frozen
class ColumnFilter(Filter):
    """Selects terms by their statistics. A saved model stores the selection."""

    def keep(self, statistics: Statistics) -> Bools:
        """Return a mask, of the length of `statistics.df`, of the columns to keep."""
        raise NotImplementedError("it has no `keep` method")

    def get_min_count(self) -> int:
        """Return a count below which `keep` drops a term, with no effect on the other terms."""
        return 1

    def is_optional(self, document_count: int) -> bool:
        """Return whether a corpus of `document_count` rows may skip it to stay clusterable."""
        return False
