"""An example plugin: the PL2 weighting, which is not built in."""

import attrs
import numpy as np

from sentclust import Floats, Terms, Weighting, param


@attrs.frozen
class PL2(Weighting):
    """PL2: the information content of a term's count under a Poisson model of the corpus.

        tfn = tf log2(1 + c avgdl / dl),  m = cf / N
        w = (tfn log2(tfn / m) + (m - tfn) log2(e) + 0.5 log2(2 pi tfn)) / (tfn + 1)

    Source: Amati and van Rijsbergen's divergence from randomness, as in Terrier.

    Cost: linear in the nonzero counts.
    """

    signed = True

    c: float = param(1.0, "Length normalization; a larger value normalizes less.", gt=0)

    def weigh(self, terms: Terms) -> Floats:
        normalized_tf = terms.tf * np.log2(1 + self.c * terms.mean_length / terms.length)
        poisson_mean = terms.cf / terms.n_docs
        information = (
            normalized_tf * np.log2(normalized_tf / poisson_mean)
            + (poisson_mean - normalized_tf) / np.log(2)
            + 0.5 * np.log2(2 * np.pi * normalized_tf)
        )
        return np.asarray(information / (normalized_tf + 1))
