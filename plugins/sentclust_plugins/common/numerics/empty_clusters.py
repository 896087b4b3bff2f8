"""Post-processing for methods that can leave rows unassigned or clusters empty."""

import numpy as np

from sentclust import Clusterer, Ints, Vectors


def complete_labels(clusterer: Clusterer, vectors: Vectors, labels: Ints, k: int) -> Ints:
    """Return a copy of the (n,) `labels` that uses all `k` clusters and contains no -1.

    Duplicate rows of `vectors` get the label of their first occurrence. An unassigned row joins
    the nearest centroid under `clusterer.assign`. An empty cluster takes the row with the lowest
    score, from a cluster that has at least two distinct rows.
    """
    first_duplicates = vectors.first_duplicate_indices
    labels = labels[first_duplicates]
    if labels.min() >= 0 and len(np.unique(labels)) == k:
        return labels
    nearest = clusterer.assign(vectors, clusterer.compute_centroids(vectors, labels, k))
    assert nearest.scores is not None
    labels = np.where(labels < 0, nearest.labels, labels)
    is_distinct = vectors.distinct
    for empty_cluster in np.setdiff1d(np.arange(k), labels):
        distinct_counts = np.bincount(labels[is_distinct], minlength=k)
        is_movable = is_distinct & (distinct_counts[labels] > 1)
        worst_row = np.where(is_movable, nearest.scores, np.inf).argmin()
        labels[first_duplicates == worst_row] = empty_cluster
    return labels
