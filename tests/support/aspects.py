"""Running the aspect stages on a few texts."""

import polars as pl

import sentclust
from sentclust_plugins.segmenters.clauses import Clauses
from sentclust_plugins.tokenizers.mixed import Mixed


def make_segments(texts):
    """Return the tokenized clauses of `texts`."""
    segments = Clauses().segment(pl.Series(texts, dtype=pl.String))
    return segments.with_tokens(Mixed().tokenize(segments.texts))


def find_opinions(texts, aspects="auto", **settings):
    """Return, for each of `texts`, the sentiment of each of its aspects."""
    result = sentclust.run(
        texts, aspects=aspects, cluster="polarity:min-opinion=0", preset="sentiment", **settings
    )
    opinions = [{} for _ in texts]
    for row, aspect, sentiment in result.mentions.select("row", "aspect", "sentiment").rows():
        opinions[row][aspect] = sentiment
    return opinions
