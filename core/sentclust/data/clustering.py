"""The input and output types of clusterers, namers and evaluators."""

from collections.abc import Mapping
from functools import cached_property

import attrs
import numpy as np

from sentclust.data.answers import Answers
from sentclust.data.arrays import Floats, Ints, State
from sentclust.data.vectors import Vectors


@attrs.frozen(eq=False)
class Task:
    """A clusterer's input, apart from the vectors."""

    k: int
    seed: int = 0
    words: Mapping[str, Vectors] = attrs.Factory(dict)
    """The user's words by group name: a row per word or phrase, vectorized like the documents.

    A row is zero if the corpus lacks the word. Its `counts.words` and `counts.texts` still have it.
    """
    answers: Answers | None = None
    """The known answers of `--learn-from`, for a clusterer that declares `takes_answers`."""


@attrs.frozen
class Name:
    """A cluster's name and description."""

    text: str
    keywords: tuple[str, ...] = ()
    """The words and phrases that distinguish it, in their written form, best first."""
    position: int | None = None
    """Clusters with a position are numbered first, in that order; the rest by descending size."""
    details: Mapping[str, float | str] = attrs.field(factory=dict, hash=False)
    """Additional values to display with the name."""
    evidence: tuple[str, ...] = ()
    """More words and phrases that indicate the cluster, as written, for the report to mark."""


@attrs.frozen(eq=False)
class Clustering:
    """A clusterer's output. Only `labels` is required."""

    labels: Ints
    """For each row a cluster from 0 to k - 1, or -1 if it is unassigned."""
    scores: Floats | None = None
    """For each row its `cluster_score`. By default, the cosine to its cluster's centroid."""
    typicality: Floats | None = None
    """Higher for a better example of its cluster. By default, `scores`."""
    state: State = attrs.Factory(dict)
    """All that `assign` needs, and nothing per document. A saved model keeps it."""
    names: Mapping[int, Name] = attrs.Factory(dict)
    """Names that the clusterer knows itself, by cluster. The namer should keep them."""
    tree: Floats | None = None
    """The merges of a tree method, as a SciPy linkage matrix."""
    held_out_labels: Ints | None = None
    """For each known row of `Task.answers`, its label from a fit without the answers of its fold.
    By default, the core calls `cluster` again for each fold."""


@attrs.frozen(eq=False)
class Outcome:
    """The evaluators' input: a clustering and the true classes, which no other stage receives."""

    clusters: Ints
    """For each document its cluster, or -1."""
    names: tuple[str, ...]
    """The name of each cluster."""
    classes: Ints
    """For each document an index into `class_names`, or -1 if it has no label."""
    class_names: tuple[str, ...]
    _fitted: tuple[Vectors, Ints] | None = None
    seed: int = 0

    @property
    def vectors(self) -> Vectors:
        """The documents that took part in the fit, for an evaluator that `needs_vectors`."""
        return self._fit[0]

    @property
    def rows(self) -> Ints:
        """For each of `vectors`, its index in `clusters` and `classes`."""
        return self._fit[1]

    @property
    def _fit(self) -> tuple[Vectors, Ints]:
        if self._fitted is None:
            raise LookupError("an evaluator that reads the vectors must declare needs_vectors")
        return self._fitted

    @property
    def baseline(self) -> float | None:
        """The accuracy of always predicting the majority class, if there are labels."""
        sizes = self.table.sum(axis=0)
        return float(sizes.max() / sizes.sum()) if sizes.any() else None

    @cached_property
    def table(self) -> Ints:
        """Labelled documents by cluster (rows) and class (columns). The last row is label -1."""
        shape = (len(self.names) + 1, len(self.class_names))
        is_known = self.classes >= 0
        rows = self.clusters[is_known].astype(np.int64) % shape[0]
        cells = rows * shape[1] + self.classes[is_known]
        return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
