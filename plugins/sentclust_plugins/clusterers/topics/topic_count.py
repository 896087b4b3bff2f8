"""`-k auto` for the topic clusterers: prefer clusters that are cohesive and that replicate."""

import numpy as np

from sentclust import Floats, Ints, parallel_map
from sentclust_plugins.clusterers.partitional.packing import pack_rows
from sentclust_plugins.clusterers.partitional.trials import Trials, draw_random_labels
from sentclust_plugins.clusterers.partitional.tuning import INITIAL_SCHEDULE
from sentclust_plugins.clusterers.topics.embedding import embed_documents
from sentclust_plugins.clusterers.topics.partition import (
    build_membership_matrix,
    build_transition_matrix,
    score_partition,
)


def score_topic_counts(similarities: Floats, candidates: list[int], seed: int) -> dict[int, float]:
    """Return `surprise * replication ** 2` for each k of the ascending `candidates`.

    `similarities` has the (n, n) cosines of documents in random order. The surprise is
    `score_partition`. The replication is the probability that two documents of a cluster also share
    one when only half of the documents are clustered.
    """
    half_count = max((len(similarities) + 1) // 2, candidates[-1])
    half_similarities = np.ascontiguousarray(similarities[:half_count, :half_count])
    full_labels, half_labels = parallel_map(
        lambda matrix: _cluster_at_each_k(matrix, candidates, seed),
        [similarities, half_similarities],
    )
    transitions = build_transition_matrix(similarities)

    def score_candidate(k: int) -> float:
        replicated_labels = _extend_labels(similarities[:half_count], half_labels[k], k)
        replication = compute_replication(full_labels[k], replicated_labels, k)
        return score_partition(transitions, full_labels[k], k) * replication**2

    return dict(zip(candidates, parallel_map(score_candidate, candidates), strict=True))


def compute_replication(labels: Ints, other_labels: Ints, k: int) -> float:
    """Return the probability that a row and a random member of its cluster share another label.

    `labels` and `other_labels` have values in [0, `k`).
    """
    table = np.bincount(labels.astype(np.int64) * k + other_labels, minlength=k * k).reshape(k, k)
    agreeing_counts = np.square(table).sum(axis=1) / np.maximum(table.sum(axis=1), 1)
    return float(agreeing_counts.sum() / len(labels))


def _cluster_at_each_k(similarities: Floats, candidates: list[int], seed: int) -> dict[int, Ints]:
    """Cluster at the largest of `candidates`, then merge and refine down to each of the others."""
    from scipy.sparse import csr_array

    row_count, rng = len(similarities), np.random.default_rng(seed)
    # One embedding serves every candidate, so it is sized for a k in the middle of their range.
    points = embed_documents(similarities, max(candidates[-1] // 4, 1), seed)
    packed = pack_rows(csr_array(points), np.arange(row_count), 1)
    # Starting above the largest candidate keeps a poor initialization from penalizing it.
    initial_k = min(candidates[-1] * 5 // 4 + 1, row_count)
    trial = Trials(packed, draw_random_labels(row_count, initial_k, 1, rng), initial_k, "i2")
    trial.run_annealing(INITIAL_SCHEDULE, rng)
    labels_by_k = {}
    for k in reversed(candidates):
        trial = Trials(packed, trial.merge_clusters(k), k, "i2").run_to_convergence(1)
        labels_by_k[k] = trial.select_best().labels
    return labels_by_k


def _extend_labels(similarities: Floats, labels: Ints, k: int) -> Ints:
    """Return the nearest centroid of each of n documents, given `labels` for the first m.

    `similarities` has the (m, n) cosines of the labelled documents with all documents.
    """
    products = build_membership_matrix(labels, k) @ similarities
    squared_norms = np.bincount(labels, products[labels, np.arange(len(labels))], k)
    return np.asarray((products.T / np.sqrt(np.maximum(squared_norms, 1e-12))).argmax(axis=1))
