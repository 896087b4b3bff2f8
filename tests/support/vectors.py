"""Synthetic vectors and comparisons for the clusterer tests."""

import numpy as np
import polars as pl
from hypothesis import strategies as st
from scipy.sparse import csr_array

from sentclust import Counts, Offset, Vectors

seeds = st.integers(0, 2**32 - 1)


def make_vectors(rows, layout="sparse"):
    """Return `rows` as `Vectors` in `layout`. The offset layout subtracts the column means."""
    rows = np.asarray(rows, np.float32)
    terms = pl.Series([str(column) for column in range(rows.shape[1])])
    counts = Counts(csr_array(rows), terms, terms, np.ones(len(rows)))
    offset = Offset(np.ones(len(rows)), rows.mean(axis=0)) if layout == "offset" else None
    return Vectors(rows if layout == "dense" else counts.matrix, counts, offset)


def make_random_rows(seed, n, width=12, density=0.5, low=0.0):
    """Return `n` nonzero rows whose nonzero weights are uniform in [`low`, 1)."""
    rng = np.random.default_rng(seed)
    is_nonzero = rng.random((n, width)) < density
    is_nonzero[np.arange(n), rng.integers(width, size=n)] = True
    return (rng.uniform(low, 1, (n, width)) * is_nonzero).astype(np.float32)


def make_topic_rows(sizes, common_weight=0.0):
    """Return rows in groups of `sizes`, and each row's group.

    The groups share only the last column, whose value is `common_weight`.
    """
    groups = np.repeat(np.arange(len(sizes)), sizes)
    rows = make_random_rows(0, len(groups), 8 * len(sizes), 1.0, 0.2)
    rows *= groups[:, None] == np.arange(rows.shape[1]) // 8
    return np.column_stack([rows, np.full(len(groups), common_weight)]), groups


def normalize_rows(rows):
    """Return `rows` as float64, scaled to unit length."""
    rows = np.asarray(rows, np.float64)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def is_same_partition(labels, other_labels):
    """Return whether `labels` and `other_labels` are equal up to a renumbering."""
    pairs = set(zip(labels, other_labels, strict=True))
    return len(pairs) == len(set(labels)) == len(set(other_labels))
