"""The aspect stages: segment, tokenize, detect and score, for both fitting and prediction."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import TYPE_CHECKING

import attrs
import numpy as np

from sentclust.config.aspects import AspectPipeline
from sentclust.config.pipeline import Pipeline
from sentclust.data.arrays import (
    Bools,
    Floats,
    Ints,
    draw_sample_mask,
    split_row_blocks,
    unique_inverse,
)
from sentclust.data.aspects import NEGATIVE, NEUTRAL, POSITIVE, AspectSet, Detections, Mentions
from sentclust.data.segments import Segments
from sentclust.data.strings import count_bytes
from sentclust.pipeline.steps import can_overlap, execute_step
from sentclust.pipeline.vectorize import StageExecutor
from sentclust.plugin.registry import get_registry
from sentclust.runtime.background import BackgroundTasks, map_concurrently
from sentclust.runtime.diagnostics import progress, time_stage
from sentclust.runtime.threads import limit_threads

if TYPE_CHECKING:
    import polars as pl

SAMPLE_BYTES = 1 << 20
"""The text that a detector learns from, unless that is fewer than `MIN_SAMPLE_SIZE` documents."""
MIN_SAMPLE_SIZE = 200
BATCH_BYTES = 1 << 23
_BACKGROUND_BATCH_COUNT = 5
"""The batches, the sample among them, whose detections may be in memory during the fit."""
NEUTRAL_MARGIN = 0.02
"""A mention whose score is nearer than this to 0.5 is neutral."""
_CORROBORATION_FACTOR = 1.15


type _PreparedBatch = Callable[[Floats], Mentions]
"""Returns the mentions of a batch, given the scores of its documents."""


class MentionFinder:
    """Runs the aspect stages of `pipeline` on `documents`.

    `source` is the aspects to find, or a mask of the distinct documents to learn them from.
    """

    def __init__(self, pipeline: Pipeline, documents: pl.Series, source: AspectSet | Bools) -> None:
        assert pipeline.aspects is not None
        self._pipeline, self._documents = pipeline, documents
        self._stages: AspectPipeline = pipeline.aspects
        sizes = count_bytes(documents)
        self._aspects: AspectSet | None = None
        if isinstance(source, AspectSet):
            self._aspects, self._batches = source, _split_batches(np.arange(len(sizes)), sizes)
        else:
            is_sampled = _draw_sample(source, sizes, pipeline.seed)
            other_batches = _split_batches(np.flatnonzero(~is_sampled), sizes)
            self._batches = [np.flatnonzero(is_sampled), *other_batches]
        self._learning_lock = threading.Lock()
        self._segmented: dict[int, Segments] = {}
        self._futures: dict[int, Future[_PreparedBatch]] = {}
        stages = self._stages
        self._can_overlap = can_overlap(
            [pipeline.tokenizer, stages.segmenter, stages.detector, stages.scorer]
        )

    @contextmanager
    def prepare_in_background(self) -> Iterator[None]:
        """Run the stages that need no document scores on the first batches, during the block."""
        count = min(len(self._batches), _BACKGROUND_BATCH_COUNT) if self._can_overlap else 0
        with BackgroundTasks() as tasks:
            # With one thread each, the tasks never delay the fit's own parallel loops.
            with limit_threads(1):
                self._futures = {
                    index: tasks.submit(self._prepare_batch, index) for index in range(count)
                }
            yield

    def get_aspects(self) -> AspectSet:
        """Return the aspects. The first call learns them from batch 0, unless they were given."""
        with self._learning_lock:
            if self._aspects is None:
                self._segmented[0] = segments = self._segment_batch(0)
                directories = tuple(
                    item.directory for _, item in get_registry().load_all("catalogue")
                )
                task = attrs.evolve(self._stages.task, catalogues=directories)
                with execute_step(self._stages.detector, "learn aspects") as detector:
                    aspects = detector.learn(segments, task)
                    if len(set(aspects.names)) < len(aspects.names):
                        raise ValueError(f"learn() must return distinct names; got {aspects.names}")
                self._aspects = aspects
            return self._aspects

    def find_mentions(self, labels: Ints, scores: Floats, output_rows: Ints) -> Mentions:
        """Return the mentions in every document. Those of document i get the row `output_rows[i]`.

        `labels` and `scores` are the displayed cluster number and cluster score of each such row.
        """
        has_side = np.isin(labels, (NEGATIVE, POSITIVE)) & self._pipeline.scores_polarity
        document_scores = np.where(has_side, np.nan_to_num(scores, nan=0.5), 0.5)

        def find_in_batch(index: int) -> Mentions:
            future, rows = self._futures.pop(index, None), output_rows[self._batches[index]]
            finish_batch = future.result() if future else self._prepare_batch(index)
            mentions = finish_batch(document_scores[rows])
            return attrs.evolve(mentions, rows=rows.astype(np.int32)[mentions.rows])

        parts: list[Mentions] = []
        map_batches = map_concurrently if self._can_overlap else map
        with progress("aspects", len(self._documents)) as advance:
            for index, part in enumerate(map_batches(find_in_batch, range(len(self._batches)))):
                parts.append(part)
                advance(len(self._batches[index]))
        return Mentions.from_parts(parts)

    def _segment_batch(self, index: int) -> Segments:
        with execute_step(self._stages.segmenter, "segment") as segmenter:
            segments = segmenter.segment(self._documents.gather(self._batches[index]))
        tokens = StageExecutor(segments.texts).tokenize_documents(self._pipeline)
        return segments.with_tokens(tokens)

    def _prepare_batch(self, index: int) -> _PreparedBatch:
        if index == 0:
            self.get_aspects()
        segments = self._segmented.pop(index, None)
        segments = self._segment_batch(index) if segments is None else segments
        if not len(segments.tokens.ids):
            return lambda _: Mentions.from_parts([])
        aspects = self.get_aspects()
        with execute_step(self._stages.detector, "detect") as detector:
            detections = detector.detect(segments, self._stages.task, aspects)
            _validate_detections(detections, segments, len(aspects.names))
        if not len(detections):
            return lambda _: Mentions.from_parts([])
        return self._prepare_scores(segments, detections)

    def _prepare_scores(self, segments: Segments, detections: Detections) -> _PreparedBatch:
        with execute_step(self._stages.scorer, "score") as scorer:
            compute_scores = scorer.bind(segments, detections)
        with time_stage("score"):
            groups = _DetectionGroups(segments, detections)
        count = len(detections)

        def finish_batch(document_scores: Floats) -> Mentions:
            with execute_step(self._stages.scorer, "score"):
                scores = np.asarray(compute_scores(document_scores))
                if scores.shape != (count,) or not ((scores >= 0) & (scores <= 1)).all():
                    raise ValueError(f"score() must return {count} scores in [0, 1]")
                return groups.merge_scores(scores, document_scores)

        return finish_batch


def _draw_sample(is_distinct: Bools, sizes: Ints, seed: int) -> Bools:
    """Return a mask of some `is_distinct` documents, whose `sizes` total about `SAMPLE_BYTES`."""
    count, byte_count = int(is_distinct.sum()), int(sizes[is_distinct].sum())
    sample_size = max(MIN_SAMPLE_SIZE, int(SAMPLE_BYTES * count / max(byte_count, 1)))
    mask = is_distinct.copy()
    mask[is_distinct] = draw_sample_mask(count, sample_size, seed)
    return mask


def _split_batches(rows: Ints, sizes: Ints) -> list[Ints]:
    """Split `rows` into batches of about `BATCH_BYTES`, given the `sizes` of all documents."""
    offsets = np.append(0, np.cumsum(sizes[rows] + 1))
    return [rows[start:stop] for start, stop in split_row_blocks(offsets, BATCH_BYTES)]


def _validate_detections(detections: Detections, segments: Segments, aspect_count: int) -> None:
    """Raise if an index of `detections` is out of range, because a scorer's kernel checks none."""
    for field, count in (("aspects", aspect_count), ("segments", len(segments))):
        indices = getattr(detections, field)
        if len(indices) and not 0 <= indices.min() <= indices.max() < count:
            raise ValueError(f"detect() must return {field} in [0, {count})")
    offsets, starts, stops = segments.tokens.offsets, detections.starts, detections.stops
    is_inside = (offsets[detections.segments] <= starts) & (
        stops <= offsets[1:][detections.segments]
    )
    if not ((starts < 0) | (is_inside & (starts < stops))).all():
        raise ValueError("detect() must return terms inside their segments, or starts of -1")


