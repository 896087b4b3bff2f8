"""The document-by-term counts."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import attrs
import numpy as np

from sentclust.data.arrays import (
    Bools,
    Floats,
    Ints,
    Sparse,
    build_csr,
    split_row_blocks,
    take_values,
)
from sentclust.data.lookup import find_term_indices
from sentclust.data.tokens import Tokens
from sentclust.runtime.native import native_kernel
from sentclust.runtime.threads import parallel_map

if TYPE_CHECKING:
    import polars as pl

type Columns = tuple[pl.Series, pl.Series]
"""The terms of a model, and their spellings."""


@attrs.frozen(eq=False)
class Counts:
    """The count of each term in each document, with the source texts and tokens."""

    matrix: Sparse
    """float32 CSR with sorted int32 indices."""
    terms: pl.Series
    spellings: pl.Series
    """For each term, the most frequent written form. Display this rather than the term."""
    lengths: Floats
    """Tokens per document, before any column was dropped."""
    texts: pl.Series | None = None
    """The raw texts. A matrix file has none."""
    words: Tokens | None = None
    """The tokenizer's output, before any filter. A matrix file has none."""

    @classmethod
    def from_tokens(cls, tokens: Tokens, columns: Columns | None = None) -> Counts:
        """Count `tokens`, with a column for each word of the vocabulary.

        If given, `columns` holds a model's terms and their spellings, which are the columns
        instead. Other words then count only toward the lengths.
        """
        terms, spellings = columns or (tokens.vocabulary, tokens.spellings)
        column_map = (
            find_term_indices(tokens.vocabulary, terms)
            if columns
            else np.arange(len(terms), dtype=np.int32)
        )
        matrix = _stack_blocks(
            lambda rows: _count_block(tokens, column_map, len(terms), *rows),
            tokens.offsets,
            len(terms),
        )
        return cls(matrix, terms, spellings, tokens.lengths.astype(np.float64))

    def __len__(self) -> int:
        return len(self.lengths)

    @property
    def sizes(self) -> Ints:
        """UTF-8 bytes of each raw text, for a method that declares `needs_text`."""
        assert self.texts is not None
        return self.texts.str.len_bytes().to_numpy()

    def select(self, rows: Bools) -> Counts:
        """Return the documents where the mask `rows` is true."""
        return attrs.evolve(
            self,
            matrix=self.matrix[rows],
            lengths=self.lengths[rows],
            texts=None if self.texts is None else self.texts.filter(rows),
            words=None if self.words is None else self.words.select(rows),
        )

    def keep(self, columns: Bools) -> Counts:
        """Return the terms where the mask `columns` is true."""
        if columns.all():
            return self
        column_map = np.where(columns, np.cumsum(columns) - 1, -1)
        return self._map_columns(
            column_map, self.terms.filter(columns), self.spellings.filter(columns)
        )

    def align_terms(self, terms: pl.Series, spellings: pl.Series) -> Counts:
        """Return the counts in the columns of a model's `terms`, dropping other terms."""
        aligned = self._map_columns(find_term_indices(self.terms, terms), terms, spellings)
        aligned.matrix.sort_indices()
        return aligned

    def _map_columns(self, column_map: Ints, terms: pl.Series, spellings: pl.Series) -> Counts:
        """Move column j to column `column_map[j]`, or drop it if that is -1."""
        source, column_map = self.matrix, column_map.astype(np.int32)

        def map_block(rows: tuple[int, int]) -> tuple[Floats, Ints, Ints]:
            indptr = source.indptr[rows[0] : rows[1] + 1]
            entries = slice(indptr[0], indptr[-1])
            indices = take_values(column_map, source.indices[entries])
            kept = np.flatnonzero(indices >= 0)
            sizes = np.diff(np.searchsorted(kept, indptr - indptr[0]))
            return source.data[entries].take(kept), indices.take(kept), sizes

        matrix = _stack_blocks(map_block, source.indptr, len(terms))
        return attrs.evolve(self, matrix=matrix, terms=terms, spellings=spellings)


def _count_block(
    tokens: Tokens, column_map: Ints, width: int, start: int, stop: int
) -> tuple[Floats, Ints, Ints]:
    """Return the counts, columns and row sizes of the documents from `start` to `stop`."""
    offsets = tokens.offsets[start : stop + 1]
    keys = np.empty(offsets[-1] - offsets[0], np.uint32)
    counts, sizes = np.empty(len(keys), np.float32), np.zeros(stop - start, np.int64)
    # A key packs the row and the column into 32 bits, which sort twice as fast as 64.
    column_bits, entry_count = width.bit_length(), 0
    for first in range(0, stop - start, max_rows := 1 << 32 - column_bits):
        rows = offsets[first : first + max_rows + 1]
        part = keys[entry_count:]
        part = part[: _pack_keys(tokens.ids, rows, column_map, column_bits, part)]
        part.sort()
        entry_count += _count_keys(part, column_bits, counts[entry_count:], sizes[first:])
    return counts[:entry_count], keys[:entry_count].view(np.int32), sizes


@native_kernel
def _pack_keys(ids: Ints, offsets: Ints, column_map: Ints, column_bits: int, keys: Ints) -> int:
    """Write the key of each token that has a column, and return their count."""
    count = np.uint64(0)
    for row in range(len(offsets) - 1):
        for word_id in ids[offsets[row] : offsets[row + 1]]:
            column = column_map[np.uint32(word_id)]
            keys[count] = row << column_bits | column
            count += np.uint64(column >= 0)
    return int(count)


@native_kernel
def _count_keys(keys: Ints, column_bits: int, counts: Floats, row_sizes: Ints) -> int:
    """Replace the sorted `keys` by the columns of the distinct ones, and return their number."""
    entry, run_start, previous_key = -1, 0, np.int64(-1)
    for index in range(len(keys)):
        key = np.int64(keys[index])
        is_new = key != previous_key
        entry, run_start, previous_key = entry + is_new, max(run_start, index * is_new), key
        keys[np.uint64(entry)] = key & (1 << column_bits) - 1
        counts[np.uint64(entry)] = index + 1 - run_start
        row_sizes[key >> column_bits] += is_new
    return entry + 1


def _stack_blocks(
    compute_block: Callable[[tuple[int, int]], tuple[Floats, Ints, Ints]],
    offsets: Ints,
    column_count: int,
) -> Sparse:
    """Stack the values, columns and row sizes that `compute_block` returns per row range."""
    parts = zip(*parallel_map(compute_block, split_row_blocks(offsets) or [(0, 0)]), strict=True)
    map_arrays = parallel_map if offsets[-1] > 1 << 20 else map
    data, indices, sizes = map_arrays(np.concatenate, parts)
    return build_csr(data, indices, np.append(0, np.cumsum(sizes)), column_count)
