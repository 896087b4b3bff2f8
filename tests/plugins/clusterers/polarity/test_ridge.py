import numpy as np
import pytest
from scipy.sparse import random_array

from sentclust_plugins.clusterers.polarity import ridge


def test_matches_the_normal_equations(monkeypatch):
    monkeypatch.setattr(ridge, "_BLOCK_ENTRIES", 100)
    rng = np.random.default_rng(0)
    matrix = random_array((90, 12), density=0.4, format="csr", dtype=np.float32, rng=rng)
    targets, has_target = rng.normal(size=90), rng.random(90) < 0.8
    weights, intercepts = ridge.fit_ridge(matrix, targets, has_target, penalty=2, iterations=30)
    for fold in range(ridge.FOLD_COUNT):
        is_training = has_target & (ridge.assign_folds(matrix) != fold)
        x, y = matrix.toarray()[is_training], targets[is_training]
        centred = x - x.mean(0)
        expected = np.linalg.solve(centred.T @ centred + 2 * np.eye(12), centred.T @ y)
        assert weights[:, fold] == pytest.approx(expected, abs=1e-4)
        assert intercepts[fold] == pytest.approx(-x.mean(0) @ expected, abs=1e-4)
