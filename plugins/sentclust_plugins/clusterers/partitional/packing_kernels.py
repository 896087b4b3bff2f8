"""Kernels of `packing.pack_rows`.

`matrix` is the (indptr, indices, data) of a CSR matrix. `columns` is three arrays with one element
per column: its document frequency, its entry in D (the sum of the selected rows), and its index in
the packed rows, or -1.
"""

from typing import Any

import numpy as np

from sentclust import Floats, Ints, native_kernel

UNROLL_FACTOR = 4
"""Each packed row is zero-padded to a multiple of this length."""


@native_kernel
def count_columns(
    matrix: Any, row_indices: Ints, multiplicities: Floats, max_rare_frequency: int, columns: Any
) -> int:
    """Fill `columns` from the rows at `row_indices`, weighted by their `multiplicities`.

    Return the number of columns with a frequency above `max_rare_frequency`.
    """
    indptr, indices, data = matrix
    frequencies, column_sums, packed_indices = columns
    for i in range(len(row_indices)):
        row, multiplicity = row_indices[i], multiplicities[i]
        for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            column = np.uint32(indices[entry])
            frequencies[column] += 1
            column_sums[column] += multiplicity * data[entry]
    kept_count = 0
    for j in range(len(frequencies)):
        is_kept = frequencies[j] > max_rare_frequency
        packed_indices[j] = kept_count if is_kept else -1
        kept_count += is_kept
    return kept_count


@native_kernel
def copy_rows(matrix: Any, row_indices: Ints, columns: Any, rows: Any) -> None:
    """Fill `rows`, a `PackedRows`, with the kept columns of the rows at `row_indices`."""
    indptr, indices, data = matrix
    _, column_sums, packed_indices = columns
    cursor = np.uint64(0)
    for i in range(len(row_indices)):
        row, multiplicity = row_indices[i], np.float32(rows.n[i])
        kept_squared_norm = t = 0.0
        for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            column, value = np.uint32(indices[entry]), multiplicity * data[entry]
            # Write unconditionally and advance conditionally: a branch would be mispredicted.
            rows.indices[cursor], rows.data[cursor] = packed_indices[column], value
            is_kept = packed_indices[column] >= 0
            cursor += np.uint64(is_kept)
            kept_squared_norm += value * value * np.float32(is_kept)
            t += value * column_sums[column]
        while cursor % np.uint64(UNROLL_FACTOR):
            rows.indices[cursor], rows.data[cursor] = 0, 0
            cursor += np.uint64(1)
        rows.indptr[i + 1] = cursor
        rows.residuals[i] = rows.n[i] ** 2 - kept_squared_norm
        rows.t[i] = t
