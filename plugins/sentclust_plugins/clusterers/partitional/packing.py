"""The row layout that the partitional kernels read."""

from typing import NamedTuple

import numpy as np

from sentclust import Floats, Ints, Sparse
from sentclust_plugins.clusterers.partitional.packing_kernels import (
    UNROLL_FACTOR,
    copy_rows,
    count_columns,
)

MIN_K_WITH_RARE_COLUMNS = 64
"""From this k, rare columns are not in the dense cluster sums, whose size is k * columns."""
MAX_CELLS_PER_NONZERO = 8
"""The resulting bound on the size of the dense cluster sums, per nonzero of the matrix."""


class PackedRows(NamedTuple):
    """A zero-padded CSR matrix over the kept columns, with three statistics per row."""

    indptr: Ints
    indices: Ints
    data: Floats
    n: Floats
    """The row's multiplicity: it is the sum of this many duplicates, which move together."""
    residuals: Floats
    """The row's squared norm over the omitted columns. It counts only in the row's own cluster."""
    t: Floats
    """The row's dot product with D, the sum of all these rows."""
    column_count: int


class RareColumns(NamedTuple):
    """The omitted columns that occur in more than one row, as CSR and as CSC."""

    indptr: Ints
    indices: Ints
    data: Floats
    column_indptr: Ints
    column_rows: Ints
    column_data: Floats


class PackedMatrix(NamedTuple):
    """Selected rows of a matrix, split by column frequency."""

    rows: PackedRows
    rare: RareColumns


_EMPTY_ARRAYS = np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0, np.float32)
_NO_RARE_COLUMNS = RareColumns(*_EMPTY_ARRAYS, *_EMPTY_ARRAYS)


def pack_rows(
    matrix: Sparse, row_indices: Ints, k: int, multiplicities: Floats | None = None
) -> PackedMatrix:
    """Pack the rows of `matrix` (CSR, unit rows) at `row_indices` for about `k` clusters.

    `multiplicities` gives the number of duplicates of each selected row, 1 by default. A column
    that occurs in one selected row contributes to no product between rows, so it is omitted.
    """
    row_indices = np.ascontiguousarray(row_indices, np.int64)
    row_count, column_count = len(row_indices), matrix.shape[1]
    if multiplicities is None:
        multiplicities = np.ones(row_count)
    multiplicities = np.ascontiguousarray(multiplicities, np.float64)
    max_rare_frequency = k // MAX_CELLS_PER_NONZERO if k >= MIN_K_WITH_RARE_COLUMNS else 1
    arrays = _get_kernel_arrays(matrix)
    frequencies = np.zeros(column_count, np.int32)
    columns = frequencies, np.zeros(column_count), np.empty(column_count, np.int32)
    kept_count = count_columns(arrays, row_indices, multiplicities, max_rare_frequency, columns)
    capacity = int(frequencies @ (frequencies > max_rare_frequency)) + UNROLL_FACTOR * row_count
    rows = PackedRows(
        indptr=np.zeros(row_count + 1, np.uint64),
        indices=np.empty(capacity, np.uint32),
        data=np.empty(capacity, np.float32),
        n=multiplicities,
        residuals=np.empty(row_count),
        t=np.empty(row_count),
        column_count=kept_count,
    )
    copy_rows(arrays, row_indices, columns, rows)
    if max_rare_frequency == 1:
        return PackedMatrix(rows, _NO_RARE_COLUMNS)
    rare = matrix[:, (frequencies > 1) & (frequencies <= max_rare_frequency)][row_indices]
    rare.data *= np.repeat(multiplicities, np.diff(rare.indptr))
    by_row, by_column = _get_kernel_arrays(rare), _get_kernel_arrays(rare.tocsc())
    return PackedMatrix(rows, RareColumns(*by_row, *by_column))


def _get_kernel_arrays(matrix: Sparse) -> tuple[Ints, Ints, Floats]:
    """Return the arrays of `matrix` with fixed dtypes, so that each kernel compiles once."""
    return (
        np.ascontiguousarray(matrix.indptr, np.int32),
        np.ascontiguousarray(matrix.indices, np.int32),
        np.ascontiguousarray(matrix.data, np.float32),
    )
