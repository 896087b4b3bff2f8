"""Factorization of the parts of texts into integer ids, so rules run once per distinct part.

Parts are compared by 64-bit keys computed from their UTF-8 bytes. Creating a string object for
each part would dominate the tokenizer's run time.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from sentclust import Ints, KeyIndex, iter_parallel_map, native_kernel
from sentclust_plugins.tokenizers.expansion import RaggedArray

_KEY_BYTES = 8
_SPACE, _LINE_FEED = b" \n"
_END_OF_STRING_KEY = int.from_bytes(b"\n ", "little")


class _Parts(NamedTuple):
    """The parts in one buffer from a splitter."""

    buffer: Ints
    """uint8, with padding that allows an 8-byte read at any part's offset."""
    offsets: Ints
    """The boundaries of the parts, each with its space, and one spare element."""
    keys: Ints


def factorize_parts[T](
    blocks: Sequence[T], split_parts: Callable[[T], bytes]
) -> tuple[list[str], list[RaggedArray]]:
    """Split the strings of `blocks` into parts, and replace each part by an integer id.

    Args:
        blocks: Consecutive groups of strings, which are split in parallel.
        split_parts: Returns the parts of one block, in the buffer format of `lexer`.

    Returns:
        Two lists with one item per block. The first has the parts that are new in it, in the order
        of their ids and each followed by a line feed. The second has one row of ids per string.
        A row ends with the id of its terminator, which is returned as an empty part.
    """

    def split_block(block: T) -> tuple[_Parts, Ints]:
        buffer = np.frombuffer(b"".join([b" ", split_parts(block), bytes(_KEY_BYTES)]), np.uint8)
        part_count = np.count_nonzero(buffer == _SPACE) - 1
        parts = _Parts(buffer, np.empty(part_count + 2, np.int64), np.empty(part_count, np.uint64))
        _compute_keys(parts)
        return parts, np.flatnonzero(parts.keys == _END_OF_STRING_KEY) + 1

    index, new_parts, rows = KeyIndex(), [], []
    for parts, row_ends in iter_parallel_map(split_block, blocks):
        ids, new_indices = index.add(parts.keys)
        lines = np.empty_like(parts.buffer)
        new_parts.append(str(lines.data[: _write_lines(parts, new_indices, lines)], "utf-8"))
        rows.append(RaggedArray(ids, np.concatenate([[0], row_ends])))
    return new_parts, rows


@native_kernel
def _compute_keys(parts: _Parts) -> None:
    """Set the offsets of `parts`, and each one's key: its bytes if they fit, or else their hash."""
    buffer, offsets, keys = parts
    count = np.uint64(0)
    for position in range(len(buffer)):
        offsets[count] = position + 1
        count += np.uint64(buffer[position] == _SPACE)
    for index in range(len(keys)):
        start, length = offsets[index], offsets[index + 1] - offsets[index]
        unused_bits = np.uint64(8 * max(_KEY_BYTES - length, 0))
        key = _read_uint64(buffer, start) << unused_bits >> unused_bits
        # A part of exactly 8 bytes fits: the absence of the space encodes its length.
        if length > _KEY_BYTES + 1:
            last_start = start + length - 1 - _KEY_BYTES
            while start < last_start:
                start = min(start + _KEY_BYTES, last_start)
                key = _mix_bits(key) + _read_uint64(buffer, start)
            key = _mix_bits(_mix_bits(key) + np.uint64(length))
        keys[index] = key


def _read_uint64(buffer: Ints, start: int) -> np.uint64:
    """Return the 8 little-endian bytes of `buffer` from `start`. LLVM makes this a single load."""
    value = np.uint64(0)
    for offset in range(_KEY_BYTES):
        value |= np.uint64(buffer[np.uint64(start + offset)]) << np.uint64(8 * offset)
    return value


def _mix_bits(value: np.uint64) -> np.uint64:
    """Apply the SplitMix64 finalizer to `value`: each output bit depends on all input bits."""
    value = (value ^ value >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ value >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return value ^ value >> np.uint64(31)


@native_kernel
def _write_lines(parts: _Parts, indices: Ints, lines: Ints) -> int:
    """Write the `parts` at `indices` to `lines`, one per line, and return the byte count."""
    byte_count = 0
    for index in indices:
        for position in range(parts.offsets[index], parts.offsets[index + 1] - 1):
            lines[byte_count] = parts.buffer[position]
            byte_count += parts.buffer[position] != _LINE_FEED
        lines[byte_count] = _LINE_FEED
        byte_count += 1
    return byte_count
