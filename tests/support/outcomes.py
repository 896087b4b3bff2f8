"""Direct evaluation of cluster assignments, for the tests of the evaluators."""

import numpy as np
from hypothesis import strategies as st

from sentclust import Outcome
from sentclust.config.step import Step

CLUSTER_CLASS_PAIRS = st.lists(
    st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=30
)
"""A strategy for (cluster, class) pairs, one per document, with up to four of each."""

# Cluster 0 is xxxy, cluster 1 is xyy, and one x is unassigned.
EXAMPLE_CLUSTERS = [0, 0, 0, 0, 1, 1, 1, -1]
EXAMPLE_LABELS = list("xxxyxyyx")


def score_clustering(spec, clusters, labels, cluster_names=("a", "b", "c", "d")):
    """Return the score from the evaluator `spec` for each document's cluster and true label."""
    class_names, classes = np.unique(labels, return_inverse=True)
    outcome = Outcome(np.array(clusters), cluster_names, classes, tuple(map(str, class_names)))
    return Step.from_spec("evaluator", spec).method.score(outcome)
