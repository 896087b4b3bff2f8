"""Columns of arbitrary Python values, and tables whose schemas differ."""

import json
import re
from collections.abc import Mapping, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

import polars as pl

JSON = pl.Struct({"json text": pl.String})
"""The dtype of a column of lists or mixed values. Each value is stored as JSON text."""

type Schema = dict[str, pl.DataType]
_SCALAR_TYPES = (float, bool, date, datetime, time, timedelta, Decimal)
_SURROGATE = re.compile("[\ud800-\udfff]")


def _convert_to_string(value: object) -> str:
    return value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)


_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=_convert_to_string)


def _encode_value(value: object) -> str | None:
    try:
        return None if value is None else _ENCODER.encode(value)
    except ValueError:  # JSON has no NaN or infinity, so they become null.
        lenient_text = json.dumps(value, default=_convert_to_string)
        return _encode_value(json.loads(lenient_text, parse_constant=lambda _: None))


def replace_lone_surrogates(text: str) -> str:
    """Return `text` with each unpaired surrogate replaced by U+FFFD; polars requires UTF-8."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def replace_empty_strings(column: pl.Series) -> pl.Series:
    """Return the String `column` with null for each empty value."""
    # `replace` would hash every value.
    return column.set(is_empty, None) if (is_empty := column == "").any() else column


def build_column(values: Sequence[Any]) -> pl.Series:
    """Return `values` as a column of their common scalar type, or else of dtype `JSON`."""
    value_type, *other_types = set(map(type, values)) - {type(None)} or {type(None)}
    if not other_types:
        if value_type is str:
            return _build_string_column(values)
        if value_type is int and max(map(abs, filter(None, values)), default=0) < 2**63:
            return pl.Series(values=values, dtype=pl.Int64)
        if issubclass(value_type, (*_SCALAR_TYPES, type(None))):
            return pl.Series(values=values, strict=False)
    return _wrap_json(_build_string_column(list(map(_encode_value, values))))


def _build_string_column(values: Sequence[str | None]) -> pl.Series:
    try:
        return pl.Series(values=values, dtype=pl.String)
    except UnicodeEncodeError:
        return _build_string_column([value and replace_lone_surrogates(value) for value in values])


def _wrap_json(texts: pl.Series) -> pl.Series:
    return texts.to_frame("json text").to_struct()


def needs_json_encoding(dtype: pl.DataType) -> bool:
    """Return whether the JSON writer of polars cannot write values of `dtype`."""
    return dtype in (JSON, pl.Object) or "Binary" in str(dtype)


def cast_to_json(column: pl.Series) -> pl.Series:
    """Return an unnamed column with each value of `column` as JSON text, or null."""
    column = column.alias("")  # polars treats a name of the form ^...$ as a pattern.
    if column.dtype == JSON:
        return column.struct.field("json text").alias("")
    if needs_json_encoding(column.dtype):
        return _build_string_column(list(map(_encode_value, column.to_list())))
    objects = column.to_frame("v").to_struct().struct.json_encode()
    return objects.str.strip_prefix('{"v":').str.strip_suffix("}").replace("null", None).alias("")


def cast_to_text(column: pl.Series) -> pl.Series:
    """Return an unnamed String column with each value of `column`, whatever its dtype."""
    if not (column.dtype.is_nested() or column.dtype in (pl.Object, pl.Binary, pl.Duration)):
        return column.alias("").cast(pl.String)
    texts = cast_to_json(column)
    unquoted = pl.when(texts.str.starts_with('"')).then(texts.str.json_path_match("$"))
    return pl.select(unquoted.otherwise(texts)).to_series()


def merge_schemas(first: Mapping[str, pl.DataType], second: Mapping[str, pl.DataType]) -> Schema:
    """Return the union of two schemas. A column whose dtypes differ becomes `JSON`, losslessly."""
    schema = dict(first)
    for name, dtype in second.items():
        if schema.get(name, pl.Null) == pl.Null:
            schema[name] = dtype
        elif dtype not in (pl.Null, schema[name]):
            schema[name] = JSON
    return schema


def conform_table(table: pl.DataFrame, schema: Schema) -> pl.DataFrame:
    """Return `table` with the columns of `schema`, into which its own schema was merged."""
    columns = {}
    for name, dtype in schema.items():
        column = table.get_column(name, default=None)
        if column is None or column.dtype == pl.Null:
            column = pl.Series(dtype=dtype).clear(len(table))
        columns[name] = column if column.dtype == dtype else _wrap_json(cast_to_json(column))
    return pl.DataFrame(columns)
