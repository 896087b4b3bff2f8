"""The `mean` normalizer."""

import attrs
import numpy as np

from sentclust import Floats, State, Vectors
from sentclust_plugins.normalizers.scaling import RowScaling


@attrs.frozen
class Mean(RowScaling):
    """Scale each document to the mean document length.

        x avgdl / dl

    Length is the number of tokens. On raw counts with every column kept, this differs from
    `probability` only by a constant factor.

    Source: Omar and Hamouda (2020).

    Cost: linear in the nonzero weights.
    """

    def learn(self, vectors: Vectors) -> State:
        return {"mean_length": np.array(vectors.counts.lengths.mean())}

    def compute_divisors(self, vectors: Vectors, state: State) -> Floats:
        return vectors.counts.lengths / float(state["mean_length"])
