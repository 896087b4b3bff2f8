"""Splitting texts at marked boundaries.

A rule marks a boundary by replacing one character with `MARKER`. Lengths never change, so the
offset of a segment is the total length of the pieces before it.
"""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from sentclust import Ints, Segments

if TYPE_CHECKING:
    import polars as pl

MARKER = "\x1f"
_LEADING_CHARACTERS = " \t\r\n\xa0.,;:!?)-–—*•|>+،؛\ufeff\u200e\u200f"
_TRAILING_CHARACTERS = " \t\r\n\xa0,;:(-–—*•|،؛\u200e\u200f"


def mark_matches(texts: pl.Series, pattern: str) -> pl.Series:
    """Mark the one character between the two capture groups of each match of `pattern`."""
    return texts.str.replace_all(pattern, "${1}" + MARKER + "${2}")


def split_at_markers(marked: pl.Series, fallbacks: Mapping[int, str]) -> Segments:
    """Return the non-empty pieces of the `marked` texts, without the punctuation that joins them.

    `fallbacks` maps a length in characters to a pattern for `mark_matches`, which splits the pieces
    that are still longer than that. The lengths must ascend.
    """
    pieces, rows = _split_pieces(marked, list(fallbacks.items()))
    lengths = _count_characters(pieces)
    offsets = np.cumsum(lengths + 1) - lengths - 1
    pieces = pieces.str.strip_chars_start(_LEADING_CHARACTERS).str.strip_prefix("and ")
    starts = offsets - offsets[np.flatnonzero(np.diff(rows, prepend=-1))][rows]
    starts += lengths - _count_characters(pieces)
    pieces = pieces.str.strip_chars_end(_TRAILING_CHARACTERS)
    kept = pieces.str.len_bytes().to_numpy() > 0
    return Segments(len(marked), rows[kept], starts[kept], pieces.filter(kept))


def _split_pieces(
    marked: pl.Series, fallbacks: Sequence[tuple[int, str]]
) -> tuple[pl.Series, Ints]:
    """Return the pieces of `marked` in order, and the index of the text that each is from."""
    lists = marked.str.split(MARKER)
    pieces = lists.explode(empty_as_null=False)
    rows = np.repeat(np.arange(len(marked)), lists.list.len().to_numpy())
    if not fallbacks:
        return pieces, rows
    (max_length, pattern), *remaining = fallbacks
    is_long = _count_characters(pieces) > max_length
    if not len(long := np.flatnonzero(is_long)):
        return pieces, rows
    parts, owners = _split_pieces(mark_matches(pieces.gather(long), pattern), remaining)
    positions = np.concatenate([np.flatnonzero(~is_long), long[owners]])
    order = np.argsort(positions, kind="stable")
    return pieces.filter(~is_long).append(parts).gather(order), rows[positions[order]]


def _count_characters(texts: pl.Series) -> Ints:
    return texts.str.len_chars().to_numpy().astype(np.int64)
