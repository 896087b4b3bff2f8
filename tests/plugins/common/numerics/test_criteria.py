"""The adaptation of centred vectors to the criteria that use t."""

import numpy as np
import pytest

from sentclust_plugins.common.numerics.criteria import adapt_to_criterion
from support.vectors import make_random_rows, make_vectors, normalize_rows


@pytest.mark.parametrize("layout", ["sparse", "dense"])
def test_centred_vectors_get_shifted_cosines(layout):
    rows = make_random_rows(0, 50, low=-1)
    adapted = adapt_to_criterion(make_vectors(rows, layout), "h1").unit.sparse
    cosines = normalize_rows(rows) @ normalize_rows(rows).T
    np.testing.assert_allclose((adapted @ adapted.T).toarray(), (1 + cosines) / 2, atol=1e-6)


@pytest.mark.parametrize(("low", "criterion"), [(0, "h1"), (-0.2, "g1"), (-1, "i2"), (-1, "i1")])
def test_vectors_are_unchanged_if_t_is_positive_or_unused(low, criterion):
    vectors = make_vectors(make_random_rows(0, 50, low=low))
    assert adapt_to_criterion(vectors, criterion) is vectors
