"""Several clusterings of the same rows, refined concurrently by single-row moves."""

from typing import NamedTuple, Self

import numpy as np

from sentclust import Floats, Ints, NativeArgument
from sentclust_plugins.clusterers.partitional import kernels, sum_kernels, tuning
from sentclust_plugins.clusterers.partitional.packing import PackedMatrix
from sentclust_plugins.clusterers.partitional.spherical_kernels import run_spherical_passes
from sentclust_plugins.common.numerics.criteria import CRITERIA, RATIO_CRITERIA, SUM_CRITERIA
from sentclust_plugins.common.numerics.linear_algebra import allocate_aligned_zeros

_CRITERION_WEIGHTS = {
    criterion: tuple(
        float(name in RATIO_CRITERIA.get(criterion, [criterion])) for name in SUM_CRITERIA
    )
    for criterion in CRITERIA
}
_LOGISTIC_NOISE = np.random.default_rng(0).logistic(size=kernels.NOISE_SIZE)
# A guard against cycles caused by rounding; convergence takes far fewer rounds.
_MAX_ROUNDS = 100


class TrialState(NamedTuple):
    """The arrays that the kernels update. Cluster r of a trial is lane `trial * k + r`."""

    k: int
    weights: tuple[float, ...]
    """1.0 for each of `SUM_CRITERIA` that is part of the criterion, otherwise 0.0."""
    labels: Ints
    """Shape (rows, trials); -1 for an unassigned row."""
    cluster_sums: Floats
    """Each lane's sum of rows, with shape (blocks, columns, block width)."""
    statistics: Floats
    """Shape (`kernels.STATISTIC_FIELDS`, lanes)."""
    scores: Floats
    """Each trial's criterion value, negated if the criterion is minimized."""
    margins: Floats
    """Each row's minimum margin over the trials, at its last visit."""
    mean_margin: Floats
    """Shape (1,): the mean of the margins in the last pass."""
    dots: Floats
    """The current row's dot product with each lane."""
    pending: Floats
    """For each lane, 1 if the current row joins it, -1 if it leaves, and otherwise 0."""
    norms: Floats
    """Each lane's sqrt(q), which only `spherical_kernels` maintains."""
    noise: Floats


class Solution(NamedTuple):
    """One trial's score, its (rows,) labels, and the (k,) squared norms of its cluster sums."""

    score: float
    labels: Ints
    q: Floats


