"""Reducing the number of clusters by repeatedly merging the pair with the lowest cost."""

from collections.abc import Callable

import numpy as np

from sentclust import Floats, Ints

type MergeCost = Callable[[Floats, Floats, Floats, Floats], Floats]
"""The cost of merging clusters with means a and b and sizes n_a and n_b.

The arguments are a . b, a . a, b . b and `pair_weight` = n_a n_b / (n_a + n_b).
"""


def compute_ward_cost(ab: Floats, aa: Floats, bb: Floats, pair_weight: Floats) -> Floats:
    """Return the increase in squared error, which preserves small, compact clusters."""
    costs: Floats = (aa + bb - 2 * ab) * pair_weight
    return costs


def compute_angle_cost(ab: Floats, aa: Floats, bb: Floats, pair_weight: Floats) -> Floats:
    """Return the cosine distance of the means, times the cube root of `pair_weight`.

    The weak dependence on size merges the parts of a large group before two small groups.
    """
    cosines = ab / np.sqrt(np.maximum(aa * bb, 1e-24))
    costs: Floats = (1 - cosines) * np.cbrt(pair_weight)
    return costs


def merge_clusters(
    gram: Floats, sizes: Ints, min_cluster_count: int, cost: MergeCost
) -> dict[int, Ints]:
    """Merge m clusters greedily under `cost` until `min_cluster_count` remain.

    `gram` (m, m) holds the dot products of the clusters' sums and `sizes` (m,) their row counts.

    Return a mapping from each k in [min_cluster_count, m] to the (m,) labels in [0, k) of the
    original clusters.
    """
    weights, cluster_count = sizes.astype(np.float64), len(sizes)
    mean_gram = gram / np.outer(weights, weights)
    squared_norms = mean_gram.diagonal()  # A view: it follows the updates of `mean_gram`.
    pair_weights = 1 / (1 / weights[:, None] + 1 / weights)
    costs = cost(mean_gram, squared_norms[:, None], squared_norms, pair_weights)
    costs[np.diag_indices(cluster_count)] = np.inf
    removed_penalties = np.zeros(cluster_count)
    roots = np.tile(np.arange(cluster_count), (cluster_count - min_cluster_count + 1, 1))
    for step in range(1, len(roots)):
        kept, removed = sorted(divmod(int(costs.argmin()), cluster_count))
        weights[kept] += weights[removed]
        fraction = weights[removed] / weights[kept]
        products = mean_gram[kept] + fraction * (mean_gram[removed] - mean_gram[kept])
        products[kept] += fraction * (products[removed] - products[kept])
        mean_gram[kept] = mean_gram[:, kept] = products
        removed_penalties[removed] = np.inf
        pair_weights = weights[kept] * weights / (weights[kept] + weights)
        new_costs = cost(products, products[kept], squared_norms, pair_weights) + removed_penalties
        new_costs[kept] = np.inf
        costs[kept] = costs[:, kept] = new_costs
        costs[removed] = costs[:, removed] = np.inf
        roots[step:, roots[step] == removed] = kept
    root_labels = np.cumsum(roots == roots[0], axis=1) - 1
    labels = np.take_along_axis(root_labels, roots, axis=1)
    return dict(zip(range(cluster_count, 0, -1), labels, strict=False))
