"""The partitional kernels against plain numpy."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from sentclust_plugins.clusterers.partitional.packing import MIN_K_WITH_RARE_COLUMNS, pack_rows
from sentclust_plugins.clusterers.partitional.trials import Trials, draw_random_labels
from sentclust_plugins.clusterers.partitional.tuning import Schedule
from sentclust_plugins.common.numerics.criteria import (
    CRITERIA,
    MINIMIZED_CRITERIA,
    evaluate_criterion,
)


def make_unit_rows(n, width=40, density=0.2, low=0.0, seed=0):
    """Return `n` dense unit rows whose column frequencies decrease, down to a single row."""
    rng = np.random.default_rng(seed)
    is_nonzero = rng.random((n, width)) < density * np.geomspace(3, 0.02, width)
    is_nonzero[np.arange(n), rng.integers(width, size=n)] = True
    rows = rng.uniform(low, 1, (n, width)) * is_nonzero
    return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float32)


def compute_score(rows, labels, criterion):
    """Return `criterion` from its definition, negated if it is minimized."""
    members = labels == np.unique(labels)[:, None]
    sums = members @ rows.astype(np.float64)
    actual = evaluate_criterion(criterion, (sums**2).sum(1), members.sum(1), sums @ sums.sum(0))
    return -actual if criterion in MINIMIZED_CRITERIA else actual


def run_naive_pass(rows, labels, criterion):
    labels = labels.copy()
    for i in range(len(rows)):
        if np.count_nonzero(labels == labels[i]) > 1:
            candidates = [np.where(np.arange(len(rows)) == i, c, labels) for c in np.unique(labels)]
            labels = max(
                candidates, key=lambda candidate: compute_score(rows, candidate, criterion)
            )
    return labels


def make_trials(rows, labels, k, criterion, multiplicities=None):
    return Trials(
        pack_rows(csr_array(rows), np.arange(len(rows)), k, multiplicities), labels, k, criterion
    )


def test_criteria_match_worked_example():
    # The clusters {(1, 0), (1, 0), (0, 1)} and {(0, 1)}: sums (2, 1) and (0, 1), and D = (2, 2).
    q, n, t = np.array([5.0, 1]), np.array([3.0, 1]), np.array([6.0, 2])
    i1, i2, e1 = 8 / 3, 5**0.5 + 1, 18 / 5**0.5 + 2
    expected = {"i1": i1, "i2": i2, "e1": e1, "g1": 3.2, "g1p": 12.8, "h1": i1 / e1, "h2": i2 / e1}
    assert {name: evaluate_criterion(name, q, n, t) for name in CRITERIA} == pytest.approx(expected)


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize(
    ("k", "trial_count"), [(2, 1), (2, 8), (5, 1), (5, 3), (17, 1), (MIN_K_WITH_RARE_COLUMNS, 1)]
)
def test_incremental_score_matches_definition(criterion, k, trial_count):
    rng = np.random.default_rng(k)
    rows, multiplicities = make_unit_rows(150, 200, low=-0.3), rng.integers(1, 4, 150)
    start = draw_random_labels(150, k, trial_count, rng)
    best = (
        make_trials(rows, start, k, criterion, multiplicities)
        .run_annealing(Schedule(0.8, 5), rng)
        .select_best()
    )
    expected = compute_score(
        rows.repeat(multiplicities, axis=0), best.labels.repeat(multiplicities), criterion
    )
    assert not (best.labels[:, None] == start).all(axis=0).any()
    assert best.score == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("criterion", ["i1", "i2", "e1", "g1", "g1p"])
@pytest.mark.parametrize("k", [4, 7, 19])
def test_greedy_pass_matches_naive_moves(criterion, k):
    rows, start = make_unit_rows(40, density=0.6), np.arange(40) % k
    trials = make_trials(rows, start, k, criterion)
    trials._run_passes(np.zeros(1))
    assert trials.select_best().labels.tolist() == run_naive_pass(rows, start, criterion).tolist()


def test_batched_trials_match_single_trials():
    rows, starts = make_unit_rows(60), draw_random_labels(60, 3, 7, np.random.default_rng(0))
    batched = make_trials(rows, starts, 3, "h1")
    batched._run_passes(np.zeros(3))
    for trial, start in enumerate(starts.T):
        single = make_trials(rows, start, 3, "h1")
        single._run_passes(np.zeros(3))
        assert batched._state.labels[:, trial].tolist() == single.select_best().labels.tolist()


@pytest.mark.parametrize("criterion", ["i1", "i2", "e1", "g1"])
@pytest.mark.parametrize(("initial_k", "k"), [(4, 2), (8, 3), (18, 4)])
def test_merge_selects_best_pairs(criterion, initial_k, k):
    rows, labels = make_unit_rows(90), np.arange(90) % initial_k
    actual = make_trials(rows, labels, initial_k, criterion).merge_clusters(k, candidate_count=3)
    for _ in range(initial_k - k):
        clusters = np.unique(labels)
        candidates = [
            np.where(labels == b, a, labels) for a in clusters for b in clusters[clusters > a]
        ]
        candidates.sort(key=lambda candidate: -compute_score(rows, candidate, criterion))
        labels = candidates[0]
    expected = [
        np.unique(candidate, return_inverse=True)[1].tolist() for candidate in candidates[:3]
    ]
    assert actual.T.tolist() == expected


def test_cluster_sums_are_bounded_by_nonzeros_at_large_k():
    matrix, k = csr_array(make_unit_rows(600, 3000, density=0.01)), 400
    rows, rare = pack_rows(matrix, np.arange(600), k)
    assert len(rare.data) > 0
    assert rows.column_count * k <= 8 * matrix.nnz < matrix.shape[1] * k
