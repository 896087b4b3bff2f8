"""Kernels on the cluster sums D_r, which every criterion shares.

`rows` and `rare` are a `packing.PackedMatrix`. A lane is one cluster of one trial. `sums` has shape
(blocks, columns, width): it interleaves 4, 8 or 16 lanes, so one scan of a row's nonzeros gives its
dot product with all the lanes of a block. `zero` is a SIMD vector of that width; its type selects
a specialization. Indices are unsigned to avoid numba's wraparound check.
"""

from typing import Any

import numpy as np

from sentclust import Floats, Ints, native_kernel
from sentclust_plugins.clusterers.partitional.packing_kernels import UNROLL_FACTOR
from sentclust_plugins.common.numerics.simd import (
    add_vectors,
    load_like,
    make_zero_vector,
    make_zero_vector4,
    make_zero_vector8,
    multiply_add,
    store_vector,
)

BLOCK_WIDTHS = (4, 8, 16)


def _compute_block_dots(zero: Any, rows: Any, row: int, sums: Floats, dots: Floats) -> None:
    indices, data, one = rows.indices, rows.data, np.uint64(1)
    for block in range(len(sums)):
        base = block * sums.shape[1]
        sum0 = sum1 = sum2 = sum3 = zero
        for entry0 in range(rows.indptr[row], rows.indptr[row + 1], np.uint64(UNROLL_FACTOR)):
            entry1, entry2, entry3 = entry0 + one, entry0 + one + one, entry0 + one + one + one
            sum0 = multiply_add(data[entry0], load_like(zero, sums, base + indices[entry0]), sum0)
            sum1 = multiply_add(data[entry1], load_like(zero, sums, base + indices[entry1]), sum1)
            sum2 = multiply_add(data[entry2], load_like(zero, sums, base + indices[entry2]), sum2)
            sum3 = multiply_add(data[entry3], load_like(zero, sums, base + indices[entry3]), sum3)
        store_vector(dots, block, add_vectors(add_vectors(sum0, sum1), add_vectors(sum2, sum3)))


def add_rare_dots(rare: Any, row: int, labels: Ints, dots: Floats) -> None:
    """Add to `dots` the rare columns' products of `row` with the other labelled rows.

    Rare columns exist only for a large k, where there is a single trial.
    """
    for entry in range(rare.indptr[row], rare.indptr[row + 1]):
        column = rare.indices[entry]
        for posting in range(rare.column_indptr[column], rare.column_indptr[column + 1]):
            other = rare.column_rows[posting]
            if other != row and labels[other, 0] >= 0:
                dots[labels[other, 0]] += rare.data[entry] * rare.column_data[posting]


def compute_dots(rows: Any, rare: Any, row: int, labels: Ints, sums: Floats, dots: Floats) -> None:
    """Set `dots` to the dot product of `row` with every lane, without the row's own residual."""
    if sums.shape[2] == 4:
        _compute_block_dots(make_zero_vector4(), rows, row, sums, dots)
    elif sums.shape[2] == 8:
        _compute_block_dots(make_zero_vector8(), rows, row, sums, dots)
    else:
        _compute_block_dots(make_zero_vector(), rows, row, sums, dots)
    if len(rare.data):
        add_rare_dots(rare, row, labels, dots)


def _apply_block_moves(zero: Any, rows: Any, row: int, sums: Floats, pending: Floats) -> None:
    width = sums.shape[2]
    for block in range(len(sums)):
        has_move = len(sums) == 1
        for lane in range(0 if has_move else width):
            has_move |= pending[np.uint64(block * width + lane)] != 0
        if has_move:
            signs, base = load_like(zero, pending, block), block * sums.shape[1]
            for entry in range(rows.indptr[row], rows.indptr[row + 1]):
                index = base + rows.indices[entry]
                updated = multiply_add(rows.data[entry], signs, load_like(zero, sums, index))
                store_vector(sums, index, updated)
            store_vector(pending, block, zero)


def apply_moves(rows: Any, row: int, sums: Floats, pending: Floats) -> None:
    """Add `row` times `pending[lane]` to each lane of `sums`, and reset `pending` to zero."""
    if sums.shape[2] == 4:
        _apply_block_moves(make_zero_vector4(), rows, row, sums, pending)
    elif sums.shape[2] == 8:
        _apply_block_moves(make_zero_vector8(), rows, row, sums, pending)
    else:
        _apply_block_moves(make_zero_vector(), rows, row, sums, pending)


def add_to_lane(rows: Any, row: int, sums: Floats, lane: Any, sign: Any) -> None:
    """Add `sign` times `row` to one `lane` of `sums`, which is faster than a wide vector update."""
    # There are several blocks only at the maximum width.
    block, offset = divmod(np.uint64(lane), np.uint64(BLOCK_WIDTHS[-1]))
    for entry in range(rows.indptr[row], rows.indptr[row + 1]):
        sums[block, rows.indices[entry], offset] += sign * rows.data[entry]


def _compute_block_gram(zero: Any, sums: Floats, gram: Floats) -> None:
    block_count, column_count, width = sums.shape
    # Four rows of `gram` at a time share each load and hide the latency of the additions.
    for first in range(0, len(gram), 4):
        left, lane = sums[first // width], np.uint64(first % width)
        for block in range(first // width + 1):
            sum0 = sum1 = sum2 = sum3 = zero
            for column in range(column_count):
                vector = load_like(zero, sums, block * column_count + column)
                sum0 = multiply_add(left[column, lane], vector, sum0)
                sum1 = multiply_add(left[column, lane + np.uint64(1)], vector, sum1)
                sum2 = multiply_add(left[column, lane + np.uint64(2)], vector, sum2)
                sum3 = multiply_add(left[column, lane + np.uint64(3)], vector, sum3)
            store_vector(gram, first * block_count + block, sum0)
            store_vector(gram, (first + 1) * block_count + block, sum1)
            store_vector(gram, (first + 2) * block_count + block, sum2)
            store_vector(gram, (first + 3) * block_count + block, sum3)


@native_kernel
def compute_gram(sums: Floats, gram: Floats) -> None:
    """Set `gram` (lanes, lanes) to the dot products of the lanes of `sums`."""
    if sums.shape[2] == 4:
        _compute_block_gram(make_zero_vector4(), sums, gram)
    elif sums.shape[2] == 8:
        _compute_block_gram(make_zero_vector8(), sums, gram)
    else:
        _compute_block_gram(make_zero_vector(), sums, gram)
    for a in range(len(gram)):
        for b in range(a):
            gram[b, a] = gram[a, b]
