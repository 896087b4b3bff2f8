"""Reading named inputs into a corpus, whole or in batches."""

import math
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import cast

import attrs
import polars as pl

from sentclust.data.corpus import Corpus
from sentclust.data.table_layout import TableLayout
from sentclust.errors import SentclustError, UsageError
from sentclust.io import limits
from sentclust.io.columns import (
    build_empty_input_error,
    match_column,
    normalize_labels,
    select_columns,
)
from sentclust.io.formats import READERS, detect_format, get_extension
from sentclust.io.matrices import build_matrix_corpus, load_array_file
from sentclust.io.names import format_names
from sentclust.io.options import ReadOptions
from sentclust.io.readers.archive import extract_zip
from sentclust.io.readers.cluto import read_matrix
from sentclust.io.readers.text import list_files
from sentclust.io.source import STANDARD_INPUT, Source, open_source
from sentclust.io.text_column import TEXT_WEIGHT, weigh_name
from sentclust.io.values import Schema, conform_table, merge_schemas
from sentclust.runtime.signals import raise_on_termination_signal


def read_corpus(inputs: Sequence[str | Path], options: ReadOptions) -> Corpus:
    """Return the documents of all `inputs`, in order. `-` is standard input."""
    return _concatenate_batches(list(_iter_batches(inputs, options, math.inf)))


def read_batches(inputs: Sequence[str | Path], options: ReadOptions) -> Iterator[Corpus]:
    """Yield the rows of `read_corpus` in batches with the same columns and the warnings so far."""
    pending, byte_count = [], 0.0
    for batch in _iter_batches(inputs, options, limits.CACHE_BYTES):
        pending.append(batch)
        byte_count += batch.table.estimated_size() + 64 * len(batch)
        # Each distinct word is processed once per batch, so small batches are slow.
        if byte_count >= 4 * limits.BATCH_BYTES:
            yield _concatenate_batches(pending)
            pending, byte_count = [], 0
    if pending:
        yield _concatenate_batches(pending)


def _read_matrix_source(source: Source) -> Corpus:
    if source.metadata["format"] == "mat":
        return read_matrix(source)
    if source.options.text or source.options.label:
        raise UsageError(f"{source.name} has no named columns. Omit --text and --label.")
    return build_matrix_corpus(load_array_file(source.path, source.name), source.name)


def _concatenate_batches(batches: list[Corpus]) -> Corpus:
    if len(batches) == 1:
        return batches[0]
    labels = [batch.labels for batch in batches if batch.labels is not None]
    return attrs.evolve(
        batches[-1],
        table=pl.concat([batch.table for batch in batches], rechunk=False),
        documents=pl.concat([cast(pl.Series, batch.documents) for batch in batches], rechunk=False),
        labels=normalize_labels(pl.concat(labels)) if labels else None,
    )


def _iter_batches(
    inputs: Sequence[str | Path], options: ReadOptions, cache_bytes: float
) -> Iterator[Corpus]:
    if not inputs:
        raise UsageError("No input was given. Name a file or a directory, or - for standard input.")
    try:
        with ExitStack() as stack:
            sources = [stack.enter_context(open_source(name, options)) for name in inputs]
            paths = tuple(s.path.absolute() for s in sources if s.name != STANDARD_INPUT)
            scans, cache_bytes = [], cache_bytes / len(sources)
            for source in sources:
                source.metadata["format"] = detect_format(source)
                if source.metadata["format"] in ("mat", "array"):
                    if len(sources) > 1:
                        raise UsageError(f"{source.name}: a matrix must be the only input.")
                    yield attrs.evolve(_read_matrix_source(source), paths=paths)
                    return
                if source.metadata["format"] == "zip":
                    scans += _scan_archive(source, stack, cache_bytes)
                else:
                    scans.append(_scan_source(source, cache_bytes, len(sources) == 1))
            yield from (attrs.evolve(batch, paths=paths) for batch in _stack_scans(scans))
    except OSError as error:
        raise SentclustError(
            f"{error.filename or inputs[0]}: cannot be read ({error.strerror or error}). "
            "Check the path and its permissions."
        ) from None


@attrs.define
class _Scan:
    """The result of a first pass over `source`."""

    source: Source
    reader: Iterator[pl.DataFrame]
    """Yields the batches that were not scanned."""
    schema: Schema = attrs.Factory(dict)
    row_count: int = 0
    tables: list[pl.DataFrame] = attrs.Factory(list)
    """The cached batches, from which the text column is chosen."""
    is_cached: bool = True
    """Whether `tables` holds every row scanned. If not, the source is read again."""


def _read_tables(source: Source) -> Iterator[pl.DataFrame]:
    row_count = 0
    for table in filter(len, READERS[source.metadata["format"]](source)):
        source.check_limit(row_count := row_count + len(table), limits.MAX_ROWS, "rows")
        row_bytes = 1 + table.estimated_size() / len(table)
        source.check_limit(row_bytes, limits.MAX_ROW_BYTES, "bytes a row")
        # The margin keeps a block of a text file in one piece.
        slice_rows = math.ceil(1.1 * limits.BATCH_BYTES / row_bytes)
        yield from table.iter_slices(min(slice_rows, limits.BATCH_ROWS))


