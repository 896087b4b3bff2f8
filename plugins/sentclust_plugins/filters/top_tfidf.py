"""The `top-tfidf` filter."""

import attrs
import numpy as np

from sentclust import Bools, ColumnFilter, Statistics, param


@attrs.frozen
class TopTFIDF(ColumnFilter):
    """Keep the `n` terms with the highest TF-IDF over the whole corpus.

        score = cf log2(N / df)

    The score only selects columns; it does not weight them.

    Source: Omar and Hamouda (2020).

    Cost: one sort of the terms.
    """

    n: int = param(1500, "The number of terms to keep.", ge=1)

    def keep(self, statistics: Statistics) -> Bools:
        scores = statistics.cf * np.log2(statistics.n_docs / statistics.df)
        top_columns = np.argsort(-scores, kind="stable")[: self.n]
        is_kept = np.zeros(len(scores), bool)
        is_kept[top_columns] = True
        return is_kept
