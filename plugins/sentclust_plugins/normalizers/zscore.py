"""The `zscore` normalizer."""

import attrs
import numpy as np

from sentclust import Floats, Normalizer, Offset, State, Vectors, param

# A variance up to this fraction of the mean square is rounding error.
_RELATIVE_VARIANCE_TOLERANCE = 1e-10


@attrs.frozen
class ZScore(Normalizer):
    """Standardize each row or each column to mean 0 and standard deviation 1.

        (x - mean) / sd

    The statistics include zeros, and the result is 0 where sd is 0. The paper does not specify the
    axis; only `axis=rows` removes document length. The matrix stays sparse: it stores x / sd, with
    mean / sd as a separate offset, so the clusterer must accept the `offset` layout.

    Source: Omar and Hamouda (2020).

    Cost: linear in the nonzero weights.
    """

    accepts = ("sparse",)
    layout = "offset"
    signed = True

    axis: str = param("rows", "The axis to standardize.", choices=("rows", "columns"))

    def learn(self, vectors: Vectors) -> State:
        if self.axis == "rows":
            return {}
        columns = vectors.sparse.indices
        weights = vectors.sparse.data.astype(np.float64)
        means = np.bincount(columns, weights, vectors.width) / len(vectors)
        mean_squares = np.bincount(columns, weights**2, vectors.width) / len(vectors)
        return {"mean": means, "scale": 1 / _compute_standard_deviations(means, mean_squares)}

    def normalize(self, vectors: Vectors, state: State) -> Vectors:
        if self.axis == "rows":
            return _standardize_rows(vectors)
        return _standardize_columns(vectors, state["mean"], state["scale"])


def _standardize_rows(vectors: Vectors) -> Vectors:
    means = vectors.reduce_rows(np.add, lambda weights: weights.astype(np.float64)) / vectors.width
    mean_squares = vectors.norms**2 / vectors.width
    offset = Offset(means, np.ones(vectors.width))
    centered_vectors = Vectors(vectors.matrix, vectors.counts, offset)
    return centered_vectors.divide_rows(_compute_standard_deviations(means, mean_squares))


def _standardize_columns(vectors: Vectors, means: Floats, scales: Floats) -> Vectors:
    """Return `(vectors - means) * scales`, where both arrays have shape (n_terms,)."""
    matrix = vectors.sparse.copy()
    matrix.data *= scales[matrix.indices]
    offset = Offset(np.ones(len(vectors)), means * scales)
    return Vectors(matrix, vectors.counts, offset)


def _compute_standard_deviations(means: Floats, mean_squares: Floats) -> Floats:
    """Return `sqrt(mean_squares - means^2)`, or infinity if constant, so that division gives 0."""
    variances = mean_squares - means**2
    is_constant = variances <= _RELATIVE_VARIANCE_TOLERANCE * mean_squares
    return np.sqrt(np.where(is_constant, np.inf, variances))
