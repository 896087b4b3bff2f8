"""The `tfidf` weighting."""

import attrs
import numpy as np

from sentclust import Floats, Terms, Weighting


@attrs.frozen
class TFIDF(Weighting):
    """The count times the inverse document frequency.

        w = tf log2(N / df)

    There is no smoothing, so a term in every document has weight 0. This is CLUTO's default.

    Source: Ma, Yuan and Wu (2017).

    Cost: linear in the nonzero counts.
    """

    is_thread_safe = True

    def weigh(self, terms: Terms) -> Floats:
        return terms.tf * np.log2(terms.n_docs / terms.df)