class Trials:
    """Clusterings of `packed` under `criterion`: one for each column of `labels`.

    `labels` has shape (rows, trials) or (rows,), and is copied. Every trial must use all `k`
    clusters. Rows labelled -1 are assigned in the first pass.
    """

    def __init__(self, packed: PackedMatrix, labels: Ints, k: int, criterion: str) -> None:
        labels = np.array(labels.reshape(len(labels), -1), np.int32, order="C")
        row_count, trial_count = labels.shape
        block_width = select_block_width(k * trial_count)
        block_count = -(-k * trial_count // block_width)
        lane_count = block_count * block_width
        # The kernels may load a vector of any width from the per-lane arrays.
        padded_count = max(lane_count, *sum_kernels.BLOCK_WIDTHS)
        statistics = np.zeros((len(kernels.STATISTIC_FIELDS), lane_count))
        statistics[kernels.SIGN] = 1
        is_spherical = criterion == "i2" and trial_count == 1
        self._pass_kernel = run_spherical_passes if is_spherical else kernels.run_passes
        self._state = TrialState(
            k=k,
            weights=_CRITERION_WEIGHTS[criterion],
            labels=labels,
            cluster_sums=allocate_aligned_zeros(block_count, packed.rows.column_count, block_width),
            statistics=statistics,
            scores=np.zeros(trial_count),
            margins=np.zeros(row_count, np.float32),
            mean_margin=np.zeros(1),
            dots=np.zeros(padded_count, np.float32),
            pending=np.zeros(padded_count, np.float32),
            norms=np.zeros(padded_count, np.float32),
            noise=_LOGISTIC_NOISE,
        )
        self._arguments = (
            NativeArgument(packed.rows),
            NativeArgument(packed.rare),
            NativeArgument(self._state),
        )
        kernels.initialize_state(*self._arguments)

    def _run_passes(
        self, temperatures: Floats, max_margin: float = np.inf, noise_offset: int = 0
    ) -> int:
        """Run a pass at each of `temperatures`. Return the move count of the last."""
        return self._pass_kernel(*self._arguments, temperatures, max_margin, noise_offset)

    def run_annealing(self, schedule: tuning.Schedule, rng: np.random.Generator) -> Self:
        """Run the passes of `schedule`, which also accept moves that worsen the criterion."""
        cooling_step = (
            tuning.FINAL_TEMPERATURE - schedule.initial_temperature
        ) / schedule.pass_count
        temperatures = schedule.initial_temperature + cooling_step * np.arange(
            -1, schedule.pass_count
        )
        self._run_passes(temperatures, noise_offset=int(rng.integers(kernels.NOISE_SIZE)))
        return self

    def run_greedy_passes(self, max_passes: int) -> Self:
        """Make improving moves in up to `max_passes` full passes, until one finds none."""
        self._run_passes(np.zeros(max_passes))
        return self

    def run_to_convergence(self, max_rounds: int = _MAX_ROUNDS) -> Self:
        """Make improving moves until a full pass finds none, for at most `max_rounds` full passes.

        Each full pass is followed by passes over the rows near a cluster boundary.
        """
        for _ in range(max_rounds):
            if not self._run_passes(np.zeros(1)):
                break
            max_margin = tuning.BOUNDARY_MARGIN * self._state.mean_margin[0]
            self._run_passes(np.zeros(tuning.MAX_BOUNDARY_PASSES), max_margin)
        return self

    def select_best(self) -> Solution:
        """Return the trial with the highest score."""
        state, trial = self._state, self._state.scores.argmax()
        q = state.statistics[kernels.Q, trial * state.k : (trial + 1) * state.k]
        return Solution(float(state.scores[trial]), state.labels[:, trial], q)

    def merge_clusters(self, k: int, candidate_count: int = 1) -> Ints:
        """Return the labels of a single trial after merging the best pairs until `k` remain.

        The result has a column for each of up to `candidate_count` best choices of the last merge.
        """
        state, initial_k = self._state, self._state.k
        if initial_k == k:
            return state.labels
        lane_count = state.statistics.shape[1]
        gram = np.empty((lane_count, lane_count), np.float32)
        sum_kernels.compute_gram(state.cluster_sums, gram)
        gains, roots = np.full((initial_k, initial_k), -np.inf), np.arange(initial_k)
        scratch_state = state._replace(statistics=state.statistics.copy())
        kernels.merge_best_pairs(scratch_state, gram, gains, roots, initial_k - k - 1)
        pair_count = k * (k + 1) // 2
        best_pairs = np.argsort(-gains, axis=None, kind="stable")[
            : min(candidate_count, pair_count)
        ]
        removed, kept = np.divmod(best_pairs, initial_k)
        final_roots = np.where(roots[:, None] == removed, kept, roots[:, None])
        root_labels = np.cumsum(final_roots == np.arange(initial_k)[:, None], axis=0) - 1
        return np.take_along_axis(root_labels, final_roots, axis=0)[state.labels[:, 0]]


def select_block_width(lane_count: int) -> int:
    """Return the smallest block width that holds `lane_count` lanes, or else the largest."""
    widths = sum_kernels.BLOCK_WIDTHS
    return next((width for width in widths if width >= lane_count), widths[-1])


def draw_random_labels(row_count: int, k: int, trial_count: int, rng: np.random.Generator) -> Ints:
    """Return random (`row_count`, `trial_count`) labels in which none of `k` clusters is empty."""
    labels = rng.integers(k, size=(row_count, trial_count), dtype=np.int32)
    labels[:k] = np.arange(k)[:, None]
    return labels
