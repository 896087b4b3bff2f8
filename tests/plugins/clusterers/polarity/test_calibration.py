import numpy as np
import pytest

from sentclust_plugins.clusterers.polarity.calibration import compute_sigmoid, fit_calibration
from support.sentiment import compute_calibration_error


def generate_scores(share, shift):
    rng = np.random.default_rng(0)
    is_positive = rng.random(3000) < share
    return np.where(is_positive, 0.4, -0.4) + shift + rng.normal(0, 0.3, 3000), is_positive


@pytest.mark.parametrize("share", [0, 0.2, 0.5, 0.8, 1])
@pytest.mark.parametrize("shift", [-0.05, 0.05])
def test_cut_follows_the_share_without_anchors(share, shift):
    scores, is_positive = generate_scores(share, shift)
    logits = fit_calibration(scores, np.zeros(len(scores), int)).compute_logits(scores)
    assert (logits > 0).mean() == pytest.approx(share, abs=0.05)
    assert compute_calibration_error(compute_sigmoid(logits), is_positive) < 0.08


def test_anchors_locate_a_shifted_cut():
    scores, is_positive = generate_scores(0.5, -0.25)
    anchors = np.where(is_positive, 1, -1) * (np.arange(len(scores)) % 5 == 0)
    assert fit_calibration(scores, anchors).cut == pytest.approx(-0.25, abs=0.04)
    assert fit_calibration(scores, 0 * anchors).cut > -0.1
