"""The `length-bias` evaluator."""

import pytest

import sentclust


def test_is_one_for_clusters_by_length_and_zero_for_clusters_across_lengths():
    def compute_bias(texts):
        return sentclust.run(texts, preset="plain", evaluate="length-bias").scores["length-bias"]

    assert compute_bias(["cat dog", "dog cat", "oil gas " * 9, "gas oil " * 9]) == pytest.approx(1)
    assert compute_bias(["cat dog", "dog cat " * 9, "oil gas", "gas oil " * 9]) == pytest.approx(0)
