"""The search for k clusters in a sample of documents, on the partitional kernels."""

import numpy as np

from sentclust import Floats, Ints, Sparse, build_csr, compute_surprise, parallel_map
from sentclust_plugins.clusterers.partitional.direct import cluster_direct
from sentclust_plugins.clusterers.partitional.packing import pack_rows
from sentclust_plugins.clusterers.partitional.trials import Trials
from sentclust_plugins.clusterers.topics import tuning
from sentclust_plugins.clusterers.topics.embedding import embed_documents
from sentclust_plugins.common.numerics.merging import compute_angle_cost, merge_clusters

_ROWS_PER_BLOCK = 128  # A block of transitions then fits the CPU cache.


def partition_documents(
    matrix: Sparse, similarities: Floats, k: int, seed: int, trial_count: int
) -> Ints:
    """Return (n,) labels in [0, `k`) for the unit rows of `matrix`, with cosines `similarities`.

    Each of `trial_count` trials finds a local optimum of I2 on the embedding. The one with the
    highest `score_partition` is kept, because I2 itself prefers clusters of equal size.
    """
    from scipy.sparse import csr_array

    points = embed_documents(similarities, k, seed)
    sparse_points, rows = csr_array(points), np.arange(len(points))
    packed_terms, packed_points = pack_rows(matrix, rows, k), pack_rows(sparse_points, rows, k)
    trial_seeds = np.random.default_rng(seed).integers(1 << 31, size=trial_count).tolist()

    def run_trial(index: int) -> Ints:
        source, extra_count = tuning.TRIAL_STARTS[index % len(tuning.TRIAL_STARTS)]
        start_rows = matrix if source == "terms" else sparse_points
        initial_k = min(k + extra_count, len(points))
        labels = cluster_direct(start_rows, initial_k, "i2", trial_seeds[index], run_count=1)
        if initial_k > k:
            sums = build_membership_matrix(labels, initial_k) @ points
            merges = merge_clusters(sums @ sums.T, np.bincount(labels), k, compute_angle_cost)
            labels = merges[k][labels]
        # The embedding has optima that the terms do not support. Refining on the terms leaves
        # those, and refining on the embedding again removes the noise of single terms.
        for packed in (packed_terms, packed_points):
            labels = Trials(packed, labels, k, "i2").run_to_convergence().select_best().labels
        return labels

    partitions = parallel_map(run_trial, range(trial_count))
    transitions = build_transition_matrix(similarities)
    scores = parallel_map(lambda labels: score_partition(transitions, labels, k), partitions)
    return partitions[int(np.argmax(scores))]


def score_partition(transitions: Floats, labels: Ints, k: int) -> float:
    """Return the surprise of a random walk by the (n, n) `transitions` staying in its cluster."""
    membership = build_membership_matrix(labels, k)
    links = membership @ (membership @ transitions).T
    return compute_surprise((links + links.T).astype(np.float64))


def build_transition_matrix(similarities: Floats) -> Floats:
    """Return the row-normalized squares of the positive off-diagonal `similarities`."""
    transitions = np.empty_like(similarities)

    def fill_block(start: int) -> None:
        rows = slice(start, start + _ROWS_PER_BLOCK)
        block = np.maximum(similarities[rows], 0, out=transitions[rows])
        np.fill_diagonal(block[:, start:], 0)
        block *= block
        block /= np.maximum(block.sum(axis=1, keepdims=True), 1e-9)

    parallel_map(fill_block, range(0, len(similarities), _ROWS_PER_BLOCK))
    return transitions


def build_membership_matrix(labels: Ints, k: int) -> Sparse:
    """Return a (`k`, n) matrix with a 1 where a row has that label."""
    indptr = np.arange(len(labels) + 1)
    return build_csr(np.ones(len(labels), np.float32), labels, indptr, k).T.tocsr()
