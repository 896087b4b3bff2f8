"""The `silhouette` evaluator."""

import attrs
import numpy as np

from sentclust import Evaluator, Floats, Ints, Outcome, draw_sample_mask, param, warn

# A mean distance up to this value is rounding error between duplicate documents.
_DISTANCE_TOLERANCE = 1e-6


@attrs.frozen
class Silhouette(Evaluator):
    """From -1 to 1: how much nearer documents are to their own cluster than to the next one.

    With distance 1 - cosine, let a be a document's mean distance to the rest of its cluster, and b
    its minimum mean distance to another cluster:

        mean over documents of (b - a) / max(a, b)

    A singleton cluster's document scores 0. Unassigned documents and zero vectors are excluded. In
    a large corpus the mean is over a random `sample`, whose distances are still to all documents.

    Source: Rousseeuw 1987.

    Cost: k times the number of nonzero weights, as a mean cosine is one product with a sum.
    """

    needs_labels = False
    needs_vectors = True

    sample: int = param(20_000, "The maximum number of documents to score.", ge=1)

    def score(self, outcome: Outcome) -> float | None:
        cluster_count = len(outcome.names)
        clusters = np.where(outcome.vectors.norms > 0, outcome.clusters[outcome.rows], -1)
        is_scored = clusters >= 0
        document_count = int(is_scored.sum())
        cluster_sizes = np.bincount(clusters[is_scored], minlength=cluster_count)
        if np.count_nonzero(cluster_sizes) < 2:
            return None
        if document_count > self.sample:
            warn(
                f"silhouette is estimated from a sample of {self.sample:,} of "
                f"{document_count:,} documents."
            )
            is_scored[is_scored] = draw_sample_mask(document_count, self.sample, outcome.seed)

        unit_vectors = outcome.vectors.unit
        cluster_sums = unit_vectors.sums(clusters, cluster_count)
        cosine_sums = unit_vectors.select(is_scored).dot(cluster_sums.T)
        distance_sums = np.maximum(cluster_sizes - cosine_sums, 0)
        return _compute_mean_silhouette(distance_sums, clusters[is_scored], cluster_sizes)


def _compute_mean_silhouette(distance_sums: Floats, clusters: Ints, cluster_sizes: Ints) -> float:
    """Return the mean silhouette coefficient of the scored documents.

    Args:
        distance_sums: Each document's total distance to each cluster, of shape (n_scored, k).
        clusters: Each document's cluster, of shape (n_scored,).
        cluster_sizes: The sizes of the clusters before sampling, of shape (k,).
    """
    rows = np.arange(len(clusters))
    # A document's distance to itself is 0, so it affects the divisor but not the sum.
    other_member_counts = cluster_sizes[clusters] - 1
    own_distances = distance_sums[rows, clusters] / np.maximum(other_member_counts, 1)

    mean_distances = distance_sums / np.maximum(cluster_sizes, 1)
    mean_distances[:, cluster_sizes == 0] = np.inf
    mean_distances[rows, clusters] = np.inf
    nearest_distances = mean_distances.min(axis=1)

    differences = nearest_distances - own_distances
    max_distances = np.maximum(own_distances, nearest_distances)
    is_defined = (other_member_counts > 0) & (max_distances > _DISTANCE_TOLERANCE)
    return float(np.sum(differences[is_defined] / max_distances[is_defined]) / len(clusters))
