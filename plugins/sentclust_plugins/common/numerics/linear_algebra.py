"""Linear algebra whose results do not depend on the thread count."""

import math
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, reduce
from itertools import pairwise, starmap
from operator import iadd
from typing import Any

import numpy as np

from sentclust import Floats, Sparse, Vectors, parallel_map

type Operator = Callable[[Floats], Floats]
"""The product of an implicit (n, n) matrix with an (n, m) array."""

# Up to this order, or this many rows per eigenpair, a dense solver is faster than Lanczos.
_MAX_DENSE_ORDER = 200
_MAX_DENSE_ROWS_PER_EIGENPAIR = 8
# A product is split by its size, never by the thread count, so that rounding is reproducible.
_MAX_ROW_BLOCKS = 4
_ENTRIES_PER_ROW_BLOCK = 1_600_000
_FLOATS_PER_CACHE_LINE = 16

_limit_lock = threading.Lock()
_active_contexts: set[object] = set()
_applied_limits: list[Any] = []


@cache
def _find_blas_libraries(is_scipy_loaded: bool) -> Any:
    """Return a controller of the loaded BLAS libraries. Finding them takes milliseconds.

    `is_scipy_loaded` is only a cache key: importing `scipy.linalg` loads a second BLAS.
    """
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


@contextmanager
def limit_blas_threads() -> Iterator[None]:
    """Limit BLAS to one thread, because its partitioning of a product changes the rounding.

    The limit is process-wide, so it is restored only when the last concurrent context exits.
    """
    token = object()
    with _limit_lock:
        libraries = _find_blas_libraries("scipy.linalg" in sys.modules)
        _applied_limits.append(libraries.limit(limits=1))
        _active_contexts.add(token)
    try:
        yield
    finally:
        with _limit_lock:
            _active_contexts.remove(token)
            while _applied_limits and not _active_contexts:
                _applied_limits.pop().restore_original_limits()


def build_gram_operator(matrix: Sparse | Floats) -> Operator:
    """Return a multithreaded function for `matrix @ matrix.T @ operand`; `matrix` is (n, width)."""
    block_count = min(_MAX_ROW_BLOCKS, 1 << (matrix.size // _ENTRIES_PER_ROW_BLOCK).bit_length())
    slices = list(
        starmap(slice, pairwise(np.linspace(0, matrix.shape[0], block_count + 1, dtype=int)))
    )
    blocks = [matrix[rows] for rows in slices] if block_count > 1 else [matrix]
    transposes = [(block.T, rows) for block, rows in zip(blocks, slices, strict=True)]

    def apply_gram(operand: Floats) -> Floats:
        projection = reduce(iadd, parallel_map(lambda pair: pair[0] @ operand[pair[1]], transposes))
        return np.vstack(parallel_map(lambda block: block @ projection, blocks))

    return apply_gram


def compute_leading_eigenpairs(
    operator: Operator, n: int, count: int, tolerance: float
) -> tuple[Floats, Floats]:
    """Return the `count` largest eigenvalues, descending, and their (n, count) eigenvectors.

    `operator` applies a symmetric (n, n) matrix. `tolerance` is relative to each eigenvalue.
    """
    from scipy.linalg import eigh
    from scipy.sparse.linalg import LinearOperator, eigsh

    with limit_blas_threads():
        if n <= max(_MAX_DENSE_ORDER, _MAX_DENSE_ROWS_PER_EIGENPAIR * count):
            eigenvalues, eigenvectors = eigh(operator(np.eye(n)), driver="evd")
        else:
            matrix = LinearOperator((n, n), lambda x: operator(x.reshape(n, 1)), dtype=np.float64)
            eigenvalues, eigenvectors = eigsh(matrix, count, which="LA", tol=tolerance, rng=0)
    return eigenvalues[::-1][:count], eigenvectors[:, ::-1][:, :count]


def allocate_aligned_zeros(*shape: int) -> Floats:
    """Return float32 zeros of `shape`, aligned so that no SIMD load spans two cache lines."""
    size = math.prod(shape)
    buffer = np.zeros(size + _FLOATS_PER_CACHE_LINE, np.float32)
    padding = -buffer.ctypes.data // buffer.itemsize % _FLOATS_PER_CACHE_LINE
    return buffer[padding : padding + size].reshape(shape)


def project_on_offset(vectors: Vectors) -> tuple[Floats, Floats]:
    """Return each row's coordinate along the offset direction, before and after the offset.

    The two (n,) arrays `stored` and `shifted` replace the offset, so the matrix stays sparse:

        vector_i . vector_j = matrix_i . matrix_j - stored_i stored_j + shifted_i shifted_j

    Both are zero if `vectors` has no offset.
    """
    if vectors.offset is None:
        return np.zeros(len(vectors)), np.zeros(len(vectors))
    direction = vectors.offset.columns.astype(np.float64)
    direction_norm = np.sqrt(np.square(direction).sum())
    stored = vectors.sparse @ (direction / (direction_norm or 1))
    return stored, stored - vectors.offset.rows * direction_norm
