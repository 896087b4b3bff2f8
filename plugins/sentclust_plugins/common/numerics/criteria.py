"""CLUTO's seven criterion functions (Zhao and Karypis 2004).

Rows have unit length. For cluster r with n rows, D_r is the sum of its rows and D the sum of all
rows; q = D_r . D_r and t = D_r . D. Five criteria are sums of one term per cluster, and two are
ratios of such sums:

    i1   max  sum q / n              g1   min  sum t / q
    i2   max  sum sqrt(q)            g1p  min  sum n^2 t / q
    e1   min  sum n t / sqrt(q)      h1   max  i1 / e1          h2   max  i2 / e1
"""

import numpy as np

from sentclust import Floats, Vectors

SUM_CRITERIA = ("i1", "i2", "e1", "g1", "g1p")
RATIO_CRITERIA = {"h1": ("i1", "e1"), "h2": ("i2", "e1")}
"""The numerator and the denominator of each ratio."""
CRITERIA = (*SUM_CRITERIA, *RATIO_CRITERIA)
MINIMIZED_CRITERIA = frozenset({"e1", "g1", "g1p"})

MIN_DENOMINATOR = 1e-9
"""Lower bound on q and on e1 as divisors: rows with negative weights can cancel to zero."""

MAX_NEGATIVE_FRACTION = 0.01
"""Vectors are shifted if at least this fraction of sum |row . D| is from negative products."""


def compute_terms(criterion: str, q: Floats, n: Floats, t: Floats) -> Floats:
    """Return each cluster's term of `criterion`, which must be one of `SUM_CRITERIA`.

    `q`, `n` and `t` have shape (k,) and are defined in the module docstring.
    """
    q = np.maximum(q, MIN_DENOMINATOR)
    match criterion:
        case "i1":
            return q / n
        case "i2":
            return np.sqrt(q)
        case "e1":
            return n * t / np.sqrt(q)
        case "g1":
            return t / q
        case "g1p":
            return n * n * t / q
    raise ValueError(f"criterion must be one of {SUM_CRITERIA}; got {criterion!r}")


def evaluate_criterion(criterion: str, q: Floats, n: Floats, t: Floats) -> float:
    """Return the value of `criterion` for clusters with the given (k,) arrays `q`, `n` and `t`."""
    if criterion in RATIO_CRITERIA:
        numerator, denominator = (
            compute_terms(name, q, n, t).sum() for name in RATIO_CRITERIA[criterion]
        )
        return float(numerator / denominator)
    return float(compute_terms(criterion, q, n, t).sum())


def adapt_to_criterion(vectors: Vectors, criterion: str) -> Vectors:
    """Return the vectors on whose unit rows to optimize `criterion`, normally `vectors` itself.

    The criteria that use t assume that it is positive. For centred vectors D is near 0, so t is
    noise of either sign and their optima are arbitrary. Such vectors get an additional constant
    column, which replaces every cosine s by (1 + s) / 2.
    """
    from scipy.sparse import hstack

    rows = vectors.unit.sparse
    if criterion in ("i1", "i2") or rows.data.min(initial=0) >= 0:
        return vectors
    t = rows @ (rows.T @ np.ones(len(vectors)))
    if -t[t < 0].sum() < MAX_NEGATIVE_FRACTION * np.abs(t).sum():
        return vectors
    matrix, constant = vectors.unit.matrix, np.ones((len(vectors), 1), np.float32)
    if isinstance(matrix, np.ndarray):
        return Vectors(np.hstack([matrix, constant]), vectors.counts)
    return Vectors(hstack([matrix, constant], format="csr"), vectors.counts)
