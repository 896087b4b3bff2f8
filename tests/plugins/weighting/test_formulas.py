"""The term weightings, against values computed independently from `FRUIT_TEXTS`."""

from math import log2, pi

import pytest

from sentclust.sklearn import Vectorizer
from support.text import vectorize_fruit_texts


@pytest.mark.parametrize(
    ("weight", "expected_apple", "expected_plum"),
    [
        ("binary", 1, 1),
        ("tf", 3, 4),
        ("tfidf", 3 * log2(1.5), 4 * log2(1.5)),
        ("bm25", log2(1.5) * 6.6 / 4.2, log2(1.5) * 8.8 / 5.65),
        ("bm25:k1=2,b=0", log2(1.5) * 9 / 5, log2(1.5) * 2),
        (
            "dph",
            (3 * log2(2.25) + 0.5 * log2(1.5 * pi)) / 64,
            (4 * log2(1.6) + 0.5 * log2(8 * pi / 3)) / 45,
        ),
        ("hlm", log2(1 + 5.4 / 6.8), log2(1 + 7.2 / 10.2)),
        ("hlm:background=cf,lambda=0.5", log2(1 + 36 / 16), log2(1 + 48 / 30)),
    ],
)
def test_weights_match_formula(weight, expected_apple, expected_plum):
    rows = vectorize_fruit_texts(weight=weight)
    assert rows[0]["apple"] == pytest.approx(expected_apple, rel=1e-6)
    assert rows[2]["plum"] == pytest.approx(expected_plum, rel=1e-6)
    assert rows[0]["plum"] == 0


def test_dph_is_zero_for_single_term_document_and_can_be_negative():
    matrix = Vectorizer(weight="dph").fit_transform(["pear " * 300, "pear " + "fig " * 99])
    assert not matrix.toarray()[0].any()
    assert matrix.toarray()[1].min() < 0
