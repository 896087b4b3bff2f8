"""JSON and JSON Lines, parsed by msgspec, or by the lenient `json` module where that fails."""

import json
import re
from collections.abc import Iterator
from itertools import batched, chain
from typing import Any

import msgspec
import polars as pl

from sentclust.io import limits
from sentclust.io.readers.records import (
    build_record_table,
    convert_to_records,
    extract_records,
    find_record_path,
)
from sentclust.io.source import Source, count_lines

_DECODER = json.JSONDecoder(strict=False)
_SEPARATOR = re.compile(r"(?:[\s,\ufeff]+|```\w*)*")


def read_json(source: Source) -> Iterator[pl.DataFrame]:
    """Yield the records of `source`. JSON Lines is streamed; other JSON is parsed whole."""
    source.encoding = source.options.encoding or json.detect_encoding(source.head)
    batches = filter(None, _decode_batches(source))
    values = next(batches, [])
    if len(values) == 1:  # A line may be as long as a batch.
        values += next(batches, [])
    is_single_object = len(values) == 1 and isinstance(values[0], dict)
    roots = convert_to_records(values[0] if is_single_object else values, "text")
    path = find_record_path(roots, source)
    for batch in chain([roots], (convert_to_records(values, "text") for values in batches)):
        extracted = extract_records(batch, path, has_siblings=len(roots) > 1)
        for records in batched(extracted, limits.BATCH_ROWS, strict=False):
            yield build_record_table(records, source)


def _decode_batches(source: Source) -> Iterator[list[Any]]:
    """Yield the top-level values of `source`, with the elements of an array in its position."""
    line_number = source.options.skip_rows + 1
    if _is_line_delimited(source):
        for block in source.read_blocks():
            yield _decode_values(block, line_number, source, is_line_delimited=True)
            line_number += count_lines(block)
        return
    data = bytearray()
    for chunk in source.read_utf8_chunks():
        data += chunk
        maximum, remedy = limits.MAX_JSON_DOCUMENT_BYTES, "Save it as JSON Lines"
        source.check_limit(len(data), maximum, "bytes of JSON", remedy)
    if line_number > 1:
        data = data.split(b"\n", line_number - 1)[-1]
    yield _decode_values(data, line_number, source, is_line_delimited=False)


def _is_line_delimited(source: Source) -> bool:
    """Return whether `source` has several lines, and the first holds a complete JSON value."""
    chunks, byte_count, line_count = [], 0, 0
    for chunk in source.read_utf8_chunks(limits.MB // 10):
        chunks.append(chunk)
        byte_count, line_count = byte_count + len(chunk), line_count + count_lines(chunk)
        if byte_count > limits.MAX_LINE_BYTES:
            return False
        if line_count >= source.options.skip_rows + 3:
            break
    else:
        return False
    lines = filter(bytes.strip, b"".join(chunks).splitlines()[source.options.skip_rows :])
    try:
        _DECODER.raw_decode(next(lines, b"").strip().decode(errors="replace"))
    except ValueError, RecursionError:
        return False
    return True


def _decode_values(
    data: Any, first_line: int, source: Source, is_line_delimited: bool
) -> list[Any]:
    """Return the JSON values in the bytes `data`, which start at the line `first_line`."""
    try:
        values = msgspec.json.Decoder().decode_lines(data)
    except msgspec.DecodeError, RecursionError:
        with source.report_decode_errors(source.encoding):
            texts = source.decode_lines(data) if is_line_delimited else [data.decode()]
        values = list(_decode_leniently(texts, first_line, source))
    if list in map(type, values):
        items, values = values, []
        for item in items:
            is_array = isinstance(item, list) and (not values or dict in map(type, item))
            values += item if is_array else [item]
    if not set(map(type, values)) <= {dict, str, type(None)}:
        raise source.build_error('each record must be an object such as {"text": ""}, or a string.')
    return values


def _decode_leniently(texts: list[str], first_line: int, source: Source) -> Iterator[Any]:
    """Yield the values in `texts`, which are consecutive lines or one whole document.

    This accepts NaN, control characters and lone surrogates, and commas or Markdown code fences
    around top-level values.
    """
    for line_number, text in enumerate(texts, first_line):
        index = 0
        while (index := _SEPARATOR.match(text, index).end()) < len(text):  # type: ignore[union-attr]
            try:
                value, index = _DECODER.raw_decode(text, index)
            except json.JSONDecodeError as error:
                raise _build_syntax_error(error, line_number, source) from None
            except RecursionError, ValueError:
                message = f"line {line_number:,} is nested too deeply, or has too long a number."
                raise source.build_error(message) from None
            yield value


def _build_syntax_error(error: json.JSONDecodeError, first_line: int, source: Source) -> Exception:
    text = error.doc
    if re.match(r"[\s[]*\{\s*'", text):
        return source.build_error(
            "this is not JSON, but printed Python objects (the keys are in single quotes). Write "
            "the file with json.dumps."
        )
    if first_line == 1 and not re.match(r'\s*[\[{"]', text):
        return source.build_error(
            "this is not JSON. If it is a table or text, name it .csv or .txt."
        )
    excerpt = text[error.pos : error.pos + 30].strip()
    return source.build_error(
        f"line {first_line + text.rstrip().count('\n', 0, error.pos):,} is not valid JSON "
        f"({error.msg.removesuffix(' at')}, at {excerpt!r}). "
        + ("Correct it." if excerpt else "It ends too early: is the file truncated?")
    )
