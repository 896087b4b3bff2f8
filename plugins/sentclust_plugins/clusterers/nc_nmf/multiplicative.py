"""Factorization by multiplicative updates from random starts, as in Xu, Liu and Gong (2003)."""

from operator import attrgetter

import numpy as np

from sentclust import Floats, Sparse, parallel_map
from sentclust_plugins.clusterers.nc_nmf.descent import Factorization
from sentclust_plugins.clusterers.nc_nmf.kernels import multiply_transposed
from sentclust_plugins.common.numerics.linear_algebra import limit_blas_threads
from sentclust_plugins.common.numerics.simd import LANE_COUNT

START_COUNT = 10
"""The number of random starts in the source."""
# The source gives no stopping rule. These are the defaults of scikit-learn's `NMF(solver="mu")`.
MAX_ITERATIONS = 200
ITERATIONS_PER_CHECK = 10
TOLERANCE = 1e-4
"""A start stops when its error decreases by less than this fraction of |X| between two checks."""

# Added to denominators. Smaller entries are also set to 0, because subnormal floats are slow.
_EPSILON = np.float32(1e-15)


def factorize_by_multiplication(matrix: Sparse, k: int, seed: int) -> Factorization:
    """Factorize the non-negative CSR `matrix` at rank `k`. Return the best of the random starts."""
    transposed = matrix.T.tocsr()
    generators = np.random.default_rng(seed).spawn(START_COUNT)
    # The starts of a batch share each scan of the matrix, one component per SIMD lane.
    batch_size = max(LANE_COUNT // k, 1)
    batches = [generators[i : i + batch_size] for i in range(0, START_COUNT, batch_size)]
    with limit_blas_threads():
        results = parallel_map(lambda batch: _run_batch(matrix, transposed, k, batch), batches)
    return max(results, key=attrgetter("explained"))


def _run_batch(
    matrix: Sparse, transposed: Sparse, k: int, generators: list[np.random.Generator]
) -> Factorization:
    """Run one start of rank `k` for each of `generators`, and return the best."""
    v = np.array([rng.random((k, matrix.shape[0]), np.float32) for rng in generators])
    u = np.array([rng.random((k, matrix.shape[1]), np.float32) for rng in generators])
    squared_norm = np.square(matrix.data, dtype=np.float64).sum()
    errors = np.full(len(generators), np.inf)
    results: list[Factorization] = []
    for iteration in range(ITERATIONS_PER_CHECK, MAX_ITERATIONS + 1, ITERATIONS_PER_CHECK):
        for _ in range(ITERATIONS_PER_CHECK):
            update_factors(u, v, transposed)
            products, grams = update_factors(v, u, matrix)
        u[u < _EPSILON] = v[v < _EPSILON] = 0
        explained = (v * (2 * products - grams @ v)).sum(axis=(1, 2), dtype=np.float64)
        previous_errors, errors = errors, np.sqrt(np.maximum(squared_norm - explained, 0))
        is_done = previous_errors - errors < TOLERANCE * np.sqrt(squared_norm)
        is_done |= iteration == MAX_ITERATIONS
        results += map(Factorization, v[is_done], u[is_done], explained[is_done], strict=True)
        if is_done.all():
            break
        v, u, errors = v[~is_done], u[~is_done], errors[~is_done]
    return max(results, key=attrgetter("explained"))


def update_factors(factors: Floats, others: Floats, matrix: Sparse) -> tuple[Floats, Floats]:
    """Apply one multiplicative update to `factors` (starts, k, n) in place. For each start:

        factor *= (other @ matrix.T) / (other @ other.T @ factor)

    `others` has shape (starts, k, width). Return `other @ matrix.T` and `other @ other.T`, stacked.
    """
    products = multiply_transposed(others.reshape(-1, matrix.shape[1]), matrix)
    products = products.reshape(factors.shape)
    grams = others @ others.mT
    denominators = grams @ factors
    denominators += _EPSILON
    factors *= products
    factors /= denominators
    return products, grams
