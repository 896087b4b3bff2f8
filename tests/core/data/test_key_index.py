"""Numbering 64-bit keys."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sentclust import KeyIndex

KEYS = st.lists(st.integers(-3, 3) | st.integers(-(2**63), 2**63 - 1), max_size=30)


@given(st.lists(KEYS, max_size=5), KEYS)
def test_matches_dictionary(blocks, queries):
    index, expected_ids = KeyIndex(), {}
    for keys in blocks:
        new_keys = [key for key in dict.fromkeys(keys) if key not in expected_ids]
        ids, new_indices = index.add(np.array(keys, np.int64))
        assert ids.tolist() == [expected_ids.setdefault(key, len(expected_ids)) for key in keys]
        assert new_indices.tolist() == [keys.index(key) for key in new_keys]
    assert index.keys.view(np.int64).tolist() == list(expected_ids)
    found_ids = index.find(np.array(queries, np.int64))
    assert found_ids.tolist() == [expected_ids.get(key, -1) for key in queries]
    assert len(index) == len(expected_ids)


def test_keeps_ids_when_table_grows():
    keys, index = np.random.default_rng(0).integers(0, 30_000, 100_000) << 40, KeyIndex()
    ids = np.concatenate([index.add(block)[0] for block in np.split(keys, 50)])
    assert len(index) == len(np.unique(keys))
    assert np.array_equal(index.keys[ids].view(np.int64), keys)
