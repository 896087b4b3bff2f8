"""The `none` normalizer."""

import attrs

from sentclust import Normalizer, State, Vectors


@attrs.frozen
class Unchanged(Normalizer):
    """Leave the vectors unchanged.

    Source: the baseline of Omar and Hamouda (2020).

    Cost: none.
    """

    is_thread_safe = True

    def normalize(self, vectors: Vectors, state: State) -> Vectors:
        return vectors
