"""The output of a fitted pipeline: names, displayed numbers and scores."""

import attrs
import numpy as np

from sentclust.config.pipeline import Pipeline
from sentclust.data.answers import Answers, CrossValidation
from sentclust.data.arrays import Floats, Ints, State
from sentclust.data.aspects import AspectSet, Mentions
from sentclust.data.clustering import Clustering, Name, Outcome
from sentclust.data.counts import Counts
from sentclust.data.vectors import Vectors
from sentclust.pipeline.answers import record_answers, score_cross_validation
from sentclust.pipeline.assign import Assigner
from sentclust.pipeline.cluster import ClusterFit
from sentclust.pipeline.evaluate import compute_scores
from sentclust.pipeline.ordering import SortedCorpus
from sentclust.pipeline.privacy import redact_names, remove_single_use_phrases
from sentclust.pipeline.steps import execute_step
from sentclust.pipeline.vectorize import StageExecutor, VectorizerState


@attrs.frozen(eq=False)
class TrainingData:
    """The documents that a pipeline was fitted on, for maps and dendrograms."""

    vectors: Vectors
    rows: Ints
    """For each of `vectors`, its row in the corpus."""
    tree: Floats | None
    """A tree method's SciPy linkage matrix, whose leaves are `vectors`."""
    k_scores: dict[int, float]
    """With `-k auto`, the score of each candidate k, best first."""


@attrs.frozen(eq=False)
class RunOutput:
    """Everything that one pipeline produced. Per-document arrays are in the corpus's order."""

    pipeline: Pipeline
    vectorizer: VectorizerState
    state: State
    """What the clusterer learned."""
    numbers: Ints
    """The displayed number of each of the clusterer's own clusters."""
    names: tuple[Name, ...]
    """Indexed by displayed number."""
    labels: Ints
    """Displayed numbers, or -1."""
    cluster_scores: Floats
    typicality: Floats
    scores: dict[str, float]
    outcome: Outcome
    training_data: TrainingData
    topics: RunOutput | None
    aspects: AspectSet | None = None
    mentions: Mentions | None = None
    cross_validation: CrossValidation | None = None


@attrs.frozen(eq=False)
class PipelineFit:
    """A pipeline after its clustering stage. Rows are in content order."""

    vectors: Vectors
    rows: Ints
    """For each of `vectors`, its index among the sorted documents."""
    cluster_fit: ClusterFit
    assigner: Assigner
    answers: Answers | None
    """For all the sorted documents."""


def _build_outcome(corpus: SortedCorpus, fit: PipelineFit, names: list[Name]) -> Outcome:
    """Return what evaluators see: predictions, and never the known answers themselves."""
    labels = fit.assigner.labels.copy()
    held_out_labels = fit.cluster_fit.clustering.held_out_labels
    if held_out_labels is not None:
        labels[fit.rows] = held_out_labels
    return Outcome(
        labels,
        tuple(name.text for name in names),
        corpus.classes,
        corpus.class_names,
        (fit.vectors, fit.rows),
        fit.assigner.pipeline.seed,
    )


def build_output(corpus: SortedCorpus, fit: PipelineFit, topics: RunOutput | None) -> RunOutput:
    """Name, number and evaluate the clusters of `fit`, and restore the order of `corpus`."""
    assigner, order = fit.assigner, corpus.order
    clustering, k = fit.cluster_fit.clustering, fit.cluster_fit.k
    names = name_clusters(corpus, assigner.pipeline, (fit.vectors, fit.rows), clustering, k)
    names = _remove_private_keywords(fit, names)
    outcome = _build_outcome(corpus, fit, names)
    cross_validation = None
    if fit.answers is not None:
        record_answers(assigner, fit.answers, outcome.clusters)
        cross_validation = score_cross_validation(fit.answers, outcome.clusters, fit.rows)
    numbers = _number_clusters(assigner.labels, names)
    names = _fill_empty_names([names[cluster] for cluster in np.argsort(numbers)])
    labels, predictions = np.append(numbers, -1)[np.stack([assigner.labels, outcome.clusters])]
    inverse_order = np.argsort(order)
    return RunOutput(
        pipeline=assigner.pipeline,
        vectorizer=assigner.vectorizer,
        state=assigner.state,
        numbers=numbers,
        names=tuple(names),
        labels=labels[inverse_order],
        cluster_scores=assigner.scores[inverse_order],
        typicality=assigner.typicality[inverse_order],
        scores=compute_scores(assigner.pipeline, outcome),
        outcome=attrs.evolve(outcome, clusters=predictions, names=tuple(n.text for n in names)),
        training_data=TrainingData(
            fit.vectors,
            order[fit.rows],
            fit.cluster_fit.clustering.tree,
            fit.cluster_fit.k_scores,
        ),
        topics=topics,
        cross_validation=cross_validation,
    )


def name_clusters(
    corpus: SortedCorpus,
    pipeline: Pipeline,
    fitted: tuple[Vectors, Ints],
    clustering: Clustering,
    k: int,
) -> list[Name]:
    """Name the `k` clusters of the `fitted` vectors and rows; with `vectors=`, by the texts."""
    (vectors, rows), texts = fitted, corpus.original.documents
    if corpus.original.vectors is not None and not isinstance(texts, Counts):
        vectors, _ = StageExecutor(texts.gather(corpus.order[rows])).compute_vectors(pipeline)
    with execute_step(pipeline.name, "name") as namer:
        names = namer.name(vectors, clustering, k)
        if len(names) != k:
            raise ValueError(f"name() must return {k} names; got {len(names)}")
    return names


def _remove_private_keywords(fit: PipelineFit, names: list[Name]) -> list[Name]:
    """Remove personal data from `names`, and single-use words if the filters removed those."""
    names = redact_names(names)
    words, pipeline = fit.vectors.counts.words, fit.assigner.pipeline
    if words is None or (fit.assigner.vectorizer.statistics.df < 2).any():
        return names
    return remove_single_use_phrases(
        names, words, lambda phrases: StageExecutor(phrases).tokenize_documents(pipeline)
    )


def _fill_empty_names(names: list[Name]) -> list[Name]:
    """Give each of `names`, in displayed order, the text `cluster NUMBER` if it has none."""
    used_texts, filled_names = {name.text for name in names}, []
    for number, name in enumerate(names):
        # A known answer can have the same form, if it comes from the output of an earlier run.
        suffix = " (2)" if f"cluster {number}" in used_texts else ""
        filled_names.append(attrs.evolve(name, text=name.text or f"cluster {number}{suffix}"))
    return filled_names


def _number_clusters(labels: Ints, names: list[Name]) -> Ints:
    """Return each cluster's displayed number: by `Name.position`, then descending size."""
    k = len(names)
    sizes = np.bincount(labels[labels >= 0], minlength=k)
    first_rows = np.full(k + 1, len(labels))  # The last element receives the label -1.
    np.minimum.at(first_rows, labels, np.arange(len(labels)))
    positions = [np.inf if name.position is None else name.position for name in names]
    return np.argsort(np.lexsort((first_rows[:k], -sizes, np.array(positions))))
