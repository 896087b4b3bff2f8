"""Kernels of incremental refinement under any criterion; q, n and t are as in `criteria.py`.

`state` is a `trials.TrialState`. `rows`, `rare` and lanes are as in `sum_kernels.py`.
"""

from typing import Any

import numpy as np

from sentclust import Floats, Ints, native_kernel, native_options
from sentclust_plugins.clusterers.partitional.sum_kernels import (
    add_rare_dots,
    add_to_lane,
    apply_moves,
    compute_dots,
)
from sentclust_plugins.common.numerics.criteria import MIN_DENOMINATOR

# Rows of `state.statistics`. TERM is the lane's term of numerator - RATIO * denominator. For the
# row being visited, SIGN is -1 in its own lane and 1 elsewhere, and DELTA is the change in TERM if
# the row leaves or joins the lane.
Q, N, T, RATIO, TERM, SIGN, DELTA = STATISTIC_FIELDS = range(7)

NOISE_SIZE = 1 << 14
# Primes that decorrelate the noise that one row gets in different trials and passes.
_NOISE_TRIAL_STRIDE = 977
NOISE_PASS_STRIDE = 7919
# A gain below this fraction of the mean term per row may be a rounding error.
_RELATIVE_TOLERANCE = 1e-6


def _compute_term(weights: Any, ratio: float, q: float, n: float, t: float) -> float:
    """Return one cluster's term of numerator - `ratio` * denominator.

    `weights` selects i1 or i2 for the numerator, and e1, g1 or g1p for the denominator.
    """
    i1, i2, e1, g1, g1p = weights
    q, n = max(q, MIN_DENOMINATOR), max(n, 1.0)
    norm = np.sqrt(q)
    reciprocal = 1 / (n * norm)  # One division gives both 1 / n and 1 / norm.
    inverse_norm = reciprocal * n
    numerator = norm * (i1 * q * reciprocal + i2)
    size_factor = e1 * n + inverse_norm * (g1 + g1p * n * n)
    return numerator - ratio * t * inverse_norm * size_factor  # type: ignore[no-any-return]


def _record_move(state: Any, lane: Any, sign: float, dot: float, n: float, t: float) -> None:
    """Record that a row with `dot`, `n` and `t` joins (`sign` 1) or leaves (-1) `lane`."""
    state.statistics[Q, lane] += n * n + 2 * sign * dot
    state.statistics[N, lane] += sign * n
    state.statistics[T, lane] += sign * t
    state.pending[lane] = sign


@native_options(inline=False)
def score_trials(state: Any) -> float:
    """Update each trial's score and each lane's RATIO and TERM. Return the minimum real gain.

    numerator / denominator increases exactly when numerator - ratio * denominator does, at the
    current ratio (Dinkelbach 1967). This makes every criterion a sum over clusters for one pass.
    """
    statistics, weights, k = state.statistics, state.weights, state.k
    is_ratio = weights[0] + weights[1] > 0 and weights[2] > 0
    scale = 0.0
    for trial in range(len(state.scores)):
        numerator = denominator = row_count = 0.0
        for lane in range(trial * k, trial * k + k):
            q, n, t = statistics[Q, lane], statistics[N, lane], statistics[T, lane]
            statistics[TERM, lane] = _compute_term(weights, 0.0, q, n, t)
            # DELTA temporarily holds the lane's term of the denominator.
            statistics[DELTA, lane] = statistics[TERM, lane] - _compute_term(weights, 1.0, q, n, t)
            numerator += statistics[TERM, lane]
            denominator += statistics[DELTA, lane]
            row_count += n
        ratio = numerator / max(denominator, MIN_DENOMINATOR) if is_ratio else 1.0
        state.scores[trial] = ratio if is_ratio else numerator - denominator
        for lane in range(trial * k, trial * k + k):
            statistics[RATIO, lane] = ratio
            statistics[TERM, lane] -= ratio * statistics[DELTA, lane]
        scale = max(scale, numerator / row_count, ratio * abs(denominator) / row_count)
    return _RELATIVE_TOLERANCE * scale


@native_kernel
def initialize_state(rows: Any, rare: Any, state: Any) -> None:
    """Add every labelled row to the zeroed `state`, and score the trials."""
    labels, statistics, sums = state.labels, state.statistics, state.cluster_sums
    trial_count = labels.shape[1]
    for row in range(len(labels)):
        if labels[row, 0] < 0:
            continue
        for trial in range(trial_count):
            lane = np.uint64(trial * state.k + labels[row, trial])
            statistics[Q, lane] += rows.residuals[row]
            statistics[N, lane] += rows.n[row]
            statistics[T, lane] += rows.t[row]
            if trial_count == 1:
                add_to_lane(rows, row, sums, lane, np.float32(1))
            else:
                state.pending[lane] = 1
        if trial_count > 1:
            apply_moves(rows, row, sums, state.pending)
        if len(rare.data):
            state.dots[labels[row, 0]] = 0
            add_rare_dots(rare, row, labels, state.dots)
            statistics[Q, labels[row, 0]] += state.dots[labels[row, 0]]
    block_count, column_count, width = sums.shape
    for block in range(block_count):
        q = statistics[Q, block * width :]
        for column in range(column_count):
            for offset in range(width):
                q[offset] += np.float64(sums[block, column, offset]) ** 2
    score_trials(state)


def _compute_deltas(rows: Any, row: int, state: Any) -> None:
    """Set each lane's DELTA for `row`, from `state.dots` and the lane's SIGN."""
    statistics, dots = state.statistics, state.dots
    row_n, row_t, residual = rows.n[row], rows.t[row], rows.residuals[row]
    for lane in range(statistics.shape[1]):
        sign = statistics[SIGN, lane]
        q = statistics[Q, lane] + row_n * row_n + 2 * sign * dots[lane] + (sign - 1) * residual
        n, t = statistics[N, lane] + sign * row_n, statistics[T, lane] + sign * row_t
        term = _compute_term(state.weights, statistics[RATIO, lane], q, n, t)
        statistics[DELTA, lane] = term - statistics[TERM, lane]


