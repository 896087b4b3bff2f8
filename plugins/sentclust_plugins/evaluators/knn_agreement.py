"""The `knn-agreement` evaluator."""

import attrs
import numpy as np

from sentclust import Evaluator, Outcome, draw_sample_mask, param, warn
from sentclust_plugins.common.numerics import similarity


@attrs.frozen
class KnnAgreement(Evaluator):
    """The share of each document's nearest neighbours that have its true class.

    With the `r` nearest other documents by cosine:

        mean over documents of (neighbours with the document's label) / r

    It evaluates the vectors and ignores the clusters, so use it to compare filters and weightings.
    Only labelled documents with a nonzero vector are included. In a large corpus the mean is over a
    random `sample` of them, whose neighbours are still searched among all of them.

    Source: Ma, Yuan and Wu 2017, Figure 3, which plots r from 1 to 20.

    Cost: up to n times min(n, `sample`) time. A grid shares the search with spectral clustering.
    """

    needs_vectors = True
    needs_clusters = False

    r: int = param(
        similarity.DEFAULT_NEIGHBOUR_COUNT, "The number of neighbours per document.", ge=1
    )
    sample: int = param(10_000, "The maximum number of documents to score.", ge=1)

    def score(self, outcome: Outcome) -> float | None:
        classes = outcome.classes[outcome.rows]
        is_eligible = (classes >= 0) & (outcome.vectors.norms > 0)
        document_count = int(is_eligible.sum())
        if document_count < 2:
            return None
        vectors = outcome.vectors.select(is_eligible)
        # The neighbour search indexes rows in the order of this permutation.
        classes = classes[is_eligible][similarity.get_permutation(document_count)]
        query_indices = np.flatnonzero(draw_sample_mask(document_count, self.sample, outcome.seed))
        if len(query_indices) == document_count:
            neighbours = similarity.get_neighbours(vectors, self.r)
        else:
            warn(
                f"knn-agreement is estimated from a sample of {len(query_indices):,} of "
                f"{document_count:,} documents."
            )
            neighbours = similarity.find_neighbours(vectors, query_indices, self.r)
        return float(np.mean(classes[neighbours.indices] == classes[query_indices, None]))
