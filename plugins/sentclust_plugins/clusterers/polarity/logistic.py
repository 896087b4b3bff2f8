"""Logistic regression with a fixed offset and a standard normal prior on each weight."""

import numpy as np

from sentclust import Bools, Floats, Sparse
from sentclust_plugins.clusterers.polarity.calibration import compute_sigmoid
from sentclust_plugins.common.numerics.linear_algebra import limit_blas_threads

_GRADIENT_TOLERANCE = 1e-2
_MAX_ITERATIONS = 50


def fit_logistic(matrix: Sparse, targets: Bools, offsets: Floats) -> Floats:
    """Return the most probable weights w, if `targets` have log odds `offsets + matrix @ w`.

    To give a column a prior standard deviation s, multiply it by s.
    """
    from scipy.optimize import minimize

    # The weight of a column that no row uses stays 0, so the solver does not carry it.
    used_columns = np.flatnonzero(np.bincount(matrix.indices))
    weights = np.zeros(matrix.shape[1])
    matrix = matrix[:, used_columns].astype(np.float64)

    def compute_loss(point: Floats) -> tuple[float, Floats]:
        logits = offsets + matrix @ point
        loss = np.logaddexp(0, np.where(targets, -logits, logits)).sum() + point @ point / 2
        return loss, matrix.T @ (compute_sigmoid(logits) - targets) + point

    def multiply_hessian(point: Floats, vector: Floats) -> Floats:
        probabilities = compute_sigmoid(offsets + matrix @ point)
        curvatures = probabilities * (1 - probabilities)
        return np.asarray(matrix.T @ (curvatures * (matrix @ vector)) + vector)

    with limit_blas_threads():
        weights[used_columns] = minimize(
            compute_loss,
            weights[used_columns],
            method="trust-ncg",
            jac=True,
            hessp=multiply_hessian,
            options={"gtol": _GRADIENT_TOLERANCE, "maxiter": _MAX_ITERATIONS},
        ).x
    return weights
