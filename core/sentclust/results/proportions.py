"""Confidence intervals and tests for shares of documents."""

import numpy as np
from numpy.typing import ArrayLike

from sentclust.data.arrays import Floats, Ints

_Z_95 = 1.959964
"""The standard normal quantile of a two-sided 95% interval."""


def compute_wilson_interval(counts: Ints, sizes: Ints) -> tuple[Floats, Floats]:
    """Return the bounds of the 95% interval of each share `counts / sizes` (Wilson 1927)."""
    denominators = sizes + _Z_95**2
    centres = (counts + _Z_95**2 / 2) / denominators
    radii = _Z_95 * np.sqrt(counts * (sizes - counts) / sizes + _Z_95**2 / 4) / denominators
    return np.clip(centres - radii, 0, 1), np.clip(centres + radii, 0, 1)


def compute_excess_p_values(
    counts: ArrayLike, sizes: ArrayLike, other_counts: ArrayLike, other_sizes: ArrayLike
) -> Floats:
    """Test one-sidedly whether `counts / sizes` exceeds `other_counts / other_sizes`.

    This is the binomial approximation of Fisher's exact test, with the smaller margin as the number
    of trials. It errs toward larger p-values, and avoids importing scipy.stats, which would add a
    third to the time of a small `predict`.
    """
    if not np.size(counts):
        return np.zeros(np.shape(counts))
    from scipy.special import bdtrc

    total_counts, total_sizes = np.add(counts, other_counts), np.add(sizes, other_sizes)
    trial_counts = np.minimum(sizes, total_counts)
    probabilities = np.maximum(sizes, total_counts) / np.maximum(total_sizes, 1)
    p_values: Floats = bdtrc(np.subtract(counts, 1), trial_counts, probabilities)
    return p_values
