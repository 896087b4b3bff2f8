"""Selecting the reader for an input, by signature, extension and content."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

import polars as pl

from sentclust.io.header import has_text_name
from sentclust.io.readers.archive import detect_zip_format
from sentclust.io.readers.delimited import DELIMITERS, find_header_line, read_delimited
from sentclust.io.readers.excel import read_workbook
from sentclust.io.readers.json import read_json
from sentclust.io.readers.markdown import is_markdown_table, read_markdown
from sentclust.io.readers.parquet import read_parquet
from sentclust.io.readers.text import read_directory, read_lines
from sentclust.io.source import Source

READERS: dict[str, Callable[[Source], Iterator[pl.DataFrame]]] = {
    **dict.fromkeys(["csv", "tsv"], read_delimited),
    **dict.fromkeys(["xlsx", "xlsb", "xls", "ods"], read_workbook),
    **dict.fromkeys(["json", "jsonl"], read_json),
    "txt": read_lines,
    "markdown": read_markdown,
    "parquet": read_parquet,
    "folder": read_directory,
}
_EXTENSION_ALIASES = {"ndjson": "jsonl", "tab": "tsv", "xlsm": "xlsx"}
_BINARY_SIGNATURES = {b"PK\x03\x04": "zip", b"PAR1\x15": "parquet", b"\xd0\xcf\x11\xe0": "xls"}


def get_extension(path: Path) -> str:
    """Return the canonical extension of `path`: lower case, with no dot and no `.gz`."""
    extension = Path(path.name.lower().removesuffix(".gz")).suffix[1:]
    return _EXTENSION_ALIASES.get(extension, extension)


def detect_format(source: Source) -> str:
    """Return the format of `source`: a key of `READERS`, `mat`, `array` or `zip`."""
    if source.path.is_dir():
        return "folder"
    if get_extension(source.path) in ("npy", "npz"):
        return "array"
    for signature, name in _BINARY_SIGNATURES.items():
        if source.head.startswith(signature):
            if source.is_gzipped:
                raise source.build_error("only text formats are read from gzip. Run gunzip first.")
            return detect_zip_format(source) if name == "zip" else name
    if match := re.match(rb"%(PDF)-|\{\\(rtf)|(MATLAB) [57]", source.head):
        kind = match[match.lastindex or 0].decode().upper()
        raise source.build_error(f"this is a {kind} file. Save the texts as .csv, .xlsx or .txt.")
    extension = get_extension(source.path)
    if extension != "txt" and re.match(
        rb"(?i)\W*<(\?xml|!doctype|html|table|head|meta)", source.head
    ):
        raise source.build_error(
            "this is HTML or XML. If it holds a table, open it in a spreadsheet program and save "
            "it as .xlsx or .csv."
        )
    if extension in ("mat", "json", "jsonl"):
        return extension
    detected = _detect_text_format(source, extension)
    if extension in ("xlsx", "xlsb", "xls", "ods", "parquet", "zip"):
        source.add_warning(f"the content is not {extension}; it was read as {detected}.")
    return detected


def _detect_text_format(source: Source, extension: str) -> str:
    """Return `json`, `markdown`, `csv`, `tsv` or `txt`, from the first lines of `source`."""
    options, is_txt = source.options, extension == "txt"
    lines = list(filter(str.strip, source.read_text(32_768).splitlines()[options.skip_rows :]))
    start = "".join([line for line in lines if not line.startswith("```")][:3])
    if re.match(r'[\s[]*\{\s*"', start) or (not extension and re.match(r'\s*\[\s*"', start)):
        return "json"
    if not options.delimiter and is_markdown_table(lines):
        return "markdown"
    if extension in ("csv", "tsv"):
        return extension
    header_line = find_header_line(lines[:5], source)
    is_named = header_line in lines[:1] and has_text_name(
        re.split(f"[{DELIMITERS}]", header_line), source
    )
    # Prose has a space after each comma, and a table repeats its delimiter in every line.
    marks = [m for m in DELIMITERS if all(re.search(rf"[{m}]\S", n) for n in lines[:-1][:20])]
    body = "".join(lines[1:6]) or start
    is_table = any(
        m in header_line and f"{m} " not in header_line and m in body for m in DELIMITERS
    )
    if is_txt:
        is_table &= is_named or "\t" in header_line
    else:
        is_table |= is_named or not options.header
    if is_table or options.delimiter or options.label or set(options.text) - {"text"}:
        return "csv"
    if marks and len(lines) > 2:
        source.add_warning("read as one document per line. If it is a table, add --delimiter.")
    return "txt"
