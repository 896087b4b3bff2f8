"""Kernels of non-negative matrix factorization. Factors have one row per component."""

import numpy as np

from sentclust import Floats, Ints, Sparse, native_kernel, native_options
from sentclust_plugins.common.numerics.linear_algebra import allocate_aligned_zeros
from sentclust_plugins.common.numerics.simd import (
    LANE_COUNT,
    load_vector,
    make_zero_vector,
    multiply_add,
    store_vector,
)

# Columns of a factor that are updated together, so that they stay in the L1 cache.
_TILE_SIZE = 256


@native_kernel
def _write_products(
    indptr: Ints, indices: Ints, data: Floats, factor: Floats, scratch: Floats, out: Floats
) -> None:
    """Set `out` to `factor` times the transposed CSR matrix, `LANE_COUNT` components at a time.

    `scratch` (width + 1, `LANE_COUNT`) holds those components transposed, then one result.
    """
    width, one = factor.shape[1], np.uint64(1)
    for first_component in range(0, len(factor), LANE_COUNT):
        lane_count = min(LANE_COUNT, len(factor) - first_component)
        for column in range(width):
            for lane in range(lane_count):
                scratch[column, lane] = factor[np.uint64(first_component + lane), column]
        for row in range(len(indptr) - 1):
            # Two accumulators hide the latency of the additions.
            even = odd = make_zero_vector()
            entry, stop = np.uint64(indptr[row]), np.uint64(indptr[row + 1])
            while entry + one < stop:
                even = multiply_add(data[entry], load_vector(scratch, indices[entry]), even)
                odd = multiply_add(
                    data[entry + one], load_vector(scratch, indices[entry + one]), odd
                )
                entry += one + one
            if entry < stop:
                even = multiply_add(data[entry], load_vector(scratch, indices[entry]), even)
            store_vector(scratch, width, multiply_add(1, even, odd))
            for lane in range(lane_count):
                out[np.uint64(first_component + lane), row] = scratch[width, lane]


def multiply_transposed(factor: Floats, matrix: Sparse) -> Floats:
    """Return `factor @ matrix.T` for a float32 `factor` (k, width) and CSR `matrix` (n, width)."""
    scratch = allocate_aligned_zeros(matrix.shape[1] + 1, LANE_COUNT)
    products = np.empty((len(factor), matrix.shape[0]), np.float32)
    factor = np.ascontiguousarray(factor)
    _write_products(matrix.indptr, matrix.indices, matrix.data, factor, scratch, products)
    return products


@native_kernel
@native_options(fastmath=("contract",))
def update_coordinates(
    factor: Floats, products: Floats, gram: Floats, residuals: Floats, relaxation: float
) -> None:
    """Run one sweep of coordinate descent on `factor` (k, n). For each component c in turn:

        factor[c] = max(0, factor[c] + relaxation * (products[c] - gram[c] @ factor) / gram[c, c])

    `residuals` (n,) is scratch space.
    """
    (k, n), retention = factor.shape, np.float32(1 - relaxation)
    for tile in range(0, n, _TILE_SIZE):
        start, stop = np.uint64(tile), np.uint64(min(tile + _TILE_SIZE, n))
        for component in range(k):
            for i in range(start, stop):
                residuals[i] = products[component, i]
            for other in range(k):
                overlap = gram[component, other]
                if other != component:
                    for i in range(start, stop):
                        residuals[i] -= overlap * factor[other, i]
            scale = np.float32(relaxation / max(gram[component, component], 1e-20))
            for i in range(start, stop):
                updated = scale * residuals[i] + retention * factor[component, i]
                factor[component, i] = max(updated, np.float32(0))
