"""The `dph` weighting."""

import attrs
import numpy as np

from sentclust import Floats, Terms, Weighting


@attrs.frozen
class DPH(Weighting):
    """DPH: divergence from randomness, with no parameters.

        w = (1 - f)^2 / (tf + 1) (tf log2(f avgdl N / cf) + 0.5 log2(2 pi tf (1 - f))),  f = tf / dl

    The weight is negative where a term is much rarer in the document than in the corpus, and is
    not clipped. It is 0, its limit, where tf = dl, so a document with one distinct term has a zero
    vector and is unassigned.

    Source: Ma, Yuan and Wu (2017), after Amati's model in Terrier.

    Cost: linear in the nonzero counts.
    """

    signed = True

    def weigh(self, terms: Terms) -> Floats:
        relative_tf = terms.tf / terms.length
        information = terms.tf * np.log2(relative_tf * terms.total_length / terms.cf)
        stirling_correction = 0.5 * np.log2(2 * np.pi * terms.tf * (1 - relative_tf))
        normalization = (1 - relative_tf) ** 2 / (terms.tf + 1)
        return np.where(relative_tf < 1, normalization * (information + stirling_correction), 0.0)
