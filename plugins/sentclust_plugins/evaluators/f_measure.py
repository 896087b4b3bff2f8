"""The `f-measure` evaluator."""

import attrs

from sentclust import Evaluator, Outcome


@attrs.frozen
class FMeasure(Evaluator):
    """Each class's maximum F1 over the clusters, weighted by class size.

        sum_c (n_c / N) max_r 2 n_rc / (n_r + n_c)

    An unassigned document lowers its class's recall.

    Source: the usual clustering F-measure, as in the work of Zhao and Karypis.

    Cost: linear in the documents.
    """

    def score(self, outcome: Outcome) -> float:
        cluster_counts = outcome.table[:-1]
        cluster_sizes = cluster_counts.sum(axis=1, keepdims=True)
        class_sizes = outcome.table.sum(axis=0)
        f1_scores = 2 * cluster_counts / (cluster_sizes + class_sizes)
        return float(f1_scores.max(axis=0) @ class_sizes / class_sizes.sum())
