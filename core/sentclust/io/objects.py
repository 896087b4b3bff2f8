"""Building a corpus from Python objects: strings, a column, a data frame or a path."""

import os
from collections.abc import Iterable, Iterator, Mapping, Set
from datetime import date, time
from numbers import Number
from pathlib import Path
from typing import Any

import attrs
import polars as pl

from sentclust.data.corpus import Corpus
from sentclust.errors import UsageError
from sentclust.io.columns import DATA_FRAME, build_corpus_from_table, normalize_labels
from sentclust.io.inputs import read_corpus
from sentclust.io.matrices import attach_vectors, build_matrix_corpus, is_matrix
from sentclust.io.names import deduplicate_names
from sentclust.io.options import ReadOptions
from sentclust.io.values import build_column


def build_corpus(
    documents: Any,
    options: ReadOptions | None = None,
    labels: Iterable[Any] | None = None,
    vectors: Any = None,
) -> Corpus:
    """Return `documents` as a corpus. `labels` and `vectors` are aligned by index, if any."""
    corpus = _convert_documents(documents, options or ReadOptions())
    if vectors is not None:
        corpus = attach_vectors(corpus, _align_by_index("vectors", vectors, documents))
    if labels is None:
        return corpus
    column = align_values("labels", labels, documents, len(corpus))
    return attrs.evolve(corpus, labels=normalize_labels(column))


def align_values(name: str, values: Any, documents: Any, row_count: int) -> pl.Series:
    """Return `values` as a column for the `row_count` `documents`. Errors call them `name`."""
    column = _convert_column(name, _align_by_index(name, values, documents))
    if len(column) != row_count:
        raise UsageError(f"{len(column)} {name} for {row_count} documents: give one for each.")
    return column


def _is_pandas(value: Any) -> bool:
    return hasattr(value, "reindex")


def _align_by_index(name: str, labels: Any, documents: Any) -> Any:
    if not (_is_pandas(labels) and _is_pandas(documents)) or labels.index.equals(documents.index):
        return labels
    if not (labels.index.is_unique and documents.index.isin(labels.index).all()):
        raise UsageError(
            f"The index of {name} has duplicates, or lacks entries of the index of the documents. "
            "Give both the same index, or pass .to_numpy() to match by position."
        )
    return labels.reindex(documents.index)


def _convert_documents(documents: Any, options: ReadOptions) -> Corpus:
    if isinstance(documents, str | os.PathLike):
        if isinstance(documents, str) and not os.path.exists(os.path.expanduser(documents)):  # noqa: PTH110, PTH111
            raise UsageError(
                f"{documents[:60]!r} is not a file or directory. Check the path or, for texts, "
                "give a list of strings."
            )
        return read_corpus([Path(documents)], options)
    if not (options.text or options.label) and is_matrix(documents):
        return _prepend_index(build_matrix_corpus(documents, "the matrix"), documents)
    if isinstance(documents, pl.DataFrame | pl.LazyFrame):
        return build_corpus_from_table(documents.lazy().collect(), options, DATA_FRAME)
    if hasattr(documents, "columns"):
        # Column by column, because `polars.from_pandas` needs pyarrow for text.
        names = deduplicate_names([str(name) for name in documents.columns])
        columns = [_convert_column(name, documents.iloc[:, i]) for i, name in enumerate(names)]
        corpus = build_corpus_from_table(pl.DataFrame(columns), options, DATA_FRAME)
        return _prepend_index(corpus, documents)
    if options.text or options.label:
        raise UsageError("text= and label= name columns of a file or data frame. Try labels=.")
    if isinstance(documents, Corpus):
        return documents
    name = getattr(documents, "name", None)
    documents = list(documents) if isinstance(documents, Iterator) else documents
    _require_texts(documents)
    column = _convert_column(name if name and isinstance(name, str) else "text", documents)
    options = ReadOptions(text=(column.name,))
    corpus = build_corpus_from_table(column.to_frame(), options, "the documents")
    return _prepend_index(corpus, documents)


def _require_texts(documents: Any) -> None:
    """Raise unless `documents` are strings, apart from missing values and stray cell values."""
    if isinstance(documents, pl.Series) and documents.dtype == pl.String:
        return
    if not isinstance(documents, Iterable) or isinstance(documents, bytes | Mapping | Set):
        return  # `_convert_column` has the message for these.
    items = documents.tolist() if hasattr(documents, "tolist") else documents
    item_types = set(map(type, items))
    has_text = any(issubclass(item_type, str) for item_type in item_types)
    for item in items if item_types != {str} else ():
        is_cell = has_text and isinstance(item, Number | date | time)
        if not (isinstance(item, str) or is_cell or _convert_scalar(item) is None):
            raise UsageError(
                f"Each document must be one string; got {type(item).__name__}. For several "
                "columns, give a frame; for vectors, an array of shape (documents, dimensions)."
            )


def _prepend_index(corpus: Corpus, documents: Any) -> Corpus:
    """Add the named index levels of the pandas object `documents` to the table of `corpus`."""
    names = documents.index.names if _is_pandas(documents) else ()
    levels = [
        _convert_column(str(name), documents.index.get_level_values(level))
        for level, name in enumerate(names)
        if name is not None and str(name) not in corpus.table.columns
    ]
    return attrs.evolve(corpus, table=pl.DataFrame([*levels, *corpus.table])) if levels else corpus


def _convert_column(name: str, values: Any) -> pl.Series:
    if isinstance(values, pl.Series):
        return values.alias(name)
    if isinstance(values, str | bytes | Mapping | Set) or not hasattr(values, "__iter__"):
        raise UsageError(f"Give the {name} as a list or a column, not as {type(values).__name__}.")
    items = values.tolist() if hasattr(values, "tolist") else list(values)
    if set(map(type, items)) - {str}:
        items = list(map(_convert_scalar, items))
    return build_column(items).alias(name)


def _convert_scalar(value: Any) -> Any:
    """Return None for NaN, NA and NaT, and the Python equivalent of a NumPy scalar."""
    if hasattr(value, "item") and value.ndim == 0:
        value = value.item()
    is_nan = isinstance(value, float) and value != value
    return None if is_nan or type(value).__name__ in ("NAType", "NaTType") else value
