"""Kernels for sparse row products through an inverted index, and for top-k selection."""

from typing import NamedTuple

import numpy as np

from sentclust import Floats, Ints, Sparse, native_kernel
from sentclust_plugins.common.numerics.linear_algebra import allocate_aligned_zeros
from sentclust_plugins.common.numerics.simd import (
    LANE_COUNT,
    load_vector,
    make_zero_vector,
    multiply_add,
    store_vector,
)

# A term in more than this fraction of the documents is accumulated faster from dense storage.
_FREQUENT_TERM_FRACTION = 1 / 24
# A panel is a group of documents whose products with one row fit in four SIMD accumulators.
_VECTORS_PER_PANEL = 4
_PANEL_SIZE = _VECTORS_PER_PANEL * LANE_COUNT


class InvertedIndex(NamedTuple):
    """A sparse matrix stored by document and by term. A document's frequent terms come first."""

    indptr: Ints
    rare_starts: Ints
    """For each document, the offset in `terms` at which its rare terms start."""
    terms: Ints
    """For a frequent term its row in a panel; for a rare term its column in the matrix."""
    values: Floats
    panels: Floats
    """The frequent terms, dense, with shape (panels, frequent terms, `_PANEL_SIZE`)."""
    posting_indptr: Ints
    """For each column, the offset of its postings. Only rare terms have any."""
    posting_documents: Ints
    posting_values: Floats


def build_index(matrix: Sparse) -> InvertedIndex:
    """Return the inverted index of the float32 CSR `matrix`."""
    row_count, column_count = matrix.shape
    document_frequencies = np.bincount(matrix.indices, minlength=column_count)
    is_frequent = document_frequencies > _FREQUENT_TERM_FRACTION * row_count
    posting_indptr = np.append(0, np.cumsum(document_frequencies * ~is_frequent)).astype(np.uint32)
    panel_count = -(-row_count // _PANEL_SIZE)
    index = InvertedIndex(
        indptr=matrix.indptr.astype(np.uint32),
        rare_starts=np.empty(row_count, np.uint32),
        terms=np.empty(matrix.nnz, np.uint32),
        values=np.empty(matrix.nnz, np.float32),
        panels=allocate_aligned_zeros(panel_count, int(is_frequent.sum()), _PANEL_SIZE),
        posting_indptr=posting_indptr,
        posting_documents=np.empty(posting_indptr[-1], np.uint32),
        posting_values=np.empty(posting_indptr[-1], np.float32),
    )
    panel_rows = np.where(is_frequent, np.cumsum(is_frequent) - 1, -1)
    _fill_index(matrix.indices, matrix.data, panel_rows, posting_indptr.copy(), index)
    return index


@native_kernel
def _fill_index(
    indices: Ints, data: Floats, panel_rows: Ints, cursors: Ints, index: InvertedIndex
) -> None:
    """Fill `index` from the CSR arrays `indices` and `data`.

    For each column, `panel_rows` is -1 if it is rare, and `cursors` is its next posting offset.
    """
    indptr, rare_starts, terms, values, panels, _, posting_documents, posting_values = index
    for row in range(len(rare_starts)):
        front, back = np.int64(indptr[row]), np.int64(indptr[row + 1])
        for entry in range(indptr[row], indptr[row + 1]):
            term, value = np.uint32(indices[entry]), data[entry]
            if panel_rows[term] >= 0:
                panels[row // _PANEL_SIZE, panel_rows[term], row % _PANEL_SIZE] = value
                terms[front], values[front] = panel_rows[term], value
                front += 1
            else:
                posting_documents[cursors[term]], posting_values[cursors[term]] = row, value
                cursors[term] += 1
                back -= 1
                terms[back], values[back] = term, value
        rare_starts[row] = front


@native_kernel
def _write_frequent_products(
    index: InvertedIndex, rows: Ints, out: Floats, scratch: Floats
) -> None:
    """Set `out` to the products over frequent terms. `scratch` buffers the last, partial panel."""
    indptr, rare_starts, terms, values, panels, _, _, _ = index
    document_count = out.shape[1]
    for panel_index in range(len(panels)):
        panel, is_full = panels[panel_index], (panel_index + 1) * _PANEL_SIZE <= document_count
        for i in range(len(rows)):
            sum0 = sum1 = sum2 = sum3 = make_zero_vector()
            for entry in range(indptr[rows[i]], rare_starts[rows[i]]):
                source, value = _VECTORS_PER_PANEL * np.int64(terms[entry]), values[entry]
                sum0 = multiply_add(value, load_vector(panel, source), sum0)
                sum1 = multiply_add(value, load_vector(panel, source + 1), sum1)
                sum2 = multiply_add(value, load_vector(panel, source + 2), sum2)
                sum3 = multiply_add(value, load_vector(panel, source + 3), sum3)
            target, start = (out[i], _VECTORS_PER_PANEL * panel_index) if is_full else (scratch, 0)
            store_vector(target, start, sum0)
            store_vector(target, start + 1, sum1)
            store_vector(target, start + 2, sum2)
            store_vector(target, start + 3, sum3)
            for j in range(0 if is_full else document_count % _PANEL_SIZE):
                out[i, panel_index * _PANEL_SIZE + j] = scratch[j]


@native_kernel
def _add_rare_products(index: InvertedIndex, rows: Ints, out: Floats) -> None:
    """Add to `out` the products over rare terms, from their postings."""
    indptr, rare_starts, terms, values, _, posting_indptr, posting_documents, posting_values = index
    for i in range(len(rows)):
        products = out[i]
        for entry in range(rare_starts[rows[i]], indptr[rows[i] + 1]):
            term, value = terms[entry], values[entry]
            # Unsigned indices avoid numba's wraparound check.
            for posting in range(posting_indptr[term], posting_indptr[term + 1]):
                products[posting_documents[posting]] += value * posting_values[posting]


def multiply_rows(index: InvertedIndex, rows: Ints, out: Floats) -> None:
    """Write into `out` (m, n) the dot products of the m `rows` with every row of `index`.

    Terms are summed in a fixed order, so the result is exactly symmetric and duplicates tie.
    """
    _write_frequent_products(index, rows, out, np.empty(_PANEL_SIZE, np.float32))
    _add_rare_products(index, rows, out)


@native_kernel
def select_largest(rows: Floats, excluded: Ints, indices: Ints, values: Floats) -> None:
    """Write each row's largest entries, descending, into `indices` and `values` (m, count).

    Row i of `rows` (m, n) skips column `excluded[i]`. Its scan starts after that column and wraps
    around, so ties favour no particular document.
    """
    column_count, last = rows.shape[1], indices.shape[1] - 1
    if last < 0:
        return
    for i in range(len(rows)):
        row, threshold = rows[i], np.float32(-np.inf)
        for rank in range(last + 1):
            values[i, rank] = threshold
        for start, stop in ((excluded[i] + 1, column_count), (0, excluded[i])):
            for column in range(np.uint64(start), np.uint64(stop)):
                if row[column] > threshold:
                    rank = last
                    while rank > 0 and values[i, rank - 1] < row[column]:
                        values[i, rank] = values[i, rank - 1]
                        indices[i, rank] = indices[i, rank - 1]
                        rank -= 1
                    values[i, rank], indices[i, rank] = row[column], column
                    threshold = values[i, last]
