"""Vocabulary extension for the filters that create compound terms: `negation` and `ngrams`."""

from typing import TYPE_CHECKING, Any

import attrs

from sentclust import Tokens

if TYPE_CHECKING:
    import polars as pl


def extend_vocabulary(
    tokens: Tokens, terms: pl.Series, spellings: pl.Series, may_repeat: bool, **arrays: Any
) -> Tokens:
    """Return `tokens` with the vocabulary `terms`, their `spellings`, and new token `arrays`.

    If `may_repeat` is true, a new term may equal an old one, and equal terms are merged.
    """
    extended_tokens = attrs.evolve(tokens, vocabulary=terms, spellings=spellings, **arrays)
    return extended_tokens.rename(terms) if may_repeat else extended_tokens
