"""Tables drawn with bars and rules: Markdown, and the output of database shells."""

import re
from collections.abc import Iterator
from itertools import chain

import polars as pl

from sentclust.io import limits
from sentclust.io.header import MAX_TITLE_ROWS, Header, get_used_width
from sentclust.io.names import format_names
from sentclust.io.readers.delimited import build_string_table, resize_row, select_data_rows
from sentclust.io.source import Source

_RULE = re.compile(r"(?=.*[|+])(?=.*-)[-=:|+\s]+")
_ESCAPING_REMEDY = r"Write a bar in a cell as \|."
_BAR = re.compile(r"(?<!\\)\|")


def is_markdown_table(lines: list[str]) -> bool:
    """Return whether the non-blank `lines` are mostly a table with a rule under its header."""
    start = next((i for i, line in enumerate(lines[:MAX_TITLE_ROWS]) if "|" in line), len(lines))
    table_line_count = sum("|" in line or bool(_RULE.fullmatch(line)) for line in lines)
    has_rule = any(map(_RULE.fullmatch, lines[start + 1 : start + 2]))
    has_header = has_rule and not _RULE.fullmatch(lines[start])
    return has_header and 2 * table_line_count > len(lines)


def read_markdown(source: Source) -> Iterator[pl.DataFrame]:
    """Yield the rows of the table in `source` as String columns. Other lines are skipped."""
    batches = filter(None, _split_rows(source))
    titles, *rows = next(batches)
    source.check_limit(len(titles), limits.MAX_COLUMNS, "columns", "Delete unused columns")
    tables = (build_string_table(batch, len(titles)) for batch in chain([rows], batches))
    yield from select_data_rows(tables, Header(titles, [titles], 1), source)


def _split_rows(source: Source) -> Iterator[list[list[str]]]:
    """Yield batches of the table's rows, each with as many cells as the first."""
    line_number, titles, skipped = source.options.skip_rows, list[str](), list[str]()
    rows_since_gap = list[list[str]]()  # At most two.
    for lines in source.read_line_batches():
        rows = list[list[str]]()
        for line in map(str.strip, lines):
            line_number += 1
            if _RULE.fullmatch(line):
                if len(rows_since_gap) == 1 and rows_since_gap != [titles]:
                    raise source.build_error(
                        f"line {line_number - 1:,} starts a table with other columns. Save each "
                        "table as a separate file."
                    )
            elif "|" not in line:
                skipped, rows_since_gap = [*skipped, *filter(None, [line])][:3], []
            else:
                row = [cell.strip().replace("\\|", "|") for cell in _BAR.split(line)]
                if not titles:
                    has_outer_bars = not row[0]
                    titles = row[has_outer_bars : get_used_width(row)] or [""]
                if not row[0] and (has_outer_bars or len(row) > len(titles)):
                    del row[0]
                source.check_limit(len(rows) * len(titles), limits.MAX_CELLS, "cells in a batch")
                rows.append(resize_row(row, len(titles), line_number, source, _ESCAPING_REMEDY))
                rows_since_gap = [*rows_since_gap, rows[-1]][:2]
        yield rows
    if skipped:
        source.add_warning(f"skipped the lines outside the table, from {format_names(skipped)}.")
