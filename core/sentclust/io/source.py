"""One input file: decompression, decoding, size limits, and the diagnostics of reading it."""

import codecs
import re
import sys
import tempfile
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import cached_property, partial
from itertools import chain, pairwise
from pathlib import Path
from typing import IO

import attrs
import numpy as np
import polars as pl
from isal import igzip, igzip_threaded, isal_zlib

from sentclust.data.table_layout import TableLayout
from sentclust.errors import SentclustError
from sentclust.io import limits
from sentclust.io.options import ReadOptions
from sentclust.runtime.diagnostics import note
from sentclust.runtime.signals import raise_on_termination_signal
from sentclust.runtime.threads import get_thread_count

STANDARD_INPUT = "standard input"
MIN_ENCODING_CONFIDENCE = 0.04
"""chardet gives 0.05 or more for a few English lines, and 0.03 or less for damaged UTF-8."""
_ENCODING_SAMPLE_BYTES = 100_000
_PRECHECK_LIMIT_SHARE = 0.1
"""Past this share of a size limit, the whole file is measured before more of it is parsed."""
_LINE = re.compile(rb"[^\r\n]*\r?\n?")


def find_line_end(data: bytes, index: int) -> int:
    """Return the index after the terminator of the line of `data` that contains `index`."""
    return _LINE.match(data, index).end()  # type: ignore[union-attr]


def count_lines(data: bytes) -> int:
    """Return the number of line feeds in `data` or, if it has none, of carriage returns."""
    terminator = ord("\n" if b"\n" in data else "\r")
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == terminator))


