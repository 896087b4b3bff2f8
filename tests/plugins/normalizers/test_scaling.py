"""The row-scaling normalizers, against values computed independently from `FRUIT_TEXTS`."""

from math import sqrt

import pytest

from support.text import (
    vectorize_fruit_texts,
)


@pytest.mark.parametrize(
    ("normalizer", "expected_pear"),
    [
        ("none", 1),
        ("cosine", 1 / sqrt(10)),
        ("probability", 1 / 4),
        ("mean", 1),
        ("max-tf", 1 / 3),
        ("max-tf:floor=0.5", 2 / 3),
        ("byte", 1 / 22),
        ("byte:alpha=0.5", 1 / sqrt(22)),
        ("pivoted-cosine", 1 / (0.1 * (sqrt(10) + sqrt(2) + sqrt(18)) + 0.7 * sqrt(10))),
    ],
)
def test_normalized_weights_match_formula(normalizer, expected_pear):
    normalized = vectorize_fruit_texts(weight="tf", normalize=normalizer)
    assert normalized[0]["pear"] == pytest.approx(expected_pear, rel=1e-6)
    assert not any(normalized[3].values())


def test_mean_scales_to_mean_length():
    assert vectorize_fruit_texts(weight="tf", normalize="mean")[1]["plum"] == pytest.approx(2)
