"""The `cosine` normalizer."""

import attrs

from sentclust import Floats, State, Vectors
from sentclust_plugins.normalizers.scaling import RowScaling


@attrs.frozen
class Cosine(RowScaling):
    """Scale each vector to unit length.

        x / norm(x)

    Source: Omar and Hamouda (2020).

    Cost: linear in the nonzero weights.
    """

    is_thread_safe = True

    def compute_divisors(self, vectors: Vectors, state: State) -> Floats:
        return vectors.norms
