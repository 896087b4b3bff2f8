"""The `ari` evaluator."""

import attrs
import numpy as np

from sentclust import Evaluator, Floats, Outcome


@attrs.frozen
class ARI(Evaluator):
    """The adjusted Rand index: agreement on pairs of documents, where chance scores 0.

        (pairs together in both - expected) / (mean of the pairs together in each - expected)

    The unassigned documents count as one more cluster.

    Source: Hubert and Arabie's index, as scikit-learn's `adjusted_rand_score`.

    Cost: linear in the documents.
    """

    def score(self, outcome: Outcome) -> float:
        table = outcome.table.astype(np.float64)
        agreeing_pairs = _count_pairs(table)
        cluster_pairs = _count_pairs(table.sum(axis=1))
        class_pairs = _count_pairs(table.sum(axis=0))
        total_pairs = _count_pairs(table.sum(keepdims=True))
        expected_pairs = cluster_pairs * class_pairs / max(total_pairs, 1)
        max_pairs = (cluster_pairs + class_pairs) / 2
        if max_pairs == expected_pairs:  # The partitions are equal and trivial.
            return 1.0
        return (agreeing_pairs - expected_pairs) / (max_pairs - expected_pairs)


def _count_pairs(group_sizes: Floats) -> float:
    """Return the number of unordered pairs within groups of the given `group_sizes`."""
    return float(np.sum(group_sizes * (group_sizes - 1) / 2))
