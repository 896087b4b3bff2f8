"""The Python interface: the same runner and the same settings as the command line."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal, cast

from sentclust.config.resolve import read_config, resolve_for_corpus
from sentclust.data.corpus import Corpus
from sentclust.errors import UsageError
from sentclust.io.options import ReadOptions
from sentclust.plugin.method import Method
from sentclust.results.predictor import Model
from sentclust.results.result import Result, compute_result
from sentclust.runtime.threads import limit_threads

type File = str | PathLike[str]
type Documents = Iterable[Any] | File | Corpus
"""Strings in a list, array or pandas or polars column; a data frame; a path; a `Corpus`; or a
sparse matrix or dense array with a row per document."""
type Choice = str | Method | Mapping[str, Any]
"""A method: `"bm25:b=0.6"`, `{"name": "bm25", "b": 0.6}`, or an instance of its class."""
type Aspects = File | Mapping[str, Sequence[str] | str]
"""`"auto"`, a file of seed words, or seed words by aspect name."""
type Count = int | Literal["auto"]


def run(
    documents: Documents,
    *,
    labels: Iterable[Any] | None = None,
    vectors: Any = None,
    text: str | Sequence[str] = (),
    label: str | None = None,
    learn_from: str | Iterable[Any] | None = None,
    preset: str | None = None,
    k: Count | None = None,
    topics: Count | None = None,
    words: Mapping[str, Sequence[str]] | File | None = None,
    aspects: Aspects | Sequence[Aspects] | None = None,
    by: str | Sequence[str] = (),
    config: File | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    redact: bool = True,
    **stages: Choice | Sequence[Choice] | None,
) -> Result:
    """Cluster `documents`. The keywords are the flags of `sentclust run`.

    `stages` are `tokenizer`, `filter`, `weight`, `normalize`, `cluster`, `name`, `evaluate`,
    `segmenter`, `detector` and `scorer`.
    For a file or a data frame, `text` and `label` name columns; otherwise `labels` gives one
    class per document. Labels are used only to score. `learn_from` gives known answers, which do
    reach the fit: a column name, or values aligned like `labels` with None where unknown.
    `redact=False` is `--no-redact`.
    `vectors`, one per document, are clustered instead of the texts, which name the clusters.
    """
    from sentclust.io.answers import attach_answers
    from sentclust.io.objects import build_corpus
    from sentclust.results.grouping import list_group_columns

    settings: dict[str, Any] = {
        "preset": preset,
        "k": k,
        "topics": topics,
        "words": words,
        "seed": seed,
        **stages,
    }
    settings["aspects"] = aspects
    with limit_threads(jobs):
        excluded = (*list_group_columns(by), *([learn_from] if isinstance(learn_from, str) else []))
        options = ReadOptions(_to_column_names(text), label, excluded=excluded)
        corpus = build_corpus(documents, options, labels, vectors)
        if learn_from is not None:
            corpus = attach_answers(corpus, learn_from, documents)
        config_settings = read_config(Path(config)) if config is not None else {}
        pipeline = resolve_for_corpus(corpus, config_settings, settings)
        return compute_result(corpus, pipeline, by=by, redact=redact)


def read(
    *inputs: File,
    text: str | Sequence[str] = (),
    label: str | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    header: bool = True,
    skip_rows: int = 0,
) -> Corpus:
    """Read the files or directories `inputs` as the command does, for `run` or `predict`."""
    from sentclust.io.inputs import read_corpus

    if not all(isinstance(path, str | PathLike) for path in inputs):
        raise UsageError("Give each path as an argument of its own: read(*paths).")
    options = ReadOptions(_to_column_names(text), label, encoding, delimiter, header, skip_rows)
    return read_corpus([Path(path) for path in inputs], options)


def load(path: File) -> Model:
    """Load the model at `path`, which `Result.save` or `sentclust run --save` wrote."""
    from sentclust.model.serialization import load_model

    return load_model(Path(path), Model)


def _to_column_names(text: str | Sequence[str]) -> tuple[str, ...]:
    return tuple(text) if isinstance(text, list | tuple) else (cast(str, text),)
