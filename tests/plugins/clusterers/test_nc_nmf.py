"""NC-weighted NMF against dense arithmetic and scikit-learn."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.decomposition import NMF

from sentclust import Task
from sentclust_plugins.clusterers.nc_nmf import NcNmf
from sentclust_plugins.clusterers.nc_nmf.descent import factorize_by_descent
from sentclust_plugins.clusterers.nc_nmf.kernels import multiply_transposed, update_coordinates
from sentclust_plugins.clusterers.nc_nmf.method import apply_nc_weighting
from sentclust_plugins.clusterers.nc_nmf.multiplicative import (
    factorize_by_multiplication,
    update_factors,
)
from support.vectors import (
    is_same_partition,
    make_random_rows,
    make_topic_rows,
    make_vectors,
    seeds,
)


@pytest.mark.parametrize("regularization", [0, 1])
def test_nc_weighting_matches_worked_example(regularization):
    # Unit rows (1, 0), (0.6, 0.8) and (-1, 0). The negative weight gets the third column.
    rows, degrees = np.array([[1, 0, 0], [0.6, 0.8, 0], [0, 0, 1]]), np.array([1.6, 1.6, 1])
    expected = rows / np.sqrt(degrees + regularization * 1.4)[:, None]
    actual = apply_nc_weighting(make_vectors([[2, 0], [3, 4], [-1, 0]]), regularization)
    np.testing.assert_allclose(actual.toarray(), expected, atol=1e-6)


def test_regularization_prevents_component_of_one_outlier():
    rows, groups = make_topic_rows([100, 100, 1], common_weight=1.0)
    rows[-1, -1] = 0.001
    vectors = make_vectors(rows)
    assert np.bincount(NcNmf(regularization=0).cluster(vectors, Task(2)).labels).min() == 1
    assert is_same_partition(NcNmf().cluster(vectors, Task(2)).labels[:-1], groups[:-1])


@given(seeds, st.integers(1, 20))
def test_multiplicative_update_matches_formula_for_each_start(seed, k):
    rng, rows = np.random.default_rng(seed), make_random_rows(seed, 30)
    v, u = rng.random((3, k, 30), np.float32), rng.random((3, k, 12), np.float32)
    expected = [v[i] * (u[i] @ rows.T) / (u[i] @ u[i].T @ v[i]) for i in range(3)]
    update_factors(v, u, csr_array(rows))
    np.testing.assert_allclose(v, expected, rtol=1e-4)


@given(seeds, st.integers(1, 40), st.integers(1, 300))
def test_nmf_kernels_match_dense_arithmetic(seed, k, n):
    rows, other = make_random_rows(seed, n), make_random_rows(seed + 1, k, density=1, low=0.1)
    products, gram = multiply_transposed(other, csr_array(rows)), other @ other.T
    np.testing.assert_allclose(products, other @ rows.T, atol=1e-5)
    factor = make_random_rows(seed + 2, k, n) / np.float32(k)
    expected = factor.astype(np.float64)
    for c in range(k):
        step = (products[c] - gram[c] @ expected) / gram[c, c]
        expected[c] = np.maximum(expected[c] + 1.5 * step, 0)
    update_coordinates(factor, products, gram, np.empty(n, np.float32), 1.5)
    np.testing.assert_allclose(factor, expected, atol=1e-4)


@pytest.mark.parametrize("k", [2, 4, 7])
@pytest.mark.parametrize(
    ("factorize", "tolerance"), [(factorize_by_descent, 1e-4), (factorize_by_multiplication, 1e-2)]
)
def test_nmf_error_does_not_exceed_scikit_learn(factorize, tolerance, k):
    rows = (make_topic_rows([40, 30, 20, 10])[0] + make_random_rows(0, 100, 33, 0.1)).astype(
        np.float32
    )
    v, u, _ = factorize(csr_array(rows), k, 0)
    reference = NMF(k, random_state=0, max_iter=2000).fit(rows)
    assert v.min() >= 0 and u.min() >= 0
    assert np.linalg.norm(rows - v.T @ u) <= reference.reconstruction_err_ * (1 + tolerance)
