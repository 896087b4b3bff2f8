"""The `purity` evaluator."""

import attrs

from sentclust import Evaluator, Outcome


@attrs.frozen
class Purity(Evaluator):
    """The share of documents that belong to their cluster's most frequent class.

        (1 / N) sum_r max_c n_rc

    An unassigned document counts as an error.

    Source: CLUTO (Zhao and Karypis).

    Cost: linear in the documents.
    """

    def score(self, outcome: Outcome) -> float:
        majority_counts = outcome.table[:-1].max(axis=1)
        return float(majority_counts.sum() / outcome.table.sum())