def _find_target(statistics: Floats, first_lane: Any, k: int, source: Any) -> Any:
    """Return the lane with the largest DELTA among the `k` from `first_lane`, except `source`."""
    if k == 2 and source - first_lane < 2:
        return first_lane + first_lane + np.uint64(1) - source
    target, max_delta = first_lane, -np.inf
    for lane in range(first_lane, first_lane + np.uint64(k)):
        delta = statistics[DELTA, lane] if lane != source else -np.inf
        if delta > max_delta:
            target, max_delta = lane, delta
    return target


def _visit_row(
    rows: Any, row: int, state: Any, min_gain: float, noise_scale: float, noise_offset: int
) -> Any:
    """Record the best move of `row` in each trial where it gains more than `min_gain` plus noise.

    An unassigned row always moves. Return the move count and the sum of the absolute gains.
    """
    statistics, dots, labels, k = state.statistics, state.dots, state.labels, state.k
    n, t, is_assigned = rows.n[row], rows.t[row], labels[row, 0] >= 0
    for trial in range(labels.shape[1] if is_assigned else 0):
        statistics[SIGN, np.uint64(trial * k + labels[row, trial])] = -1
    _compute_deltas(rows, row, state)
    move_count, margin_sum, min_margin = 0, 0.0, np.inf
    for trial in range(labels.shape[1]):
        first_lane, source = np.uint64(trial * k), np.uint64(trial * k + labels[row, trial])
        target = _find_target(statistics, first_lane, k, source)
        if is_assigned:
            statistics[SIGN, source] = 1
            if statistics[N, source] == n:  # The move would empty the cluster.
                continue
            gain = (statistics[DELTA, source] + statistics[DELTA, target]) * (1 / n)
            margin_sum += abs(gain)
            min_margin = min(min_margin, abs(gain))
            noise = state.noise[(noise_offset + trial * _NOISE_TRIAL_STRIDE) & (NOISE_SIZE - 1)]
            if gain <= min_gain + noise_scale * noise:
                continue
            _record_move(state, source, -1.0, dots[source] + rows.residuals[row], n, t)
            statistics[TERM, source] += statistics[DELTA, source]
        _record_move(state, target, 1.0, np.float64(dots[target]), n, t)
        statistics[TERM, target] += statistics[DELTA, target]
        labels[row, trial] = target - first_lane
        move_count += 1
    state.margins[row] = min_margin if is_assigned else 0.0
    return move_count, margin_sum


@native_kernel
def run_passes(
    rows: Any, rare: Any, state: Any, temperatures: Floats, max_margin: float, noise_offset: int
) -> int:
    """For each of `temperatures`, visit the rows whose margin is at most `max_margin`.

    A row's margin is the absolute gain of its best move, per duplicate. The row moves if its gain
    exceeds temperature * logistic noise * the mean margin of the previous pass, so the first pass
    is greedy. A pass at temperature 0 without a move ends the loop.

    Return the move count of the last pass, and store its mean margin in `state`.
    """
    row_count, move_count, mean_margin = len(state.labels), 0, 0.0
    min_gain = score_trials(state)
    for temperature in temperatures:
        noise_scale, move_count, margin_sum = temperature * mean_margin, 0, 0.0
        for row in range(row_count):
            if state.margins[row] <= max_margin:
                compute_dots(rows, rare, row, state.labels, state.cluster_sums, state.dots)
                row_moves, row_margins = _visit_row(
                    rows, row, state, min_gain, noise_scale, noise_offset + row
                )
                move_count += row_moves
                margin_sum += row_margins
                if row_moves:
                    apply_moves(rows, row, state.cluster_sums, state.pending)
        mean_margin = margin_sum / state.labels.size
        min_gain = score_trials(state)
        noise_offset += NOISE_PASS_STRIDE
        if temperature == 0 and move_count == 0:
            break
    state.mean_margin[0] = mean_margin
    return move_count


@native_kernel
def merge_best_pairs(state: Any, gram: Floats, gains: Floats, roots: Ints, count: int) -> None:
    """Merge the best pair of a single trial's clusters `count` times, updating `gram` and `state`.

    On return, cluster r is part of cluster `roots[r]`, and `gains[r, s]` for s < r is the gain of
    one further merge.
    """
    statistics, k = state.statistics, state.k
    for step in range(count + 1):
        kept, removed, max_gain = 0, 0, -np.inf
        for r in range(k):
            for s in range(r):
                q = statistics[Q, r] + statistics[Q, s] + 2 * gram[r, s]
                n, t = statistics[N, r] + statistics[N, s], statistics[T, r] + statistics[T, s]
                term = _compute_term(state.weights, statistics[RATIO, r], q, n, t)
                gain = term - statistics[TERM, r] - statistics[TERM, s]
                gains[r, s] = gain if roots[r] == r and roots[s] == s else -np.inf
                if gains[r, s] > max_gain:
                    kept, removed, max_gain = s, r, gain
        if step < count:
            statistics[Q, kept] += statistics[Q, removed] + 2 * gram[kept, removed]
            statistics[N, kept] += statistics[N, removed]
            statistics[T, kept] += statistics[T, removed]
            statistics[TERM, kept] += statistics[TERM, removed] + max_gain
            for r in range(k):
                gram[kept, r] = gram[r, kept] = gram[kept, r] + gram[removed, r]
                roots[r] = kept if roots[r] == removed else roots[r]
