"""The base class of `pam` and `clarans`: from medoids to an assignment rule."""

from typing import NamedTuple

import attrs
import numpy as np

from sentclust import Bools, Clusterer, Clustering, Floats, Ints, State, Task, Vectors
from sentclust_plugins.common.numerics import similarity


class Solution(NamedTuple):
    """The sum of each document's cosine to its nearest medoid, and the (k,) medoid indices."""

    score: float
    medoids: Ints


@attrs.frozen
class MedoidClusterer(Clusterer):
    """A k-medoids method under cosine distance. Subclasses implement `find_medoids`."""

    revision = 2

    def find_medoids(self, vectors: Vectors, task: Task) -> Ints:
        """Return the (k,) indices of the medoids, in the order of `similarity.get_permutation`."""
        raise NotImplementedError

    def cluster(self, vectors: Vectors, task: Task) -> Clustering:
        medoid_rows = similarity.get_permutation(len(vectors))[self.find_medoids(vectors, task)]
        medoid_rows = _replace_duplicate_medoids(vectors, medoid_rows)
        medoids = vectors.unit.sparse[medoid_rows].toarray()
        first_duplicates = vectors.first_duplicate_indices
        medoid_labels = np.full(len(vectors), -1)
        medoid_labels[first_duplicates[medoid_rows]] = np.arange(task.k)
        medoid_labels = medoid_labels[first_duplicates]
        is_nearest, _ = _find_nearest_medoids(vectors, medoids)
        is_free = (medoid_labels < 0) & (is_nearest.sum(axis=1) == 1)
        untied_labels = np.where(is_free, is_nearest.argmax(axis=1), medoid_labels)
        state = {"medoids": medoids, **self.compute_centroids(vectors, untied_labels, task.k)}
        clustering = self.assign(vectors, state)
        # Medoids that differ only in length tie for every row, so each keeps its own duplicates.
        labels = np.where(medoid_labels < 0, clustering.labels, medoid_labels)
        return attrs.evolve(clustering, labels=labels)

    def assign(self, vectors: Vectors, state: State) -> Clustering:
        # A short text often shares no term with any medoid, so the centroids break ties.
        is_nearest, medoid_cosines = _find_nearest_medoids(vectors, state["medoids"])
        centroid_cosines = vectors.cosines_to(state["centroids"])
        labels = np.where(is_nearest, centroid_cosines, -np.inf).argmax(axis=1)
        assigned = np.arange(len(labels)), labels
        return Clustering(labels, medoid_cosines[assigned], centroid_cosines[assigned], state)


def _replace_duplicate_medoids(vectors: Vectors, medoid_rows: Ints) -> Ints:
    """Return `medoid_rows`, with each repeated vector replaced by the row farthest from them all.

    A repeated medoid adds nothing to the objective, so the replacement cannot make it worse.
    """
    first_duplicates, medoid_rows = vectors.first_duplicate_indices, medoid_rows.copy()
    _, first_indices = np.unique(first_duplicates[medoid_rows], return_index=True)
    for index in np.setdiff1d(np.arange(len(medoid_rows)), first_indices):
        _, cosines = _find_nearest_medoids(vectors, vectors.unit.sparse[medoid_rows].toarray())
        is_medoid = np.isin(first_duplicates, first_duplicates[medoid_rows])
        medoid_rows[index] = np.where(is_medoid, np.inf, cosines.max(axis=1)).argmin()
    return medoid_rows


def _find_nearest_medoids(vectors: Vectors, medoids: Floats) -> tuple[Bools, Floats]:
    """Return an (n, k) mask of each row's nearest `medoids`, ties included, and the cosines."""
    cosines = vectors.unit.dot(medoids.T)
    return cosines == cosines.max(axis=1, keepdims=True), cosines


def select_best(solutions: list[Solution]) -> Solution:
    """Return the first of the `solutions` with the highest score."""
    return max(solutions, key=lambda solution: solution.score)
