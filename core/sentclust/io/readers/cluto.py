"""CLUTO's sparse and dense matrix files, and their label files."""

from collections.abc import Iterator
from itertools import chain

import attrs
import numpy as np
import polars as pl

from sentclust.data.arrays import Bools, Floats, Ints, build_csr
from sentclust.data.corpus import Corpus
from sentclust.data.counts import Counts
from sentclust.io import limits
from sentclust.io.columns import find_column, normalize_labels
from sentclust.io.names import format_names, get_label_paths
from sentclust.io.source import Source

type Block = tuple[Floats, Ints, Ints]
"""The values, column indices and entries per row of consecutive rows."""


def read_matrix(source: Source) -> Corpus:
    """Return the counts in `source`. The table has the column `row`, and may have `class`."""
    batches = source.read_line_batches()
    header_line, *first_lines = next(batches, [""])
    shape = _parse_shape(header_line, source)
    row_count, column_count = shape[:2]
    blocks = _parse_blocks(chain([first_lines], batches), shape, source)
    data, indices, sizes = map(np.concatenate, zip(*blocks, strict=True))
    if len(shape) == 3 and len(data) != shape[2]:
        raise source.build_error(f"it has {len(data):,} entries, not {shape[2]:,}. Correct line 1.")
    matrix = build_csr(data, indices, np.append(0, np.cumsum(sizes)), column_count)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    metadata = {"input": source.name, "format": "mat"}
    has_counts = (matrix.data > 0).all() and not (matrix.data % 1).any()
    if len(shape) == 2 and not (has_counts and matrix.nnz < row_count * column_count):
        metadata["values"] = "weights"
    terms = spellings = _read_labels(source, ".clabel", column_count)
    if terms is None or terms.n_unique() < column_count:
        terms = _number_labels("col", column_count)
    else:
        metadata["terms"] = ".clabel"
    row_names = _read_labels(source, ".rlabel", row_count)
    table = (_number_labels("", row_count) if row_names is None else row_names).to_frame("row")
    if (classes := _read_labels(source, ".rclass", row_count)) is not None:
        table, metadata["label"] = table.with_columns(classes.alias("class")), "class"
    if source.options.label not in (None, "label"):
        metadata["label"] = find_column(table.columns, source.options.label, "--label", source.name)
    labels = normalize_labels(table[metadata["label"]]) if "label" in metadata else None
    lengths = np.asarray(abs(matrix).sum(axis=1, dtype=np.float64))
    counts = Counts(matrix, terms, terms if spellings is None else spellings, lengths)
    return Corpus(table, counts, labels, metadata)


def _parse_shape(line: str, source: Source) -> list[int]:
    """Return the row count, the column count and, for a sparse matrix, the entry count."""
    fields = line.split()
    shape = [int(field) for field in fields if field.isdecimal() and len(field) < 30]
    if len(shape) != len(fields) or len(shape) not in (2, 3) or 0 in shape[:2]:
        raise source.build_error(
            f"line 1 is {format_names([line.strip()])}, but a CLUTO matrix starts with the "
            "positive `rows columns nonzeros` (sparse) or `rows columns` (dense)."
        )
    entry_count = shape[2] if len(shape) == 3 else shape[0] * shape[1]
    source.check_limit(shape[0], limits.MAX_ROWS, "rows", "Check line 1")
    source.check_limit(shape[1], limits.MAX_MATRIX_COLUMNS, "columns", "Check line 1")
    source.check_limit(entry_count, limits.MAX_MATRIX_ENTRIES, "entries", "Check line 1")
    return shape


def _parse_blocks(batches: Iterator[list[str]], shape: list[int], source: Source) -> list[Block]:
    blocks, row_count = [], 0
    for lines in batches:
        remaining = shape[0] - row_count
        if any(map(str.strip, lines[remaining:])):
            raise source.build_error(f"it has more than {shape[0]:,} rows. Correct line 1.")
        if rows := lines[:remaining]:
            blocks.append(_parse_block(rows, row_count + 2, shape, source))
            row_count += len(rows)
    if row_count < shape[0]:
        raise source.build_error(f"it has fewer than {shape[0]:,} rows. Correct line 1.")
    return blocks


def _parse_block(lines: list[str], first_line: int, shape: list[int], source: Source) -> Block:
    field_lists = pl.Series(lines).str.extract_all(r"\S+")
    sizes = field_lists.list.len().to_numpy().astype(np.int64)
    fields = field_lists.filter(sizes > 0).explode()
    numbers = fields.cast(pl.Float64, strict=False).to_numpy()

    def check_rows(is_valid: Bools, problem: str) -> None:
        if not is_valid.all():
            raise source.build_error(f"line {first_line + is_valid.argmin():,} {problem}.")

    def check_fields(is_valid: Bools, stride: int, problem: str) -> None:
        if not is_valid.all():
            index = int(is_valid.argmin()) * stride
            check_rows(np.cumsum(sizes) <= index, f"has {fields[index][:30]!r}, {problem}")

    check_fields(np.abs(numbers) <= np.finfo(np.float32).max, 1, "which is not a finite number")
    if len(shape) == 2:
        check_rows(sizes == shape[1], f"does not have {shape[1]:,} values")
        indices = np.tile(np.arange(shape[1], dtype=np.int32), len(lines))
        return numbers.astype(np.float32), indices, sizes
    check_rows(sizes % 2 == 0, "has a column without a value")
    columns = numbers[::2]
    is_column = (columns >= 1) & (columns <= shape[1]) & (columns == np.floor(columns))
    check_fields(is_column, 2, f"but columns count from 1 to {shape[1]:,}")
    return numbers[1::2].astype(np.float32), columns.astype(np.int32) - 1, sizes // 2


def _number_labels(prefix: str, count: int) -> pl.Series:
    return prefix + pl.int_range(1, count + 1, eager=True).cast(pl.String)


def _read_labels(matrix: Source, suffix: str, count: int) -> pl.Series | None:
    """Return the `count` lines of the label file of `matrix` with `suffix`, if it exists."""
    if not (path := get_label_paths(matrix.path)[suffix]).is_file():
        return None
    source = Source(str(path), path, attrs.evolve(matrix.options, skip_rows=0))
    lines = [line.strip() for batch in source.read_line_batches() for line in batch]
    if len(lines) < count or any(lines[count:]):
        raise source.build_error(
            f"it has {len(lines):,} lines, not {count:,}. Correct or remove it."
        )
    return pl.Series(lines[:count], dtype=pl.String)
