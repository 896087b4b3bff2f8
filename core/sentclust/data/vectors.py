"""One vector per document: sparse, sparse with an offset, or dense."""

from collections.abc import Callable, Hashable
from functools import cached_property, partial
from typing import Any, Literal, cast

import attrs
import numpy as np

from sentclust.data.arrays import Bools, Floats, Ints, Sparse, build_csr, split_row_blocks
from sentclust.data.counts import Counts
from sentclust.runtime.threads import parallel_map

type Layout = Literal["sparse", "offset", "dense"]
_BLOCK_SIZE = 1 << 18


@attrs.frozen(eq=False)
class Offset:
    """`outer(rows, columns)`, to be subtracted from a matrix without making it dense."""

    rows: Floats
    columns: Floats


@attrs.frozen(eq=False, slots=False)
class Vectors:
    """The vectors are the rows of `matrix`, minus the `offset` if there is one.

    They are shared between the methods of a grid, so never change them in place. The methods of
    this class work on every layout.
    """

    matrix: Sparse | Floats
    """float32: CSR with sorted int32 indices and the columns of `counts`, or a dense array."""
    counts: Counts
    """The same documents as counts, with their terms, texts and words."""
    offset: Offset | None = None
    _shared: dict[Hashable, Any] = attrs.field(factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.counts)

    @property
    def width(self) -> int:
        """The number of columns."""
        return int(self.matrix.shape[1])

    @property
    def layout(self) -> Layout:
        if self.offset is not None:
            return "offset"
        return "dense" if isinstance(self.matrix, np.ndarray) else "sparse"

    def shared[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        """Return `compute()`, cached on these vectors by `key`. A grid's methods share it."""
        if key not in self._shared:
            self._shared[key] = compute()
        return cast(T, self._shared[key])

    @cached_property
    def sparse(self) -> Sparse:
        """`matrix` as CSR, also where it is dense. The offset is not in it."""
        from scipy.sparse import csr_array

        return csr_array(self.matrix) if isinstance(self.matrix, np.ndarray) else self.matrix

    def reduce_rows(self, ufunc: np.ufunc, transform: Callable[[Floats], Floats | Bools]) -> Floats:
        """Reduce `transform(weights)` with `ufunc` in each row of `sparse`. Empty rows give 0."""
        data, indptr, result = self.sparse.data, self.sparse.indptr, np.zeros(len(self))

        def reduce_block(rows: tuple[int, int]) -> None:
            bounds = indptr[rows[0] : rows[1] + 1]
            is_nonempty, values = bounds[1:] > bounds[:-1], transform(data[bounds[0] : bounds[-1]])
            result[slice(*rows)][is_nonempty] = ufunc.reduceat(
                values, bounds[:-1][is_nonempty] - bounds[0]
            )

        parallel_map(reduce_block, split_row_blocks(indptr, _BLOCK_SIZE))
        return result

    @cached_property
    def norms(self) -> Floats:
        """The Euclidean length of each vector."""
        squares = self.reduce_rows(np.add, partial(np.square, dtype=np.float64))
        if self.offset is not None:
            # |x - s c|^2 = |x|^2 + s (s |c|^2 - 2 x.c), for the row scale s and the centre c.
            scales, centre = self.offset.rows, self.offset.columns.astype(np.float64)
            squares += scales * (scales * (centre @ centre) - 2 * (self.matrix @ centre))
        return np.sqrt(np.maximum(squares, 0))

    def divide_rows(self, divisors: Floats) -> Vectors:
        """Divide vector i by `divisors[i]`. A divisor of 0 gives a zero vector."""
        factors = np.divide(1, divisors, out=np.zeros(len(self)), where=divisors != 0)
        factors, matrix = factors.astype(np.float32), self.matrix
        if isinstance(matrix, np.ndarray):
            matrix = matrix * factors[:, None]
        else:
            matrix = _scale_rows(matrix, factors)
        offset = self.offset and Offset(self.offset.rows * factors, self.offset.columns)
        return Vectors(matrix, self.counts, offset)

    @cached_property
    def unit(self) -> Vectors:
        """The vectors at unit length, for cosine methods."""
        return self.divide_rows(self.norms)

    def dot(self, right: Floats) -> Floats:
        """Multiply the vectors by `right`, a dense array of shape (width, m)."""
        product: Floats = self.matrix @ right.astype(np.float32, copy=False)
        if self.offset is not None:
            product = product - np.outer(self.offset.rows, self.offset.columns @ right)
        return product

    def cosines_to(self, others: Floats) -> Floats:
        """Return each vector's cosine to each row of dense `others`; 0 if either is zero."""
        lengths = np.outer(self.norms, np.linalg.norm(others, axis=1))
        return self.dot(others.T) / np.maximum(lengths, 1e-30)

    def sums(self, labels: Ints, k: int) -> Floats:
        """Sum the vectors by `labels` into an array of shape (k, width). Label -1 is skipped."""
        from scipy.sparse import csr_array

        rows = np.flatnonzero(labels >= 0).astype(np.int32)
        coordinates = (labels[rows].astype(np.int32), rows)
        members = csr_array((np.ones(len(rows), np.float32), coordinates), shape=(k, len(self)))
        product = members @ self.matrix
        total: Floats = product if isinstance(product, np.ndarray) else product.toarray()
        if self.offset is not None:
            total = total - np.outer(members @ self.offset.rows, self.offset.columns)
        return total

    def select(self, rows: Bools) -> Vectors:
        """Return the documents where the mask `rows` is true."""
        if rows.all():
            return self
        offset = self.offset and Offset(self.offset.rows[rows], self.offset.columns)
        return Vectors(self.matrix[rows], self.counts.select(rows), offset)

    @cached_property
    def first_duplicate_indices(self) -> Ints:
        """For each vector, the first row that has an equal one."""
        # Equal vectors have equal random projections, and four make a collision negligible.
        directions = np.random.default_rng(0).random((self.width, 4), np.float32) - 0.5
        fingerprints = (
            np.ascontiguousarray(self.sparse @ directions, np.float32).view("V16").ravel()
        )
        _, first, inverse = np.unique(fingerprints, return_index=True, return_inverse=True)
        return first[inverse]

    @property
    def distinct(self) -> Bools:
        """A mask of the vectors that equal no earlier one."""
        mask: Bools = self.first_duplicate_indices == np.arange(len(self))
        return mask


def _scale_rows(matrix: Sparse, factors: Floats) -> Sparse:
    data, indptr = np.empty_like(matrix.data), matrix.indptr

    def scale_block(rows: tuple[int, int]) -> None:
        bounds = indptr[rows[0] : rows[1] + 1]
        entries = slice(bounds[0], bounds[-1])
        repeated = factors[slice(*rows)].repeat(np.diff(bounds))
        np.multiply(matrix.data[entries], repeated, out=data[entries])

    parallel_map(scale_block, split_row_blocks(indptr, _BLOCK_SIZE))
    return build_csr(data, matrix.indices, indptr, matrix.shape[1])
