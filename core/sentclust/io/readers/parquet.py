"""Parquet files."""

import os
import tempfile
import threading
from collections.abc import Iterator

import polars as pl

from sentclust.io import limits
from sentclust.io.source import Source

_FIRST_BATCH_ROWS = 1000
_STDERR_LOCK = threading.Lock()


def read_parquet(source: Source) -> Iterator[pl.DataFrame]:
    """Yield the rows of `source`, in batches sized from the bytes per row of the previous one."""
    source.has_fixed_schema = True
    try:
        frame = pl.scan_parquet(source.path, glob=False)
        row_count = _collect_quietly(frame.select(pl.len())).item()
        source.check_limit(row_count, limits.MAX_ROWS, "rows")
        start, batch_rows, total_bytes = 0, _FIRST_BATCH_ROWS, 0
        while start < row_count:
            table = _collect_quietly(frame.slice(start, batch_rows))
            batch_bytes = sum(map(_measure_column, table))
            source.check_unpacked_size(total_bytes := total_bytes + batch_bytes)
            yield table
            start += batch_rows
            batch_rows = 1 + 8 * limits.BATCH_BYTES * len(table) // (batch_bytes + 64 * len(table))
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        is_panic = isinstance(error, pl.exceptions.PanicException)
        reason = "it cannot be decoded" if is_panic else str(error).partition("\n")[0]
        raise source.build_error(
            f"the Parquet data is damaged ({reason}). Copy it again."
        ) from None


def _collect_quietly(frame: pl.LazyFrame) -> pl.DataFrame:
    """Collect `frame`. What is written to standard error meanwhile appears only on success.

    On some damaged files polars panics, and Rust prints that before Python gets the exception.
    """
    with _STDERR_LOCK, tempfile.TemporaryFile() as captured, os.fdopen(os.dup(2), "wb") as stderr:
        os.dup2(captured.fileno(), 2)
        try:
            table = frame.collect()
        finally:
            os.dup2(stderr.fileno(), 2)
        captured.seek(0)
        stderr.write(captured.read())
    return table


def _measure_column(column: pl.Series) -> int:
    """Return the bytes of `column`, counting a dictionary-encoded string at each use."""
    if column.dtype in (pl.Categorical, pl.Enum):
        return int(column.alias("").cat.len_bytes().cast(pl.Int64).sum())
    return int(column.estimated_size())
