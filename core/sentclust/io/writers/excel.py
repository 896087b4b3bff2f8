"""Writing xlsx workbooks. Text is never interpreted as a formula, a number or a link."""

import re
from collections.abc import Callable, Iterable, Mapping
from datetime import date, datetime, time, timedelta
from functools import cache
from pathlib import Path
from typing import IO, Any

import polars as pl
import xlsxwriter

from sentclust.data.table_layout import TableLayout
from sentclust.errors import SentclustError
from sentclust.io import limits
from sentclust.io.values import cast_to_text

MAX_SHEET_ROWS = 1_048_576
MAX_CELL_CHARACTERS = 32_767
MAX_EXACT_INTEGER = 10**15 - 1
MIN_COLUMN_WIDTH, MAX_COLUMN_WIDTH = 10, 70  # In characters. Longer text wraps.
_TEMPORAL_FORMATS: dict[type, str] = {
    date: "yyyy-mm-dd",
    datetime: "yyyy-mm-dd hh:mm:ss",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}


def write_workbook(
    tables: Iterable[pl.DataFrame],
    file: IO[bytes],
    path: Path,
    layout: TableLayout,
    extra_sheets: Callable[[], Mapping[str, pl.DataFrame]],
) -> None:
    """Write `tables` to the first sheet of `file`, then `extra_sheets()`. Errors name `path`."""
    options = {"constant_memory": True, "use_zip64": True, "tmpdir": Path(file.name).parent}
    workbook = xlsxwriter.Workbook(file, options)
    try:
        _write_sheet(workbook, "Sheet1", tables, layout, path)
        for name, table in extra_sheets().items():
            shares = [c.name for c in table if "share" in c.name.lower() and c.dtype.is_float()]
            percentages = TableLayout(column_formats=dict.fromkeys(shares, "0.0%"))
            _write_sheet(workbook, _build_sheet_name(workbook, name), [table], percentages, path)
        workbook.close()
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None
    finally:
        for sheet in workbook.worksheets():
            sheet.row_data_fh.close()


def _build_sheet_name(workbook: Any, name: str) -> str:
    """Return `name` as a valid sheet name that `workbook` does not have yet."""
    name = re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", name)[:31].strip("' ") or "Sheet"
    reserved = {"history", *(sheet.name.lower() for sheet in workbook.worksheets())}
    numbered = (f"{name[:26]} ({number})" for number in range(2, len(reserved) + 2))
    return next(option for option in (name, *numbered) if option.lower() not in reserved)


def _write_sheet(
    workbook: Any, name: str, tables: Iterable[pl.DataFrame], layout: TableLayout, path: Path
) -> None:
    @cache
    def get_format(number_format: str | int | None) -> Any:
        properties = {"valign": "top", "text_wrap": True, "num_format": number_format or "General"}
        return workbook.add_format(properties)

    sheet, row_count = workbook.add_worksheet(name), 0
    for table in tables:
        if row_count == 0:
            _write_header(workbook, sheet, table, layout)
            row_count = 1
        check_sheet_capacity(table, row_count, path)
        originals = [layout.cells.get(name, {}) for name in table.columns]
        column_formats = [layout.column_formats.get(name) for name in table.columns]
        for row in zip(*map(_convert_column, table), strict=True):
            for index, value in enumerate(row):
                default = (value, column_formats[index])
                value, number_format = originals[index].get(row_count - 1, default)
                cell_format = get_format(number_format or _TEMPORAL_FORMATS.get(type(value)))
                if isinstance(value, str):
                    sheet.write_string(row_count, index, value, cell_format)
                elif value is not None:
                    sheet.write(row_count, index, value, cell_format)
            row_count += 1
        sheet.autofilter(0, 0, row_count - 1, max(table.width - 1, 0))


def _write_header(workbook: Any, sheet: Any, table: pl.DataFrame, layout: TableLayout) -> None:
    """Write the frozen header row of `sheet`, and size the columns to the values in `table`."""
    header_format = workbook.add_format({"bold": True, "text_wrap": True, "bg_color": "#E8ECF1"})
    sheet.freeze_panes(1, 0)
    for index, column in enumerate(table):
        value_width = cast_to_text(column.head(1000)).str.len_chars().quantile(0.95) or 0
        width = max(value_width + 2, min(len(column.name) + 4, 30), MIN_COLUMN_WIDTH)
        options = {"hidden": column.name in layout.hidden_columns}
        sheet.set_column(index, index, min(width, MAX_COLUMN_WIDTH), None, options)
        sheet.write_string(0, index, column.name, header_format)


def _convert_column(column: pl.Series) -> list[Any]:
    """Return the values of `column`: typed where Excel can represent them exactly, or as text."""
    dtype = column.dtype
    is_naive_date = dtype == pl.Date or getattr(dtype, "time_zone", "") is None
    if dtype in (pl.Boolean, pl.Time, pl.Duration) or (
        is_naive_date and column.alias("").dt.year().is_between(1901, 9999).all()
    ):
        return column.to_list()
    if dtype.is_integer() or dtype.is_float():
        return [n if n is None or abs(n) <= MAX_EXACT_INTEGER else str(n) for n in column]
    return cast_to_text(column).to_list()


def check_sheet_capacity(table: pl.DataFrame, first_row: int, path: Path) -> None:
    """Raise unless a sheet of `path` can hold `table`, untruncated, from index `first_row`."""
    if first_row + len(table) > MAX_SHEET_ROWS or table.width > limits.MAX_COLUMNS:
        raise SentclustError(
            f"{path}: a sheet holds at most {MAX_SHEET_ROWS - 1:,} rows and "
            f"{limits.MAX_COLUMNS:,} columns. Write .csv or .parquet instead."
        )
    for column in table:
        texts = cast_to_text(column)
        if (texts.str.len_bytes() > MAX_CELL_CHARACTERS).any():
            # Excel counts UTF-16 code units, so an emoji counts as two.
            sizes = texts.str.len_chars() + texts.str.count_matches(r"[\x{10000}-\x{10FFFF}]")
            if sizes[row := sizes.arg_max() or 0] > MAX_CELL_CHARACTERS:
                raise SentclustError(
                    f"{path}: {column.name!r} in row {first_row + row:,} has {sizes[row]:,} "
                    f"characters, and a cell holds {MAX_CELL_CHARACTERS:,}. Write .csv, .jsonl or "
                    ".parquet instead."
                )
