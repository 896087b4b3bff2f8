"""The `top-tfidf` filter."""

from support.text import vectorize_fruit_texts


def test_keeps_highest_scoring_columns():
    # cf log2(N / df): plum 2.92, apple 2.34, fig 1.58, pear 1.17.
    assert set(vectorize_fruit_texts(filter=["top-tfidf:n=3"])[0]) == {"plum", "apple", "fig"}
