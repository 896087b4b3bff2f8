"""The `length-bias` evaluator."""

import attrs
import numpy as np

from sentclust import Evaluator, Outcome


@attrs.frozen
class LengthBias(Evaluator):
    """The share of the variance in document length that the clusters explain, from 0 to 1.

        variance of ln(dl) between clusters / total variance of ln(dl)

    This is the correlation ratio, eta squared, with length in tokens. It needs no labels. True
    classes may differ in length too, so compare methods rather than aim for 0.

    Source: this project's measure for the concern of Omar and Hamouda (2020).

    Cost: linear in the documents.
    """

    needs_labels = False
    needs_vectors = True
    higher_is_better = False

    def score(self, outcome: Outcome) -> float | None:
        clusters = outcome.clusters[outcome.rows]
        is_assigned = clusters >= 0
        if not is_assigned.any():
            return None
        log_lengths = np.log(outcome.vectors.counts.lengths[is_assigned])
        if log_lengths.min() == log_lengths.max():
            return 0.0
        deviations = log_lengths - log_lengths.mean()
        cluster_sums = np.bincount(clusters[is_assigned], deviations)
        cluster_sizes = np.bincount(clusters[is_assigned])
        between_sum_of_squares = (cluster_sums**2 / np.maximum(cluster_sizes, 1)).sum()
        total_sum_of_squares = deviations @ deviations
        return float(between_sum_of_squares / total_sum_of_squares)
