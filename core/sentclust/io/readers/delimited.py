"""CSV, TSV and other delimited text.

polars parses each block of regular rows. It would misread a stray quote and pad a short row
silently, so a strict `csv.reader` parses any other block.
"""

import csv
import operator
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice, pairwise
from typing import Any

import numpy as np
import polars as pl

from sentclust.io import header as headers
from sentclust.io import limits
from sentclust.io.names import is_common_name
from sentclust.io.readers.text import read_trimmed_blocks
from sentclust.io.source import Source, count_lines
from sentclust.io.values import replace_empty_strings
from sentclust.runtime.background import map_concurrently

DELIMITERS = ",;\t|"
_NO_DELIMITER = "\udfff"  # For a single column: decoded text never contains a lone surrogate.
_SNIFF_CHARACTERS = 16_384
_QUOTING_REMEDY = (
    "Put double quotes around a text that contains the delimiter, or use --delimiter or "
    "--skip-rows."
)
_QUOTE, _CARRIAGE_RETURN, _LINE_FEED = b'"\r\n'


def read_delimited(source: Source) -> Iterator[pl.DataFrame]:
    """Yield the rows of `source` as String columns, with null for an empty cell."""
    csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.MAX_LINE_BYTES))
    lines = list(chain.from_iterable(islice(source.read_line_batches(limits.MB // 4), 2)))
    delimiter, skip_count = source.options.delimiter, 0
    if lines and (declared := re.fullmatch(r'"?sep=(.)"?\W*', lines[0], re.IGNORECASE)):
        delimiter, lines, skip_count = delimiter or declared[1], lines[1:], 1
    delimiter = delimiter or _sniff_delimiter(lines, source)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != " ")
    head, line_counts = list[list[str]](), [0]
    for row in islice((row for row in reader if len(head) < 100 or any(row)), headers.HEAD_ROWS):
        source.check_limit(len(row), limits.MAX_COLUMNS, "columns", "Delete unused columns")
        head.append(row)
        line_counts.append(reader.line_num)
    if not (first_row := next(filter(headers.count_filled, head), None)):
        return
    _check_header_is_split(first_row, source)
    header = headers.find_header(head, source)
    if (width := len(header.titles)) > 1:
        source.metadata["delimiter"] = delimiter
    source.has_fixed_schema = all(map(str.strip, header.titles))
    line_count = line_counts[header.data_start]
    dialect = {
        "delimiter": delimiter if width > 1 else _NO_DELIMITER,
        # As in `id, text` above `1, "good, cheap"`.
        "skipinitialspace": bool(header.rows)
        and lines[line_count - 1].count(f"{delimiter} ") == width - 1 > 0,
    }
    parsers = _split_blocks(source, skip_count + line_count, width, dialect)
    yield from select_data_rows(map_concurrently(operator.call, parsers), header, source)


def select_data_rows(
    tables: Iterator[pl.DataFrame], header: headers.Header, source: Source
) -> Iterator[pl.DataFrame]:
    """Yield the String `tables` under `header`, without blank rows, totals and the footer."""
    for table, next_table in pairwise(chain(filter(len, tables), [pl.DataFrame()])):
        row_count = len(table)
        if next_table.is_empty():
            tail = table.tail(headers.MAX_FOOTER_ROWS).iter_rows()
            row_count -= header.count_footer_rows([[c or "" for c in r] for r in tail], source)
        body = table.head(row_count)
        is_data = header.mask_data_rows(body.to_series(), body.row, source)
        columns = body if is_data.all() else body.filter(is_data)
        yield header.build_table(map(replace_empty_strings, columns))


def find_header_line(lines: list[str], source: Source) -> str:
    """Return the one of the first `lines` with the highest count of common names, or else ''."""
    best_line, best_score = "", 0.0
    for line in lines[: headers.MAX_TITLE_ROWS]:
        cells = [cell.strip(' "\r\n') for cell in re.split(f"[{DELIMITERS}]", line[:2000])]
        count = sum(is_common_name(c) or headers.has_text_name([c], source) for c in cells)
        if count and not any(map(headers.is_value, cells)):
            if (score := count + 0.5 * bool(re.search(rf"[{DELIMITERS}]\S", line))) > best_score:
                best_line, best_score = line, score
        elif len(line) > 200 or (best_line and line.count('"') % 2):
            break
    return best_line


def _sniff_delimiter(lines: list[str], source: Source) -> str:
    # Prose is full of commas and line breaks, so the header alone is the best sample.
    header_line = find_header_line(lines, source) if source.options.header else ""
    sample = (header_line or "".join(lines))[:_SNIFF_CHARACTERS].replace("\0", "")
    # Without a header, a character that is always followed by a space is punctuation.
    suffix = "" if header_line or source.options.header else "[^ ]"
    candidates = [mark for mark in DELIMITERS if re.search(f"[{mark}]{suffix}", sample)]
    if "\t" in candidates and source.metadata["format"] == "tsv":
        return "\t"
    if not candidates or (header_line and len(candidates) == 1):
        return "".join(candidates) or _NO_DELIMITER
    from clevercsv import Sniffer

    dialect = Sniffer().sniff(sample, candidates)
    return str(dialect.delimiter) if dialect and dialect.delimiter else _NO_DELIMITER


def _check_header_is_split(row: list[str], source: Source) -> None:
    match = re.search(rf"([{DELIMITERS}])\S", row[0]) if headers.get_used_width(row) == 1 else None
    if match and source.options.header and headers.has_text_name(row[0].split(match[1]), source):
        raise source.build_error(
            f"the header {row[0][:60]!r} was read as one column. Use --delimiter {match[1]!r}, and "
            "remove any quotes around whole lines."
        )


def _split_blocks(
    source: Source, skip_count: int, width: int, dialect: dict[str, Any]
) -> Iterator[Callable[[], pl.DataFrame]]:
    """For each block of rows after `skip_count` lines, yield a function that builds its table."""
    pending, line_number = b"", source.options.skip_rows + skip_count + 1
    separator = dialect["delimiter"].replace(_NO_DELIMITER, "\x1f")
    is_supported = separator in f"{DELIMITERS}\x1f" and not dialect["skipinitialspace"]
    # With no header, polars would take a cell's first bytes for a BOM or a compression signature.
    header_line = f"{separator.join(map(str, range(width)))}\n".encode()

    def parse_regular_rows(data: bytes) -> pl.DataFrame:
        with source.report_invalid_utf8(data):
            return pl.read_csv(data, separator=separator, infer_schema=False)

    for block in chain(read_trimmed_blocks(source, skip_count), [b""]):
        data = b"".join([header_line, pending, block])
        stop = _find_regular_end(data, ord(separator), width) if is_supported else 0
        if stop > len(header_line):
            data, pending = data[:stop], data[stop:]
            yield partial(parse_regular_rows, data)
            line_number += count_lines(data) - 1
        elif lines := source.decode_lines(pending + block):
            rows, line_count = _parse_lines(lines, line_number, not block, width, dialect, source)
            yield partial(build_string_table, rows, width)
            pending, line_number = "".join(lines[line_count:]).encode(), line_number + line_count


def build_string_table(rows: list[list[str]], width: int) -> pl.DataFrame:
    """Return `rows`, each of `width` cells, as a table with numbered columns."""
    schema = dict.fromkeys(map(str, range(width)), pl.String)
    return pl.DataFrame(list(zip(*rows, strict=True)), schema, orient="col")


def _find_regular_end(data: bytes, separator: int, width: int) -> int:
    """Return the end of the last complete row in `data`, or 0 if any row is irregular.

    A regular row follows RFC 4180 and has `width` cells. The first row must be regular.
    """
    codes = np.frombuffer(data, np.uint8)
    is_mark = codes == separator
    for code in filter(data.__contains__, (_QUOTE, _CARRIAGE_RETURN, _LINE_FEED)):
        is_mark |= codes == code
    indices = np.flatnonzero(is_mark)
    marks = codes[indices]
    is_quote = marks == _QUOTE
    is_quoted = np.logical_xor.accumulate(is_quote) | is_quote
    stop = int(indices[~is_quoted & (marks == _LINE_FEED)][-1]) + 1
    quotes, unquoted = indices[is_quote], indices[~is_quoted & (indices < stop)]
    is_return = codes[unquoted] == _CARRIAGE_RETURN
    structure = codes[unquoted[~is_return]].tobytes()
    row_structure = bytes([separator] * (width - 1) + [_LINE_FEED])
    is_regular = (
        structure == row_structure * (len(structure) // width)
        and is_mark[quotes[::2] - 1].all()
        and is_mark.take(quotes[1::2] + 1, mode="clip").all()
        and (codes[unquoted[is_return] + 1] == _LINE_FEED).all()
        # In a TSV file, a literal quote may span several complete rows.
        and not (separator == ord("\t") and separator in marks[is_quoted])
    )
    return stop if is_regular else 0


def _parse_lines(
    lines: list[str],
    first_number: int,
    is_final: bool,
    width: int,
    dialect: dict[str, Any],
    source: Source,
) -> tuple[list[list[str]], int]:
    """Return the rows in `lines`, which start at line `first_number`, and the lines consumed.

    Unless `is_final`, a row that the lines do not complete is left for the next call.
    """
    rows, start, is_tsv = list[list[str]](), 0, dialect["delimiter"] == "\t"
    while start < len(lines):
        offset = start
        remaining = map(lines.__getitem__, range(start, len(lines)))
        reader = csv.reader(remaining, strict=True, **dialect)
        try:
            for row in reader:
                stop = offset + reader.line_num
                is_multiline_tsv = is_tsv and stop > start + 1
                if is_multiline_tsv and all(n.count("\t") == width - 1 for n in lines[start:stop]):
                    raise csv.Error("a literal quote spans several complete rows")
                if len(row) != width:
                    source.check_limit(len(rows) * width, limits.MAX_CELLS, "empty cells")
                    row = resize_row(row, width, first_number + start, source, _QUOTING_REMEDY)
                rows.append(row)
                start = stop
        except csv.Error as error:
            is_incomplete = not is_final and "end of data" in str(error)
            if is_incomplete and sum(map(len, lines[start:])) < limits.MAX_ROW_BYTES:
                break
            # A quote that is not CSV quoting, as in `"Wow" he said`, is part of the text.
            row = next(csv.reader([lines[start]], quoting=csv.QUOTE_NONE, **dialect))
            is_closed = offset + reader.line_num == start + 1 and "expected after" in str(error)
            if len(row) != width or '\\"' in lines[start] or not (is_closed or is_tsv):
                raise source.build_error(
                    f"line {first_number + start:,}: a quote is not closed, or is unescaped. "
                    'Write a quote in a cell as "". For plain lines, name the file .txt.'
                ) from None
            rows.append(row)
            start += 1
    return rows, start


def resize_row(
    row: list[str], width: int, line_number: int, source: Source, remedy: str
) -> list[str]:
    """Pad `row` to `width` cells, or drop its empty cells beyond that. Errors end in `remedy`."""
    if (used_width := headers.get_used_width(row)) > width:
        raise source.build_error(
            f"line {line_number:,} has {used_width} cells, not {width}. {remedy}"
        )
    is_short = used_width and len(row) < width and row != ["```"]
    if is_short and not any("too few cells" in warning for warning in source.warnings):
        source.add_warning(
            f"line {line_number:,} is the first with too few cells. Check its quotes."
        )
    return (row + [""] * width)[:width]