class _DetectionGroups:
    """Groups `detections` by segment and aspect. Each group is a mention. It keeps no text."""

    def __init__(self, segments: Segments, detections: Detections) -> None:
        aspect_count = int(detections.aspects.max()) + 1
        keys = detections.segments.astype(np.int64) * aspect_count + detections.aspects
        distinct_keys, self._groups = unique_inverse(keys)
        indices, aspects = np.divmod(distinct_keys, aspect_count)
        columns = (
            segments.rows[indices],
            aspects,
            segments.starts[indices],
            segments.ends[indices],
        )
        self._rows, self._aspects, self._starts, self._ends = (c.astype(np.int32) for c in columns)
        # A clear mention has several terms and its segment to itself.
        confidences = np.zeros(len(indices))
        np.maximum.at(confidences, self._groups, detections.confidences)
        corroborations = np.where(np.bincount(self._groups) > 1, _CORROBORATION_FACTOR, 1)
        self._clarities = confidences * corroborations / np.sqrt(np.bincount(indices)[indices])

    def merge_scores(self, scores: Floats, document_scores: Floats) -> Mentions:
        """Return the mentions, given the detections' `scores`. The more decided ones weigh more."""
        weights = np.abs(scores - 0.5) + 1e-3
        merged = np.bincount(self._groups, weights * scores) / np.bincount(self._groups, weights)
        sides = np.where(merged < 0.5, NEGATIVE, POSITIVE)
        sentiments = np.where(np.abs(merged - 0.5) < NEUTRAL_MARGIN, NEUTRAL, sides)
        # A mention is also clearer in a review on the same side.
        agreements = 1 + np.sign(merged - 0.5) * (document_scores[self._rows] - 0.5)
        return Mentions(
            rows=self._rows,
            aspects=self._aspects,
            sentiments=sentiments.astype(np.int8),
            scores=merged.astype(np.float32),
            clarities=(self._clarities * agreements).astype(np.float32),
            starts=self._starts,
            ends=self._ends,
        )
