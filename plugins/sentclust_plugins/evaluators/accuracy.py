"""The `accuracy` evaluator."""

import attrs

from sentclust import Evaluator, Outcome, param
from sentclust_plugins.evaluators.matching import compute_max_matching_weight


@attrs.frozen
class Accuracy(Evaluator):
    """The share of documents that are correct under the optimal matching of clusters to classes.

    The matching is one to one. For two clusters and two classes, with the counts a and d on the
    diagonal of the contingency table and b and c off it:

        max(a + d, b + c) / N

    By default an unassigned document counts as an error, so the score can be below 0.5. The source
    has no unassigned documents. `unassigned=largest` follows it: they all join the cluster with the
    most labelled documents, whatever their class, so N = a + b + c + d and the score is at least
    0.5. Compare either score with the majority baseline.

    Source: Ma, Yuan and Wu (2017), equation 2.

    Cost: linear in the documents.
    """

    unassigned: str = param(
        "error",
        "Count unassigned documents as errors, or add them to the largest cluster.",
        choices=("error", "largest"),
    )

    def score(self, outcome: Outcome) -> float:
        cluster_counts, unassigned_counts = outcome.table[:-1].copy(), outcome.table[-1]
        if self.unassigned == "largest":
            largest_cluster = cluster_counts.sum(axis=1).argmax()
            cluster_counts[largest_cluster] += unassigned_counts
        return compute_max_matching_weight(cluster_counts) / int(outcome.table.sum())

    def baseline(self, outcome: Outcome) -> float | None:
        return outcome.baseline
