"""Factorization X ~ v.T @ u by coordinate descent. Both factors have one row per component."""

from operator import attrgetter
from typing import NamedTuple

import numpy as np

from sentclust import Floats, Sparse, parallel_map
from sentclust_plugins.clusterers.nc_nmf.kernels import multiply_transposed, update_coordinates
from sentclust_plugins.common.numerics.linear_algebra import limit_blas_threads
from sentclust_plugins.common.numerics.simd import LANE_COUNT

# Tuned for squared error against time, as measured by contrib/benchmarks/clusterers.py.
EXTRA_COMPONENTS = 5
"""The second start has this many components more than k, and removes them one by one."""
ITERATIONS_BEFORE_REMOVAL = 6
POWER_ITERATIONS = 5
"""Subspace iterations for the singular vectors of the initialization."""
OVERSAMPLING = 5
"""The minimum number of additional vectors in that subspace; they speed up its convergence."""
MAX_ITERATIONS = 200
TOLERANCE = 1e-6
"""Stop when an iteration increases the explained squared norm by less than this fraction."""
RELAXATION = 1.5
"""Over-relaxation of coordinate descent. It saves iterations; below 2 the error cannot increase."""


class Factorization(NamedTuple):
    """Non-negative factors `v` (k, n) and `u` (k, width) of a matrix X."""

    v: Floats
    u: Floats
    explained: float
    """|X|^2 - |X - v.T @ u|^2."""


def factorize_by_descent(matrix: Sparse, k: int, seed: int) -> Factorization:
    """Factorize the non-negative CSR `matrix` at rank `k` by coordinate descent from NNDSVD."""
    transposed = matrix.T.tocsr()

    def run_start(rank: int) -> Factorization:
        solver = _CoordinateDescent(matrix, transposed, initial_v[:rank])
        if len(solver.v) > k:
            for _ in range(ITERATIONS_BEFORE_REMOVAL):
                solver.run_iteration()
        while len(solver.v) > k:
            solver.remove_redundant_component()
        return solver.run_to_convergence()

    with limit_blas_threads():
        initial_v = _compute_nndsvd(matrix, transposed, k + EXTRA_COMPONENTS, seed)
        results = parallel_map(run_start, (k, k + EXTRA_COMPONENTS))
    return max(results, key=attrgetter("explained"))


def _compute_nndsvd(matrix: Sparse, transposed: Sparse, rank: int, seed: int) -> Floats:
    """Return the dominant part, positive or negative, of `rank` leading left singular vectors."""
    subspace_size = -(-(rank + OVERSAMPLING) // LANE_COUNT) * LANE_COUNT
    rng = np.random.default_rng(seed)
    left: Floats = rng.standard_normal((subspace_size, matrix.shape[0]), np.float32)
    for _ in range(POWER_ITERATIONS):
        product = multiply_transposed(multiply_transposed(left, transposed), matrix)
        left = np.linalg.qr(product.T).Q.T
    right = multiply_transposed(left, transposed)
    rotation = np.linalg.eigh(right @ right.T).eigenvectors.T[::-1][:rank]
    left, right = rotation @ left, rotation @ right
    positive_mass = _compute_positive_norms(left) * _compute_positive_norms(right)
    negative_mass = _compute_positive_norms(-left) * _compute_positive_norms(-right)
    oriented: Floats = np.where((positive_mass >= negative_mass)[:, None], left, -left)
    return np.maximum(oriented, 0)


def _compute_positive_norms(rows: Floats) -> Floats:
    norms: Floats = np.linalg.norm(np.maximum(rows, 0), axis=1)
    return norms


class _CoordinateDescent:
    """Alternating updates of `u` and `v` for `matrix`, whose CSR transpose is `transposed`."""

    def __init__(self, matrix: Sparse, transposed: Sparse, initial_v: Floats) -> None:
        self.matrix, self.transposed = matrix, transposed
        self.v = initial_v.copy()
        self.u = np.zeros((len(initial_v), matrix.shape[1]), np.float32)
        self.run_iteration(relaxation=1)

    def run_iteration(self, relaxation: float = RELAXATION) -> float:
        """Update `u`, then `v`. Return the explained squared norm."""
        _update_factor(self.u, self.v, self.transposed, relaxation)
        products, gram = _update_factor(self.v, self.u, self.matrix, relaxation)
        v = self.v.astype(np.float64)
        return float(2 * np.vdot(v, products) - np.vdot(gram, v @ v.T))

    def run_to_convergence(self) -> Factorization:
        """Iterate until `TOLERANCE` or `MAX_ITERATIONS` is reached."""
        explained = 0.0
        for _ in range(MAX_ITERATIONS):
            previous, explained = explained, self.run_iteration()
            if explained - previous <= TOLERANCE * explained:
                break
        return Factorization(self.v, self.u, explained)

    def remove_redundant_component(self) -> None:
        """Remove the component that is closest to a linear combination of the others."""
        redundancies = np.ones(len(self.v))
        for factor in (self.v, self.u):
            gram = (factor @ factor.T).astype(np.float64)
            ridge = np.diag(1e-4 * np.diag(gram) + 1e-30)
            redundancies *= np.diag(np.linalg.inv(gram + ridge))
        component = redundancies.argmax()
        self.v, self.u = np.delete(self.v, component, 0), np.delete(self.u, component, 0)
        _update_factor(self.v, self.u, self.matrix, relaxation=1)
        self.run_iteration()


def _update_factor(
    factor: Floats, other: Floats, matrix: Sparse, relaxation: float
) -> tuple[Floats, Floats]:
    """Update `factor` in place for `matrix` ~ factor.T @ other.

    Return `other @ matrix.T` and `other @ other.T`.
    """
    products, gram = multiply_transposed(other, matrix), other @ other.T
    scratch = np.empty(factor.shape[1], np.float32)
    update_coordinates(factor, products, gram, scratch, float(relaxation))
    return products, gram
