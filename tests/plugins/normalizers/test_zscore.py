"""The `zscore` normalizer."""

import numpy as np
import pytest
from scipy import stats

from sentclust.sklearn import Vectorizer
from support.text import FRUIT_TEXTS


@pytest.mark.parametrize(("axis", "axis_index"), [("rows", 1), ("columns", 0)])
def test_matches_scipy(axis, axis_index):
    counts = Vectorizer(weight="tf").fit_transform(FRUIT_TEXTS).toarray()[:3]
    z_scores = Vectorizer(weight="tf", normalize=f"zscore:axis={axis}").fit_transform(FRUIT_TEXTS)
    np.testing.assert_allclose(z_scores[:3], stats.zscore(counts, axis=axis_index), atol=1e-5)
