"""The `pivoted-cosine` normalizer."""

import attrs
import numpy as np

from sentclust import Floats, State, Vectors, param
from sentclust_plugins.normalizers.scaling import RowScaling


@attrs.frozen
class PivotedCosine(RowScaling):
    """Pivoted cosine normalization, which penalizes long documents less than `cosine`.

        x / ((1 - slope) p + slope norm(x))

    The pivot p is the mean norm in the training corpus. A slope of 1 gives `cosine`.

    Source: Omar and Hamouda (2020), after Singhal, Buckley and Mitra (1996).

    Cost: linear in the nonzero weights.
    """

    slope: float = param(0.7, "The weight of the vector's norm against the pivot.", ge=0, le=1)

    def learn(self, vectors: Vectors) -> State:
        return {"pivot": np.array(vectors.norms.mean())}

    def compute_divisors(self, vectors: Vectors, state: State) -> Floats:
        return (1 - self.slope) * float(state["pivot"]) + self.slope * vectors.norms
