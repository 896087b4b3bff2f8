"""From the pairwise cosines of a sample of documents to a dense embedding."""

from math import isqrt

import numpy as np

from sentclust import Floats, Sparse, build_csr, parallel_map
from sentclust_plugins.clusterers.topics import tuning
from sentclust_plugins.common.numerics.similarity_kernels import select_largest

_SUBSPACE_ITERATIONS = 3
_MAX_DIMENSIONS = 256
_ROWS_PER_BLOCK = 512
# The weight of a document's edge to itself, which keeps an isolated document's vector.
_SELF_LOOP_WEIGHT = 1e-3
_BUFFER_FILLING_OPERANDS = np.zeros((64, 384), np.float32), np.zeros((384, 400), np.float32)
"""Their product takes 1 ms, and writes to more of a thread's OpenBLAS buffer than one with few
columns does. Such a product is 2.7 times as slow until then (OpenBLAS 0.3.34 on AMD EPYC), probably
because its prefetches reach unmapped pages."""


def embed_documents(similarities: Floats, k: int, seed: int) -> Floats:
    """Return a unit vector for each row of the (n, n) cosines `similarities`, for `k` topics.

    A document's vector is its position in the leading eigenspace, averaged over its neighbours.
    `seed` initializes the subspace iteration.
    """
    row_count = len(similarities)
    dimension_count = min(max(2 * k, tuning.MIN_DIMENSIONS), _MAX_DIMENSIONS)
    points = normalize_rows(factorize_similarities(similarities, dimension_count, seed))
    # A neighbourhood must be smaller than a topic, or averaging would join topics.
    neighbour_count = min(tuning.NEIGHBOUR_COUNT, isqrt(row_count) // 3, row_count // (3 * k))
    if neighbour_count:
        graph = build_neighbour_graph(similarities, neighbour_count)
        for _ in range(tuning.SMOOTHING_PASSES):
            points = normalize_rows(graph @ points + graph.T @ points + _SELF_LOOP_WEIGHT * points)
    return points


def factorize_similarities(similarities: Floats, dimension_count: int, seed: int) -> Floats:
    """Return points Z with up to `dimension_count` columns, where Z Z' approximates `similarities`.

    This is randomized subspace iteration, then the Nystrom method (Halko, Martinsson and Tropp
    2011). On the cosines of term vectors it is latent semantic analysis.
    """
    shape = len(similarities), dimension_count
    basis: Floats = np.random.default_rng(seed).standard_normal(shape, np.float32)
    for _ in range(_SUBSPACE_ITERATIONS):
        products: Floats = multiply_in_blocks(similarities, basis).astype(np.float64)
        basis = _whiten_columns(products, products.T @ products, 1e-10)
    products = multiply_in_blocks(similarities, basis)
    return _whiten_columns(products, basis.T @ products, 1e-6)


def build_neighbour_graph(similarities: Floats, neighbour_count: int) -> Sparse:
    """Return each row's `neighbour_count` largest off-diagonal `similarities`, clipped at 0."""
    row_count = len(similarities)
    indices = np.empty((row_count, neighbour_count), np.int32)
    cosines = np.empty((row_count, neighbour_count), np.float32)
    select_largest(similarities, np.arange(row_count), indices, cosines)
    indptr = np.arange(row_count + 1) * neighbour_count
    return build_csr(np.maximum(cosines, 0).ravel(), indices.ravel(), indptr, row_count)


def multiply_in_blocks(left: Floats, right: Floats) -> Floats:
    """Return `left @ right` on all threads. Fixed row blocks keep the rounding reproducible."""

    def multiply_block(start: int) -> Floats:
        np.matmul(*_BUFFER_FILLING_OPERANDS)
        return left[start : start + _ROWS_PER_BLOCK] @ right

    return np.vstack(parallel_map(multiply_block, range(0, len(left), _ROWS_PER_BLOCK)))


def normalize_rows(points: Floats) -> Floats:
    """Return `points` with each row at unit length. A zero row stays zero."""
    return np.asarray(points / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-30))


def _whiten_columns(points: Floats, gram: Floats, tolerance: float) -> Floats:
    """Return `points` times an inverse square root of `gram`, as float32.

    Eigenvalues of `gram` below `tolerance` times the largest are dropped as rounding errors.
    """
    eigenvalues, eigenvectors = np.linalg.eigh(gram)
    is_kept = eigenvalues > tolerance * eigenvalues[-1]
    whitened: Floats = points @ (eigenvectors[:, is_kept] / np.sqrt(eigenvalues[is_kept]))
    return whitened.astype(np.float32, copy=False)
