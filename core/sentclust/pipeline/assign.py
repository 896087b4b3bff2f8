"""Assigning documents with a fitted pipeline: for `predict`, and for rows outside a sample."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING

import attrs
import numpy as np

from sentclust.config.pipeline import Pipeline
from sentclust.data.arrays import Bools, Floats, Ints, State, split_row_blocks
from sentclust.data.clustering import Clustering
from sentclust.data.counts import Counts
from sentclust.data.strings import count_bytes, take_strings
from sentclust.pipeline.steps import can_overlap, execute_step
from sentclust.pipeline.vectorize import StageExecutor, VectorizerState
from sentclust.runtime.background import map_concurrently
from sentclust.runtime.diagnostics import progress

if TYPE_CHECKING:
    import polars as pl

BATCH_BYTES = 1 << 25
"""The most bytes of text in a batch, which bounds the memory."""
_PREPARED_BATCH_COUNT = 2
_ROW_OVERHEAD_BYTES = 64
"""Added to each row's size, so that a batch of very short rows is bounded too."""


@attrs.define(eq=False)
class Assigner:
    """Collects the label and scores of each document, as one fitted pipeline assigns them."""

    pipeline: Pipeline
    vectorizer: VectorizerState
    state: State
    """What the clusterer learned."""
    is_pending: Bools
    """For each document, whether `assign_pending` must assign it."""
    is_new_corpus: bool = False
    """Whether the documents are from outside the corpus that the pipeline was fitted on."""
    labels: Ints = attrs.field(init=False)
    """The clusterer's own cluster indices, or -1."""
    scores: Floats = attrs.field(init=False)
    typicality: Floats = attrs.field(init=False)

    def __attrs_post_init__(self) -> None:
        row_count = len(self.is_pending)
        self.labels = np.full(row_count, -1)
        self.scores = np.full(row_count, np.nan)
        self.typicality = np.full(row_count, np.nan)

    def record_clustering(self, rows: Ints, clustering: Clustering) -> None:
        """Store `clustering` as the result for the documents at the indices `rows`."""
        self.labels[rows] = clustering.labels
        if clustering.scores is not None:
            self.scores[rows] = np.where(clustering.labels < 0, np.nan, clustering.scores)
        typicality = clustering.typicality
        self.typicality[rows] = self.scores[rows] if typicality is None else typicality

    def assign_batch(self, executor: StageExecutor, rows: Ints) -> None:
        """Assign the documents of `executor`, which are at the indices `rows`."""
        vectors, _ = executor.compute_vectors(self.pipeline, self.vectorizer)
        vectors, is_assignable = executor.select_assignable(vectors, self.pipeline)
        if is_assignable.any():
            with execute_step(self.pipeline.cluster, "assign") as clusterer:
                assign = clusterer.predict if self.is_new_corpus else clusterer.assign
                self.record_clustering(rows[is_assignable], assign(vectors, self.state))


@attrs.frozen(eq=False)
class Batch:
    """Documents that are assigned together."""

    rows: Ints
    executor: StageExecutor


def assign_pending(
    documents: pl.Series | Counts, assigners: Sequence[Assigner], prepared: Sequence[Batch] = ()
) -> None:
    """Assign the pending `documents` in batches, each tokenized once for all `assigners`.

    The rows of the `prepared` batches must be pending for all `assigners`.
    """

    def assign_batch(batch: Batch) -> int:
        for assigner in assigners:
            if assigner.is_pending[batch.rows[0]]:
                assigner.assign_batch(batch.executor, batch.rows)
        batch.executor.clear_cache()
        return len(batch.rows)

    # Bit i of a row's mask is set if assigners[i] needs it. A batch holds rows with equal masks.
    row_masks = np.sum([item.is_pending << bit for bit, item in enumerate(assigners)], axis=0)
    with progress("assign", int(np.count_nonzero(row_masks))) as advance:
        for batch in prepared:
            row_masks[batch.rows] = 0
        masks = range(1, 1 << len(assigners))
        batches = chain(prepared, *(iter_batches(documents, row_masks == mask) for mask in masks))
        steps = chain.from_iterable(assigner.pipeline.iter_steps() for assigner in assigners)
        map_batches = map_concurrently if can_overlap(steps) else map
        for row_count in map_batches(assign_batch, batches):
            advance(row_count)


def tokenize_batches(documents: pl.Series, is_selected: Bools, pipeline: Pipeline) -> list[Batch]:
    """Return the first batches of the selected `documents`, tokenized for `pipeline`."""
    batches = list(islice(iter_batches(documents, is_selected), _PREPARED_BATCH_COUNT))
    for batch in batches:
        batch.executor.tokenize_documents(pipeline)
    return batches


def vectorize_batches(
    batches: list[Batch], pipeline: Pipeline, state: VectorizerState
) -> list[Batch]:
    """Return `batches`, whose executors now hold their vectors under `pipeline` and `state`."""
    for batch in batches:
        batch.executor.compute_vectors(pipeline, state)
    return batches


def iter_batches(documents: pl.Series | Counts, is_selected: Bools) -> Iterator[Batch]:
    """Yield the `documents` where the mask `is_selected` is true, in batches of bounded size."""
    rows = np.flatnonzero(is_selected)
    if not len(rows):
        return
    if isinstance(documents, Counts):
        yield Batch(rows, StageExecutor(documents.select(is_selected)))
    else:
        row_bytes = count_bytes(documents)[rows] + _ROW_OVERHEAD_BYTES
        offsets = np.append(0, np.cumsum(row_bytes, dtype=np.int64))
        # Equal batches finish together, and each one repeats the work on its vocabulary.
        batch_count = math.ceil(offsets[-1] / BATCH_BYTES)
        for start, stop in split_row_blocks(offsets, math.ceil(offsets[-1] / batch_count)):
            yield Batch(rows[start:stop], StageExecutor(take_strings(documents, rows[start:stop])))
