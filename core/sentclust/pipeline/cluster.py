"""The clustering stage, and the guarantees that the core adds to any clusterer."""

import attrs
import numpy as np

from sentclust.config.pipeline import Pipeline
from sentclust.data.answers import Answers
from sentclust.data.arrays import Ints
from sentclust.data.clustering import Clustering, Task
from sentclust.data.vectors import Vectors
from sentclust.errors import SentclustError
from sentclust.pipeline.answers import cross_validate_clusterer, impose_answers
from sentclust.pipeline.select_k import score_k_candidates
from sentclust.pipeline.steps import execute_step
from sentclust.pipeline.vectorize import StageExecutor, VectorizerState
from sentclust.runtime.diagnostics import time_stage, warn

DOMINANT_CLUSTER_SHARE = 0.9
"""A cluster with a larger share of the documents causes a warning."""


@attrs.frozen(eq=False)
class ClusterFit:
    """The output of the clustering stage."""

    clustering: Clustering
    """With scores and a state, whether or not the clusterer returned them."""
    k: int
    k_scores: dict[int, float]
    """With `-k auto`, the score of each candidate k, best first."""


def require_distinct(distinct_count: int, pipeline: Pipeline, context: str = "") -> None:
    """Raise if `distinct_count` documents are too few for k. `context` extends the message."""
    if pipeline.scores_polarity:
        return  # Its classes are fixed in advance, so any of them may be empty.
    if pipeline.cluster.method.finds_k:
        return
    k = max(2, pipeline.seeded_cluster_count) if pipeline.k == "auto" else pipeline.k
    if distinct_count < k:
        noun = "document" if distinct_count == 1 else "documents"
        raise SentclustError(
            f"{distinct_count} distinct {noun} for {k} clusters{context}. "
            "Give more documents or a smaller -k, and check that --text names the right column."
        )


def fit_clusterer(
    pipeline: Pipeline, vectors: Vectors, vectorizer: VectorizerState, answers: Answers | None
) -> ClusterFit:
    """Cluster `vectors`, choosing k if asked. `vectorizer` vectorizes the user's words.

    The rows that `answers` knows get those labels, and `held_out_labels` has their predictions.
    """
    if not len(vectors):
        raise SentclustError(
            f"Every vector is zero after {pipeline.weight} and {pipeline.normalize}, as when each "
            "term is in every document. Choose a --weight that does not discount common terms."
        )
    with time_stage("deduplicate"):
        distinct_count = len(vectors)
        if not pipeline.cluster.method.reads_words:
            distinct_count = int(np.count_nonzero(vectors.distinct))
            require_distinct(distinct_count, pipeline, f" after the filters and {pipeline.weight}")
    k = distinct_count if pipeline.k == "auto" else pipeline.k
    task = Task(k, pipeline.seed, _vectorize_words(pipeline, vectorizer), answers)
    k_scores = {}
    if pipeline.k == "auto" and not pipeline.cluster.method.finds_k:
        k_scores = score_k_candidates(pipeline, vectors, task, distinct_count)
        min_k = len(answers.names) if answers else 0
        k_scores = {k: score for k, score in k_scores.items() if k >= min_k}
        task = attrs.evolve(task, k=next(iter(k_scores), min_k))
    with execute_step(pipeline.cluster, "cluster") as clusterer:
        clustering = clusterer.cluster(vectors, task)
        if clusterer.finds_k and answers is not None:  # Answer i must stay cluster i.
            task = attrs.evolve(task, k=max(int(np.max(clustering.labels)) + 1, len(answers.names)))
        elif clusterer.finds_k:
            clustering, found_k = _renumber_found(clustering, clusterer.has_custom_assign)
            task = attrs.evolve(task, k=found_k)
        labels = _validate_labels(np.asarray(clustering.labels), len(vectors), task.k)
    clustering = attrs.evolve(clustering, labels=labels)
    if not clusterer.has_custom_assign:
        with time_stage("assign"):
            clustering = _add_centroids(pipeline, vectors, clustering, task.k)
    if answers is not None:
        with execute_step(pipeline.cluster, "cross-validate"):
            held_out_labels = clustering.held_out_labels
            if held_out_labels is None:
                held_out_labels = cross_validate_clusterer(clusterer, vectors, task, answers)
            held_out_labels = _validate_labels(np.asarray(held_out_labels), len(vectors), task.k)
        clustering = impose_answers(clustering, answers, held_out_labels)
    return ClusterFit(clustering, task.k, k_scores)


def warn_about_sizes(pipeline: Pipeline, labels: Ints, k: int) -> None:
    """Warn if one of the `k` clusters in `labels` is empty or holds nearly every document."""
    if pipeline.scores_polarity:
        return  # A corpus can be entirely positive or entirely negative.
    sizes = np.bincount(labels[labels >= 0], minlength=k)
    if k > 1 and sizes.max() > DOMINANT_CLUSTER_SHARE * sizes.sum():
        warn(
            f"One cluster holds {sizes.max() / sizes.sum():.0%} of the documents, so this "
            "grouping says little. Try another --cluster or -k."
        )
    if not sizes.any():
        warn(f"No document got a cluster from {pipeline.cluster}. Try other parameters.")
    elif not sizes.all():
        warn(f"Only {np.count_nonzero(sizes)} of the {k} clusters have documents.")


def _renumber_found(clustering: Clustering, has_custom_assign: bool) -> tuple[Clustering, int]:
    """Renumber `clustering` without gaps, and return its k, which is 1 if all rows are noise."""
    labels = np.asarray(clustering.labels)
    # A custom `assign` keeps returning the clusterer's own numbers, so those must stay.
    if not has_custom_assign:
        used_labels = np.unique(labels[labels >= 0])
        labels = np.where(labels < 0, -1, np.searchsorted(used_labels, labels))
        names = {
            number: clustering.names[label]
            for number, label in enumerate(used_labels.tolist())
            if label in clustering.names
        }
        clustering = attrs.evolve(clustering, labels=labels, names=names)
    return clustering, int(labels.max(initial=0)) + 1


def _validate_labels(labels: Ints, row_count: int, k: int) -> Ints:
    """Return `labels` as int64, or raise if they are not one valid cluster index per row."""
    expected = f"cluster() must return labels of shape ({row_count},) in [-1, {k})"
    if labels.shape != (row_count,):
        raise ValueError(f"{expected}; got shape {labels.shape}")
    if len(invalid_labels := labels[~np.isin(labels, np.arange(-1, k))]):
        raise ValueError(f"{expected}; got {invalid_labels[0]}; or declare finds_k = True")
    return labels.astype(np.int64)


def _vectorize_words(pipeline: Pipeline, vectorizer: VectorizerState) -> dict[str, Vectors]:
    import polars as pl

    return {
        group: StageExecutor(pl.Series(words)).compute_vectors(pipeline, vectorizer)[0]
        for group, words in pipeline.words.items()
    }


def _add_centroids(
    pipeline: Pipeline, vectors: Vectors, clustering: Clustering, k: int
) -> Clustering:
    """Give equal `vectors` one label, and add the centroids and each row's cosine to its own."""
    labels = clustering.labels[vectors.first_duplicate_indices]
    state = pipeline.cluster.method.compute_centroids(vectors, labels, k)
    scores = clustering.scores
    if scores is None:
        scores = vectors.cosines_to(state["centroids"])[np.arange(len(labels)), labels]
    return attrs.evolve(clustering, labels=labels, scores=scores, state=state)
