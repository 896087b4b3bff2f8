"""Tokenization and vectorization shortcuts for the tests of the text stages."""

import numpy as np
import polars as pl

from sentclust.sklearn import Vectorizer
from sentclust_plugins.tokenizers.mixed import Mixed

# N = 3 nonempty documents, with lengths 4, 2 and 6.
# (df, cf) is (2, 4) for apple, (2, 2) for pear, (2, 5) for plum and (1, 1) for fig.
FRUIT_TEXTS = ["apple apple apple pear", "apple plum", "pear plum plum plum plum fig", ""]


def tokenize_texts(texts, *filters, tags=False):
    """Return the `Tokens` of `texts` from the `mixed` tokenizer, after `filters` in order."""
    tokens = Mixed().tokenize(pl.Series(texts, dtype=pl.String), tags)
    for token_filter in filters:
        tokens = token_filter.apply(tokens)
    return tokens


def extract_terms(text, *filters):
    """Return the term of each token of `text` after `filters`."""
    return tokenize_texts([text], *filters).to_lists()[0]


def extract_spellings(text, *filters):
    """Return the displayed spelling of each token of `text` after `filters`."""
    tokens = tokenize_texts([text], *filters)
    return tokens.spellings.gather(tokens.ids).to_list()


def vectorize_fruit_texts(**settings):
    """Return a dict from term to weight for each of `FRUIT_TEXTS`, given `Vectorizer` settings."""
    vectorizer = Vectorizer(**settings)
    matrix = vectorizer.fit_transform(FRUIT_TEXTS)
    rows = matrix if isinstance(matrix, np.ndarray) else matrix.toarray()
    return [dict(zip(vectorizer.get_feature_names_out(), row, strict=True)) for row in rows]
