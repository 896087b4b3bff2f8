"""The `max-tf` normalizer."""

import attrs
import numpy as np

from sentclust import Floats, State, Vectors, param
from sentclust_plugins.normalizers.scaling import RowScaling


@attrs.frozen
class MaxTF(RowScaling):
    """Divide each vector by its maximum absolute weight.

        floor + (1 - floor) x / max(|x|),  where x is not 0

    A floor of 0.5 gives the augmented form, which is CLUTO's `-rowmodel=maxtf`. A negative weight
    keeps its sign.

    Source: Omar and Hamouda (2020).

    Cost: linear in the nonzero weights.
    """

    accepts = ("sparse",)

    floor: float = param(0.0, "The minimum weight of a term that is present.", ge=0, le=1)

    @property
    def lost_under_cosine(self) -> bool:
        return self.floor == 0

    def compute_divisors(self, vectors: Vectors, state: State) -> Floats:
        return vectors.reduce_rows(np.maximum, np.abs)

    def normalize(self, vectors: Vectors, state: State) -> Vectors:
        scaled_vectors = super().normalize(vectors, state)
        if self.floor:
            # Safe to modify in place: row scaling allocated this array.
            weights = scaled_vectors.sparse.data
            weights += self.floor * (np.sign(weights) - weights)
        return scaled_vectors
