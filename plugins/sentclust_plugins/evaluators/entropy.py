"""The `entropy` evaluator."""

import attrs
import numpy as np

from sentclust import Evaluator, Outcome
from sentclust_plugins.evaluators.information import compute_entropy


@attrs.frozen
class Entropy(Evaluator):
    """The entropy of the classes within the clusters, from 0 (pure) to 1.

        sum_r (n_r / N) H_r,  H_r = -(1 / ln C) sum_c (n_rc / n_r) ln(n_rc / n_r)

    The unassigned documents count as one more cluster.

    Source: CLUTO (Zhao and Karypis).

    Cost: linear in the documents.
    """

    higher_is_better = False

    def score(self, outcome: Outcome) -> float:
        table = outcome.table
        conditional_entropy = compute_entropy(table) - compute_entropy(table.sum(axis=1))
        max_entropy = float(np.log(max(2, table.shape[1])))
        return max(0.0, conditional_entropy / max_entropy)
