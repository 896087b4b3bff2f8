"""Running pipelines on a corpus: sort, sample, fit, assign, name, evaluate."""

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING

import attrs
import numpy as np

from sentclust.config.pipeline import Pipeline
from sentclust.config.validation import validate_corpus, validate_fit
from sentclust.data.answers import Answers
from sentclust.data.arrays import Bools, Ints, draw_sample_mask
from sentclust.data.clustering import Clustering, Name, Outcome
from sentclust.data.corpus import Corpus
from sentclust.data.counts import Counts
from sentclust.data.vectors import Vectors
from sentclust.errors import SentclustError
from sentclust.pipeline.answers import (
    encode_answers,
    select_fitted_answers,
)
from sentclust.pipeline.assign import (
    Assigner,
    Batch,
    assign_pending,
    tokenize_batches,
    vectorize_batches,
)
from sentclust.pipeline.cluster import fit_clusterer, require_distinct, warn_about_sizes
from sentclust.pipeline.evaluate import compute_scores
from sentclust.pipeline.ordering import SortedCorpus
from sentclust.pipeline.output import PipelineFit, RunOutput, build_output, name_clusters
from sentclust.pipeline.segment import MentionFinder
from sentclust.pipeline.steps import can_overlap, execute_step
from sentclust.pipeline.vectorize import StageExecutor, VectorizerState
from sentclust.plugin.clusterer import Clusterer
from sentclust.runtime.background import BackgroundTasks
from sentclust.runtime.diagnostics import progress, time_stage, warn

if TYPE_CHECKING:
    import polars as pl


@attrs.frozen(eq=False)
class Partition:
    """The part of a clustering that evaluators need, which a grid stores for each cell."""

    labels: Ints
    """The clusterer's own numbers, or -1, in the corpus's order."""
    k: int
    names: dict[int, str]
    """The names that the clusterer itself gave, by cluster."""
    noise_count: int = 0
    """The number of documents that the clusterer was given and labelled -1."""


def get_sample_key(clusterer: Clusterer, row_count: int, seed: int) -> tuple[int, int, bool] | None:
    """Return what determines the sample of `row_count` documents, or None if all are used.

    The key is the sample size, `seed`, and whether duplicate texts may be drawn. They would
    displace other documents, so they are drawn only where class shares are estimated.
    """
    if clusterer.sample and clusterer.sample < row_count:
        return clusterer.sample, seed, clusterer.score_kind == "polarity"
    return None


