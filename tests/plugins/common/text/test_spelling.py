"""Spelling normalization."""

from sentclust_plugins.common.text.spelling import normalize


def test_normalize_accepts_one_word_or_one_word_per_line():
    assert normalize("Don’t") == "do not"
    assert normalize("إلى\n\nGREAT") == "الي\n\ngreat"
