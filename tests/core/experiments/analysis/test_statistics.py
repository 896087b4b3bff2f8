"""The significance tests, against scipy.stats and against values worked by hand."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats

from sentclust.experiments.analysis.statistics import (
    apply_holm_correction,
    assign_significance_groups,
    compute_ranks,
    count_stars,
    run_friedman_test,
    run_paired_t_test,
)

# Three methods on six data sets, with ties.
SCORES = np.array(
    [
        [0.70, 0.62, 0.81, 0.55, 0.66, 0.90],
        [0.68, 0.62, 0.75, 0.56, 0.60, 0.85],
        [0.50, 0.58, 0.75, 0.51, 0.61, 0.70],
    ]
)
TIED = arrays(float, (4, 7), elements=st.integers(0, 9).map(lambda n: n / 10))


def test_paired_t_test_matches_closed_form():
    # The differences 1, 2, 3 have mean 2 and sd 1. With 2 degrees, p = 1 - t / sqrt(2 + t^2).
    test = run_paired_t_test(np.array([2.0, 4, 6]), np.array([1.0, 2, 3]))
    assert (test.sample_size, test.statistic) == (3, pytest.approx(12**0.5))
    assert test.p_value == pytest.approx(1 - (12 / 14) ** 0.5)


@pytest.mark.parametrize(("a", "b"), [(0, 1), (0, 2), (2, 1)])
def test_paired_t_test_matches_scipy(a, b):
    actual, reference = (
        run_paired_t_test(SCORES[a], SCORES[b]),
        stats.ttest_rel(SCORES[a], SCORES[b]),
    )
    assert (actual.statistic, actual.p_value) == pytest.approx(
        (reference.statistic, reference.pvalue), rel=1e-12
    )


def test_paired_t_test_handles_ties_zero_variance_and_nan():
    assert run_paired_t_test(np.array([0.1 + 0.2] * 3), np.array([0.3] * 3)).p_value == 1
    assert run_paired_t_test(np.array([2.0, 3]), np.array([1.0, 2])).p_value == 0
    assert np.isnan(run_paired_t_test(np.array([1.0, np.nan]), np.array([0.0, 1])).p_value)
    with_gap = run_paired_t_test(np.append(SCORES[0], np.nan), np.append(SCORES[1], 0))
    assert with_gap == run_paired_t_test(SCORES[0], SCORES[1])


def test_holm_correction_matches_worked_example():
    # In order: 0.005 x 4, 0.01 x 3, 0.03 x 2, and 0.04 x 1 raised to the one before it.
    adjusted = apply_holm_correction(np.array([0.01, 0.04, np.nan, 0.03, 0.005]))
    assert adjusted == pytest.approx([0.03, 0.06, np.nan, 0.06, 0.02], nan_ok=True)
    assert apply_holm_correction(np.array([0.9, 0.6])).tolist() == [1, 1]


@given(TIED)
def test_ranks_match_scipy(scores):
    assert np.array_equal(compute_ranks(scores), stats.rankdata(-scores, axis=0))


def test_ranks_ignore_nan_and_rounding_error():
    found = compute_ranks(np.array([[0.3], [np.nan], [0.1 + 0.2], [0.1]])).ravel()
    assert found == pytest.approx([1.5, np.nan, 1.5, 3], nan_ok=True)


@given(TIED | st.just(SCORES))
def test_friedman_test_matches_scipy(scores):
    actual = run_friedman_test(scores)
    if np.ptp(scores, axis=0).any():
        reference = stats.friedmanchisquare(*scores)
        expected = (reference.statistic, reference.pvalue)
        assert (actual.statistic, actual.p_value) == pytest.approx(expected, abs=1e-6)
    else:
        assert actual.p_value == 1


def test_friedman_test_accepts_two_methods_and_requires_two_datasets():
    assert run_friedman_test(SCORES[[0, 2]]).statistic == pytest.approx(
        6
    )  # (6 wins - 0 losses)^2 / 6
    assert np.isnan(run_friedman_test(SCORES[:, :1]).p_value)
    assert np.isnan(run_friedman_test(np.full((2, 3), np.nan)).p_value)


def test_group_boundary_requires_all_cross_pairs_significant():
    p = np.zeros((5, 5))
    p[0, 1] = p[1, 2] = 0.2  # 0 beats 2, but 1 is level with both.
    assert assign_significance_groups(p).tolist() == [1, 1, 1, 2, 3]


def test_star_count_follows_significance_thresholds():
    assert [count_stars(p) for p in (np.nan, 0.05, 0.049, 0.009, 0.0009)] == [0, 0, 1, 2, 3]
