"""Conformance checks for a plugin. Every built-in method passes them.

    from sentclust.testing import check

    def test_conforms():
        check(MyWeighting)

The checks run the method through the real runner on the bundled samples, in both languages.
"""

import inspect
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from importlib.resources import files
from itertools import compress
from pathlib import Path
from typing import Any

import attrs
import numpy as np
import polars as pl

import sentclust
from sentclust.config.aspects import ASPECT_STAGES
from sentclust.config.pipeline import STAGES
from sentclust.config.resolve import resolve_pipeline
from sentclust.config.step import Step
from sentclust.data.vectors import Vectors
from sentclust.io.objects import build_corpus
from sentclust.pipeline.runner import Runner
from sentclust.pipeline.vectorize import StageExecutor
from sentclust.plugin.method import Method
from sentclust.plugin.registry import get_registry

_EDGE_CASE_TEXTS = ["", "...", "word", "good good good", "Great! 👍🏽 :)", "long and slow " * 2000]
_SAMPLE_SEEDS = {"battery": ["battery", "البطارية"], "delivery": ["delivery", "التوصيل"]}


def check(method: Method | type[Method], **settings: Any) -> None:
    """Raise an AssertionError that states the violated rule, unless `method` conforms.

    `settings` are keywords of `sentclust.run`, for other stages that the method needs. `texts`
    replaces the sample, for a method that is meant for other text.
    """
    subject = _Subject.from_method(method() if isinstance(method, type) else method, settings)
    for rule in _iter_rules(subject):
        try:
            is_satisfied = rule(subject)
        except sentclust.SentclustError as error:
            raise AssertionError(f"{subject.title}: {rule.__doc__} It raised: {error}") from error
        if not is_satisfied:
            raise AssertionError(f"{subject.title}: {rule.__doc__}")


@attrs.frozen
class _Subject:
    method: Method
    settings: dict[str, Any]
    texts: list[str]

    @classmethod
    def from_method(cls, method: Method, settings: dict[str, Any]) -> _Subject:
        # Few tokenizers can tag Arabic.
        texts = [text for text in _load_sample_texts() if text.isascii() or not method.needs_tags]
        texts = list(settings.pop("texts", [*texts, texts[0], *_EDGE_CASE_TEXTS]))
        if getattr(method, "layout", None) == "offset":
            settings.setdefault("cluster", _find_offset_clusterer())
        if method.kind in ASPECT_STAGES:
            finds_aspects = getattr(method, "finds_aspects", True)
            settings.setdefault("aspects", [_SAMPLE_SEEDS, *["auto"] * finds_aspects])
        return cls(method, {"preset": "plain", **settings, _get_stage(method): method}, texts)

    @property
    def title(self) -> str:
        return type(self.method).__name__

    @property
    def is_registered(self) -> bool:
        return get_registry().find_method_entry(self.method) is not None

    def run(self, texts: list[str] | None = None, **overrides: Any) -> sentclust.Result:
        texts = self.texts if texts is None else texts
        labels = ["pos" if len(text) % 2 else "neg" for text in texts]
        return sentclust.run(texts, labels=labels, **self.settings | overrides)


def _get_stage(method: Method) -> str:
    return next((stage for stage, kind in STAGES.items() if kind == method.kind), method.kind)


@cache
def _load_sample_texts() -> list[str]:
    corpus = sentclust.read(str(files("sentclust") / "samples" / "reviews.csv"))
    return corpus.table["text"].to_list()


def _find_offset_clusterer() -> str:
    clusterers = get_registry().load_all("clusterer")
    return next(entry.name for entry, clusterer in clusterers if "offset" in clusterer.accepts)


def _iter_rules(subject: _Subject) -> Iterator[Callable[[_Subject], bool]]:
    kind = subject.method.kind
    yield from (
        _is_documented,
        _holds_only_parameters,
        _has_typed_defaults,
        _handles_edge_cases,
        _is_deterministic,
        _handles_small_corpus,
    )
    if kind == "tokenizer":
        yield _splits_into_words
    if kind in ("tokenizer", "filter", "weighting", "normalizer"):
        yield from (_has_valid_vectors, _is_row_independent)
    if kind in ASPECT_STAGES:
        yield from (_has_valid_mentions, _has_stable_mentions)
    elif kind != "tokenizer":
        yield _preserves_input
    if kind == "clusterer":
        yield from (_supports_every_k, _assigns_training_labels)
    if subject.is_registered:
        yield from (_round_trips_spec, _round_trips_model)


