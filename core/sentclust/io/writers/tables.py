"""Writing tables in the format that the output's extension selects."""

import io
import json
import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import IO, Any

import polars as pl
from isal import igzip

from sentclust.data.table_layout import TableLayout
from sentclust.errors import UsageError
from sentclust.io.atomic import write_atomically
from sentclust.io.values import JSON, cast_to_json, cast_to_text, needs_json_encoding

type Tables = Iterable[pl.DataFrame]
SLICE_ROWS = 10_000
_FORMULA = r"^(?:[\t\r]|\s*[=+\-@])"
_NUMBER = r"^\s*[+-]?(?:\d[\d.,]*|\.\d+)(?:[eE][+-]?\d+)?%?\s*$"
_EXTENSION = re.compile(
    r"\.(?:(csv|tsv|jsonl|ndjson|json)(?:\.gz)?|(xlsx|parquet)|(clustering)(?:\.\d+)?)$"
)


def check_output_format(path: str | Path) -> str:
    """Return the format that the extension of `path` selects, or raise `UsageError`."""
    if not (match := _EXTENSION.search(Path(path).name.lower())):
        raise UsageError(
            f"{path}: the extension selects the format. Use .csv, .tsv, .jsonl or .json (each "
            "also with .gz), .xlsx, .parquet or .clustering."
        )
    return match[1] or match[2] or match[3]


def check_table_fits(path: str | Path, table: pl.DataFrame) -> None:
    """Raise if the format of `path` cannot hold `table`."""
    if check_output_format(path) == "xlsx":
        from sentclust.io.writers.excel import check_sheet_capacity

        check_sheet_capacity(table, 1, Path(path))


def write_tables(
    path: str | Path,
    tables: Tables,
    *,
    layout: TableLayout | None = None,
    extra_sheets: Callable[[], Mapping[str, pl.DataFrame]] = dict,
) -> None:
    """Write `tables`, which have the same columns, to `path`, holding one at a time.

    `layout` is that of the input whose rows the tables hold. For a workbook, `extra_sheets` is
    called after the last table, and returns further tables by sheet name.
    """
    name, layout = check_output_format(path), layout or TableLayout()
    slices = (
        part
        for table in tables
        for part in (table.iter_slices(SLICE_ROWS) if len(table) else [table])
    )
    with write_atomically(path) as temporary, temporary.open("wb") as file:
        try:
            if name == "xlsx":
                from sentclust.io.writers.excel import write_workbook

                write_workbook(slices, file, Path(path), layout, extra_sheets)
            elif name == "parquet":
                _write_parquet(slices, file)
            elif str(path).lower().endswith(".gz"):
                with igzip.IGzipFile("", "wb", fileobj=file, mtime=0) as stream:  # type: ignore[no-untyped-call]
                    stream.writelines(_encode_tables(slices, name, layout))
            else:
                file.writelines(_encode_tables(slices, name, layout))
        except pl.exceptions.PolarsError as error:
            raise OSError(str(error).partition("\n")[0]) from None


def _encode_tables(tables: Tables, name: str, layout: TableLayout) -> Iterable[bytes]:
    """Yield the bytes of `tables` in the text format `name`."""
    encode_records = partial(_encode_json_lines, layout=layout)
    if name == "clustering":
        yield from map(_encode_clustering, tables)
    elif name in ("jsonl", "ndjson"):
        yield from map(encode_records, filter(len, tables))
    elif name == "json":
        yield b"["
        for index, lines in enumerate(map(encode_records, filter(len, tables))):
            yield (b",\n" if index else b"\n") + lines[:-1].replace(b"\n", b",\n")
        yield b"\n]\n"
    else:
        encode_rows = partial(_encode_csv, separator="," if name == "csv" else "\t")
        yield "\ufeff".encode()  # Without the BOM, Excel decodes with the local code page.
        for index, table in enumerate(tables):
            if index == 0:
                yield encode_rows(_escape_formulas(pl.Series(table.columns)).to_frame().transpose())
            yield encode_rows(pl.DataFrame({c.name: _escape_formulas(c) for c in table}))


def _encode_csv(table: pl.DataFrame, **options: Any) -> bytes:
    # With a buffer, a full disk raises Python's OSError and not a polars error.
    table.write_csv(buffer := io.BytesIO(), include_header=False, **options)
    return buffer.getvalue()


def _escape_formulas(column: pl.Series) -> pl.Series:
    """Prefix an apostrophe to each value of `column` that a spreadsheet would run as a formula."""
    if column.dtype.is_numeric():
        return column
    texts = cast_to_text(column)
    if not len(rows := texts.str.contains(_FORMULA).arg_true()):
        return texts
    rows = rows.filter(~texts.gather(rows).str.contains(_NUMBER))
    return texts.clone().scatter(rows, "'" + texts.gather(rows))


def _encode_json_lines(table: pl.DataFrame, layout: TableLayout) -> bytes:
    if not layout.json_paths and not any(map(needs_json_encoding, table.dtypes)):
        table.write_ndjson(buffer := io.BytesIO())
        return buffer.getvalue()
    fields = {layout.json_paths.get(c.name, (c.name,)): cast_to_json(c) for c in table}
    fields.pop((), None)
    return _encode_csv(pl.select(_encode_object(fields)), quote_style="never")


def _encode_object(fields: Mapping[tuple[str, ...], pl.Series]) -> pl.Expr:
    """Return the JSON text of an object per row, from columns of JSON text by key path."""
    members: list[pl.Expr] = []
    for key in dict.fromkeys(path[0] for path in fields):
        value = pl.lit(fields.get((key,)), pl.String)
        if children := {path[1:]: c for path, c in fields.items() if path[1:] and path[0] == key}:
            has_child = pl.any_horizontal(pl.lit(c).is_not_null() for c in children.values())
            value = pl.when(has_child).then(_encode_object(children)).otherwise(value)
        prefix = f"{',' if members else '{'}{json.dumps(key, ensure_ascii=False)}:"
        members += [pl.lit(prefix), value.fill_null("null")]
    return pl.concat_str(*members, pl.lit("}"))


def _encode_clustering(table: pl.DataFrame) -> bytes:
    """Return CLUTO's solution format: one cluster number per line, or -1 if unassigned."""
    if not (names := [name for name in table.columns if re.fullmatch(r"cluster(_\d+)?", name)]):
        raise UsageError("A .clustering file needs a cluster column. Write this table as .csv.")
    return _encode_csv(table[names[-1]].fill_null(-1).to_frame())


def _write_parquet(tables: Tables, file: IO[bytes]) -> None:
    # polars cannot append to a Parquet file, but it can stream many files into one.
    part_paths: list[Path] = []
    for index, table in enumerate(tables):
        part_paths.append(Path(file.name).with_name(f"{index}.parquet"))
        columns = {c.name: cast_to_json(c) if c.dtype in (JSON, pl.Object) else c for c in table}
        pl.DataFrame(columns).write_parquet(part_paths[-1], compression="uncompressed")
    pl.scan_parquet(part_paths, glob=False).sink_parquet(file, row_group_size=SLICE_ROWS)
