"""The data sets of a grid: their config entries, reading them, and hashing their content."""

import hashlib
from os import PathLike
from pathlib import Path
from typing import Any, Self, cast

import attrs
import polars as pl

from sentclust.data.corpus import Corpus
from sentclust.data.counts import Counts
from sentclust.errors import UsageError
from sentclust.experiments.sampling import join_by_class, sample_by_class
from sentclust.experiments.schema import Schema, ensure_list, validate_table
from sentclust.io import limits
from sentclust.io.inputs import read_corpus
from sentclust.io.matrices import is_matrix, load_array_file
from sentclust.io.objects import build_corpus
from sentclust.io.options import ReadOptions

_SCHEMA: Schema = {
    "path": (str, list),
    "documents": (),
    "labels": (),
    "vectors": (),
    "text": (str, int, list),
    "label": (str, int),
    "encoding": (str,),
    "delimiter": (str,),
    "no_header": (bool,),
    "skip_rows": (int,),
    "sample": (dict,),
    "shrink_sample": (bool,),
    "join": (dict,),
}
_HASH_BATCH_ROWS = 1000


@attrs.frozen(eq=False)
class DatasetConfig:
    """The location of a data set, and which of its documents to use."""

    paths: tuple[Path | str, ...]
    documents: Any
    """Texts, a data frame or a matrix in memory, instead of `paths`."""
    labels: Any
    """The classes, or the path of their file, for input that has no label column."""
    vectors: Any
    """A matrix, or the path of its file, to cluster instead of the texts."""
    options: ReadOptions
    sample_sizes: dict[str, int]
    """The number of rows to take from each class, from the top of the file."""
    shrink_sample: bool
    """Whether to scale `sample_sizes` down when a class has too few rows."""
    join_sizes: tuple[int, int] | None
    """The minimum and maximum bytes of a joined document."""

    @classmethod
    def from_entry(cls, name: str, entry: Any, data_directory: Path) -> Self:
        """Parse the `entry` called `name` under `[datasets]`. Keys may use `-` for `_`."""
        table_name = f"dataset {name}"
        table = validate_table(_normalize_entry(entry), _SCHEMA, table_name)
        paths = ensure_list(table.get("path", []))
        if paths and "documents" in table:
            raise UsageError(f"The {table_name} has both path and documents: keep one.")
        are_paths_valid = all(isinstance(path, str) and "\0" not in path for path in paths)
        if not are_paths_valid or not (paths or "documents" in table):
            raise UsageError(f'The {table_name} names no file: write {{ path = "reviews.csv" }}.')
        sample_sizes = table.get("sample", {})
        if not all(type(size) is int and size > 0 for size in sample_sizes.values()):
            raise UsageError(
                f"sample = {sample_sizes} in {table_name}: give each class a number from 1."
            )
        options = ReadOptions(
            text=tuple(map(str, ensure_list(table.get("text", [])))),
            label=str(table["label"]) if "label" in table else None,
            encoding=table.get("encoding"),
            delimiter=table.get("delimiter"),
            header=not table.get("no_header", False),
            skip_rows=table.get("skip_rows", 0),
        )
        return cls(
            tuple(_resolve_path(path, data_directory) for path in paths),
            _resolve_path(table.get("documents"), data_directory),
            _resolve_path(table.get("labels"), data_directory),
            _resolve_path(table.get("vectors"), data_directory),
            options,
            sample_sizes,
            table.get("shrink_sample", False),
            _parse_join_sizes(table["join"], table_name) if "join" in table else None,
        )

    @property
    def input_paths(self) -> list[Path | str]:
        values = (self.documents, self.labels, self.vectors)
        return [*self.paths, *(value for value in values if isinstance(value, Path))]

    def read(self) -> Corpus:
        """Return the documents, labels and vectors, without the other columns."""
        labels = _read_label_file(self.labels) if isinstance(self.labels, Path) else self.labels
        if self.paths:
            corpus = build_corpus(read_corpus(self.paths, self.options), None, labels, self.vectors)
        else:
            corpus = build_corpus(self.documents, self.options, labels, self.vectors)
        corpus = attrs.evolve(corpus, table=pl.DataFrame())
        if self.sample_sizes:
            corpus = sample_by_class(corpus, self.sample_sizes, self.shrink_sample)
        return join_by_class(corpus, *self.join_sizes) if self.join_sizes else corpus


def _normalize_entry(entry: Any) -> Any:
    """Expand a bare path or matrix to a table, and convert its keys and path objects."""
    if isinstance(entry, str | PathLike):
        entry = {"path": entry}
    if not isinstance(entry, dict):
        return {"documents": entry} if is_matrix(entry) else entry
    return {
        key.replace("-", "_"): str(value) if isinstance(value, PathLike) else value
        for key, value in entry.items()
    }


def _resolve_path(value: Any, data_directory: Path) -> Any:
    """Return a string `value` as a path under `data_directory`, and any other value unchanged."""
    is_path = isinstance(value, str) and value != "-"
    return data_directory / Path(value).expanduser() if is_path else value


def _read_label_file(path: Path) -> Any:
    """Return the labels in `path`: a `.npy` or `.npz` array, or text with a label per line."""
    if path.suffix.lower() in (".npy", ".npz"):
        return load_array_file(path, str(path))
    try:
        return path.read_text("utf-8-sig").splitlines()
    except (OSError, ValueError) as error:
        raise UsageError(f"Cannot read the labels in {path}: {error}.") from None


def _parse_join_sizes(entry: Any, table_name: str) -> tuple[int, int]:
    table = validate_table(entry, {"min_kb": (int,), "max_kb": (int,)}, f"the join of {table_name}")
    min_bytes, max_bytes = (1000 * table.get(key, 0) for key in ("min_kb", "max_kb"))
    if not 0 < min_bytes <= max_bytes <= limits.MAX_DOCUMENT_BYTES:
        raise UsageError(
            f"join = {entry} in {table_name}: write {{ min_kb = 1, max_kb = 480 }}, with sizes "
            f"from 1 KB to {limits.format_megabytes(limits.MAX_DOCUMENT_BYTES)}."
        )
    return min_bytes, max_bytes


def hash_corpus(corpus: Corpus) -> str:
    """Return a hash of the documents, vectors and labels of `corpus`. Cell keys depend on it."""
    hasher = hashlib.sha256()
    if isinstance(rows := corpus.stage_input, Counts):
        for array in (rows.matrix.indptr, rows.matrix.indices, rows.matrix.data):
            hasher.update(array.tobytes())
    texts = corpus.documents.spellings if isinstance(corpus.documents, Counts) else corpus.documents
    for column in (texts,) if corpus.labels is None else (texts, corpus.labels):
        for batch in column.fill_null("").to_frame().iter_slices(_HASH_BATCH_ROWS):
            strings = batch.to_series()
            hasher.update(strings.str.len_bytes().to_numpy().astype("<i8").tobytes())
            hasher.update(cast(str, strings.str.join().item()).encode())
    return hasher.hexdigest()[:24]