def _is_documented(subject: _Subject) -> bool:
    """It needs a docstring that opens with a summary line, and `param` for each parameter."""
    method = subject.method
    docstring = inspect.cleandoc(type(method).__dict__.get("__doc__") or "")
    return bool(docstring) and all(parameter.help for parameter in method.get_parameters().values())


def _holds_only_parameters(subject: _Subject) -> bool:
    """It must be an `attrs.frozen` class that holds only numbers, booleans and strings."""
    method = subject.method
    is_scalar = all(
        isinstance(value, bool | int | float | str) for value in method.get_values().values()
    )
    is_frozen = "__attrs_attrs__" in type(method).__dict__ and type(method).__hash__ is not None
    return is_scalar and is_frozen and attrs.evolve(method) == method


def _has_typed_defaults(subject: _Subject) -> bool:
    """A parameter has the type of its default, so that of a float must be written as 1.0."""
    fields = attrs.fields(type(subject.method))
    return all(type(f.default) is float for f in fields if f.init and f.type in (float, "float"))


def _handles_edge_cases(subject: _Subject) -> bool:
    """It must give a result with distinct names, also on empty, one-word and long documents."""
    result = subject.run()
    names = [cluster.name for cluster in result.clusters]
    return (
        result.unassigned_count - int(result.is_noise.sum()) < len(subject.texts)
        and len(set(names)) == len(names)
        and all(names)
    )


def _is_deterministic(subject: _Subject) -> bool:
    """Its result must not change with the row order, the thread count or a second call."""
    forward, reverse = subject.run(jobs=1), subject.run(subject.texts[::-1], jobs=2)
    same_rows = np.array_equal(forward.labels, reverse.labels[::-1])
    return (
        same_rows
        and forward.model.names == reverse.model.names
        and forward.scores == reverse.scores
    )


