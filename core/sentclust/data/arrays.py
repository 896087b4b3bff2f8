"""Aliases of the array types, and array operations that NumPy lacks."""

from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sentclust.runtime.native import native_kernel

type Floats = NDArray[np.floating[Any]]
type Ints = NDArray[np.integer[Any]]
type Bools = NDArray[np.bool_]
type State = dict[str, NDArray[Any]]
"""A method's learned state: arrays of numbers, booleans or fixed-width strings, by name."""

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    type Sparse = csr_array
else:
    Sparse = Any  # Importing scipy.sparse would double the time of `sentclust --help`.


BLOCK_SIZE = 1 << 17
"""Elements processed at a time, so that temporary arrays fit the CPU cache."""


def build_csr(data: Floats, indices: Ints, indptr: Ints, column_count: int) -> Sparse:
    """Return a CSR matrix with float32 `data` and int32 `indices`, copying only to convert."""
    from scipy.sparse import csr_array

    arrays = (
        data.astype(np.float32, copy=False),
        indices.astype(np.int32, copy=False),
        indptr.astype(np.int32, copy=False),
    )
    return csr_array(arrays, shape=(len(indptr) - 1, column_count))


def split_row_blocks(offsets: Ints, size: int = BLOCK_SIZE) -> list[tuple[int, int]]:
    """Return (start, stop) row ranges of about `size` entries. `offsets` is like CSR's indptr."""
    if 0 < offsets[-1] <= size:
        return [(0, len(offsets) - 1)]
    boundaries = offsets.searchsorted(np.arange(size, offsets[-1], size)).tolist()
    return list(pairwise(dict.fromkeys([0, *boundaries, len(offsets) - 1])))


def split_slices(length: int, step: int = BLOCK_SIZE) -> list[slice]:
    """Return slices of `step` elements that cover `length`. There is always at least one."""
    return [slice(start, start + step) for start in range(0, max(length, 1), step)]


def take_values[S: np.generic](values: NDArray[S], ids: Ints) -> NDArray[S]:
    """Return `values[ids]`, with the last value for an id out of range, such as -1.

    `np.take` would first copy int32 `ids` to int64, which triples the time.
    """
    result = np.empty(len(ids), values.dtype)
    if len(values):
        _take_values(values, ids, result)
    return result


@native_kernel
def _take_values(values: NDArray[Any], ids: Ints, result: NDArray[Any]) -> None:
    for index in range(len(ids)):
        result[index] = values[min(np.uint64(ids[index]), np.uint64(len(values) - 1))]


def count_ids(ids: Ints, id_count: int) -> Ints:
    """Return the occurrences of each id below `id_count`. `np.bincount` would copy `ids`."""
    counts = np.zeros(id_count, np.int64)
    _add_counts(ids, counts)
    return counts


@native_kernel
def _add_counts(ids: Ints, counts: Ints) -> None:
    for value in ids:
        if 0 <= value < len(counts):
            counts[value] += 1


def concatenate_ranges(starts: Ints, sizes: Ints) -> Ints:
    """Concatenate `arange(start, start + size)` for each of `starts` and `sizes`."""
    indices = np.repeat(starts - np.cumsum(sizes, dtype=np.int64) + sizes, sizes)
    indices += np.arange(len(indices))
    return indices


def unique_inverse(keys: Ints) -> tuple[Ints, Ints]:
    """Compute `np.unique_inverse` for non-negative `keys`, several times faster."""
    index_bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + index_bits > 63:
        return np.unique_inverse(keys)
    # Pack each key with its index, because a plain sort is much faster than an argsort.
    packed = keys.astype(np.int64) << index_bits
    packed |= np.arange(len(keys))
    packed.sort()
    sorted_keys, is_first = packed >> index_bits, np.ones(len(keys), bool)
    np.not_equal(sorted_keys[1:], sorted_keys[:-1], out=is_first[1:])
    packed &= (1 << index_bits) - 1
    inverse = np.empty(len(keys), np.int32)
    inverse[packed] = np.cumsum(is_first, dtype=np.int32) - 1
    return sorted_keys.compress(is_first), inverse


def draw_sample_mask(row_count: int, sample_size: int, seed: int) -> Bools:
    """Return a mask of `sample_size` random rows out of `row_count`, or of all if fewer."""
    return np.random.default_rng(seed).permutation(row_count) < sample_size
