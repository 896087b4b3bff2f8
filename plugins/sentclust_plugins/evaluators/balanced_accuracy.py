"""The `balanced-accuracy` evaluator."""

import attrs

from sentclust import Evaluator, Outcome
from sentclust_plugins.evaluators.matching import compute_max_matching_weight


@attrs.frozen
class BalancedAccuracy(Evaluator):
    """The mean recall of the classes, under the optimal matching of clusters to classes.

    A single cluster of all documents scores 1 / C for C classes, whatever their sizes. An
    unassigned document counts as an error.

    Source: the usual definition, with a one-to-one matching.

    Cost: linear in the documents.
    """

    def score(self, outcome: Outcome) -> float:
        recalls = outcome.table[:-1] / outcome.table.sum(axis=0)
        return compute_max_matching_weight(recalls) / len(outcome.class_names)
