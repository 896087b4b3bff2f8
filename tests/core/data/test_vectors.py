"""`Vectors` on every layout against plain dense arithmetic."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from sentclust import Counts, Offset, Vectors


@pytest.mark.parametrize("layout", ["sparse", "offset", "dense"])
@given(seed=st.integers(0, 1000), n=st.integers(1, 9), width=st.integers(1, 6))
def test_operations_agree_with_dense_arithmetic(layout, seed, n, width):
    rng = np.random.default_rng(seed)
    stored = (rng.integers(-2, 3, (n, width)) * (rng.random((n, width)) < 0.5)).astype(np.float32)
    terms = pl.Series([str(j) for j in range(width)])
    counts = Counts(csr_array(stored), terms, terms, np.ones(n))
    offset = Offset(rng.random(n) + 1, rng.random(width) + 3) if layout == "offset" else None
    vectors = Vectors(stored if layout == "dense" else csr_array(stored), counts, offset)
    true = stored - (np.outer(offset.rows, offset.columns) if offset else 0)
    labels, mask = rng.integers(-1, 2, n), rng.random(n) < 0.5
    norms = np.linalg.norm(true, axis=1)

    def close(ours, theirs):
        np.testing.assert_allclose(ours, theirs, atol=1e-4)

    assert vectors.layout == layout
    close(vectors.norms, norms)
    close(vectors.unit.dot(np.eye(width)), true / np.where(norms, norms, 1)[:, None])
    close(vectors.sums(labels, 2), [true[labels == c].sum(axis=0) for c in (0, 1)])
    close(vectors.select(mask).dot(np.eye(width)), true[mask])
    rows = [tuple(row) for row in stored]
    assert vectors.first_duplicate_indices.tolist() == [rows.index(row) for row in rows]
