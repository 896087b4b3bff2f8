"""The `tf` weighting."""

import attrs

from sentclust import Floats, Terms, Weighting


@attrs.frozen
class TF(Weighting):
    """The raw term count. The values of a matrix file are unchanged.

        w = tf

    Source: Ma, Yuan and Wu (2017).

    Cost: linear in the nonzero counts.
    """

    def weigh(self, terms: Terms) -> Floats:
        return terms.tf
