"""Factorization of the parts of strings into ids."""

from itertools import batched

import numpy as np

from sentclust_plugins.tokenizers import factorization


def split_at_spaces(lines):
    return "".join(f"{line} \n " for line in lines).encode()


def test_parts_share_an_id_if_and_only_if_equal():
    """Use parts of every length that differ in one byte or only in length, over many blocks."""
    words = ["a" * length for length in range(1, 60)]
    words += [
        word[:index] + replacement + word[index + 1 :]
        for word in words
        for index in range(len(word))
        for replacement in "b\0"
    ]
    rows = np.random.default_rng(0).choice(np.array(words, object), (2000, 9)).tolist()
    line_blocks = list(batched(map(" ".join, rows), 20, strict=True))

    part_lines, blocks = factorization.factorize_parts(line_blocks, split_at_spaces)

    parts = "".join(part_lines).split("\n")[:-1]
    assert len(set(parts)) == len(parts)
    decoded_parts = [parts[part_id] for block in blocks for part_id in block.values]
    assert decoded_parts == [part for row in rows for part in [*row, ""]]
    assert all(block.offsets.tolist() == list(range(0, 201, 10)) for block in blocks)
