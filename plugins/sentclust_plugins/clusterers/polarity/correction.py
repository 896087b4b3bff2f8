"""Correcting unsupervised log odds with a few known rows.

With z a row's unsupervised log odds and x its features, the corrected log odds are

    z + b + a z + w.x

The intercept b moves the cut, a rescales the probabilities, and w holds a weight for each word.
All three have zero-mean normal priors, so a few known rows change little and many change much.
"""

import attrs
import numpy as np

from sentclust import Bools, Floats, Sparse
from sentclust_plugins.clusterers.polarity.calibration import compute_sigmoid
from sentclust_plugins.clusterers.polarity.logistic import fit_logistic

# Chosen with 50 and 400 known rows of drug, horror-game, movie, book, electronics, kitchen and
# hotel reviews, and of English and Arabic tweets.
WORD_SD = 4.0
"""The prior standard deviation of w, for feature rows of unit length."""
INTERCEPT_SD_RANGE, SLOPE_SD_RANGE = (0.3, 3.0), (0.15, 0.3)
"""Those of b and a: the minimum, unless the known rows contradict z by more than chance."""
MIN_Z_SCORE = 2.5
"""A difference of fewer standard errors than this is taken for chance."""

# Limits, which were not tuned.
REVERSED_GAP = 0.5
"""z ranks the known rows in reverse if its class means are inverted by this many deviations."""
GAP_PRIOR_ROWS = 20
"""The weight, in rows of the smaller class, of the class gap that calibrated z would have."""
MIN_CLASS_GAP, MIN_CLASS_SHARE = 0.3, 0.02
"""They bound the estimate of a corpus's class share from a biased selection of known rows."""


@attrs.frozen(eq=False)
class Predictors:
    """The inputs of a correction, for each row."""

    logits: Floats
    """The unsupervised log odds z."""
    features: Sparse

    def apply_correction(self, weights: Floats) -> Floats:
        """Return the log odds corrected by `weights`, which are b, a and then w."""
        intercept, slope = weights[:2].tolist()
        return np.asarray(self.logits + intercept + slope * self.logits + self.sum_words(weights))

    def sum_words(self, weights: Floats) -> Floats:
        """Return w.x for each row."""
        return np.asarray(self.features @ weights[2:])

    def fit_correction(self, targets: Bools, is_known: Bools, is_eligible: Bools) -> Floats:
        """Return float32 weights for the `targets` of the rows in `is_known`, of both values.

        `is_eligible` marks the rows of the corpus that the known rows should be a sample of.
        """
        from scipy.sparse import csr_array, hstack

        logits, known_targets = self.logits[is_known], targets[is_known]
        columns = np.column_stack([np.ones(len(logits)), logits])
        offsets = logits
        scales: Floats = np.zeros(2)
        # Rows that z ranks in reverse are corrections of its errors. They say nothing of the cut
        # or the scale, and fitting those would invert the other rows.
        class_gap = logits[known_targets].mean() - logits[~known_targets].mean()
        if class_gap > -REVERSED_GAP * max(float(logits.std()), 1):
            offsets = logits + _estimate_selection_bias(
                self.logits[is_eligible], targets[is_eligible], is_known[is_eligible]
            )
            scales = _estimate_prior_sds(columns, known_targets, offsets)
        matrix = hstack([csr_array(columns * scales), WORD_SD * self.features[is_known]], "csr")
        weights = fit_logistic(matrix, known_targets, offsets)
        weights[:2] *= scales
        weights[2:] *= WORD_SD
        return weights.astype(np.float32)


def _estimate_prior_sds(columns: Floats, targets: Bools, offsets: Floats) -> Floats:
    """Return the prior standard deviations of b and a, which are the weights of `columns`.

    Each is the one-step Newton estimate of its weight less `MIN_Z_SCORE` standard errors, in
    quadrature. That acts as a heavy-tailed prior: a cut that is far off is corrected in full.
    """
    probabilities = compute_sigmoid(offsets)[:, None]
    gradients = (columns * (targets[:, None] - probabilities)).sum(axis=0)
    curvatures = (columns**2 * probabilities * (1 - probabilities)).sum(axis=0) + 1e-9
    excess = np.sqrt(np.maximum(gradients**2 - MIN_Z_SCORE**2 * curvatures, 0)) / curvatures
    return np.asarray(np.clip(excess, *np.transpose([INTERCEPT_SD_RANGE, SLOPE_SD_RANGE])))


def _estimate_selection_bias(logits: Floats, targets: Bools, is_known: Bools) -> float:
    """Return the log odds of a true target among the known rows, minus those among all rows.

    It is 0 unless the known rows' `logits` show that they are no random sample, as when the user
    labelled mostly complaints. The corpus's share is then the adjusted mean probability.
    """
    probabilities = compute_sigmoid(logits)
    known, known_targets = probabilities[is_known], targets[is_known]
    if known_targets.all() or not known_targets.any():
        return 0.0
    difference = probabilities.mean() - known.mean()
    if abs(difference) <= MIN_Z_SCORE * probabilities.std() / np.sqrt(len(known)):
        return 0.0
    observed_gap = known[known_targets].mean() - known[~known_targets].mean()
    calibrated_gap = probabilities.var() / (probabilities.mean() * (1 - probabilities.mean()))
    gap_weights = [int(np.bincount(known_targets).min()), GAP_PRIOR_ROWS]
    class_gap = float(np.average([observed_gap, calibrated_gap], weights=gap_weights))
    shares = known_targets.mean() + np.array([0, difference / max(class_gap, MIN_CLASS_GAP)])
    shares = np.clip(shares, MIN_CLASS_SHARE, 1 - MIN_CLASS_SHARE)
    known_log_odds, corpus_log_odds = np.log(shares / (1 - shares))
    return float(known_log_odds - corpus_log_odds)
