"""Assigning new documents with a fitted model."""

import attrs
import numpy as np

from sentclust.data.arrays import Floats, Ints
from sentclust.data.aspects import Mentions
from sentclust.data.corpus import Corpus
from sentclust.data.counts import Counts
from sentclust.errors import SentclustError, UsageError
from sentclust.model.model import FittedModel
from sentclust.pipeline.assign import Assigner, assign_pending
from sentclust.pipeline.segment import MentionFinder
from sentclust.runtime.diagnostics import Diagnostics, record_diagnostics, warn

_MIN_ROWS_FOR_VOCABULARY_WARNING = 11
"""In a smaller batch, it is not suspicious that no document is assigned."""


@attrs.frozen(eq=False)
class Predictions:
    """A model's output for each document. It refers to no corpus or model, so it pickles small."""

    labels: Ints
    """Displayed cluster numbers, or -1."""
    cluster_scores: Floats
    typicality: Floats
    warnings: list[str]
    topics: Predictions | None
    mentions: Mentions | None = None


def assign_corpus(model: FittedModel, corpus: Corpus) -> Predictions:
    """Assign each document of `corpus` with `model`, and with its topic model if it has one."""
    _validate_input(model, corpus)
    models = [model, model.topics] if model.topics else [model]
    all_rows = np.ones(len(corpus), bool)
    assigners = [
        Assigner(item.pipeline, item.vectorizer, item.state, all_rows, is_new_corpus=True)
        for item in models
    ]
    with record_diagnostics(diagnostics := Diagnostics(list(corpus.warnings))):
        assign_pending(corpus.stage_input, assigners)
        for assigner in assigners:
            _warn_about_assignment(assigner)
    predictions = None
    for item, assigner in reversed(list(zip(models, assigners, strict=True))):
        labels = _renumber_labels(item, assigner.labels)
        predictions = Predictions(
            labels, assigner.scores, assigner.typicality, diagnostics.warnings, topics=predictions
        )
    assert predictions is not None
    if model.aspects is not None and not isinstance(documents := corpus.documents, Counts):
        finder = MentionFinder(model.pipeline, documents, model.aspects)
        rows = np.arange(len(corpus))
        with record_diagnostics(diagnostics):
            mentions = finder.find_mentions(predictions.labels, predictions.cluster_scores, rows)
        predictions = attrs.evolve(predictions, mentions=mentions)
    return predictions


def _validate_input(model: FittedModel, corpus: Corpus) -> None:
    """Raise unless `corpus` is the kind of input that `model` was fitted on."""
    documents, column_count = corpus.stage_input, model.fitted_on
    if not isinstance(documents, Counts):
        if isinstance(column_count, int):
            raise UsageError(
                "The model was fitted on a matrix or vectors: give it those, not text."
            )
    elif not isinstance(column_count, int):
        raise UsageError("The model was fitted on text: give it text, not a matrix.")
    elif len(documents.terms) != column_count and "terms" not in corpus.source:
        raise UsageError(
            f"The model was fitted on a matrix of {column_count:,} columns, and this has "
            f"{len(documents.terms):,}. Give the same columns, or name them in .clabel files."
        )
    elif not documents.terms.is_in(model.vectorizer.terms.implode()).any():
        raise UsageError(
            "The matrix shares no column name with the model. Give both a .clabel file, or neither."
        )


def _renumber_labels(model: FittedModel, labels: Ints) -> Ints:
    """Map the clusterer's own `labels` to displayed numbers. -1 is unchanged."""
    if labels.max(initial=-1) >= len(model.numbers):
        raise SentclustError("The model has more clusters than names. Fit and save it again.")
    return np.append(model.numbers, -1)[labels]


def _warn_about_assignment(assigner: Assigner) -> None:
    step, labels = assigner.pipeline.cluster, assigner.labels
    if not step.method.has_custom_assign:
        warn(
            f"The clusterer {step.name} has no rule for new documents, "
            "so each goes to the cluster with the nearest centroid."
        )
    if (labels < 0).all() and len(labels) >= _MIN_ROWS_FOR_VOCABULARY_WARNING:
        warn("The model knows no word of these documents. Check --text, and the model.")