class Runner:
    """Runs any number of pipelines on one corpus, sharing their common work.

    Warnings and timings go to the caller's `Diagnostics`.
    """

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._sorted = SortedCorpus(corpus)
        self._cached_sample: tuple[Hashable, StageExecutor, Bools] | None = None

    def run_pipeline(self, pipeline: Pipeline) -> RunOutput:
        """Fit `pipeline`, then assign, name and evaluate every document."""
        if pipeline.aspects is None:
            return self._cluster_documents(pipeline)
        validate_corpus(pipeline, self._corpus)
        with time_stage("sort"):
            documents = self._sorted.documents
        assert not isinstance(documents, Counts)
        finder = MentionFinder(pipeline, documents, self._sorted.is_distinct)
        with finder.prepare_in_background():
            output = self._cluster_documents(pipeline)
            mentions = finder.find_mentions(
                output.labels, output.cluster_scores, self._sorted.order
            )
        return attrs.evolve(output, aspects=finder.get_aspects(), mentions=mentions)

    def _cluster_documents(self, pipeline: Pipeline) -> RunOutput:
        main_fit, batches = self._fit_and_prepare(pipeline)
        topic_fits = [self._fit_topics(pipeline.topics)] if pipeline.topics else []
        self._assign_remaining([main_fit, *topic_fits], batches)
        topics = build_output(self._sorted, topic_fits[0], None) if topic_fits else None
        return build_output(self._sorted, main_fit, topics)

    def score_pipeline(self, pipeline: Pipeline) -> tuple[dict[str, float], Partition]:
        """Return the `scores` of `run_pipeline` and the partition, skipping all other work."""
        fit = self._fit_pipeline(pipeline)
        self._assign_remaining([fit])
        labels, clustering, k = fit.assigner.labels, fit.cluster_fit.clustering, fit.cluster_fit.k
        noise_count = int(np.count_nonzero(clustering.labels < 0))
        if unassigned_count := np.count_nonzero(labels < 0) - noise_count:
            warn(f"Documents with no usable word, and so no cluster: {unassigned_count:,}.")
        own_names = {int(cluster): name.text for cluster, name in clustering.names.items()}
        partition = Partition(labels[np.argsort(self._sorted.order)], k, own_names, noise_count)
        scores = self._evaluate_labels(pipeline, labels, k, (fit.vectors, fit.rows), clustering)
        return scores, partition

    def score_partition(self, pipeline: Pipeline, partition: Partition) -> dict[str, float]:
        """Evaluate a `partition` that `pipeline` produced earlier, without clustering again."""
        labels, k = partition.labels[self._sorted.order], partition.k
        evaluators = [step.method for step in pipeline.evaluate]
        if not any(evaluator.needs_vectors or evaluator.needs_names for evaluator in evaluators):
            return self._evaluate_labels(pipeline, labels, k, None, None)
        executor, is_sampled = self._get_sample(pipeline)
        vectors, is_assignable = executor.select_assignable(
            executor.compute_vectors(pipeline)[0], pipeline
        )
        rows = np.flatnonzero(is_sampled)[is_assignable]
        own_names = {cluster: Name(text) for cluster, text in partition.names.items()}
        clustering = Clustering(labels[rows], names=own_names)
        return self._evaluate_labels(pipeline, labels, k, (vectors, rows), clustering)

    def _evaluate_labels(
        self,
        pipeline: Pipeline,
        labels: Ints,
        k: int,
        fitted: tuple[Vectors, Ints] | None,
        clustering: Clustering | None,
    ) -> dict[str, float]:
        """Score `labels`, which are in content order. The namer runs only if it is needed."""
        names = tuple(map(str, range(k)))
        if fitted and clustering and any(step.method.needs_names for step in pipeline.evaluate):
            names = tuple(
                name.text for name in name_clusters(self._sorted, pipeline, fitted, clustering, k)
            )
        classes = (self._sorted.classes, self._sorted.class_names)
        return compute_scores(pipeline, Outcome(labels, names, *classes, fitted, pipeline.seed))

    def _fit_and_prepare(self, pipeline: Pipeline) -> tuple[PipelineFit, list[Batch]]:
        """Fit `pipeline` with the known answers, and meanwhile vectorize some unsampled rows."""
        answers = self._start_fit(pipeline, self._corpus.answers)
        documents = self._sorted.documents
        executor, is_sampled = self._get_sample(pipeline, answers)
        if isinstance(documents, Counts) or not can_overlap(pipeline.iter_steps()):
            return self._fit_sample(pipeline, answers), []
        with BackgroundTasks() as tasks:
            # Imports hold the GIL, which the tokenizer often releases.
            sample_tokens = tasks.submit(executor.tokenize_documents, pipeline)
            with execute_step(pipeline.cluster, "load"):
                import scipy.sparse  # noqa: F401
            with progress("tokenize"):
                sample_tokens.result()
            if is_sampled.all() or pipeline.topics:
                return self._fit_sample(pipeline, answers), []
            tokenized = tasks.submit(tokenize_batches, documents, ~is_sampled, pipeline)
            _, state = self._vectorize_sample(pipeline, executor)
            vectorized = tasks.submit(
                lambda: vectorize_batches(tokenized.result(), pipeline, state)
            )
            return self._fit_sample(pipeline, answers), vectorized.result()

    def _fit_pipeline(self, pipeline: Pipeline) -> PipelineFit:
        return self._fit_sample(pipeline, self._start_fit(pipeline, None))

    def _start_fit(self, pipeline: Pipeline, known_values: pl.Series | None) -> Answers | None:
        """Validate `pipeline` and draw its sample. Return the encoded `known_values`."""
        row_count = len(self._corpus)
        if not row_count:
            raise SentclustError("There are no documents. Give at least two.")
        validate_corpus(pipeline, self._corpus)
        answers = None
        if known_values is not None:
            answers = encode_answers(pipeline, known_values, self._sorted)
        validate_fit(pipeline, row_count)
        if self._corpus.labels is not None and not self._sorted.class_names:
            warn("No row has a label, so there are no scores. Check --label.")
        with time_stage("sort"):
            self._get_sample(pipeline, answers)
        return answers

    def _vectorize_sample(
        self, pipeline: Pipeline, executor: StageExecutor
    ) -> tuple[Vectors, VectorizerState]:
        distinct_count, columns = int(self._sorted.is_distinct.sum()), self._corpus.text_columns
        # With no token at all, the tokenizer's error is more specific.
        is_matrix = isinstance(self._sorted.documents, Counts)
        if distinct_count > 1 or is_matrix or len(executor.tokenize_documents(pipeline).ids):
            context = f" in the column {', '.join(map(repr, columns))}" if columns else ""
            require_distinct(distinct_count, pipeline, context)
        return executor.compute_vectors(pipeline)

    def _fit_sample(self, pipeline: Pipeline, answers: Answers | None) -> PipelineFit:
        executor, is_sampled = self._get_sample(pipeline, answers)
        vectors, vectorizer = self._vectorize_sample(pipeline, executor)
        with time_stage("deduplicate"):
            vectors, is_assignable = executor.select_assignable(vectors, pipeline)
        rows = np.flatnonzero(is_sampled)[is_assignable]
        fitted_answers = select_fitted_answers(answers, rows) if answers else None
        cluster_fit = fit_clusterer(pipeline, vectors, vectorizer, fitted_answers)
        assigner = Assigner(pipeline, vectorizer, cluster_fit.clustering.state, ~is_sampled)
        assigner.record_clustering(rows, cluster_fit.clustering)
        if not is_sampled.all():
            warn(
                f"Fitted on {is_sampled.sum():,} of the {len(is_sampled):,} documents, "
                "and applied to the rest."
            )
        return PipelineFit(vectors, rows, cluster_fit, assigner, answers)

    def _fit_topics(self, pipeline: Pipeline) -> PipelineFit:
        try:
            return self._fit_pipeline(pipeline)
        except SentclustError as error:
            # The original remedy names flags that do not apply to this pipeline.
            cause = str(error).partition(". ")[0].rstrip(".")
            raise SentclustError(
                f"--topics {pipeline.k}: {cause}. Ask for fewer topics, or leave --topics out."
            ) from error

    def _get_sample(
        self, pipeline: Pipeline, answers: Answers | None = None
    ) -> tuple[StageExecutor, Bools]:
        """Return the executor of the documents that `pipeline` is fitted on, and their mask."""
        documents = self._sorted.documents
        key = get_sample_key(pipeline.cluster.method, len(documents), pipeline.seed)
        cache_key = key and (key, answers)
        if self._cached_sample is None or self._cached_sample[0] != cache_key:
            mask = np.ones(len(documents), bool)
            if key is not None:
                sample_size, seed, draws_duplicates = key
                mask = mask if draws_duplicates else self._sorted.is_distinct.copy()
                if not draws_duplicates and 2 * mask.sum() <= sample_size:
                    # A second copy lets a repeated text's words pass a document-frequency filter.
                    mask[1:] |= mask[:-1].copy()
                mask[mask] = draw_sample_mask(int(mask.sum()), sample_size, seed)
                if answers is not None:
                    mask = answers.extend_sample(mask, sample_size, seed)
                if isinstance(documents, Counts):
                    documents = documents.select(mask)
                else:
                    documents = documents.filter(mask)
            self._cached_sample = (cache_key, StageExecutor(documents), mask)
        return self._cached_sample[1:]

    def _assign_remaining(self, fits: list[PipelineFit], prepared: Sequence[Batch] = ()) -> None:
        assign_pending(self._sorted.documents, [fit.assigner for fit in fits], prepared)
        for fit in fits:
            warn_about_sizes(fit.assigner.pipeline, fit.assigner.labels, fit.cluster_fit.k)
