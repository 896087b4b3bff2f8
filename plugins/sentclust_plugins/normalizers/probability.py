"""The `probability` normalizer."""

import attrs
import numpy as np

from sentclust import Floats, State, Vectors
from sentclust_plugins.normalizers.scaling import RowScaling


@attrs.frozen
class Probability(RowScaling):
    """Scale each vector so that its absolute weights sum to 1.

        x / sum(|x|)

    The absolute value prevents a negative sum from reversing a vector's direction.

    Source: Omar and Hamouda (2020).

    Cost: linear in the nonzero weights.
    """

    def compute_divisors(self, vectors: Vectors, state: State) -> Floats:
        return vectors.reduce_rows(np.add, lambda weights: np.abs(weights, dtype=np.float64))
