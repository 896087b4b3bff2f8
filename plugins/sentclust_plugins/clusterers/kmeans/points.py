"""The steps of k-means on one matrix: seeding, refinement and merging."""

from typing import NamedTuple, Self

import attrs
import numpy as np

from sentclust import Floats, Ints, Sparse
from sentclust_plugins.clusterers.kmeans import kernels, tuning
from sentclust_plugins.common.numerics.merging import compute_ward_cost, merge_clusters

# The sampling weight of a duplicate of a seed: it is drawn only if no other row is left.
_MIN_SAMPLING_WEIGHT = 1e-200


class Solution(NamedTuple):
    """One start's (rows,) labels, and its sum of q / n: a constant minus the squared error."""

    score: float
    labels: Ints


@attrs.frozen
class Points:
    """A CSR matrix in the layout of the kernels. All `labels` have shape (starts, rows)."""

    rows: kernels.RowArrays
    row_count: int
    width: int

    @classmethod
    def from_matrix(cls, matrix: Sparse, stored: Floats, shifted: Floats) -> Self:
        """Wrap the float32 CSR `matrix`. `stored` and `shifted` are from `project_on_offset`."""
        squared_data = np.square(matrix.data, dtype=np.float64)
        squared_matrix = type(matrix)((squared_data, matrix.indices, matrix.indptr), matrix.shape)
        row_sums = squared_matrix @ np.ones(matrix.shape[1])
        squared_norms = np.maximum(row_sums - stored**2 + shifted**2, 0)
        rows = matrix.indptr, matrix.indices, matrix.data, stored, shifted, squared_norms
        return cls(rows, *matrix.shape)

    def draw_initial_labels(self, k: int, start_count: int, rng: np.random.Generator) -> Ints:
        """Draw `k` seeds per start by greedy k-means++, and return each row's nearest seed."""
        shape, starts = (start_count, self.row_count), np.arange(start_count)
        candidate_count = 2 + int(np.log(k))
        scratch = np.zeros((self.width + 2, start_count * candidate_count))
        distances = np.empty((self.row_count, start_count * candidate_count))
        labels, min_distances = np.zeros(shape, np.int32), np.full(shape, np.inf)
        weights = np.ones(shape)
        for cluster in range(k):
            candidates = np.array([_draw_weighted(row, candidate_count, rng) for row in weights])
            if cluster == 0:
                # The best of several candidates would be the same central row in every start.
                candidates[:] = candidates[:, :1]
            kernels.compute_distances(self.rows, candidates.ravel(), scratch, distances)
            by_candidate = distances.T.reshape(start_count, candidate_count, self.row_count)
            updated = np.minimum(by_candidate, min_distances[:, None], order="C")
            best = updated.sum(axis=2).argmin(axis=1)
            seeds, new_distances = candidates[starts, best], updated[starts, best]
            labels[(new_distances < min_distances) & (weights > 0)] = cluster
            labels[starts, seeds] = cluster
            min_distances = new_distances
            weights = np.where(weights > 0, min_distances + _MIN_SAMPLING_WEIGHT, 0)
            weights[starts, seeds] = 0
        return labels

    def merge_by_ward(self, start_labels: Ints, initial_k: int, k: int) -> Ints:
        """Merge the `initial_k` clusters of one start's (rows,) `start_labels` down to `k`."""
        sums = self._compute_sums(start_labels[None], initial_k)
        gram = sums.T @ sums - 2 * np.outer(sums[-2], sums[-2])
        mapping = merge_clusters(gram, np.bincount(start_labels), k, compute_ward_cost)[k]
        return mapping[start_labels]

    def run_hartigan(
        self,
        labels: Ints,
        k: int,
        max_passes: int,
        rng: np.random.Generator,
        boundary_passes: int = 0,
    ) -> Solution:
        """Refine `labels` in place by single-row moves, and return the best start.

        Each of up to `max_passes` full passes is followed by up to `boundary_passes` over the rows
        with the smallest margins.
        """
        sums, statistics = self._compute_statistics(labels, k)
        margins = np.full(self.row_count, np.inf)
        boundary_count = int(tuning.BOUNDARY_FRACTION * self.row_count)

        def run_pass(order: Ints) -> int:
            return kernels.run_hartigan_pass(self.rows, order, labels, sums, statistics, margins)

        for _ in range(max_passes):
            if not run_pass(rng.permutation(self.row_count)):
                break
            for _ in range(boundary_passes):
                threshold = np.partition(margins, boundary_count)[boundary_count]
                if not run_pass(np.flatnonzero(margins < threshold)):
                    break
        return _select_best_start(labels, statistics)

    def run_lloyd(self, labels: Ints, k: int, max_iterations: int) -> Solution:
        """Refine `labels` in place by up to `max_iterations` of Lloyd's algorithm.

        Return the best start.
        """
        sums, statistics = self._compute_statistics(labels, k)
        nearest = np.empty_like(labels)
        for _ in range(max_iterations):
            if not kernels.run_lloyd_iteration(self.rows, labels, nearest, sums, statistics):
                break
            statistics[0] = _compute_squared_norms(sums)
        return _select_best_start(labels, statistics)

    def _compute_statistics(self, labels: Ints, k: int) -> tuple[Floats, Floats]:
        """Return the `sums` and `statistics` arguments of the kernels."""
        sums = self._compute_sums(labels, k)
        statistics = np.empty((4, sums.shape[1]))
        statistics[0] = _compute_squared_norms(sums)
        statistics[1] = np.concatenate([np.bincount(row[row >= 0], minlength=k) for row in labels])
        return sums, statistics

    def _compute_sums(self, labels: Ints, k: int) -> Floats:
        sums = np.zeros((self.width + 2, len(labels) * k))
        kernels.accumulate_sums(self.rows, labels, sums)
        return sums


def _compute_squared_norms(sums: Floats) -> Floats:
    """Return q for each lane of `sums`, whose `stored` coordinate counts negatively."""
    q: Floats = np.einsum("ij,ij->j", sums, sums) - 2 * sums[-2] ** 2
    return q


def _select_best_start(labels: Ints, statistics: Floats) -> Solution:
    q, sizes = statistics[:2]
    scores = (q / sizes).reshape(len(labels), -1).sum(axis=1)
    return Solution(scores.max(), labels[scores.argmax()])


def _draw_weighted(weights: Floats, count: int, rng: np.random.Generator) -> Ints:
    """Draw `count` indices with replacement, with probabilities proportional to `weights`."""
    cumulative = weights.cumsum()
    indices: Ints = cumulative.searchsorted(rng.random(count) * cumulative[-1], "right")
    return indices
