"""The `bm25` weighting."""

import attrs

from sentclust import Floats, Terms, Weighting, param


@attrs.frozen
class BM25(Weighting):
    """Okapi BM25: saturating term counts, normalized by document length.

        w = log2(N / df) tf (k1 + 1) / (tf + k1 (1 - b + b dl / avgdl))

    The IDF is the paper's, which is never negative, and not the Robertson-Sparck Jones one.

    Source: Ma, Yuan and Wu (2017).

    Cost: linear in the nonzero counts.
    """

    k1: float = param(1.2, "Term-frequency saturation; a larger value saturates later.", ge=0)
    b: float = param(0.75, "The strength of document-length normalization.", ge=0, le=1)

    is_thread_safe = True

    def weigh(self, terms: Terms) -> Floats:
        length_slope = self.k1 * self.b / terms.mean_length
        half_saturation_tf = self.k1 * (1 - self.b) + length_slope * terms.length
        return terms.idf * terms.tf * (self.k1 + 1) / (terms.tf + half_saturation_tf)
