"""The `binary` weighting."""

import attrs
import numpy as np

from sentclust import Floats, Terms, Weighting


@attrs.frozen
class Binary(Weighting):
    """Term presence: 1 for each term that occurs in the document.

        w = 1

    Source: Ma, Yuan and Wu (2017).

    Cost: linear in the nonzero counts.
    """

    def weigh(self, terms: Terms) -> Floats:
        return np.ones_like(terms.tf)
