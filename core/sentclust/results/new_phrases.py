"""New complaints that no aspect names: phrases that a model's training corpus hardly had."""

from textwrap import shorten

import numpy as np
import polars as pl

from sentclust.data.arrays import Bools, Ints
from sentclust.data.counts import Counts
from sentclust.data.lookup import find_term_indices
from sentclust.model.model import FittedModel
from sentclust.pipeline.vectorize import StageExecutor
from sentclust.results.changes import CHANGE_ALPHA, NEW_COMPLAINT_RATIO, Comparison
from sentclust.results.frames import copy_texts
from sentclust.results.observations import find_polarity_clusters
from sentclust.results.proportions import compute_excess_p_values

SAMPLE_SIZE = 4000
"""The maximum number of non-positive documents that are searched."""
MIN_DOCUMENT_COUNT = 5
"""Rarer terms are not tested."""
MAX_PHRASE_COUNT = 5
SAME_COMPLAINT_OVERLAP = 0.5
"""A term belongs to an already listed complaint if more of its documents have that complaint."""
NAME_COVERAGE = 0.8
"""A complaint is named by the longest term that this share of its documents have."""
QUOTE_COUNT = 2
MAX_QUOTE_LENGTH = 160


class NonPositiveSample:
    """A bounded sample of the non-positive documents of any number of batches."""

    def __init__(self, model: FittedModel) -> None:
        self._positive_label = find_polarity_clusters(model).get("positive")
        self._has_statistics = model.pipeline.scores_polarity
        self._sample = pl.DataFrame(schema={"text": pl.String, "key": pl.UInt64})
        self._document_count = self._candidate_count = 0

    def add_batch(self, documents: pl.Series | Counts, labels: Ints) -> None:
        """Offer the `documents` whose `labels` are not positive. The lowest hashes are kept."""
        # Other models count distinct texts only, so their term frequencies are not comparable.
        if isinstance(documents, Counts) or not self._has_statistics:
            return
        batch = pl.DataFrame({"text": documents.filter(labels != self._positive_label)})
        text_hash = pl.col("text").hash()
        # Copies get different keys, so that they are sampled independently.
        key = pl.struct(text_hash, copy=pl.int_range(pl.len()).over(text_hash)).hash()
        pooled = pl.concat([self._sample, batch.with_columns(key=key)])
        self._sample = copy_texts(pooled.bottom_k(SAMPLE_SIZE, by="key"))
        self._document_count += len(labels)
        self._candidate_count += len(batch)

    @property
    def texts(self) -> pl.Series:
        return self._sample["text"]

    @property
    def represented_count(self) -> int:
        """The number of documents, positive ones included, that `texts` stand for."""
        return self._document_count * len(self._sample) // max(self._candidate_count, 1)


def find_new_phrases(model: FittedModel, texts: pl.Series, size: int) -> list[Comparison]:
    """Find the terms of `texts` that are far more frequent than in the corpus of `model`.

    `texts` are the non-positive documents among `size` new ones.
    """
    if len(texts) < MIN_DOCUMENT_COUNT:
        return []
    counts = StageExecutor(texts.sort()).count_all_terms(model.pipeline)
    frequencies = np.bincount(counts.matrix.indices, minlength=len(counts.terms))
    counts = counts.keep(is_tested := frequencies >= MIN_DOCUMENT_COUNT)
    frequencies = frequencies[is_tested]
    statistics = model.vectorizer.statistics
    # A term that the model dropped was at most as frequent as its rarest term.
    indices = find_term_indices(counts.terms, model.vectorizer.terms)
    rarest = statistics.df.min() if len(statistics.df) else 1
    baseline_counts = np.append(statistics.df, rarest)[indices].astype(np.int64)
    p_values = compute_excess_p_values(frequencies, size, baseline_counts, statistics.n_docs)
    is_new = (p_values * len(p_values) < CHANGE_ALPHA) & (
        frequencies / size >= NEW_COMPLAINT_RATIO * baseline_counts / statistics.n_docs
    )
    counts, baseline_counts = counts.keep(is_new), np.where(indices < 0, 0, baseline_counts)[is_new]
    return [
        Comparison(
            "phrase", counts.spellings[term], int(has_term.sum()), size,
            int(baseline_counts[term]), statistics.n_docs, quotes=_select_quotes(counts, has_term),
        )
        for term, has_term in _select_distinct_terms(counts)
    ]  # fmt: skip


def _select_distinct_terms(counts: Counts) -> list[tuple[int, Bools]]:
    """Return one term per set of co-occurring terms in `counts`, with a mask of its documents."""
    presence = (counts.matrix > 0).astype(np.float32).tocsc()
    frequencies = np.diff(presence.indptr)
    name_lengths = counts.spellings.str.len_chars().to_numpy()
    is_candidate = np.ones(len(frequencies), bool)
    selected: list[tuple[int, Bools]] = []
    while is_candidate.any() and len(selected) < MAX_PHRASE_COUNT:
        modal_term = int(np.argmax(frequencies * is_candidate))
        overlaps = presence[:, [modal_term]].toarray().ravel() @ presence
        is_related = is_candidate & (overlaps > SAME_COMPLAINT_OVERLAP * frequencies)
        is_name = is_related & (overlaps >= NAME_COVERAGE * frequencies[modal_term])
        term = int(np.argmax(name_lengths * is_name))
        selected.append((term, presence[:, [term]].toarray().ravel() > 0))
        is_candidate &= ~is_related
    return selected


def _select_quotes(counts: Counts, has_term: Bools) -> list[str]:
    """Return the shortest distinct documents where `has_term` is true."""
    assert counts.texts is not None
    texts = sorted(set(counts.texts.filter(has_term)), key=lambda text: (len(text), text))
    return [shorten(text, MAX_QUOTE_LENGTH, placeholder="…") for text in texts[:QUOTE_COUNT]]
