"""Shannon entropy, for the `entropy` and `nmi` evaluators."""

import numpy as np

from sentclust import Ints


def compute_entropy(counts: Ints) -> float:
    """Return the entropy, in nats, of the distribution over all cells of `counts`."""
    # Importing scipy.stats for its `entropy` would add 0.6 s of CPU time to a 0.8 s labelled run.
    probabilities = counts[counts > 0] / counts.sum()
    return float(-(probabilities * np.log(probabilities)).sum())
