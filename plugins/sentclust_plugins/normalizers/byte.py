"""The `byte` normalizer."""

import attrs
import numpy as np

from sentclust import Floats, State, Vectors, param
from sentclust_plugins.normalizers.scaling import RowScaling


@attrs.frozen
class Byte(RowScaling):
    """Divide each vector by its document's size in bytes.

        x / bytes^alpha

    The paper gives no formula. Retrieval systems use an exponent below 1, but then raw counts
    still grow with length and Euclidean k-means still clusters by length. The size is that of
    the raw text in UTF-8.

    Source: Omar and Hamouda (2020).

    Cost: linear in the nonzero weights.
    """

    needs_text = True

    alpha: float = param(1.0, "The exponent of the size in bytes.", ge=0, le=2)

    def compute_divisors(self, vectors: Vectors, state: State) -> Floats:
        return np.power(vectors.counts.sizes, self.alpha, dtype=np.float64)
