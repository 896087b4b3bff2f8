"""The `min-df` filter."""

import attrs
import numpy as np

from sentclust import Bools, ColumnFilter, Statistics, param


@attrs.frozen
class MinDF(ColumnFilter):
    """Drop the terms that occur in fewer than `n` documents.

    A term that occurs in one document adds to no similarity between documents. CLUTO drops such
    terms in a matrix of 500 rows or more, which is `min-df:from-rows=500`.

    Source: the behaviour of CLUTO 2.1.2's vcluster.

    Cost: linear in the terms; with `most`, one sort of them.
    """

    n: int = param(2, "The minimum document frequency of a term.", ge=1)
    from_rows: int = param(0, "Ignore `n` in a corpus with fewer documents than this.", ge=0)
    most: int = param(0, "The maximum number of terms, by document frequency; 0 keeps all.", ge=0)
    optional_below: int = param(
        0, "Skip the filter in a smaller corpus that could not be clustered after it.", ge=0
    )

    def get_min_count(self) -> int:
        return 1 if self.from_rows else self.n

    def is_optional(self, document_count: int) -> bool:
        return document_count < self.optional_below

    def keep(self, statistics: Statistics) -> Bools:
        min_document_frequency = self.n if statistics.n_docs >= self.from_rows else 1
        is_kept = statistics.df >= min_document_frequency
        kept_columns = np.flatnonzero(is_kept)
        if 0 < self.most < len(kept_columns):
            ranking = np.argsort(-statistics.df[kept_columns], kind="stable")
            is_kept[kept_columns[ranking[self.most :]]] = False
        return is_kept
