"""Workbooks (xlsx, xlsb, xls and ods), read by calamine."""

import pickle
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time
from itertools import compress, islice
from pathlib import Path
from typing import Any

import polars as pl

from sentclust.io import limits
from sentclust.io.header import HEAD_ROWS, MAX_TITLE_ROWS, Header, find_header, has_text_name
from sentclust.io.names import deduplicate_names, format_names
from sentclust.io.readers.excel_styles import read_sheet_styles
from sentclust.io.source import Source
from sentclust.io.values import build_column

type Rows = list[list[Any]]


def read_workbook(source: Source) -> Iterator[pl.DataFrame]:
    """Yield the largest sheet that has a text column, and any others with the same header."""
    sheets = dict(_load_sheets(source))
    if not sheets:
        return
    heads = {
        name: [list(map(_format_cell, row)) for row in rows[:HEAD_ROWS]]
        for name, (rows, _, _) in sheets.items()
    }
    text_sheets = [
        name
        for name, head in heads.items()
        if any(has_text_name(row, source) for row in head[:MAX_TITLE_ROWS])
    ]
    main = max(
        text_sheets or heads, key=lambda name: _estimate_size(heads[name], len(sheets[name][0]))
    )
    header = find_header(heads[main], source)
    starts = {main: header.data_start}
    if header.rows:
        titles = header.rows[0]
        starts = {
            name: head.index(titles) + len(header.rows)
            for name, head in heads.items()
            if titles in head
        }
    source.metadata["sheet"] = ", ".join(starts)
    if others := [name for name in sheets if name not in starts]:
        source.add_warning(
            f"read the sheet {format_names(starts)} and not {format_names(others)}. To read "
            "another, save it as a separate file."
        )
    row_offset = 0
    for name, start in starts.items():
        rows, top, left = sheets.pop(name)
        rows = rows[start:]
        del rows[len(rows) - header.count_footer_rows(rows, source) :]
        first_cells = pl.Series([str(row[0]) for row in rows], dtype=pl.String)
        is_data = header.mask_data_rows(first_cells, rows.__getitem__, source)
        if selected := list(compress(enumerate(rows, top + start), is_data)):
            yield _build_table(selected, header, name, left, row_offset, source)
            row_offset += len(selected)


def _estimate_size(head: list[list[str]], row_count: int) -> float:
    return sum(len(cell) for row in head for cell in row) * row_count / len(head)


def _load_sheets(source: Source) -> Iterator[tuple[str, tuple[Rows, int, int]]]:
    """Yield each visible, non-empty sheet's name, its rows, and its first cell's coordinates."""
    script = Path(__file__).with_name("excel_worker.py")
    with source.path.open("rb") as file:
        command = [sys.executable, "-P", str(script), str(limits.MAX_CELLS)]
        process = subprocess.run(command, stdin=file, capture_output=True)
    if re.search(rb"limit exceeded|MemoryError|memory allocation", process.stderr):
        raise source.build_error(
            f"a sheet exceeds the limit of {limits.MAX_CELLS:,} cells, or the available memory. "
            "Delete stray cells far from the table, or save it as .csv."
        )
    if process.returncode:
        reason = process.stderr.decode(errors="replace").strip().rpartition("Error: ")[2][-100:]
        raise source.build_error(
            f"this is not a readable workbook ({reason}). It may be damaged, password-protected "
            "or another kind of Office file. Save the texts as .xlsx or .csv."
        )
    for name, (rows, (top, left)) in pickle.loads(process.stdout).items():
        indices = range(max(source.options.skip_rows - top, 0), len(rows))
        for first in islice((i for i in indices if "".join(map(str, rows[i])).strip()), 1):
            yield name, (rows[first:], top + first, left)


def _build_table(
    numbered_rows: list[tuple[int, list[Any]]],
    header: Header,
    sheet_name: str,
    first_column: int,
    row_offset: int,
    source: Source,
) -> pl.DataFrame:
    """Return the rows as a table, and record their styles from index `row_offset` of the layout."""
    hidden_indices, formats = read_sheet_styles(source, sheet_name)
    numbers, rows = zip(*numbered_rows, strict=True)
    columns = []
    named_cells = zip(deduplicate_names(header.titles), zip(*rows, strict=True), strict=True)
    for index, (name, cells) in enumerate(named_cells, first_column):
        if index in hidden_indices:
            source.layout.hidden_columns.add(name)
        cell_formats = list(map(formats.get(index, {}).get, numbers))
        columns.append(column := _build_column(cells, cell_formats))
        is_mixed = column.dtype == pl.String and set(map(type, cells)) != {str}
        if is_mixed or index in formats:
            originals = enumerate(zip(cells, cell_formats, strict=True), row_offset)
            source.layout.cells.setdefault(name, {}).update(
                (row, (cell, cell_format))
                for row, (cell, cell_format) in originals
                if cell != "" and (cell_format or (is_mixed and not isinstance(cell, str)))
            )
    return header.build_table(columns)


def _build_column(cells: Sequence[Any], formats: Sequence[str | int | None]) -> pl.Series:
    """Return `cells` with their common type, or as text if they have none or are zero-padded."""
    values = [None if cell == "" else cell for cell in cells]
    types = set(map(type, values)) - {type(None)}
    widths: dict[Any, int] = {
        cell_format: len(cell_format)
        for cell_format in set(formats)
        if isinstance(cell_format, str) and set(cell_format) == {"0"}
    }
    if widths or (len(types) > 1 and types not in ({int, float}, {date, datetime})):
        texts = (
            _format_cell(cell).zfill(widths.get(cell_format, 0) * isinstance(cell, int | float))
            or None
            for cell, cell_format in zip(cells, formats, strict=True)
        )
        return pl.Series(values=list(texts), dtype=pl.String)
    if types == {date, datetime}:
        values = [datetime.combine(v, time()) if type(v) is date else v for v in values]
    elif types and types <= {int, float}:
        column = pl.Series(values=values, dtype=pl.Float64, strict=False)
        is_integral = ((column == column.floor()) & (column.abs() < 2**53)).all()
        return column.cast(pl.Int64) if is_integral else column
    return build_column(values)


def _format_cell(cell: Any) -> str:
    """Return `cell` as text: dates in ISO format, and numbers to Excel's 15 digits."""
    if isinstance(cell, float):
        return f"{cell:.15g}"
    return str(cell).lower() if isinstance(cell, bool) else str(cell)