def _handles_small_corpus(subject: _Subject) -> bool:
    """On three documents it must work, or raise a SentclustError of its own."""
    try:
        subject.run(sorted(subject.texts, key=len)[len(subject.texts) // 2 :][:3])
    except sentclust.SentclustError as error:
        if error.__cause__ is not None:
            raise
    return True


def _splits_into_words(subject: _Subject) -> bool:
    """`split` must give a list of words, none of them empty."""
    lists = map(resolve_pipeline(subject.settings).tokenizer.method.split, subject.texts)
    with suppress(NotImplementedError):  # It has `tokenize` instead.
        return all(not isinstance(words, str) and all(words) for words in lists)
    return True


def _compute_vectors(subject: _Subject, rows: slice = slice(None)) -> Vectors:
    """Return the vectors of the texts at `rows`, with the state learned from all texts."""
    pipeline, texts = resolve_pipeline(subject.settings), pl.Series(subject.texts)
    return StageExecutor(texts[rows]).compute_vectors(
        pipeline, StageExecutor(texts).compute_vectors(pipeline)[1]
    )[0]


def _has_valid_vectors(subject: _Subject) -> bool:
    """Its vectors must be float32 and as `layout` says, and negative only if it is `signed`."""
    pipeline, vectors = resolve_pipeline(subject.settings), _compute_vectors(subject)
    weighting, normalizer = pipeline.weight.method, pipeline.normalize.method
    signs = weighting.signed or normalizer.signed or (vectors.sparse.data >= 0).all()
    layout = vectors.layout == (normalizer.layout or weighting.layout)
    return bool(signs and layout and vectors.matrix.dtype == np.float32)


def _is_row_independent(subject: _Subject) -> bool:
    """Once fitted, a document must get the same vector alone as among others."""
    vectors = _compute_vectors(subject)
    probe = np.random.default_rng(0).random((vectors.width, 3))
    batch_output = vectors.dot(probe)
    return all(
        np.allclose(
            _compute_vectors(subject, slice(row, row + 1)).dot(probe)[0],
            batch_output[row],
            1e-3,
            1e-3,
        )
        for row in range(0, len(vectors), max(1, len(vectors) // 5))
    )


def _preserves_input(subject: _Subject) -> bool:
    """It must not change the vectors, counts or tokens that it is given, which a grid shares."""
    # With an unassigned row, the result would hold copies of what the stages share.
    result = subject.run()
    texts = list(compress(subject.texts, (result.labels >= 0) | result.is_noise))
    runner = Runner(build_corpus(texts, labels=[len(text) % 2 for text in texts]))
    pipeline, plain = resolve_pipeline(subject.settings), resolve_pipeline({"preset": "plain"})
    stages = list(STAGES)
    later = stages[min(stages.index(_get_stage(subject.method)), stages.index("normalize")) :]
    before = attrs.evolve(pipeline, **{stage: getattr(plain, stage) for stage in later})
    # With the same stages before the method, the second run is given the first one's objects.
    vectors = runner.run_pipeline(before).training_data.vectors
    assert vectors.counts.words is not None
    shared_inputs = [
        vectors.matrix,
        vectors.unit.matrix,
        vectors.counts.matrix,
        vectors.counts.words.ids,
    ]
    arrays = [item if isinstance(item, np.ndarray) else item.data for item in shared_inputs]
    copies = [array.copy() for array in arrays]
    runner.run_pipeline(pipeline)
    return all(map(np.array_equal, arrays, copies, strict=False))


def _supports_every_k(subject: _Subject) -> bool:
    """It must work for every k, or for those in its `k_range`, unless it declares `finds_k`."""
    clusterer = resolve_pipeline(subject.settings).cluster.method
    if clusterer.finds_k:
        return True
    min_k, max_k = clusterer.k_range or (1, 7)
    return all(len(subject.run(k=k).clusters) == k for k in (min_k, max_k))


def _assigns_training_labels(subject: _Subject) -> bool:
    """An `assign` of its own must repeat the labels of `cluster`, alone and in a batch."""
    result = subject.run()
    if not result.pipeline.cluster.method.has_custom_assign:
        return True
    single_output = [result.model.predict([text]).labels[0] for text in subject.texts[:8]]
    batch_output = result.model.predict(subject.texts).labels
    return np.array_equal(batch_output, result.labels) and np.array_equal(
        single_output, batch_output[:8]
    )


def _has_valid_mentions(subject: _Subject) -> bool:
    """It must find mentions in the sample, each with the text at its offsets in its document."""
    mentions = subject.run().mentions
    assert mentions is not None
    spans = mentions.select("row", "start", "end", "text").rows()
    return bool(spans) and all(
        subject.texts[row][start:end] == text for row, start, end, text in spans
    )


def _has_stable_mentions(subject: _Subject) -> bool:
    """A document's mentions must not change with the row order, or in a batch of its own."""
    result, texts = subject.run(), subject.texts
    expected = _list_mentions(result)
    single_output = [_list_mentions(result.model.predict([text]))[0] for text in texts[:8]]
    return (
        _list_mentions(subject.run(texts[::-1]))[::-1] == expected
        and _list_mentions(result.model.predict(texts)) == expected
        and single_output == expected[:8]
    )


def _list_mentions(assignment: sentclust.Assignment) -> list[list[tuple[Any, ...]]]:
    """Return each document's mentions, without their scores."""
    documents: list[list[tuple[Any, ...]]] = [[] for _ in assignment.labels]
    if assignment.mentions is not None:
        for row, *mention in assignment.mentions.drop("score").rows():
            documents[row].append(tuple(mention))
    return documents


def _round_trips_spec(subject: _Subject) -> bool:
    """Its method string must give an equal object."""
    step = Step.from_spec(subject.method.kind, subject.method)
    return Step.from_spec(subject.method.kind, step.to_spec(include_defaults=True)) == step


def _round_trips_model(subject: _Subject) -> bool:
    """A saved model must predict as the original does, so a state may hold only plain arrays."""
    model = subject.run().model
    with tempfile.TemporaryDirectory() as directory:
        model.save(path := Path(directory, "model"))
        loaded = sentclust.load(path)
    actual, expected = loaded.predict(subject.texts), model.predict(subject.texts)
    has_same_mentions = _list_mentions(actual) == _list_mentions(expected)
    return has_same_mentions and np.array_equal(actual.labels, expected.labels)
