"""Where to cut polarity scores, and how they map to probabilities.

The scores are modelled as a mixture of two normal classes with one variance, centred at
`middle - half_gap` and `middle + half_gap`. The scores alone cannot tell a skewed corpus from a
shifted scale, and would split a corpus of one class in two. So `middle` has a prior, which is
centred between the documents with an explicit positive and an explicit negative verdict.
"""

import attrs
import numpy as np

from sentclust import Floats, Ints
from sentclust_plugins.clusterers.polarity import constants

_SHARES = np.linspace(0.01, 0.99, 50)[:, None]
"""The candidate positive shares, one per row."""
_LOG_ODDS = np.log(_SHARES / (1 - _SHARES))
_QUANTILE_LEVELS = (np.arange(100) + 0.5) / 100
_EM_ITERATIONS = 25


@attrs.frozen
class Calibration:
    """The log odds of being positive are `slope * (score - cut)`."""

    slope: float
    cut: float
    middle: float
    """Halfway between the classes: the cut of a balanced corpus."""

    def compute_logits(self, scores: Floats) -> Floats:
        """Return the log odds that each of `scores` is from the positive class."""
        return self.slope * (scores - self.cut)


@attrs.frozen(eq=False)
class _Mixtures:
    """The parameters of one mixture for each of `_SHARES`."""

    middle: Floats
    half_gap: Floats
    variance: Floats


def compute_sigmoid(logits: Floats) -> Floats:
    """Return the probabilities for `logits`. Importing `scipy.special` would slow every start."""
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def fit_calibration(scores: Floats, anchors: Ints) -> Calibration:
    """Return the posterior mean over the positive share.

    `scores` are those of the documents with an opinion. `anchors` is 1 or -1 for each that has an
    explicit verdict, and otherwise 0.
    """
    row_count = min(len(scores), constants.MAX_EFFECTIVE_ROWS)
    if not row_count:
        slope = 2 * constants.HALF_GAP / constants.VARIANCE
        return Calibration(slope, constants.DEFAULT_MIDDLE, constants.DEFAULT_MIDDLE)
    quantiles = np.quantile(scores, _QUANTILE_LEVELS)
    prior_middles = _compute_prior_middles(scores, anchors)
    mixtures = _run_em(quantiles, row_count, prior_middles)
    log_posteriors = _compute_log_posteriors(quantiles, row_count, prior_middles, mixtures)
    weights = np.exp(log_posteriors - log_posteriors.max())
    share, middle, slope = (
        float(np.average(values, weights=weights))
        for values in (_SHARES, mixtures.middle, 2 * mixtures.half_gap / mixtures.variance)
    )
    cut = middle - constants.PRIOR_ODDS_WEIGHT * np.log(share / (1 - share)) / slope
    return Calibration(
        min(constants.SLOPE_FACTOR * slope, constants.MAX_SLOPE),
        float(np.clip(cut, -constants.MAX_CUT, constants.MAX_CUT)),
        middle,
    )


def _compute_prior_middles(scores: Floats, anchors: Ints) -> Floats:
    """Return the prior mean of the middle for each of `_SHARES`, shrunk when anchors are few."""
    positive, negative = scores[anchors > 0], scores[anchors < 0]
    if not len(positive) or not len(negative):
        return np.full_like(_SHARES, constants.DEFAULT_MIDDLE)
    # The point that is equally many standard deviations from the two means.
    midpoint = np.average(
        [positive.mean(), negative.mean()],
        weights=[_estimate_spread(negative), _estimate_spread(positive)],
    )
    log_odds = np.clip(_LOG_ODDS, -constants.MAX_ANCHOR_LOG_ODDS, constants.MAX_ANCHOR_LOG_ODDS)
    estimates = midpoint - constants.ANCHOR_DRIFT * log_odds
    effective_count = 1 / (1 / len(positive) + 1 / len(negative))
    weight = effective_count / (effective_count + constants.ANCHOR_PRIOR_ROWS)
    return np.asarray(weight * estimates + (1 - weight) * constants.DEFAULT_MIDDLE)


def _estimate_spread(scores: Floats) -> float:
    """Return the standard deviation of `scores`, shrunk to that of the prior."""
    prior_error = constants.VARIANCE_ROWS * constants.VARIANCE
    total_error = len(scores) * scores.var() + prior_error
    return float(np.sqrt(total_error / (len(scores) + constants.VARIANCE_ROWS)))


def _run_em(scores: Floats, row_count: int, prior_middles: Floats) -> _Mixtures:
    """Return the most probable mixture for each share, with `scores` worth `row_count` rows."""
    middle = prior_middles
    half_gap = np.full_like(_SHARES, constants.HALF_GAP)
    variance = np.full_like(_SHARES, constants.VARIANCE)
    for _ in range(_EM_ITERATIONS):
        signs = np.tanh(half_gap * (scores - middle) / variance + _LOG_ODDS / 2)
        mean_sign = signs.mean(1, keepdims=True)
        signed_mean = (signs * scores).mean(1, keepdims=True)
        # Solve the 2 x 2 normal equations of middle and half_gap, each with its prior's penalty.
        middle_penalty = variance / (row_count * constants.MIDDLE_SD**2)
        gap_penalty = variance / (row_count * constants.HALF_GAP_SD**2)
        middle_target = scores.mean() + middle_penalty * prior_middles
        gap_target = signed_mean + gap_penalty * constants.HALF_GAP
        determinant = (1 + middle_penalty) * (1 + gap_penalty) - mean_sign**2
        middle = (middle_target * (1 + gap_penalty) - mean_sign * gap_target) / determinant
        middle = np.clip(middle, -constants.MAX_MIDDLE, constants.MAX_MIDDLE)
        half_gap = (gap_target - mean_sign * middle) / (1 + gap_penalty)
        half_gap = np.maximum(half_gap, constants.MIN_HALF_GAP)
        squared_error = ((scores - middle) ** 2).mean(1, keepdims=True) + half_gap**2
        squared_error -= 2 * half_gap * (signed_mean - middle * mean_sign)
        total_error = row_count * squared_error + constants.VARIANCE_ROWS * constants.VARIANCE
        variance = total_error / (row_count + constants.VARIANCE_ROWS)
        variance = np.maximum(variance, constants.MIN_VARIANCE)
    return _Mixtures(middle, half_gap, variance)


def _compute_log_posteriors(
    scores: Floats, row_count: int, prior_middles: Floats, mixtures: _Mixtures
) -> Floats:
    """Return the unnormalised log posterior of each of `mixtures`."""
    middle, half_gap, variance = mixtures.middle, mixtures.half_gap, mixtures.variance
    positive = np.log(_SHARES) - (scores - middle - half_gap) ** 2 / (2 * variance)
    negative = np.log(1 - _SHARES) - (scores - middle + half_gap) ** 2 / (2 * variance)
    log_likelihoods = row_count * np.logaddexp(positive, negative).mean(1, keepdims=True)
    penalties = (row_count + constants.VARIANCE_ROWS) * np.log(variance)
    penalties += constants.VARIANCE_ROWS * constants.VARIANCE / variance
    penalties += ((middle - prior_middles) / constants.MIDDLE_SD) ** 2
    penalties += ((half_gap - constants.HALF_GAP) / constants.HALF_GAP_SD) ** 2
    return np.asarray(log_likelihoods - penalties / 2)
