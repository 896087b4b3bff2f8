"""Pairwise cosines and nearest neighbours, cached for all methods that get the same vectors.

Every index in this module refers to the permuted order `get_permutation(n)`. Rows arrive sorted
by text and sparse data has many ties, so breaking ties by row index would follow the alphabet.
"""

from collections.abc import Callable
from functools import partial

import attrs
import numpy as np

from sentclust import Floats, Ints, Vectors, get_thread_count, parallel_map, progress
from sentclust_plugins.common.numerics.linear_algebra import limit_blas_threads, project_on_offset
from sentclust_plugins.common.numerics.similarity_kernels import (
    build_index,
    multiply_rows,
    select_largest,
)

MAX_CACHED_ROWS = 6_000
"""Up to this many documents (150 MB), any request for cosines computes and caches all of them."""
DEFAULT_NEIGHBOUR_COUNT = 20
"""The value in Ma, Yuan and Wu 2017. A request for fewer neighbours reuses this search."""

_ROWS_PER_BLOCK = 128

type CosineReader = Callable[[Ints], Floats]
"""Maps (m,) indices to the (m, n) cosines of those documents with all documents."""
type _CosineWriter = Callable[[Ints, Floats], None]
"""Like `CosineReader`, but writes into its second argument."""


@attrs.frozen(eq=False)
class Neighbours:
    """Nearest neighbours by descending cosine. Both arrays have shape (documents, neighbours)."""

    indices: Ints
    cosines: Floats


def get_permutation(n: int) -> Ints:
    """Return the row of the vectors for each of the `n` permuted indices."""
    return np.random.default_rng(0).permutation(n)


def get_cosines(vectors: Vectors) -> Floats:
    """Return the (n, n) float32 cosines of `vectors`. The array is cached: do not modify it."""

    def compute_cosines() -> Floats:
        n, write_cosines = len(vectors), _build_cosine_writer(vectors)
        cosines, indices = np.empty((n, n), np.float32), np.arange(n)
        _map_blocks(lambda block: write_cosines(indices[block], cosines[block]), n)
        return cosines

    return vectors.shared("cosines", compute_cosines)


def get_cosine_reader(vectors: Vectors) -> CosineReader:
    """Return a reader of rows of `get_cosines(vectors)`, uncached above `MAX_CACHED_ROWS`."""
    if len(vectors) <= MAX_CACHED_ROWS:
        return get_cosines(vectors).__getitem__
    write_cosines = vectors.shared("cosine writer", lambda: _build_cosine_writer(vectors))

    def read_cosines(indices: Ints) -> Floats:
        cosines = np.empty((len(indices), len(vectors)), np.float32)
        write_cosines(indices, cosines)
        return cosines

    return read_cosines


def estimate_reader_memory(n: int) -> int:
    """Return the peak bytes of `get_cosine_reader` and `get_neighbours` for `n` documents."""
    resident_rows = n if n <= MAX_CACHED_ROWS else _ROWS_PER_BLOCK * get_thread_count()
    return 4 * n * resident_rows


def get_neighbours(vectors: Vectors, count: int) -> Neighbours:
    """Return each document's min(`count`, n - 1) nearest neighbours. The arrays are cached."""
    search_count = max(count, DEFAULT_NEIGHBOUR_COUNT)
    neighbours = vectors.shared(
        ("neighbours", search_count),
        lambda: find_neighbours(vectors, np.arange(len(vectors)), search_count),
    )
    return Neighbours(neighbours.indices[:, :count], neighbours.cosines[:, :count])


def find_neighbours(vectors: Vectors, query_indices: Ints, count: int) -> Neighbours:
    """Return the min(`count`, n - 1) nearest neighbours of the documents at `query_indices`."""
    shape = (len(query_indices), min(count, len(vectors) - 1))
    indices, cosines = np.empty(shape, np.int32), np.empty(shape, np.float32)
    read_cosines = get_cosine_reader(vectors)

    def search_block(block: slice) -> None:
        queries = query_indices[block]
        select_largest(read_cosines(queries), queries, indices[block], cosines[block])

    _map_blocks(search_block, len(query_indices))
    return Neighbours(indices, cosines)


def _map_blocks(function: Callable[[slice], None], row_count: int) -> None:
    """Call `function` in parallel on slices that cover `row_count` rows, and report progress."""
    with progress("Comparing documents", row_count) as advance, limit_blas_threads():

        def run_block(start: int) -> None:
            function(slice(start, start + _ROWS_PER_BLOCK))
            advance(min(_ROWS_PER_BLOCK, row_count - start))

        parallel_map(run_block, range(0, row_count, _ROWS_PER_BLOCK))


def _build_cosine_writer(vectors: Vectors) -> _CosineWriter:
    """Return a writer of cosines for any layout of `vectors`."""
    unit_vectors, permutation = vectors.unit, get_permutation(len(vectors))
    matrix = unit_vectors.matrix[permutation]
    write_products: _CosineWriter
    if isinstance(matrix, np.ndarray):
        write_products = partial(_multiply_dense_rows, matrix)
    else:
        write_products = partial(multiply_rows, build_index(matrix))
    if unit_vectors.offset is None:
        return write_products
    stored, shifted = (coordinates[permutation] for coordinates in project_on_offset(unit_vectors))

    def write_offset_products(indices: Ints, out: Floats) -> None:
        write_products(indices, out)
        out += np.outer(shifted[indices], shifted) - np.outer(stored[indices], stored)

    return write_offset_products


def _multiply_dense_rows(matrix: Floats, indices: Ints, out: Floats) -> None:
    np.matmul(matrix[indices], matrix.T, out=out)
