"""Removal of HTML markup, and repairs of text that span whitespace."""

import html
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

ASCII_WORD_BOUNDARY = r"(?-u:\b)"
"""A word boundary in polars' regex syntax that does not need the slower Unicode engine."""

# Matches only known tag names with well-formed attributes, so `a<b and c>d` and `<sigh>` stay.
_TAG_TEMPLATE = (
    r"""(?:<|&lt;)/?(?i-u:{})(?:\s+[a-zA-Z:-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s<>]+))*\s*/?(?:>|&gt;)"""
)
_BLOCK_TAG = _TAG_TEMPLATE.format(
    "br|p|div|hr|li|ul|ol|h[1-6]|table|tbody|thead|t[dhr]|blockquote|pre|img|input|html|head|body"
    "|title|meta|link|script|style|iframe|section|article|center"
)
_INLINE_TAG = _TAG_TEMPLATE.format(
    "a|b|i|u|s|em|strong|span|font|su[bp]|small|big|code|mark|abbr|cite"
)

# A line break before a lower-case letter wraps a paragraph and does not end a sentence.
_SOFT_LINE_BREAK = r"\r?\n([a-z])"

# Contractions in text that another tool has tokenized: `don t`, `do n't` and `don ' t`.
_SPLIT_CONTRACTION = "|".join(
    pattern + ASCII_WORD_BOUNDARY
    for pattern in (r"([DdWw]o|[Cc]a|[ds]|ave|re)n t", r" n['’]t", r"n(?: ['’] ?|['’] )t")
)

_HTML_ENTITY = "&#?[a-zA-Z0-9]+;"
_ARABIC_DIACRITIC_OR_TATWEEL = r"[\p{Mn}&&\p{scx=Arabic}]|ـ"


def strip_markup(texts: pl.Series) -> pl.Series:
    """Return `texts` with HTML tags removed, and soft line breaks and split contractions joined.

    A block tag becomes a line break, so it ends a sentence. HTML entities are not decoded.
    """
    return texts.to_frame().select_seq(build_markup_expression()).to_series()


def extract_plain_text(texts: pl.Series) -> pl.Series:
    """Return `texts` as input for a pretrained model: stripped of markup, with entities decoded.

    Arabic diacritics and tatweel are removed, because they are rare in the models' training data.
    """
    texts = strip_markup(texts)
    escaped_rows = texts.str.contains(_HTML_ENTITY).arg_true()
    if len(escaped_rows):
        unescaped_texts = [html.unescape(text) for text in texts.gather(escaped_rows)]
        texts = texts.clone().scatter(escaped_rows, unescaped_texts)
    return texts.str.replace_all(_ARABIC_DIACRITIC_OR_TATWEEL, "").str.strip_chars()


@cache
def build_markup_expression() -> pl.Expr:
    """Return the expression of `strip_markup`, for the first column of a frame."""
    import polars as pl

    return (
        pl.first()
        .str.replace_all(_BLOCK_TAG, " \n ")
        .str.replace_all(_INLINE_TAG, "")
        .str.replace_all(_SOFT_LINE_BREAK, " $1")
        .str.replace_all(_SPLIT_CONTRACTION, "${1}n't")
    )