def _scan_source(source: Source, cache_bytes: float, can_stop_early: bool = False) -> _Scan:
    """Read `source` for its schema, and cache up to `cache_bytes` of its rows."""
    scan, filled_names = _Scan(source, _read_tables(source)), set[str]()
    for table in scan.reader:
        scan.schema = merge_schemas(scan.schema, table.schema)
        source.check_limit(len(scan.schema), limits.MAX_COLUMNS, "columns", "Delete unused columns")
        scan.row_count += len(table)
        scan.is_cached = cache_bytes > 0
        cache_bytes -= table.estimated_size() + 16 * len(table) * table.width
        # A column may be empty for many rows, as in a survey that is sorted by it.
        new_names = {column.name for column in table if column.count()} - filled_names
        filled_names |= new_names
        if scan.is_cached or new_names:
            scan.tables.append(table)
        is_schema_final = source.has_fixed_schema and len(filled_names) == table.width
        if can_stop_early and is_schema_final and cache_bytes <= 0:
            break
    return scan


def _scan_archive(archive: Source, stack: ExitStack, cache_bytes: float) -> list[_Scan]:
    """Extract the zip file `archive` until `stack` closes, and scan the members that hold text."""
    stack.enter_context(raise_on_termination_signal())
    directory = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    extract_zip(archive, directory)
    names = ["/".join(parts) for parts in list_files(directory)]
    readable = [name for name in names if get_extension(Path(name)) in READERS]
    if not readable:
        raise archive.build_error(f"the archive has no readable file, only: {format_names(names)}.")
    members = [name for name in readable if get_extension(Path(name)) != "txt"] or readable
    if len(members) > 1 and get_extension(Path(members[0])) == "txt":
        while len(children := list(directory.glob("[!._]*"))) == 1 and children[0].is_dir():
            directory = children[0]
        source = Source(archive.name, directory, archive.options, {"format": "folder"})
        return [_scan_source(source, cache_bytes)]
    scans = {}
    for name in members:
        source = Source(f"{archive.name}/{name}", directory / name, archive.options)
        source.metadata["format"] = detect_format(source)
        if source.metadata["format"] in READERS:
            scans[name] = _scan_source(source, cache_bytes / len(members))
    if not (scans := {name: scan for name, scan in scans.items() if _has_text(scan)} or scans):
        raise build_empty_input_error(archive.name)
    if skipped := [name for name in names if name not in scans]:
        archive.add_warning(f"skipped {format_names(skipped)}.")
        next(iter(scans.values())).source.warnings |= archive.warnings
    return list(scans.values())


def _has_text(scan: _Scan) -> bool:
    """Return whether `scan` has the `--text` column or, by default, a column named as text."""
    names, aliases = list(scan.schema), scan.source.aliases
    if requested := scan.source.options.text:
        return match_column(names, requested[0], aliases) is not None
    return any(weigh_name(aliases.get(name, name)) >= TEXT_WEIGHT for name in names)


def _stack_scans(scans: list[_Scan]) -> Iterator[Corpus]:
    """Yield the rows of all `scans`, with the union of their columns."""
    sources, selected = [scan.source for scan in scans], []
    schema: Schema = {}
    metadata: dict[str, dict[str, None]] = {}
    layout, row_offset = TableLayout(), 0
    for scan in scans:
        source = scan.source
        if not scan.row_count:
            source.add_warning("there are no documents in it.")
            continue
        sample = pl.concat([conform_table(t, scan.schema) for t in scan.tables], rechunk=False)
        excluded = (*source.options.excluded, *source.layout.hidden_columns)
        options = attrs.evolve(source.options, excluded=excluded)
        columns = select_columns(sample, options, source.name, source.aliases)
        selected.append((scan, columns))
        source.warnings |= dict.fromkeys(columns.warnings)
        for key, value in (columns.metadata | source.metadata).items():
            metadata.setdefault(key, {})[value] = None
        schema = merge_schemas(schema, scan.schema)
        layout.add_layout(source.layout, row_offset)
        row_offset += scan.row_count
    if not selected:
        raise build_empty_input_error(", ".join(source.name for source in sources))
    summary = {key: ", ".join(values) for key, values in metadata.items()}
    for scan, columns in selected:
        first_row = 0
        tables = chain(scan.tables, scan.reader) if scan.is_cached else _read_tables(scan.source)
        for table in tables:
            corpus = columns.build_corpus(conform_table(table, schema), first_row)
            warnings = tuple(warning for source in sources for warning in source.warnings)
            yield attrs.evolve(corpus, source=summary, warnings=warnings, layout=layout)
            first_row += len(table)
