"""The base class of the normalizers that divide each vector by a scalar."""

import attrs

from sentclust import Floats, Normalizer, State, Vectors


@attrs.frozen
class RowScaling(Normalizer):
    """Divides each vector by a measure of its length. Subclasses implement `compute_divisors`."""

    @property
    def lost_under_cosine(self) -> bool:
        return True

    def compute_divisors(self, vectors: Vectors, state: State) -> Floats:
        """Return a divisor for each of `vectors`, of shape (n_docs,), given `state` from `learn`.

        The divisor of a nonzero vector must be positive.
        """
        raise NotImplementedError(f"{type(self).__name__} must implement compute_divisors()")

    def normalize(self, vectors: Vectors, state: State) -> Vectors:
        return vectors.divide_rows(self.compute_divisors(vectors, state))
