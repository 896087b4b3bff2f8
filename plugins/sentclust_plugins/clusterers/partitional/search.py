"""The optimizers' shared outer loop: search a sample several times, then refine the best run."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from sentclust import Ints, Sparse, parallel_map
from sentclust_plugins.clusterers.partitional import tuning
from sentclust_plugins.clusterers.partitional.packing import PackedMatrix, pack_rows
from sentclust_plugins.clusterers.partitional.trials import Trials
from sentclust_plugins.common.numerics.simd import LANE_COUNT

type Search = Callable[[Ints, PackedMatrix, Generator], Trials]
"""One run: maps row indices, those rows packed, and a generator to the finished trials."""


class Problem:
    """The distinct rows of `matrix` (CSR, unit rows), shuffled by `seed`, and their `criterion`.

    `first_duplicates` (n,) maps each row to the first row equal to it; by default all rows are
    distinct. Duplicates always share a cluster.
    """

    def __init__(
        self, matrix: Sparse, criterion: str, seed: int, first_duplicates: Ints | None = None
    ) -> None:
        n = matrix.shape[0]
        self._matrix, self._criterion = matrix, criterion
        self._rng = np.random.default_rng(seed)
        self._first_duplicates = np.arange(n) if first_duplicates is None else first_duplicates
        self._shuffled_rows = self._first_duplicates[self._rng.permutation(n)]
        self._first_positions = np.sort(np.unique(self._shuffled_rows, return_index=True)[1])
        self._distinct_rows = self._shuffled_rows[self._first_positions]

    def search_all_rows(self, search: Search, run_count: int, k: int) -> Ints:
        """Return the (n,) labels of the best of `run_count` runs of `search` for `k` clusters."""
        if k == 1:
            return np.zeros(len(self._first_duplicates), np.int32)
        packed = self._pack_sample(len(self._distinct_rows), k)
        return self._expand_labels(self._select_best_run(search, run_count, packed))

    def search_and_refine(self, search: Search, plan: tuning.Plan, k: int) -> Ints:
        """Like `search_all_rows` on the sample of `plan`, then converge on all rows."""
        row_count = len(self._distinct_rows)
        if k in (1, row_count):
            return self._expand_labels(np.arange(row_count) % k)
        rows_in_budget = plan.sample_nonzeros * self._matrix.shape[0] // self._matrix.nnz
        min_sample_size = max(tuning.MIN_SAMPLE_ROWS, tuning.MIN_SAMPLE_ROWS_PER_CLUSTER * k)
        sample_size = min(max(rows_in_budget, min_sample_size), row_count)
        packed = self._pack_sample(sample_size, k)
        labels = np.full(row_count, -1, np.int32)
        labels[:sample_size] = self._select_best_run(search, plan.run_count, packed)
        if sample_size < row_count:
            packed = self._pack_sample(row_count, k)
        refined = Trials(packed, labels, k, self._criterion).run_to_convergence()
        return self._expand_labels(refined.select_best().labels)

    def _pack_sample(self, size: int, k: int) -> PackedMatrix:
        """Pack the first `size` distinct rows, with their multiplicities in that random sample."""
        stop = self._first_positions[size] if size < len(self._distinct_rows) else None
        row_indices = self._distinct_rows[:size]
        multiplicities = np.bincount(self._shuffled_rows[:stop])[row_indices].astype(np.float64)
        return pack_rows(self._matrix, row_indices, k, multiplicities)

    def _select_best_run(self, search: Search, run_count: int, packed: PackedMatrix) -> Ints:
        """Return the labels of the sample `packed` from the best of `run_count` runs."""
        row_indices = self._distinct_rows[: len(packed.rows.n)]
        solutions = parallel_map(
            lambda rng: search(row_indices, packed, rng).select_best(), self._rng.spawn(run_count)
        )
        return max(solutions, key=lambda solution: solution.score).labels

    def _expand_labels(self, labels: Ints) -> Ints:
        """Map the `labels` of the shuffled distinct rows to all rows of the matrix."""
        row_labels = np.empty(len(self._first_duplicates), np.int32)
        row_labels[self._distinct_rows] = labels
        return row_labels[self._first_duplicates]


def add_extra_clusters(k: int, extra_count: int, row_count: int) -> int:
    """Return `k` plus up to `extra_count`, within the tuned limits and `row_count`."""
    if k > tuning.MAX_K_WITH_EXTRA_CLUSTERS:
        return k
    return min(k + min(extra_count, tuning.MAX_EXTRA_CLUSTERS), row_count)


def merge_and_anneal(
    packed: PackedMatrix, trial: Trials, k: int, criterion: str, plan: tuning.Plan, rng: Generator
) -> Trials:
    """Merge the single `trial` down to `k` clusters, and anneal the result as `plan` says.

    The merge with the highest gain is often not the best after refinement, so unused SIMD lanes
    refine the next-best merges.
    """
    candidate_count = min(max(LANE_COUNT // k, 1), plan.max_merge_candidates)
    candidates = Trials(packed, trial.merge_clusters(k, candidate_count), k, criterion)
    return candidates.run_annealing(plan.final, rng).run_to_convergence(plan.final_rounds)
