"""Vectors as input: SciPy sparse matrices, dense arrays, and `.npy` and `.npz` files."""

import numbers
import sys
import zipfile
from os import PathLike
from pathlib import Path
from typing import Any

import attrs
import numpy as np
import polars as pl

from sentclust.data.arrays import build_csr
from sentclust.data.corpus import Corpus
from sentclust.data.counts import Counts
from sentclust.errors import SentclustError, UsageError

MAX_ARRAY_BYTES = 4_000_000_000
"""The limit on the uncompressed size of an array file."""
MAX_COLUMN_COUNT = 20_000_000
"""The limit on the width of a matrix. Each column has a name and statistics."""


def is_matrix(value: Any) -> bool:
    """Return whether `value` is a sparse matrix, or a two-dimensional collection of numbers."""
    if "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(value):
        return True
    if isinstance(value, pl.DataFrame):
        return value.width > 1 and all(dtype.is_numeric() for dtype in value.dtypes)
    if hasattr(value, "columns") and hasattr(value, "select_dtypes"):
        return len(value.columns) > 1 and value.select_dtypes("number").shape == value.shape
    if isinstance(value, list | tuple):
        return bool(value) and _is_numeric_row(value[0])
    if isinstance(value, pl.Series):
        return isinstance(value.dtype, pl.List | pl.Array) and value.dtype.inner.is_numeric()
    if not hasattr(value, "__array__") or (array := np.asarray(value)).ndim == 0:
        return False
    if array.dtype.kind in "biufc":
        return array.ndim > 1
    return array.dtype.kind == "O" and len(array) > 0 and _is_numeric_row(array[0])


def _is_numeric_row(row: Any) -> bool:
    is_row = isinstance(row, list | tuple) or getattr(row, "ndim", 0) == 1
    return is_row and len(row) > 0 and isinstance(row[0], numbers.Number)


def convert_matrix(matrix: Any, origin: str) -> Counts:
    """Return `matrix`, with one row per document, as `Counts`. `origin` names it in an error."""
    from scipy.sparse import csr_array, issparse

    if not issparse(matrix):
        try:
            is_nested = getattr(matrix, "ndim", 1) == 1
            matrix = np.asarray(list(matrix) if is_nested else matrix)
            matrix = matrix.astype(np.float64) if matrix.dtype.kind == "O" else matrix
        except (ValueError, TypeError) as error:
            raise UsageError(f"{origin} must be rows of numbers of equal length: {error}") from None
    if matrix.ndim != 2 or 0 in matrix.shape or matrix.dtype.kind not in "biuf":
        raise UsageError(
            f"{origin} must be real numbers of shape (documents, dimensions); "
            f"got {matrix.dtype} of shape {matrix.shape}."
        )
    if (column_count := matrix.shape[1]) > MAX_COLUMN_COUNT:
        raise UsageError(f"{origin}: {column_count:,} columns exceed {MAX_COLUMN_COUNT:,}.")
    if hasattr(matrix, "check_format"):  # SciPy's conversions check no index.
        try:
            matrix.check_format(full_check=True)
        except ValueError as error:
            raise UsageError(f"{origin} is not a valid sparse matrix: {error}.") from None
    with np.errstate(over="ignore"):
        rows = csr_array(matrix.astype(np.float32))  # A copy, so the input is not modified.
    rows.sum_duplicates()
    rows.eliminate_zeros()
    if not np.isfinite(rows.data).all():
        raise UsageError(f"{origin} must be finite in float32; got NaN or infinity.")
    rows = build_csr(rows.data, rows.indices, rows.indptr, column_count)
    terms = pl.select(pl.format("col{}", pl.int_range(1, column_count + 1))).to_series()
    return Counts(rows, terms, terms, np.asarray(abs(rows).sum(axis=1, dtype=np.float64)))


def build_matrix_corpus(matrix: Any, origin: str) -> Corpus:
    """Return a corpus whose documents are the rows of `matrix`, numbered from 1."""
    counts = convert_matrix(matrix, origin)
    table = pl.DataFrame({"row": np.arange(1, len(counts) + 1)})
    return Corpus(table, counts, source={"input": origin, "values": "vectors"})


def attach_vectors(corpus: Corpus, vectors: Any) -> Corpus:
    """Return the text `corpus` with `vectors`, which are a matrix or the path of an array file."""
    if isinstance(corpus.documents, Counts):
        raise UsageError("vectors= accompanies texts. Pass a matrix alone as the first argument.")
    if isinstance(vectors, str | PathLike):
        vectors = load_array_file(Path(vectors).expanduser(), str(vectors))
    counts = convert_matrix(vectors, "vectors")
    if len(counts) != len(corpus):
        raise UsageError(f"{len(counts)} vectors for {len(corpus)} documents: give one for each.")
    return attrs.evolve(corpus, vectors=counts)


def load_array_file(path: Path, origin: str) -> Any:
    """Load the `.npy` or `.npz` file at `path`. An `.npz` holds a sparse matrix or one array."""
    from scipy.sparse import load_npz

    try:
        if not zipfile.is_zipfile(path):
            array = np.lib.format.open_memmap(path, mode="r")
            _validate_size(array.nbytes, origin)
            return array
        with zipfile.ZipFile(path) as archive:
            _validate_size(sum(member.file_size for member in archive.infolist()), origin)
        with np.load(path, allow_pickle=False) as arrays:
            if "format" in arrays:
                sparse = load_npz(path)
                # The row pointers of a declared shape are not in a COO file's size.
                _validate_size(8 * max(sparse.shape), origin)
                return sparse
            if len(arrays) != 1:
                raise ValueError(f"it must hold one array; got {', '.join(arrays) or 'none'}")
            return arrays[arrays.files[0]]
    except (OSError, ValueError, KeyError, EOFError, MemoryError, zipfile.BadZipFile) as error:
        raise SentclustError(
            f"{origin}: cannot be read as an array ({error}). Save it with numpy.save or "
            "scipy.sparse.save_npz."
        ) from None


def _validate_size(byte_count: int, origin: str) -> None:
    if byte_count > MAX_ARRAY_BYTES:
        raise SentclustError(
            f"{origin}: {byte_count / 1e9:,.1f} GB exceeds the limit of "
            f"{MAX_ARRAY_BYTES / 1e9:.0f} GB. Cluster a sample, and use predict for the rest."
        )
