"""The `precomputed` weighting."""

import attrs
import numpy as np

from sentclust import Counts, State, Statistics, Vectors, Weighting

MIN_DENSE_SHARE = 0.5
"""From this share of nonzero entries, a dense array is smaller than a CSR matrix."""


@attrs.frozen
class Precomputed(Weighting):
    """The input's own values, unchanged. It is the default for arrays and `vectors=`.

    The vectors are a dense array if at least half of the training entries are nonzero, and
    otherwise sparse. Columns that are zero in every training row are dropped.

    Source: this project.

    Cost: linear in the number of entries.
    """

    def learn(self, counts: Counts) -> State:
        row_count, column_count = counts.matrix.shape
        is_dense = counts.matrix.nnz >= MIN_DENSE_SHARE * row_count * column_count
        return {"is_dense": np.array(is_dense)}

    def vectorize(self, counts: Counts, statistics: Statistics, state: State) -> Vectors:
        return Vectors(counts.matrix.toarray() if state["is_dense"] else counts.matrix, counts)
