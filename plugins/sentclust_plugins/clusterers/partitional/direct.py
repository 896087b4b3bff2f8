"""The direct optimizer, which refines all k clusters at once."""

import numpy as np

from sentclust import Ints, Sparse
from sentclust_plugins.clusterers.partitional import tuning
from sentclust_plugins.clusterers.partitional.greedy import run_greedy_trials
from sentclust_plugins.clusterers.partitional.packing import PackedMatrix
from sentclust_plugins.clusterers.partitional.search import (
    Problem,
    add_extra_clusters,
    merge_and_anneal,
)
from sentclust_plugins.clusterers.partitional.sum_kernels import BLOCK_WIDTHS
from sentclust_plugins.clusterers.partitional.trials import Trials, draw_random_labels
from sentclust_plugins.common.numerics.simd import LANE_COUNT


def cluster_direct(
    matrix: Sparse,
    k: int,
    criterion: str = "i2",
    seed: int = 0,
    run_count: int | None = None,
    first_duplicates: Ints | None = None,
) -> Ints:
    """Return (n,) labels in [0, `k`) that are a local optimum of `criterion`.

    `matrix` is CSR with n unit rows, of which at least `k` are distinct. The best of `run_count`
    runs is kept, by default a tuned number. `seed` and `first_duplicates` are as in `Problem`.
    """
    plan = tuning.SPHERICAL_PLAN if criterion == "i2" else tuning.DIRECT_PLAN
    is_small = matrix.shape[0] < tuning.SMALL_ROW_COUNT
    default_run_count = tuning.SMALL_RUN_COUNT if is_small else plan.run_count
    plan = plan._replace(run_count=run_count or default_run_count)

    def run_search(row_indices: Ints, packed: PackedMatrix, rng: np.random.Generator) -> Trials:
        row_count = len(row_indices)
        initial_k = add_extra_clusters(k, _count_extra_clusters(k), row_count)
        trial = Trials(
            packed, draw_random_labels(row_count, initial_k, 1, rng), initial_k, criterion
        )
        trial.run_annealing(plan.initial, rng)
        intermediate_k = add_extra_clusters(k, 1, row_count)
        trial = Trials(packed, trial.merge_clusters(intermediate_k), intermediate_k, criterion)
        trial.run_annealing(plan.intermediate, rng)
        return merge_and_anneal(packed, trial, k, criterion, plan, rng)

    problem = Problem(matrix, criterion, seed, first_duplicates)
    return problem.search_and_refine(run_search, plan, k)


def cluster_direct_greedy(
    matrix: Sparse,
    k: int,
    criterion: str = "i2",
    seed: int = 0,
    first_duplicates: Ints | None = None,
) -> Ints:
    """Like `cluster_direct`, but return the best greedy trial, which may not have converged."""
    # Each run holds as many trials as fit in one SIMD vector, and all runs hold equally many.
    divisors = (d for d in range(1, LANE_COUNT // k + 1) if tuning.GREEDY_TRIAL_COUNT % d == 0)
    trials_per_run = max(divisors, default=1)

    def run_search(row_indices: Ints, packed: PackedMatrix, rng: np.random.Generator) -> Trials:
        return run_greedy_trials(matrix[row_indices], packed, k, criterion, trials_per_run, rng)

    problem = Problem(matrix, criterion, seed, first_duplicates)
    return problem.search_all_rows(run_search, tuning.GREEDY_TRIAL_COUNT // trials_per_run, k)


def _count_extra_clusters(k: int) -> int:
    """Return how many clusters a run adds to `k`."""
    total = int(k * (1 + tuning.EXTRA_CLUSTERS_PER_CLUSTER))
    # A block costs the same however few of its lanes are used, so round to whole blocks.
    if total < LANE_COUNT:
        return min(BLOCK_WIDTHS, key=lambda width: abs(np.log(width / total))) - k
    return round(total / LANE_COUNT) * LANE_COUNT - k
