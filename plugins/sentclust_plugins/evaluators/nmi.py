"""The `nmi` evaluator."""

import attrs

from sentclust import Evaluator, Outcome
from sentclust_plugins.evaluators.information import compute_entropy


@attrs.frozen
class NMI(Evaluator):
    """Normalised mutual information between clusters and classes.

        2 I(clusters; classes) / (H(clusters) + H(classes))

    The unassigned documents count as one more cluster.

    Source: as scikit-learn's `normalized_mutual_info_score`.

    Cost: linear in the documents.
    """

    def score(self, outcome: Outcome) -> float:
        table = outcome.table
        entropy_sum = compute_entropy(table.sum(axis=0)) + compute_entropy(table.sum(axis=1))
        if not entropy_sum:  # There is one cluster and one class.
            return 1.0
        mutual_information = entropy_sum - compute_entropy(table)
        return max(0.0, 2 * mutual_information / entropy_sum)
