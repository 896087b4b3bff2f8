"""The optimal one-to-one matching of clusters to classes."""

from sentclust import Floats, Ints


def compute_max_matching_weight(weights: Floats | Ints) -> float:
    """Return the maximum sum of entries of `weights` of which no two share a row or a column.

    Args:
        weights: The value of matching each cluster to each class, of shape (k, n_classes).
    """
    if weights.shape[0] > weights.shape[1]:
        weights = weights.T
    # Row maxima in distinct columns are already optimal, as they are for most good clusterings.
    # This avoids importing scipy.optimize, which adds 0.19 s of CPU time to a 0.8 s labelled run.
    best_columns = weights.argmax(axis=1)
    if len(set(best_columns.tolist())) == len(best_columns):
        return float(weights.max(axis=1).sum())

    from scipy.optimize import linear_sum_assignment

    return float(weights[linear_sum_assignment(weights, maximize=True)].sum())
