"""The stage executor: documents to vectors, for both fitting and prediction."""

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, cast

import attrs
import numpy as np

from sentclust.config.pipeline import Pipeline
from sentclust.config.step import Step
from sentclust.data.arrays import Bools, State
from sentclust.data.counts import Columns, Counts
from sentclust.data.statistics import Statistics
from sentclust.data.tokens import Tokens
from sentclust.data.vectors import Vectors
from sentclust.errors import SentclustError
from sentclust.pipeline.privacy import count_public_documents
from sentclust.pipeline.steps import execute_step
from sentclust.plugin.filter import ColumnFilter, TokenFilter
from sentclust.runtime.diagnostics import time_stage

if TYPE_CHECKING:
    import polars as pl


@attrs.frozen(eq=False)
class VectorizerState:
    """What the stages up to the normalizer learned from a training corpus."""

    terms: pl.Series
    spellings: pl.Series
    statistics: Statistics
    weight: State = attrs.Factory(dict)
    normalize: State = attrs.Factory(dict)


class StageExecutor:
    """Runs one set of documents through any number of pipelines.

    Each stage caches its latest output, so pipelines with a common prefix share that work.
    """

    def __init__(self, documents: pl.Series | Counts) -> None:
        self._documents = documents
        self._cache: dict[str, tuple[Hashable, Any]] = {}

    def tokenize_documents(self, pipeline: Pipeline) -> Tokens:
        """Return the output of the tokenizer of `pipeline`. The documents must be text."""
        texts = self._documents
        assert not isinstance(texts, Counts)

        def run_tokenizer() -> Tokens:
            with execute_step(pipeline.tokenizer, "tokenize") as tokenizer:
                return tokenizer.tokenize(texts, pipeline.needs_tags)

        return self._get_cached("tokens", (pipeline.tokenizer, pipeline.needs_tags), run_tokenizer)

    def count_all_terms(self, pipeline: Pipeline) -> Counts:
        """Count every term that the token filters of `pipeline` produce, selecting no columns."""
        texts = self._documents
        assert not isinstance(texts, Counts)
        return _count_terms(pipeline, texts, self.tokenize_documents(pipeline), None)

    def compute_vectors(
        self, pipeline: Pipeline, state: VectorizerState | None = None
    ) -> tuple[Vectors, VectorizerState]:
        """Return a vector for every document, and the state that produced them.

        The stages of `pipeline` apply `state` if it is given, and otherwise learn a new one.
        """
        k = pipeline.k if _list_optional_filters(pipeline, len(self._documents)) else None
        counts_key = (pipeline.tokenizer, pipeline.needs_tags, pipeline.filter, k, state)
        weights_key = (counts_key, pipeline.weight)
        is_fitting = state is None

        def compute_counts() -> tuple[Counts, VectorizerState]:
            documents = self._documents
            if not isinstance(documents, Counts):
                words = self.tokenize_documents(pipeline)
                columns = (state.terms, state.spellings) if state else None
                min_count = _get_min_count(pipeline, len(documents))
                counts = _count_terms(pipeline, documents, words, columns, min_count)
            else:
                counts = documents.align_terms(state.terms, state.spellings) if state else documents
            return (counts, state) if state else _select_columns(pipeline, counts)

        def compute_weights() -> tuple[Vectors, VectorizerState]:
            counted = self._get_cached("counts", counts_key, compute_counts)
            return _apply_weighting(pipeline, *counted, is_fitting)

        def compute_normalized() -> tuple[Vectors, VectorizerState]:
            weighted = self._get_cached("weights", weights_key, compute_weights)
            return _apply_normalizer(pipeline, *weighted, is_fitting)

        return self._get_cached("vectors", (weights_key, pipeline.normalize), compute_normalized)

    def select_assignable(self, vectors: Vectors, pipeline: Pipeline) -> tuple[Vectors, Bools]:
        """Return the `vectors` that the clusterer of `pipeline` can assign, and their mask."""
        reads_words = pipeline.cluster.method.reads_words

        def select_rows() -> tuple[Vectors, Bools]:
            # `counts.words` is unfiltered, so such a clusterer can use a row that filters emptied.
            source = vectors.counts if vectors.counts.words is None else vectors.counts.words
            mask = source.lengths > 0 if reads_words else _find_nonzero_rows(vectors)
            return vectors.select(mask), mask

        return self._get_cached("assignable", (vectors, reads_words), select_rows)

    def clear_cache(self) -> None:
        """Free the output of every stage."""
        self._cache.clear()

    def _get_cached[T](self, stage_name: str, key: Hashable, compute: Callable[[], T]) -> T:
        if stage_name not in self._cache or self._cache[stage_name][0] != key:
            self._cache.pop(stage_name, None)  # Free the old output before computing the new one.
            self._cache[stage_name] = (key, compute())
        return cast(T, self._cache[stage_name][1])


