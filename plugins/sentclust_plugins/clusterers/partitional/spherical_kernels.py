"""A faster `kernels.run_passes` for a single trial under I2, the sum of the norms |D_r|.

It ranks the clusters in float32 vectors, and evaluates only the best move in float64.
"""

from typing import Any

import numpy as np

from sentclust import Floats, native_kernel
from sentclust_plugins.clusterers.partitional.kernels import (
    NOISE_PASS_STRIDE,
    NOISE_SIZE,
    N,
    Q,
    score_trials,
)
from sentclust_plugins.clusterers.partitional.sum_kernels import (
    BLOCK_WIDTHS,
    add_to_lane,
    apply_moves,
    compute_dots,
)
from sentclust_plugins.common.numerics.simd import (
    add_vectors,
    compute_abs_sqrt,
    divide_vectors,
    fill_like,
    find_max_lane,
    load_like,
    make_zero_vector8,
    multiply_add,
    multiply_vectors,
)

_RANKING_WIDTH = 8


def _find_target(state: Any, n: float, source: int) -> int:
    """Return the cluster other than `source` whose norm grows most if the current row joins it.

    With c = `n`^2 + 2 dot, the growth sqrt(norm^2 + c) - norm is computed without cancellation as
    c / (sqrt(norm^2 + c) + norm).
    """
    zero = make_zero_vector8()
    target, max_growth = 0, np.float32(-np.inf)
    for chunk in range((state.k + _RANKING_WIDTH - 1) // _RANKING_WIDTH):
        first, norms = chunk * _RANKING_WIDTH, load_like(zero, state.norms, chunk)
        changes = multiply_add(2, load_like(zero, state.dots, chunk), fill_like(zero, n * n))
        new_norms = compute_abs_sqrt(add_vectors(multiply_vectors(norms, norms), changes))
        growths = divide_vectors(changes, add_vectors(new_norms, norms))
        growth, lane = find_max_lane(growths, state.k - first, source - first)
        target = first + lane if growth > max_growth else target
        max_growth = max(growth, max_growth)
    return target


def _compute_growth(q: float, change: float) -> float:
    """Return the change in a cluster's norm when its `q` changes by `change`."""
    return np.sqrt(abs(q + change)) - np.sqrt(abs(q))  # type: ignore[no-any-return]


def _update_cluster(state: Any, cluster: Any, q_change: float, n_change: float) -> None:
    """Add `q_change` and `n_change` to the statistics of `cluster`, and update its norm."""
    state.statistics[Q, cluster] += q_change
    state.statistics[N, cluster] += n_change
    state.norms[cluster] = np.sqrt(abs(state.statistics[Q, cluster]))


def _visit_row(rows: Any, row: int, state: Any, threshold: float) -> bool:
    """Make the best move of `row` if it gains more than `threshold`. Return whether it moved.

    An unassigned row always moves. `state.dots` must hold the row's dot products.
    """
    statistics, sums = state.statistics, state.cluster_sums
    n, label = rows.n[row], state.labels[row, 0]
    source, target = np.uint32(label), np.uint32(_find_target(state, n, label))
    target_change = n * n + 2 * state.dots[target]
    if label < 0:
        add_to_lane(rows, row, sums, target, np.float32(1))
    else:
        if statistics[N, source] == n or target == source:  # A cluster must not become empty.
            return False
        source_change = n * n - 2 * (state.dots[source] + rows.residuals[row])
        target_growth = _compute_growth(statistics[Q, target], target_change)
        gain = (target_growth + _compute_growth(statistics[Q, source], source_change)) / n
        state.margins[row] = -gain if gain <= threshold else gain
        if gain <= threshold:
            return False
        _update_cluster(state, source, source_change, -n)
        if sums.shape[2] < BLOCK_WIDTHS[-1]:
            state.pending[source], state.pending[target] = -1, 1
            apply_moves(rows, row, sums, state.pending)
        else:
            add_to_lane(rows, row, sums, source, np.float32(-1))
            add_to_lane(rows, row, sums, target, np.float32(1))
    _update_cluster(state, target, target_change, n)
    state.labels[row, 0] = target
    return True


@native_kernel
def run_spherical_passes(
    rows: Any,
    rare: Any,
    state: Any,
    temperatures: Floats,
    max_margin: float,
    noise_offset: int,
) -> int:
    """Like `kernels.run_passes`, but `state.margins` are signed, and T is not updated.

    Here a margin is the loss of the row's best move, as of its last visit. The noise is known in
    advance, so a row is skipped if it would not move with that margin. That saves most visits.
    """
    row_count, move_count, mean_margin = len(state.labels), 0, 0.0
    min_gain = score_trials(state)
    for cluster in range(state.k):
        _update_cluster(state, cluster, 0.0, 0.0)
    for temperature in temperatures:
        noise_scale, move_count, margin_sum = temperature * mean_margin, 0, 0.0
        margin_limit = 0.0 if noise_scale > 0 else max_margin
        for row in range(row_count):
            noise = noise_scale * state.noise[(noise_offset + row) & (NOISE_SIZE - 1)]
            if state.margins[row] + noise <= margin_limit:
                compute_dots(rows, rare, row, state.labels, state.cluster_sums, state.dots)
                move_count += _visit_row(rows, row, state, min_gain + noise)
            margin_sum += abs(state.margins[row])
        mean_margin = margin_sum / row_count
        noise_offset += NOISE_PASS_STRIDE
        if temperature == 0 and move_count == 0:
            break
    score_trials(state)
    state.mean_margin[0] = mean_margin
    return move_count
