"""Sorting a corpus by content, so that the order of the input rows cannot affect any method."""

from functools import cached_property
from typing import TYPE_CHECKING

import attrs
import numpy as np

from sentclust.data.arrays import Bools, Ints
from sentclust.data.corpus import Corpus
from sentclust.data.counts import Counts

if TYPE_CHECKING:
    import polars as pl


class SortedCorpus:
    """The documents and classes of `corpus` in content order, computed on first use."""

    def __init__(self, corpus: Corpus) -> None:
        self.original = corpus

    @cached_property
    def order(self) -> Ints:
        """For each sorted document, its row in the corpus."""
        documents, answers = self.original.stage_input, self.original.answers
        # Known answers break ties, because equal documents can have different ones.
        if isinstance(documents, Counts):
            direction = np.random.default_rng(0).random(len(documents.terms))
            ranks = [] if answers is None else [answers.rank("dense").fill_null(0).to_numpy()]
            return np.lexsort((*ranks, documents.matrix @ direction))
        if answers is not None:
            import polars as pl

            keys = pl.DataFrame({"text": documents, "answer": answers})
            return keys.select(pl.arg_sort_by(keys.columns)).to_series().to_numpy().astype(np.int64)
        return documents.arg_sort().to_numpy().astype(np.int64)

    @cached_property
    def documents(self) -> pl.Series | Counts:
        documents, order = self.original.stage_input, self.order
        if isinstance(documents, Counts):
            matrix, lengths = documents.matrix[order], documents.lengths[order]
            return attrs.evolve(documents, matrix=matrix, lengths=lengths)
        return documents.gather(order)

    @cached_property
    def is_distinct(self) -> Bools:
        """A mask of the first copy of each non-empty text. Every row of a matrix is marked."""
        texts = self.documents
        if isinstance(texts, Counts):
            return np.ones(len(texts), bool)
        return (texts.ne_missing(texts.shift()) & (texts != "")).to_numpy()

    @cached_property
    def class_names(self) -> tuple[str, ...]:
        labels = self.original.labels
        return () if labels is None else tuple(labels.drop_nulls().unique().sort())

    @cached_property
    def classes(self) -> Ints:
        """For each sorted document, an index into `class_names`, or -1 if it has no label."""
        labels = self.original.labels
        if labels is None:
            return np.full(len(self.original), -1)
        return (labels.rank("dense").cast(int) - 1).fill_null(-1).to_numpy()[self.order]
