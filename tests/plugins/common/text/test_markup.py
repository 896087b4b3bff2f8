"""Markup removal."""

import polars as pl

from sentclust_plugins.common.text.markup import extract_plain_text, strip_markup


def test_strip_markup_converts_block_tags_to_line_breaks():
    assert strip_markup(pl.Series(["<b>One</b><br>Two"])).to_list() == ["One \n Two"]


def test_plain_text_has_no_tags_entities_or_diacritics():
    texts = pl.Series([" <i>Fish</i> &amp; chips ", "كَتَبَ جمـــيل", "I do n't"])
    assert extract_plain_text(texts).to_list() == ["Fish & chips", "كتب جميل", "I don't"]
