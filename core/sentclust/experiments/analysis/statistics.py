"""The significance tests. NaN is a missing value.

The p-values come from `scipy.special`. `scipy.stats` is not used, because importing it would add
0.8 s of CPU time to every grid command, however small the grid. It also has no Holm correction,
and its Friedman test refuses two methods. The tests compare against it.
"""

import attrs
import numpy as np

from sentclust.data.arrays import Floats, Ints

ALPHA = 0.05
TIE_TOLERANCE = 1e-12
"""Scores closer than this are equal: they differ only by floating-point rounding."""


@attrs.frozen
class SignificanceResult:
    sample_size: int
    """The number of pairs, or of data sets."""
    statistic: float
    p_value: float


def run_paired_t_test(first: Floats, second: Floats) -> SignificanceResult:
    """Run Student's two-sided test of whether the mean of `first - second` is 0.

        t = mean / (sd / sqrt(n)), with n - 1 degrees of freedom

    If every pair is tied, t = 0 and p = 1.
    """
    from scipy.special import stdtr

    differences = (first - second).ravel()
    differences = differences[~np.isnan(differences)]
    if (n := len(differences)) < 2:
        return SignificanceResult(n, np.nan, np.nan)
    if np.abs(differences).max() < TIE_TOLERANCE:
        return SignificanceResult(n, 0.0, 1.0)
    with np.errstate(divide="ignore"):
        t = float(differences.mean() / (differences.std(ddof=1) / np.sqrt(n)))
    return SignificanceResult(n, t, float(2 * stdtr(n - 1, -abs(t))))


def run_friedman_test(scores: Floats) -> SignificanceResult:
    """Test whether the k methods (rows of `scores`) rank equally over the n data sets (columns).

        chi2 = (k - 1) sum_i (R_i - n (k + 1) / 2)^2 / sum_ij (r_ij - (k + 1) / 2)^2

    r_ij is a rank and R_i a method's rank sum. This form includes the correction for ties.
    """
    from scipy.special import chdtrc

    scores = scores[~np.isnan(scores).all(axis=1)]
    scores = scores[:, ~np.isnan(scores).any(axis=0)]
    k, n = scores.shape
    if k < 2 or n < 2:
        return SignificanceResult(n if k else 0, np.nan, np.nan)
    centred_ranks = compute_ranks(scores) - (k + 1) / 2
    if not centred_ranks.any():
        return SignificanceResult(n, 0.0, 1.0)
    chi2 = float((k - 1) * (centred_ranks.sum(axis=1) ** 2).sum() / (centred_ranks**2).sum())
    return SignificanceResult(n, chi2, float(chdtrc(k - 1, chi2)))


def apply_holm_correction(p_values: Floats) -> Floats:
    """Adjust m `p_values` as in Holm (1979): multiply the i-th smallest by m - i + 1."""
    order = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))]
    adjusted = np.full(len(p_values), np.nan)
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.asarray(np.minimum(adjusted, 1))


def compute_ranks(scores: Floats) -> Floats:
    """Rank each column of `scores`, from 1 for the highest. Ties share their mean rank."""
    differences = scores[:, None] - scores[None]
    higher_counts = (differences >= TIE_TOLERANCE).sum(axis=0)
    tied_counts = (np.abs(differences) < TIE_TOLERANCE).sum(axis=0)
    return np.where(np.isnan(scores), np.nan, higher_counts + (tied_counts + 1) / 2)


def assign_significance_groups(p_values: Floats) -> Ints:
    """Number groups of methods from 1. `p_values` is pairwise, ordered from the best method.

    A group ends where every method so far differs significantly from every later one.
    """
    is_boundary = [(p_values[:start, start:] < ALPHA).all() for start in range(1, len(p_values))]
    return np.cumsum([1, *is_boundary])


def count_stars(p_value: float) -> int:
    """Return 1, 2 or 3 for a `p_value` below 0.05, 0.01 or 0.001, and otherwise 0."""
    return sum(int(p_value < threshold) for threshold in (ALPHA, 0.01, 0.001))
