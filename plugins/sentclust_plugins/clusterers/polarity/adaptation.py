"""Correcting each lexicon score by a regression on the other documents of the corpus."""

import numpy as np

from sentclust import Floats, Sparse, State
from sentclust_plugins.clusterers.polarity import constants
from sentclust_plugins.clusterers.polarity.ridge import fit_ridge, predict_ridge
from sentclust_plugins.common.lexicon.scores import LexiconScores


def fit_adaptation(features: Sparse, lexicon_scores: LexiconScores, cut: float) -> State:
    """Return the state for `apply_adaptation`, fitted to the side of `cut` that each score is on.

    A document without a match is not fitted, and is scored by the regression alone.
    """
    scores, has_score = lexicon_scores.scores, lexicon_scores.uncertainties < 1
    targets = np.tanh(constants.TARGET_SLOPE * (scores - cut))
    weights, intercepts = fit_ridge(
        features, targets, has_score, constants.RIDGE_PENALTY, constants.RIDGE_ITERATIONS
    )
    predictions = predict_ridge(features, weights, intercepts)[has_score]
    mean = scores[has_score].sum() / max(int(has_score.sum()), 1)
    deviations = scores[has_score] - mean
    products = deviations * predictions
    covariance = max(float(products.sum()), 0)
    # Two standard errors are subtracted, which turns the adaptation off in a small corpus.
    significant_covariance = max(covariance - 2 * np.sqrt((products**2).sum()), 0)
    gain = significant_covariance / max(float((predictions**2).sum()), 1e-12)
    explained_variance = gain * covariance / max(float((deviations**2).sum()), 1e-12)
    reliability = min(explained_variance / constants.FULL_EXPLAINED_VARIANCE, 1)
    blend = np.array([mean, gain, reliability])
    return {"weights": weights, "intercepts": intercepts, "blend": blend}


def apply_adaptation(features: Sparse, lexicon_scores: LexiconScores, state: State) -> Floats:
    """Return `lexicon_scores` blended with the regression in `state`, on the same scale."""
    scores, uncertainties = lexicon_scores.scores, lexicon_scores.uncertainties
    mean, gain, reliability = state["blend"]
    predictions = gain * predict_ridge(features, state["weights"], state["intercepts"])
    blend_weights = constants.BLEND_WEIGHT[0] + constants.BLEND_WEIGHT[1] * uncertainties
    # The divisor keeps the class means in place, as the calibration's priors expect.
    deviations = (scores - mean + blend_weights * predictions) / (1 + blend_weights * reliability)
    # Clip the adjustment, so that the regression cannot flip a confident lexicon score.
    limits = constants.MAX_ADJUSTMENT[0] + constants.MAX_ADJUSTMENT[1] * uncertainties
    return np.asarray(np.clip(mean + deviations, scores - limits, scores + limits))
