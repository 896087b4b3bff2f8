"""What the core does with known answers: encoding them, imposing them and cross-validating."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import attrs
import numpy as np

from sentclust.config.pipeline import Pipeline
from sentclust.config.presets import find_default_preset
from sentclust.config.validation import validate_learning
from sentclust.data.answers import POLARITY_NAMES, Answers, CrossValidation
from sentclust.data.arrays import Ints
from sentclust.data.clustering import Clustering, Name, Task
from sentclust.data.labels import map_labels_to_polarity
from sentclust.data.vectors import Vectors
from sentclust.errors import SentclustError, UsageError
from sentclust.pipeline.assign import Assigner
from sentclust.pipeline.ordering import SortedCorpus
from sentclust.plugin.clusterer import Clusterer
from sentclust.runtime.diagnostics import warn

if TYPE_CHECKING:
    import polars as pl

MAX_ANSWER_NAMES = 200
"""More distinct values than this are identifiers or free text, not topic names."""
_POLARITY_SCORES = np.array([0.0, 1.0, 0.5])
"""The `cluster_score` of a known row, for each of `POLARITY_NAMES`."""
_MAX_LISTED_VALUES = 8
_MAX_LISTED_LENGTH = 30


def encode_answers(pipeline: Pipeline, values: pl.Series, corpus: SortedCorpus) -> Answers:
    """Return the `values` of `--learn-from` as clusters of `pipeline`, in the order of `corpus`."""
    validate_learning(pipeline)
    distinct_values = values.drop_nulls().unique().sort().to_list()
    if pipeline.scores_polarity:
        names = POLARITY_NAMES[: 2 if pipeline.k == 2 else 3]
        value_names = _parse_polarities(distinct_values)
    else:
        names, value_names = tuple(distinct_values), distinct_values
        _validate_topic_names(pipeline, names)
    indices = np.array([*(names.index(name) if name in names else -1 for name in value_names), -1])
    labels = indices[(values.rank("dense").cast(int) - 1).fill_null(-1).to_numpy()]
    if skipped_count := values.count() - np.count_nonzero(labels >= 0):
        if not (labels >= 0).any():
            raise UsageError("--learn-from: every answer is neutral, and -k 2 has no such cluster.")
        warn(
            f"Neutral or 3-star answers: {skipped_count:,}. -k 2 has no neutral cluster, so those "
            "rows get a side from their text."
        )
    return Answers.from_labels(names, labels[corpus.order], np.cumsum(corpus.is_distinct))


def select_fitted_answers(answers: Answers, rows: Ints) -> Answers:
    """Return the `answers` of the fitted `rows`, or raise if none of those is known."""
    fitted_answers = answers.select_rows(rows)
    if not fitted_answers.is_known.any():
        raise SentclustError(
            "--learn-from: no row with an answer has a usable word. Label rows that have text."
        )
    return fitted_answers


def cross_validate_clusterer(
    clusterer: Clusterer, vectors: Vectors, task: Task, answers: Answers
) -> Ints:
    """Return each known row's label from a fit of `clusterer` without the `answers` of its fold."""
    held_out_labels = np.full(len(vectors), -1)
    for is_held_out, training_answers in answers.iter_folds():
        clustering = clusterer.cluster(vectors, attrs.evolve(task, answers=training_answers))
        held_out_labels[is_held_out] = np.asarray(clustering.labels)[is_held_out]
    return held_out_labels


def impose_answers(clustering: Clustering, answers: Answers, held_out_labels: Ints) -> Clustering:
    """Return `clustering` with the labels of `answers`, and their names where it has none.

    Its `held_out_labels` then has a prediction for every row, known or not.
    """
    names = {index: Name(name) for index, name in enumerate(answers.names)}
    return attrs.evolve(
        clustering,
        labels=np.where(answers.is_known, answers.labels, clustering.labels),
        names=names | dict(clustering.names),
        held_out_labels=np.where(answers.is_known, held_out_labels, clustering.labels),
    )


def record_answers(assigner: Assigner, answers: Answers, predicted_labels: Ints) -> None:
    """Give each known row of `assigner` its answer, with the score of a certain row.

    A row whose answer is not in `predicted_labels` becomes the least typical, so it is not quoted.
    """
    is_known = answers.is_known
    labels = answers.labels[is_known]
    assigner.labels[is_known] = labels
    assigner.scores[is_known] = _POLARITY_SCORES[labels] if assigner.pipeline.scores_polarity else 1
    is_atypical = is_known & (predicted_labels != answers.labels)
    assigner.typicality[is_atypical] = np.nanmin(assigner.typicality, initial=0) - 1


def score_cross_validation(answers: Answers, predicted_labels: Ints, rows: Ints) -> CrossValidation:
    """Compare `predicted_labels` with `answers`, at the known ones of the fitted `rows`."""
    rows = rows[answers.is_known[rows]]
    return CrossValidation(
        known_count=int(np.count_nonzero(answers.is_known)),
        tested_count=len(rows),
        accuracy=float(np.mean(predicted_labels[rows] == answers.labels[rows])),
        majority_baseline=float(np.bincount(answers.labels[rows]).max() / len(rows)),
    )


def _parse_polarities(values: Sequence[str]) -> list[str]:
    if list(values) in (["1"], ["1", "2"]):
        raise UsageError(
            f"--learn-from: the answers ({_format_values(values)}) could be star ratings or class "
            "codes. Write pos and neg instead, or label rows of the other side too."
        )
    if (polarities := map_labels_to_polarity(values)) is None:
        unusable = [value for value in values if map_labels_to_polarity([value]) is None]
        raise UsageError(
            f"--learn-from: cannot read {_format_values(unusable or values)} as sentiment. Use one "
            "scale: 1 to 5 stars, pos/neg/neutral, 1/0 or 1/0/-1, with unknown cells empty. For "
            f"topic names, add --preset {find_default_preset('text', 'auto')}."
        )
    return polarities


def _validate_topic_names(pipeline: Pipeline, names: Sequence[str]) -> None:
    if len(names) > MAX_ANSWER_NAMES:
        raise UsageError(
            f"--learn-from has {len(names):,} distinct values, and the maximum is "
            f"{MAX_ANSWER_NAMES}. Name a column of topic names."
        )
    if pipeline.k != "auto" and pipeline.k < len(names):
        raise UsageError(
            f"-k {pipeline.k} is too few for the {len(names)} names in --learn-from "
            f"({_format_values(names)}). Give -k {len(names)} or more."
        )


def _format_values(values: Sequence[str]) -> str:
    listed = ", ".join(repr(value[:_MAX_LISTED_LENGTH]) for value in values[:_MAX_LISTED_VALUES])
    return f"{listed}, ..." if len(values) > _MAX_LISTED_VALUES else listed