@attrs.define(slots=False, eq=False)
class Source:
    """A file or directory that can be read repeatedly. Messages refer to it by `name`."""

    name: str
    path: Path
    options: ReadOptions
    metadata: dict[str, str] = attrs.Factory(dict)
    """Entries for `Corpus.source`."""
    warnings: dict[str, None] = attrs.Factory(dict)
    aliases: dict[str, str] = attrs.Factory(dict)
    """A second name for some columns: a survey question, or a full JSON path."""
    layout: TableLayout = attrs.Factory(TableLayout)
    has_fixed_schema: bool = False
    """Set by a reader if every batch has the schema of the first."""
    _is_size_checked: bool = attrs.field(default=False, init=False)

    def build_error(self, message: str) -> SentclustError:
        """Return an error with the input's name before `message`."""
        return SentclustError(f"{self.name}: {message}")

    def add_warning(self, message: str) -> None:
        """Record `message` once, after the input's name."""
        self.warnings[f"{self.name}: {message}"] = None

    def check_limit(self, count: float, maximum: int, unit: str, remedy: str = "Split it") -> None:
        """Raise an error that suggests `remedy` if `count` exceeds `maximum`, both in `unit`."""
        if count > maximum:
            raise self.build_error(f"it exceeds the limit of {maximum:,} {unit}. {remedy}.")

    def check_unpacked_size(self, byte_count: int) -> None:
        """Raise if the file decompresses to `byte_count` bytes, and that exceeds the limit."""
        proportional = limits.MAX_COMPRESSION_RATIO * self.path.stat().st_size
        maximum = max(limits.MAX_UNPACKED_BYTES, proportional)
        self.check_limit(byte_count, maximum, "unpacked bytes", "Save it as uncompressed CSV")

    @cached_property
    def is_gzipped(self) -> bool:
        with self.path.open("rb") as file:
            return file.read(2) == b"\x1f\x8b"

    @cached_property
    def head(self) -> bytes:
        """The first few kilobytes, decompressed."""
        return self.read_bytes(4096)

    def read_bytes(self, byte_count: int) -> bytes:
        """Return the first `byte_count` bytes, decompressed."""
        return next(self._decompress_chunks(byte_count), b"")

    def _decompress_chunks(self, chunk_bytes: int, is_threaded: bool = False) -> Iterator[bytes]:
        """Yield the content in chunks. With `is_threaded`, gzip is decompressed ahead of use."""
        open_file: Callable[..., IO[bytes]] = open
        if self.is_gzipped:
            open_file = partial(igzip_threaded.open, threads=is_threaded, block_size=chunk_bytes)
        try:
            with open_file(self.path, "rb") as file:
                yield from iter(partial(file.read, chunk_bytes), b"")
        except (igzip.BadGzipFile, EOFError, isal_zlib.error) as error:  # type: ignore[misc]
            raise self.build_error(f"the gzip data is damaged ({error}). Copy it again.") from None

    def _read_chunks(self, chunk_bytes: int, is_threaded: bool = False) -> Iterator[bytes]:
        """Like `_decompress_chunks`, but raise at the limits on lines and unpacked bytes."""
        byte_count, line_count = 0, 0
        for chunk in self._decompress_chunks(chunk_bytes, is_threaded):
            self.check_unpacked_size(byte_count := byte_count + len(chunk))
            self.check_limit(
                line_count := line_count + count_lines(chunk), limits.MAX_ROWS, "lines"
            )
            limit_share = max(line_count / limits.MAX_ROWS, byte_count / limits.MAX_UNPACKED_BYTES)
            if limit_share > _PRECHECK_LIMIT_SHARE and not self._is_size_checked:
                self._is_size_checked = True
                deque(self._read_chunks(_ENCODING_SAMPLE_BYTES), maxlen=0)
            yield chunk

    @cached_property
    def encoding(self) -> str:
        # ASCII bytes do not distinguish encodings.
        samples = (c for c in self._read_chunks(_ENCODING_SAMPLE_BYTES) if not c.isascii())
        return self.detect_encoding(b"" if self.options.encoding else next(samples, self.head))

    def detect_encoding(self, sample: bytes) -> str:
        """Return `options.encoding`, or else the encoding of `sample`."""
        if self.options.encoding:
            return self.options.encoding
        # If valid UTF-8 sequences predominate, strict decoding reports the invalid byte.
        text = sample.decode(errors="replace")
        non_ascii_count = len(text) - len(text.encode("ascii", errors="ignore"))
        if 2 * text.count("\ufffd") <= non_ascii_count and b"\0" not in sample:
            return "utf-8-sig" if sample.startswith(codecs.BOM_UTF8) else "utf-8"
        import chardet

        result = chardet.detect(sample, prefer_superset=True, compat_names=False)
        if result["encoding"] is None:
            is_archive = re.search("zip|xz|7z|rar|tar|zstd|lz4", kind := str(result["mime_type"]))
            remedy = "Extract it first" if is_archive else "Save the texts as .csv, .xlsx or .txt"
            raise self.build_error(f"this is not text, but {kind}. {remedy}.")
        if result["confidence"] < MIN_ENCODING_CONFIDENCE:
            raise self.build_error(
                "the encoding cannot be detected. Name it, as in --encoding windows-1252 or "
                "--encoding windows-1256, or save the file as UTF-8."
            )
        return result["encoding"]

    @contextmanager
    def report_decode_errors(self, encoding: str) -> Iterator[None]:
        """Convert a failure to decode `encoding` within the block to a `SentclustError`."""
        try:
            yield
        except UnicodeError as error:
            context = ""
            if isinstance(error, UnicodeDecodeError):
                context = f" near {error.object[max(error.start - 20, 0) : error.end]!r}"
            raise self.build_error(
                f"the text is not valid {encoding}{context}. Correct it, or name the encoding "
                "with --encoding (utf-8, utf-16, windows-1252, windows-1256, mac-roman)."
            ) from None

    @contextmanager
    def report_invalid_utf8(self, data: bytes) -> Iterator[None]:
        """If polars fails within the block, raise the error that shows any bad bytes in `data`."""
        try:
            yield
        except pl.exceptions.ComputeError:
            self.decode_lines(data)
            raise

    def read_text(self, byte_count: int) -> str:
        """Return the text of the first `byte_count` bytes."""
        data = self.read_bytes(byte_count)
        with self.report_decode_errors(self.encoding):
            decoder = codecs.getincrementaldecoder(self.encoding)()
            return decoder.decode(data, len(data) < byte_count).removeprefix("\ufeff")

    def read_blocks(self, skip_count: int = 0, block_bytes: int = 0) -> Iterator[bytes]:
        """Yield blocks of whole lines, after `options.skip_rows` and then `skip_count` lines.

        The blocks are in UTF-8, but not validated: see `decode_lines`.
        """
        skip_count += self.options.skip_rows
        for block in self._align_to_lines(self.read_utf8_chunks(block_bytes)):
            start = 0
            while skip_count and start < len(block):
                start, skip_count = find_line_end(block, start), skip_count - 1
            if start < len(block):
                yield block[start:]

    def read_utf8_chunks(self, chunk_bytes: int = 0) -> Iterator[bytes]:
        """Yield the content as UTF-8 with no BOM, in chunks of `chunk_bytes` or the batch size."""
        self.metadata["encoding"] = self.encoding
        is_threaded = not chunk_bytes and get_thread_count() > 1
        chunks = self._read_chunks(chunk_bytes or limits.BATCH_BYTES, is_threaded)
        if codecs.lookup(self.encoding).name not in ("utf-8", "utf-8-sig"):
            chunks = (text.encode() for text in codecs.iterdecode(chunks, self.encoding))
        with self.report_decode_errors(self.encoding):
            yield next(chunks, b"").removeprefix(codecs.BOM_UTF8)
            yield from chunks

    def _align_to_lines(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        """Yield the bytes of `chunks`, split only at line ends. The last line gets a terminator."""
        pending: list[bytes | memoryview] = []
        for chunk, next_chunk in pairwise(chain(filter(None, chunks), [b""])):
            # A final carriage return may be followed by a line feed in the next chunk.
            stop = chunk.rfind(b"\n") + 1 or chunk.rfind(b"\r", 0, -1) + 1
            line_bytes = len(chunk) - stop + (0 if stop else sum(map(len, pending)))
            self.check_limit(line_bytes, limits.MAX_LINE_BYTES, "bytes in a line")
            if not next_chunk:
                yield b"".join([*pending, chunk, b"" if chunk.endswith(b"\n") else b"\n"])
            elif stop:
                yield b"".join([*pending, memoryview(chunk)[:stop]])
                pending.clear()
            pending.append(chunk[stop:])

    def decode_lines(self, block: bytes) -> list[str]:
        """Return the lines of the UTF-8 `block`, with their terminators."""
        with self.report_decode_errors(self.encoding):
            return list(map(bytes.decode, block.splitlines(keepends=True)))

    def read_line_batches(self, batch_bytes: int = 0) -> Iterator[list[str]]:
        """Yield the decoded lines of each block of about `batch_bytes`."""
        return map(self.decode_lines, self.read_blocks(block_bytes=batch_bytes))


@contextmanager
def open_source(name: str | Path, options: ReadOptions) -> Iterator[Source]:
    """Yield the source at path `name`. A pipe, or `-` for standard input, is copied to a file."""
    path, is_stdin = Path(name).expanduser(), str(name) == "-"
    if not is_stdin and (path.is_file() or path.is_dir()):
        yield Source(str(name), path, options)
        return
    if not is_stdin and not (path.is_fifo() or path.resolve() == Path("/dev/null")):
        raise SentclustError(f"{name}: no such file or directory. Check the path.")
    if is_stdin and sys.stdin is None:
        raise SentclustError("Standard input is closed. Pipe the documents in, or name a file.")
    if is_stdin and sys.stdin.isatty():
        note("Reading standard input, one document per line. End with Ctrl-D.")
    with raise_on_termination_signal(), tempfile.TemporaryDirectory() as directory:
        copy_path = Path(directory, "input" if is_stdin else path.name)
        pipe = nullcontext(sys.stdin.buffer) if is_stdin else path.open("rb")
        with copy_path.open("wb") as copy, pipe as stream:
            # `read` blocks in C until the buffer is full, which would delay Ctrl-C.
            copy.writelines(iter(lambda: stream.read1(limits.MB), b""))  # type: ignore[union-attr]
        yield Source(STANDARD_INPUT if is_stdin else str(name), copy_path, options)


def read_text_file(path: str | Path) -> str:
    """Return the text of the small file at `path`, in its detected encoding."""
    with open_source(path, ReadOptions()) as source:
        return "".join(chain.from_iterable(source.read_line_batches()))
