"""Expansion of documents, given as lists of chunk ids, into word ids and gaps.

A tokenizer analyses each distinct chunk once and records the result in an `ExpansionTable`.
"""

from typing import NamedTuple

import numpy as np

from sentclust import Gap, Ints, native_kernel, parallel_map, take_values


class RaggedArray(NamedTuple):
    """Integer rows of different lengths."""

    values: Ints
    """The concatenated rows, as int32."""
    offsets: Ints
    """The boundaries of the rows in `values`, of shape (n_rows + 1,)."""


class ExpansionTable(NamedTuple):
    """Maps each entry id to a sequence of words, and to the gap that follows them."""

    word_ids: Ints
    """The words of all entries, as int32."""
    offsets: Ints
    """The boundaries of the entries in `word_ids`, of shape (n_entries + 1,)."""
    gaps: Ints
    """The uint8 `Gap` before each word within its entry."""
    trailing_gaps: Ints
    """The uint8 `Gap` after each entry."""

    @classmethod
    def from_offsets(cls, offsets: Ints, trailing_gaps: Ints) -> ExpansionTable:
        """Return a table in which entry i has the words from `offsets[i]` to `offsets[i + 1]`."""
        word_ids = np.arange(offsets[-1], dtype=np.int32)
        return cls(word_ids, offsets, np.zeros(len(word_ids), np.uint8), trailing_gaps)

    def compose_entries(self, blocks: list[RaggedArray], first_gap: Gap) -> ExpansionTable:
        """Return a table with an entry for each row of `blocks`, which joins that row's entries.

        The gap before the first word of a row is at least `first_gap`.
        """
        # Counting words first lets each block write into the result, which halves peak memory.
        lengths = np.diff(self.offsets).astype(np.int32)
        word_counts = parallel_map(lambda block: take_values(lengths, block.values).sum(), blocks)
        word_starts = np.cumsum([0, *word_counts]).tolist()
        row_starts = np.cumsum([0, *(len(block.offsets) - 1 for block in blocks)]).tolist()
        output = ExpansionTable(
            np.empty(word_starts[-1], np.int32),
            np.zeros(row_starts[-1] + 1, np.int64),
            np.empty(word_starts[-1], np.uint8),
            np.empty(row_starts[-1], np.uint8),
        )
        parallel_map(
            lambda task: _expand_rows(self, *task, first_gap, output),
            zip(blocks, row_starts, word_starts, strict=False),
        )
        return output


@native_kernel
def _expand_rows(
    table: ExpansionTable,
    rows: RaggedArray,
    first_row: int,
    position: int,
    first_gap: int,
    output: ExpansionTable,
) -> None:
    """Write the expansions of `rows` to `output`, from entry `first_row` and word `position`."""
    for row in range(len(rows.offsets) - 1):
        gap = first_gap
        for value in rows.values[rows.offsets[row] : rows.offsets[row + 1]]:
            entry = np.uint32(value)
            word = table.offsets[entry]
            while word < table.offsets[entry + np.uint32(1)]:
                output.word_ids[np.uint64(position)] = table.word_ids[np.uint64(word)]
                output.gaps[np.uint64(position)] = max(gap, table.gaps[np.uint64(word)])
                position, word, gap = position + 1, word + 1, 0
            gap = max(gap, table.trailing_gaps[entry])
        output.offsets[first_row + row + 1] = position
        output.trailing_gaps[first_row + row] = gap
