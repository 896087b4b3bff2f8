"""Plain text: one document per line of a file, or per file of a directory."""

import os
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from sentclust.io import limits
from sentclust.io.source import Source, find_line_end
from sentclust.io.values import replace_empty_strings, replace_lone_surrogates


def read_lines(source: Source) -> Iterator[pl.DataFrame]:
    """Yield the lines of `source` in a column `text`."""
    source.has_fixed_schema = True
    for block in read_trimmed_blocks(source):
        with source.report_invalid_utf8(block):
            lines = pl.Series("text", block.splitlines()).cast(pl.String)
        yield replace_empty_strings(lines).to_frame()


def read_trimmed_blocks(source: Source, skip_count: int = 0) -> Iterator[bytes]:
    """Yield `source.read_blocks(skip_count)` without the blank lines at the end of the file."""
    pending = b""
    for block in source.read_blocks(skip_count):
        if stop := len(block.rstrip()):
            stop = find_line_end(block, stop)
            yield pending + block[:stop]
            pending = b""
        pending += block[stop:]


def list_files(directory: Path) -> list[tuple[str, ...]]:
    """Return the sorted relative path components of the non-hidden files under `directory`."""
    files, visited = list[tuple[str, ...]](), {os.path.realpath(directory)}
    for parent, directories, names in os.walk(directory, onerror=_raise_error, followlinks=True):
        for name in sorted(directories):
            real_path = os.path.realpath(f"{parent}/{name}")
            if name.startswith(".") or name == "__MACOSX" or real_path in visited:
                directories.remove(name)
            visited.add(real_path)
        prefix = Path(parent).relative_to(directory).parts
        files += [(*prefix, name) for name in names if not name.startswith(".")]
    return sorted(files)


def _raise_error(error: OSError) -> None:
    raise error


def read_directory(source: Source) -> Iterator[pl.DataFrame]:
    """Yield a row for each .txt file under `source`: `file`, `folder` (if nested) and `text`."""
    files = list_files(source.path)
    documents = [parts for parts in files if parts[-1].lower().endswith(".txt")]
    if not documents:
        raise source.build_error("it has no .txt files. To read tables, name the files in it.")
    if skipped_count := len(files) - len(documents):
        source.add_warning(f"skipped {skipped_count:,} files that are not .txt files.")
    is_nested = any(len(parts) > 1 for parts in documents)
    rows, batch_size, encodings = [], 0, set()
    for parts in documents:
        name = replace_lone_surrogates("/".join(parts))
        path = Path(source.path, "/".join(parts))
        text, encoding = _read_document(Source(f"{source.name}/{name}", path, source.options))
        encodings.add(encoding)
        rows.append((name, name.partition("/")[0] if len(parts) > 1 else None, text))
        batch_size += len(text)
        if batch_size > limits.BATCH_BYTES or parts is documents[-1]:
            source.metadata["encoding"] = ", ".join(sorted(encodings))
            schema = dict.fromkeys(["file", "folder", "text"], pl.String)
            table = pl.DataFrame(rows, schema, orient="row")
            yield table if is_nested else table.drop("folder")
            rows, batch_size = [], 0


def _read_document(file: Source) -> tuple[str, str]:
    """Return the text of `file` and its encoding."""
    if not file.path.is_file():
        raise file.build_error("this is a broken link or not a regular file. Remove it.")
    file.check_limit(file.path.stat().st_size, limits.MAX_DOCUMENT_BYTES, "bytes in a document")
    data = file.path.read_bytes()
    encoding = file.detect_encoding(data)
    with file.report_decode_errors(encoding):
        return data.decode(encoding).removeprefix("\ufeff"), encoding