def _count_terms(
    pipeline: Pipeline, texts: pl.Series, words: Tokens, columns: Columns | None, min_count: int = 1
) -> Counts:
    """Apply the token filters to `words`, and count the result in `columns`, if given.

    Without `columns`, terms with fewer than `min_count` tokens may be merged into a placeholder.
    """
    is_fitting = columns is None
    if is_fitting and not len(words.ids):
        raise SentclustError(
            f"No document has a word left after {pipeline.tokenizer}. Check that --text names "
            "the column with the text, and that the tokenizer suits its language."
        )
    tokens = words
    steps = [step for step in pipeline.filter if isinstance(step.method, TokenFilter)]
    for position, step in enumerate(steps, 1):
        with execute_step(step, "filter") as method:
            assert isinstance(method, TokenFilter)
            if columns is not None and position == len(steps):
                tokens = method.apply_for_terms(tokens, columns[0])
            elif min_count > 1 and position == len(steps):
                tokens = method.apply_for_frequent(tokens, min_count)
            else:
                tokens = method.apply(tokens)
        if is_fitting and not len(tokens.ids):
            raise _build_empty_corpus_error(step)
    with time_stage("count"):
        return attrs.evolve(Counts.from_tokens(tokens, columns), texts=texts, words=words)


def _select_columns(pipeline: Pipeline, counts: Counts) -> tuple[Counts, VectorizerState]:
    """Apply the column filters to training `counts`."""
    with time_stage("count"):
        statistics = Statistics.from_counts(counts)

    def count_texts(texts: pl.Series, terms: pl.Series) -> Counts:
        words = StageExecutor(texts).tokenize_documents(pipeline)
        return _count_terms(pipeline, texts, words, (terms, terms))

    # A term that occurs only within personal data gets no column, so no model can hold it.
    is_kept = count_public_documents(counts, statistics.df, count_texts) > 0
    if counts.words is not None and _get_min_count(pipeline, len(counts)) > 1:
        is_kept &= (counts.terms != TokenFilter.PLACEHOLDER_TERM).to_numpy()
    optional_steps = _list_optional_filters(pipeline, len(counts))
    for step in pipeline.filter:
        if isinstance(step.method, ColumnFilter):
            is_selected = is_kept.copy()
            with execute_step(step, "filter"):
                is_selected[is_kept] = step.method.keep(statistics.keep(is_kept))
            if step in optional_steps and not _is_clusterable(counts, is_selected, pipeline):
                continue
            is_kept = is_selected
            if not is_kept.any() and not pipeline.cluster.method.reads_words:
                raise _build_empty_corpus_error(step)
    with time_stage("count"):
        counts = counts.keep(is_kept)
    return counts, VectorizerState(counts.terms, counts.spellings, statistics.keep(is_kept))


def _get_min_count(pipeline: Pipeline, document_count: int) -> int:
    """Return the count below which the first column filter of `pipeline` drops a term."""
    methods = (step.method for step in pipeline.filter if isinstance(step.method, ColumnFilter))
    first = next(methods, None)
    return 1 if first is None or first.is_optional(document_count) else first.get_min_count()


def _list_optional_filters(pipeline: Pipeline, document_count: int) -> list[Step[Any]]:
    return [
        step
        for step in pipeline.filter
        if isinstance(step.method, ColumnFilter) and step.method.is_optional(document_count)
    ]


def _is_clusterable(counts: Counts, columns: Bools, pipeline: Pipeline) -> bool:
    """Return whether `columns` leave most documents a term, and at least k distinct term sets."""
    matrix = counts.keep(columns).matrix
    term_sets = [
        frozenset(row) for row in np.split(matrix.indices, matrix.indptr[1:-1]) if len(row)
    ]
    k = max(2, pipeline.seeded_cluster_count) if pipeline.k == "auto" else pipeline.k
    return 2 * len(term_sets) > int(np.count_nonzero(counts.lengths)) and len(set(term_sets)) >= k


def _apply_weighting(
    pipeline: Pipeline, counts: Counts, state: VectorizerState, is_fitting: bool
) -> tuple[Vectors, VectorizerState]:
    with execute_step(pipeline.weight, "weight") as weighting:
        if is_fitting:
            state = attrs.evolve(state, weight=weighting.learn(counts))
        vectors = weighting.vectorize(counts, state.statistics, state.weight)
    _require_finite(vectors, pipeline.weight)
    return vectors, state


def _apply_normalizer(
    pipeline: Pipeline, vectors: Vectors, state: VectorizerState, is_fitting: bool
) -> tuple[Vectors, VectorizerState]:
    with execute_step(pipeline.normalize, "normalize") as normalizer:
        if is_fitting and normalizer.learns:
            nonzero_vectors = vectors.select(_find_nonzero_rows(vectors))
            state = attrs.evolve(state, normalize=normalizer.learn(nonzero_vectors))
        normalized = normalizer.normalize(vectors, state.normalize)
    if normalized is not vectors:
        _require_finite(normalized, pipeline.normalize)
    return normalized, state


def _find_nonzero_rows(vectors: Vectors) -> Bools:
    """Return a mask of the `vectors` that have a token and a nonzero weight."""
    has_weight = vectors.reduce_rows(np.logical_or, lambda weights: weights != 0) > 0
    return has_weight & (vectors.counts.lengths > 0)


def _require_finite(vectors: Vectors, step: Step[Any]) -> None:
    if not np.isfinite(vectors.sparse.data).all():
        raise SentclustError(
            f"The {step.method.kind} {step.name} gave weights that are not finite numbers. "
            "Check its parameters or choose another; a matrix file may need its values unweighted."
        )


def _build_empty_corpus_error(step: Step[Any]) -> SentclustError:
    return SentclustError(
        f"No document has a word left after {step}. Leave it out (--filter none clears them all)."
    )
